//===- Compile.cpp - From an input file to any stage's output -------------===//

#include "mlir-gisel/Compile.h"
#include "mlir-gisel/CodeGen.h"
#include "mlir-gisel/InputLimits.h"
#include "mlir-gisel/Job.h"
#include "mlir-gisel/guards/Guards.h"
#include "mlir-gisel/mir/MachineLegalizer.h"
#include "mlir-gisel/spirv/Pipeline.h"
#include "mlir-gisel/translate/Raise.h"
#include "mlir-gisel/translate/Translate.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Parser/Parser.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/ProgramStack.h"

using namespace mlir;
using namespace mlir::gmir;

namespace {
class Compiler {
public:
  Compiler(Job &job, const CompileOptions &options,
           llvm::raw_pwrite_stream &output)
      : job(job), options(options), output(output),
        legalizer(&job.context, options.legalize),
        buffer(*job.sources.getMemoryBuffer(job.sources.getMainFileID())),
        sources(&job.context, buffer) {}

  Status compileLLVM();
  Status compileMLIR();

private:
  using Step = std::function<Status(llvm::MachineFunction &)>;

  bool emitsGMIR() const { return options.stage <= Stage::Legal; }
  /// Runs LLVM's pipeline, with `step` as its legalizer.
  Status runPipeline(LLVMInput &input, const Step &step,
                     llvm::raw_pwrite_stream &stream);
  Status importModule(LLVMInput &input);
  Status compileForMachine(LLVMInput &input);
  /// For gmir that has no machine state.
  Status raiseAndCompile(ModuleOp module, const TargetFlags &flags);
  void print(ModuleOp module);

  Job &job;
  const CompileOptions &options;
  llvm::raw_pwrite_stream &output;
  MachineLegalizer legalizer;
  llvm::MemoryBufferRef buffer;
  SourceMap sources;
};
} // namespace

Status Compiler::runPipeline(LLVMInput &input, const Step &step,
                             llvm::raw_pwrite_stream &stream) {
  CodeGenPlan plan;
  plan.keepsStockLegalizer =
      options.useStockLegalizer && options.stage != Stage::GMIR;
  if (options.stage == Stage::Assembly)
    plan.fileType = llvm::CodeGenFileType::AssemblyFile;
  if (options.stage == Stage::Object)
    plan.fileType = llvm::CodeGenFileType::ObjectFile;
  auto guard = [this](const Step &own) {
    return [this, own](llvm::MachineFunction &function) {
      job.blame(Status::FaultyRule);
      if (Status status = own(function); status != Status::Success)
        job.abandon(status);
      job.blame(Status::LLVMFailure);
    };
  };
  if (step)
    plan.legalize = guard(step);
  if (!options.useStockLegalizer)
    plan.translator = options.translator;
  plan.translate = guard([this](llvm::MachineFunction &function) {
    return legalizer.translate(function, sources);
  });

  SmallVector<std::string> kernels;
  for (llvm::Function &function : *input.module)
    if (function.hasKernelCallingConv() && function.hasExternalLinkage() &&
        function.hasName() && !function.isDeclaration())
      kernels.emplace_back(function.getName());

  SmallString<0> text;
  llvm::raw_svector_ostream textStream(text);
  if (failed(runCodeGen(input, plan, plan.fileType ? stream : textStream,
                        [&] { job.blame(Status::LLVMFailure); })))
    return Status::BadInput;
  // LLVM drops such a function, with only a remark.
  for (StringRef name : kernels)
    if (!input.module->getFunction(name))
      return job.refuse("the kernel '" + name +
                        "' asks for a feature that its processor lacks");
  stream << recordUserRegisterPadding(text);
  return Status::Success;
}

void Compiler::print(ModuleOp module) {
  if (options.emitsBytecode)
    return (void)writeBytecodeToFile(module, output);
  // Only fused locations stand for something in the machine state.
  bool hasSites = module
                      .walk([](Operation *op) {
                        return isa<FusedLoc>(op->getLoc())
                                   ? WalkResult::interrupt()
                                   : WalkResult::advance();
                      })
                      .wasInterrupted();
  OpPrintingFlags flags;
  module.print(output, hasSites ? flags.enableDebugInfo() : flags);
  output << '\n';
}

Status Compiler::importModule(LLVMInput &input) {
  OwningOpRef<ModuleOp> module =
      ModuleOp::create(UnknownLoc::get(&job.context));
  const llvm::TargetMachine &machine = *input.machine;
  auto target =
      TargetAttr::get(&job.context, machine.getTargetTriple().str(),
                      machine.getTargetCPU(), machine.getTargetFeatureString());
  (*module)->setAttr(GMIRDialect::targetAttrName, target);

  SmallString<0> state;
  llvm::raw_svector_ostream stateStream(state);
  Status status = runPipeline(
      input,
      [&](llvm::MachineFunction &function) {
        MachineRefs refs;
        OwningOpRef<FuncOp> owner;
        Status result = legalizer.import(
            function, sources.locate(function.getFunction()), refs, owner);
        if (result != Status::Success)
          return result;
        FuncOp func = owner.release();
        module->push_back(func);
        if (func.getTargetAttr() == target)
          func.removeTargetAttr();
        refs.saveInto(function);
        if (options.stage == Stage::Legal && !options.useStockLegalizer)
          return legalizer.run(func);
        return Status::Success;
      },
      stateStream);
  if (status == Status::Success) {
    setMachineState(*module, state);
    print(*module);
  }
  return status;
}

