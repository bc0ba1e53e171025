//===- Compile.cpp - From an input file to any stage's output -------------===//

#include "mlir-gisel/Compile.h"
#include "mlir-gisel/Routing.h"
#include "mlir-gisel/amdgpu/BackEnd.h"
#include "mlir-gisel/amdgpu/Machine.h"
#include "mlir-gisel/spirv/BackEnd.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Parser/Parser.h"
#include "passes/Legalizer.h"

using namespace mlir;
using namespace mlir::gmir;

llvm::Expected<std::unique_ptr<BackEnd>>
gmir::createBackEnd(const llvm::Triple &triple, Job &job,
                    const CompileOptions &options, SourceMap &sources) {
  if (llvm::Error error = checkSupported(triple))
    return error;
  return triple.isSPIRV() ? spv::createBackEnd(job, options, sources)
                          : amdgpu::createBackEnd(job, options, sources);
}

namespace {
/// The file of a job, on its way through a back end.
class Route {
public:
  Route(FileJob &job, const CompileOptions &options)
      : job(job), options(options), sources(&job.context, job.getFile()) {}

  Status readAsGMIR(OwningOpRef<ModuleOp> &module);
  Status compile(llvm::raw_pwrite_stream &output);

private:
  /// Each of these also chooses the back end.
  FailureOr<LLVMInput> readLLVM();
  Status choose(ModuleOp module);

  OwningOpRef<ModuleOp> parseGMIR();

  FileJob &job;
  const CompileOptions &options;
  SourceMap sources;
  std::unique_ptr<BackEnd> backEnd;
};
} // namespace

FailureOr<LLVMInput> Route::readLLVM() {
  if (options.inputKind == InputKind::MIR) {
    backEnd = amdgpu::createBackEnd(job, options, sources);
    return amdgpu::readMIR(job.getFile(), options.target, job.llvmContext);
  }
  return gmir::readLLVM(
      job.getFile(), InputKind::IR, options.target, job.llvmContext,
      [&](const llvm::Triple &triple, StringRef own,
          LLVMInput &input) -> llvm::Expected<std::string> {
        if (llvm::Error error =
                createBackEnd(triple, job, options, sources).moveInto(backEnd))
          return error;
        return backEnd->configure(triple, own, input);
      });
}

Status Route::choose(ModuleOp module) {
  llvm::Triple triple(module.getOps<spirv::ModuleOp>().empty()
                          ? getTargetFlags(module).triple
                          : "spirv");
  // As far as legal gmir, each function may have a target of its own.
  if (triple.empty() && options.stage <= Stage::Legal)
    triple = llvm::Triple("amdgcn");
  if (llvm::Error error =
          createBackEnd(triple, job, options, sources).moveInto(backEnd))
    return job.refuse(llvm::toString(std::move(error)));
  return Status::Success;
}

OwningOpRef<ModuleOp> Route::parseGMIR() {
  DialectRegistry registry;
  registry.insert<spirv::SPIRVDialect>();
  job.context.appendDialectRegistry(registry);
  // MLIR's reader of bytecode can fail without a word.
  bool hasReported = false;
  ScopedDiagnosticHandler listener(&job.context, [&](Diagnostic &) {
    hasReported = true;
    return failure();
  });
  OwningOpRef<ModuleOp> module =
      parseSourceFile<ModuleOp>(job.sources, &job.context);
  if (!module && !hasReported)
    job.refuse("the file is damaged");
  return module;
}

Status Route::readAsGMIR(OwningOpRef<ModuleOp> &module) {
  if (options.inputKind != InputKind::MLIR) {
    FailureOr<LLVMInput> input = readLLVM();
    return failed(input) ? Status::BadInput : backEnd->import(*input, module);
  }
  if (options.useStockLegalizer)
    return job.refuse("--legalizer=llvm needs LLVM IR or MIR as input");
  module = parseGMIR();
  if (!module)
    return Status::BadInput;
  Attribute stored = (*module)->getAttr(GMIRDialect::targetAttrName);
  overrideTarget(*module, options.target.triple, options.target.cpu,
                 options.target.features);
  if ((*module)->hasAttr(GMIRDialect::machineStateAttrName) &&
      stored != (*module)->getAttr(GMIRDialect::targetAttrName))
    return job.refuse(
        "its machine state was made for another target; leave out "
        "-mtriple, -mcpu and -mattr");
  return Status::Success;
}

static void print(ModuleOp module, bool asBytecode, raw_ostream &output) {
  if (asBytecode)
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

Status Route::compile(llvm::raw_pwrite_stream &output) {
  bool wantsCode = options.stage > Stage::Legal;
  if (wantsCode && options.inputKind != InputKind::MLIR) {
    FailureOr<LLVMInput> input = readLLVM();
    return failed(input) ? Status::BadInput : backEnd->compile(*input, output);
  }
  OwningOpRef<ModuleOp> module;
  Status status = readAsGMIR(module);
  if (status != Status::Success)
    return status;
  if (!backEnd && choose(*module) != Status::Success)
    return Status::BadInput;
  if (wantsCode)
    return backEnd->emit(*module, output);
  if (options.stage == Stage::Legal && !options.useStockLegalizer)
    status = backEnd->legalize(*module);
  if (status == Status::Success)
    print(*module, options.emitsBytecode, output);
  return status;
}

Status gmir::readAsGMIR(FileJob &job, const CompileOptions &options,
                        OwningOpRef<ModuleOp> &module) {
  return Route(job, options).readAsGMIR(module);
}

Status gmir::compile(llvm::SourceMgr &sources, const CompileOptions &options,
                     llvm::raw_pwrite_stream &output) {
  return FileJob::run(sources, [&](FileJob &job) {
    return Route(job, options).compile(output);
  });
}
