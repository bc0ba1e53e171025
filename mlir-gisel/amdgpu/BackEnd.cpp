//===- BackEnd.cpp - From LLVM IR, MIR or gmir to AMDGPU code -------------===//

#include "mlir-gisel/amdgpu/BackEnd.h"
#include "mlir-gisel/amdgpu/CodeGen.h"
#include "mlir-gisel/amdgpu/Machine.h"
#include "mlir-gisel/amdgpu/MachineLegalizer.h"
#include "mlir-gisel/amdgpu/guards/Guards.h"
#include "mlir-gisel/amdgpu/parts/Parallel.h"
#include "mlir-gisel/amdgpu/typed/MachineTranslator.h"
#include "mlir-gisel/amdgpu/typed/Raise.h"
#include "mlir-gisel/backend/Reader.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetPassConfig.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::amdgpu;

namespace {
class AMDGPUBackEnd : public BackEnd {
public:
  using BackEnd::BackEnd;

  llvm::Expected<std::string> configure(const llvm::Triple &triple,
                                        StringRef own,
                                        LLVMInput &input) override;
  Status import(LLVMInput &input, OwningOpRef<ModuleOp> &module) override;
  Status emit(ModuleOp module, llvm::raw_pwrite_stream &output) override;
  Status compile(LLVMInput &input, llvm::raw_pwrite_stream &output) override;

private:
  using Step = std::function<Status(llvm::MachineFunction &)>;

  Status accept(LLVMInput &input);
  /// Runs LLVM's pipeline, with `step` as its legalizer. It ends there, and
  /// prints MIR, unless `stage` is a later one.
  Status runPipeline(LLVMInput &input, Stage stage, const Step &step,
                     llvm::raw_pwrite_stream &output, CodeGenPlan plan = {});
  Status generateCode(LLVMInput &input, llvm::raw_pwrite_stream &output,
                      CodeGenPlan plan = {});
  /// For gmir that has no machine state.
  Status raiseAndCompile(ModuleOp module, const TargetFlags &flags,
                         llvm::raw_pwrite_stream &output);

  MachineLegalizer legalizer{&job.context, options.legalize};
};
} // namespace

llvm::Expected<std::string> AMDGPUBackEnd::configure(const llvm::Triple &triple,
                                                     StringRef own,
                                                     LLVMInput &input) {
  return createMachine(triple, options.target, input);
}

Status AMDGPUBackEnd::accept(LLVMInput &input) {
  bool forcesOurs = options.translator == TranslatorChoice::GMIR;
  if (forcesOurs && options.useStockLegalizer)
    return job.refuse("LLVM's legalizer cannot follow --translator=gmir");
  if (failed(checkLimits(input, sources)))
    return Status::BadInput;
  for (llvm::Function &function : *input.module) {
    if (forcesOurs || needsOurTranslator(function))
      sources.remember(function, *input.positions);
    // MIR text and symbol tables find a function by its name.
    if (options.stage <= Stage::MIR && !function.hasName())
      function.setName("__unnamed");
  }
  return Status::Success;
}

Status AMDGPUBackEnd::runPipeline(LLVMInput &input, Stage stage,
                                  const Step &step,
                                  llvm::raw_pwrite_stream &output,
                                  CodeGenPlan plan) {
  plan.keepsStockLegalizer = options.useStockLegalizer && stage != Stage::GMIR;
  if (stage == Stage::Assembly)
    plan.fileType = llvm::CodeGenFileType::AssemblyFile;
  if (stage == Stage::Object)
    plan.fileType = llvm::CodeGenFileType::ObjectFile;
  legalizer.combinesFirst = !input.mirParser && !options.useStockLegalizer;
  legalizer.combinesLast = plan.fileType.has_value();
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
  plan.enter = [this](const llvm::Function &function) {
    job.focusOn(sources.locate(function));
  };

  SmallVector<std::string> kernels;
  for (llvm::Function &function : *input.module)
    if (function.hasKernelCallingConv() && function.hasExternalLinkage() &&
        function.hasName() && !function.isDeclaration())
      kernels.emplace_back(function.getName());

  SmallString<0> text;
  llvm::raw_svector_ostream textStream(text);
  if (failed(runCodeGen(input, plan, plan.fileType ? output : textStream,
                        [&] { job.blame(Status::LLVMFailure); })))
    return Status::BadInput;
  // LLVM drops such a function, with only a remark.
  for (StringRef name : kernels)
    if (!input.module->getFunction(name))
      return job.refuse("the kernel '" + name +
                        "' asks for a feature that its processor lacks");
  output << recordUserRegisterPadding(text);
  return Status::Success;
}