Status Compiler::compileForMachine(LLVMInput &input) {
  // MIR text and symbol tables find a function by its name.
  if (options.stage <= Stage::MIR)
    for (llvm::Function &function : *input.module)
      if (!function.hasName())
        function.setName("__unnamed");
  if (emitsGMIR())
    return importModule(input);
  if (options.useStockLegalizer)
    return runPipeline(input, nullptr, output);
  return runPipeline(
      input,
      [&](llvm::MachineFunction &function) {
        return legalizer.legalize(function,
                                  sources.locate(function.getFunction()));
      },
      output);
}

Status Compiler::compileLLVM() {
  bool forcesOurs = options.translator == TranslatorChoice::GMIR;
  if (forcesOurs && options.useStockLegalizer)
    return job.refuse("LLVM's legalizer cannot follow --translator=gmir");
  llvm::AsmParserContext positions;
  FailureOr<LLVMInput> input = readLLVM(
      buffer, options.inputKind, options.target, job.llvmContext, &positions);
  if (failed(input))
    return Status::BadInput;
  if (std::optional<Excess> excess = findExcess(*input->module)) {
    if (const auto *instruction =
            dyn_cast<llvm::Instruction>(excess->culprit)) {
      sources.remember(*instruction->getFunction(), positions);
      sources.emitError(*instruction) << excess->problem;
    } else {
      emitError(sources.locate(*cast<llvm::GlobalValue>(excess->culprit)),
                excess->problem);
    }
    return Status::BadInput;
  }
  for (llvm::Function &function : *input->module)
    if (forcesOurs || !input->machine || needsOurTranslator(function))
      sources.remember(function, positions);
  return input->machine
             ? compileForMachine(*input)
             : spv::compileIR(job, options, *input->module, sources, output);
}

Status Compiler::raiseAndCompile(ModuleOp module, const TargetFlags &flags) {
  if (options.translator == TranslatorChoice::LLVM)
    return job.refuse("--translator=llvm needs LLVM IR as input");
  FailureOr<LLVMInput> input = readLLVM({"", buffer.getBufferIdentifier()},
                                        InputKind::IR, flags, job.llvmContext);
  if (failed(input) || failed(raiseModule(module, *input->module, sources)))
    return Status::BadInput;
  return compileForMachine(*input);
}

Status Compiler::compileMLIR() {
  if (options.useStockLegalizer)
    return job.refuse("--legalizer=llvm needs LLVM IR or MIR as input");
  job.context.appendDialectRegistry(spv::getRegistry());
  // MLIR's reader of bytecode can fail without a word.
  bool hasReported = false;
  ScopedDiagnosticHandler listener(&job.context, [&](Diagnostic &) {
    hasReported = true;
    return failure();
  });
  OwningOpRef<ModuleOp> module =
      parseSourceFile<ModuleOp>(job.sources, &job.context);
  if (!module)
    return hasReported ? Status::BadInput : job.refuse("the file is damaged");

  std::unique_ptr<llvm::MemoryBuffer> state = getMachineState(*module);
  Attribute stored = (*module)->getAttr(GMIRDialect::targetAttrName);
  overrideTarget(*module, options.target.triple, options.target.cpu,
                 options.target.features);
  if (state && stored != (*module)->getAttr(GMIRDialect::targetAttrName))
    return job.refuse(
        "its machine state was made for another target; leave out "
        "-mtriple, -mcpu and -mattr");

  if (spv::isForSPIRV(*module))
    return spv::compileModule(job, options, *module, output);
  if (emitsGMIR()) {
    job.blame(Status::FaultyRule);
    Status status = options.stage == Stage::Legal ? legalizer.run(*module)
                                                  : Status::Success;
    if (status == Status::Success)
      print(*module);
    return status;
  }

  TargetFlags flags = getTargetFlags(*module);
  flags.optLevel = options.target.optLevel;
  flags.verboseAssembly = options.target.verboseAssembly;
  if (!state)
    return raiseAndCompile(*module, flags);
  FailureOr<LLVMInput> input =
      readLLVM(*state, InputKind::MIR, flags, job.llvmContext);
  if (failed(input))
    return Status::BadInput;
  for (FuncOp func : module->getOps<FuncOp>())
    if (!func.isExternal() && !input->module->getFunction(func.getName())) {
      func.emitError("the machine state has no function of this name");
      return Status::BadInput;
    }

  SymbolTable symbols(*module);
  return runPipeline(
      *input,
      [&](llvm::MachineFunction &function) {
        auto func = symbols.lookup<FuncOp>(function.getName());
        if (!func)
          return job.refuse("the machine state has a function '" +
                            function.getName() + "' that the module lacks");
        return legalizer.legalizeAndExport(
            func, MachineRefs::takeFrom(function), function);
      },
      output);
}

Status gmir::compile(llvm::SourceMgr &sources, const CompileOptions &options,
                     llvm::raw_pwrite_stream &output) {
  auto job = std::make_unique<Job>(sources);
  auto work = [&] {
    Compiler compiler(*job, options, output);
    return options.inputKind == InputKind::MLIR ? compiler.compileMLIR()
                                                : compiler.compileLLVM();
  };
  // The parsers recurse as deeply as their input nests, before any limit is
  // seen.
  constexpr size_t leastStack = 8 << 20, mostStack = 400 << 20,
                   stackPerByte = 512;
  size_t inputSize =
      sources.getMemoryBuffer(sources.getMainFileID())->getBufferSize();
  Status status = Status::Success;
  llvm::runOnNewStack(
      std::min(leastStack + stackPerByte * inputSize, mostStack),
      [&] { status = job->run(work); });
  // A job that was cut short may have left its contexts in any state.
  if (status != Status::Success)
    llvm::BuryPointer(std::move(job));
  return status;
}