Status AMDGPUBackEnd::import(LLVMInput &input, OwningOpRef<ModuleOp> &module) {
  if (accept(input) != Status::Success)
    return Status::BadInput;
  module = ModuleOp::create(UnknownLoc::get(&job.context));
  const llvm::TargetMachine &machine = *input.machine;
  auto target =
      TargetAttr::get(&job.context, machine.getTargetTriple().str(),
                      machine.getTargetCPU(), machine.getTargetFeatureString());
  (*module)->setAttr(GMIRDialect::targetAttrName, target);

  SmallString<0> state;
  llvm::raw_svector_ostream stateStream(state);
  Status status = runPipeline(
      input, std::min(options.stage, Stage::Legal),
      [&](llvm::MachineFunction &function) {
        MachineRefs refs;
        OwningOpRef<FuncOp> func;
        Status result = legalizer.import(
            function, sources.locate(function.getFunction()), refs, func);
        if (result != Status::Success)
          return result;
        if (func->getTargetAttr() == target)
          func->removeTargetAttr();
        module->push_back(func.release());
        refs.saveInto(function);
        return Status::Success;
      },
      stateStream);
  setMachineState(*module, state);
  return status;
}

Status AMDGPUBackEnd::generateCode(LLVMInput &input,
                                   llvm::raw_pwrite_stream &output,
                                   CodeGenPlan plan) {
  Step step;
  if (!options.useStockLegalizer)
    step = [this](llvm::MachineFunction &function) {
      return legalizer.legalize(function,
                                sources.locate(function.getFunction()));
    };
  return runPipeline(input, options.stage, step, output, std::move(plan));
}

Status AMDGPUBackEnd::compile(LLVMInput &input,
                              llvm::raw_pwrite_stream &output) {
  if (accept(input) != Status::Success)
    return Status::BadInput;
  // Reports follow the order of the functions.
  if (options.stage != Stage::Object || input.mirParser ||
      !options.legalize.observers.empty() || llvm::TimePassesIsEnabled ||
      llvm::TargetPassConfig::hasLimitedCodeGenPipeline() ||
      countParts(*input.module, options.numThreads) == 1)
    return generateCode(input, output);

  if (Status status = generateCode(input, output, {Passes::ModuleWide});
      status != Status::Success)
    return status;
  auto compilePart = [this](Job &own, LLVMInput &part, PrinterHook hook,
                            llvm::raw_pwrite_stream &object) {
    SourceMap places(UnknownLoc::get(&own.context));
    CodeGenPlan plan = {Passes::Rest};
    plan.adaptPrinter = hook;
    return AMDGPUBackEnd(own, options, places).generateCode(part, object, plan);
  };
  return succeeded(compileInParts(input, options.numThreads, job.context,
                                  compilePart, output))
             ? Status::Success
             : generateCode(input, output, {Passes::Rest});
}

Status AMDGPUBackEnd::raiseAndCompile(ModuleOp module, const TargetFlags &flags,
                                      llvm::raw_pwrite_stream &output) {
  if (options.translator == TranslatorChoice::LLVM)
    return job.refuse("--translator=llvm needs LLVM IR as input");
  LLVMInput input;
  llvm::Triple triple(llvm::Triple::normalize(flags.triple));
  llvm::Expected<std::string> layout = createMachine(triple, flags, input);
  if (!layout)
    return job.refuse(llvm::toString(layout.takeError()));
  input.module = std::make_unique<llvm::Module>("gmir", job.llvmContext);
  input.module->setTargetTriple(triple);
  input.module->setDataLayout(*layout);
  // The calls that stand for its ops lead back into this job's context.
  return failed(raiseModule(module, *input.module, sources)) ||
                 accept(input) != Status::Success
             ? Status::BadInput
             : generateCode(input, output);
}

Status AMDGPUBackEnd::emit(ModuleOp module, llvm::raw_pwrite_stream &output) {
  TargetFlags flags = getTargetFlags(module);
  flags.optLevel = options.target.optLevel;
  flags.verboseAssembly = options.target.verboseAssembly;
  std::unique_ptr<llvm::MemoryBuffer> state = getMachineState(module);
  if (!state)
    return raiseAndCompile(module, flags, output);
  FailureOr<LLVMInput> input = readMIR(*state, flags, job.llvmContext);
  if (failed(input))
    return Status::BadInput;
  for (FuncOp func : module.getOps<FuncOp>()) {
    if (llvm::Function *function = input->module->getFunction(func.getName())) {
      sources.remember(*function, func.getLoc());
    } else if (!func.isExternal()) {
      func.emitError("the machine state has no function of this name");
      return Status::BadInput;
    }
  }

  SymbolTable symbols(module);
  return runPipeline(
      *input, options.stage,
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

std::unique_ptr<BackEnd> amdgpu::createBackEnd(Job &job,
                                               const CompileOptions &options,
                                               SourceMap &sources) {
  return std::make_unique<AMDGPUBackEnd>(job, options, sources);
}
