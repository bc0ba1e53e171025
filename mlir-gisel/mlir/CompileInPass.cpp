//===- CompileInPass.cpp - Runs a back end from an MLIR pass --------------===//

#include "mlir-gisel/mlir/CompileInPass.h"
#include "mlir-gisel/Routing.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/BuryPointer.h"

using namespace mlir;
using namespace mlir::gmir;

namespace {
class PassJob : public Job {
public:
  explicit PassJob(gpu::GPUModuleOp module) : Job(*module.getContext()) {
    focusOn(module.getLoc());
  }

  Status refuse(const Twine &message) override {
    emitError(focus, message);
    return Status::BadInput;
  }

  void report(const llvm::DiagnosticInfo &info) override {
    const auto *refusal = dyn_cast<llvm::DiagnosticInfoUnsupported>(&info);
    if (!refusal || !refusal->isLocationAvailable())
      return (void)refuse(StringRef(print(info)).rtrim());
    llvm::DiagnosticLocation place = refusal->getLocation();
    emitError(FileLineColLoc::get(&context, place.getRelativePath(),
                                  place.getLine(), place.getColumn()),
              refusal->getMessage());
  }
};
} // namespace

/// Any other kind of location could be taken for a part of the machine state.
static Location getPlace(Operation *op) {
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    return place;
  return UnknownLoc::get(op->getContext());
}

static LogicalResult prepareInput(gpu::GPUModuleOp module,
                                  const TargetFlags &flags, BackEnd &backEnd,
                                  LLVMInput &input, SourceMap &sources) {
  llvm::Module &program = *input.module;
  llvm::Triple triple(flags.triple);
  llvm::Expected<std::string> layout =
      backEnd.configure(triple, program.getDataLayoutStr(), input);
  if (!layout)
    return emitError(module.getLoc(), llvm::toString(layout.takeError()));
  program.setTargetTriple(triple);
  program.setDataLayout(*layout);
  for (llvm::Function &function : program)
    llvm::codegen::setFunctionAttributes(flags.cpu, flags.features, function);
  for (auto symbol : module.getOps<SymbolOpInterface>())
    if (llvm::GlobalValue *global = program.getNamedValue(symbol.getName()))
      sources.remember(*global, getPlace(symbol));
  return success();
}

LogicalResult gmir::runBackEnd(
    gpu::GPUModuleOp module, const CompileOptions &options,
    Translation translate,
    function_ref<Status(BackEnd &, LLVMInput &, SourceMap &)> work) {
  static llvm::codegen::RegisterCodeGenFlags defaults;
  auto job = std::make_unique<PassJob>(module);
  Status status = job->run([&] {
    job->blame(Status::LLVMFailure);
    SourceMap sources(getPlace(module));
    llvm::Expected<std::unique_ptr<BackEnd>> backEnd = createBackEnd(
        llvm::Triple(options.target.triple), *job, options, sources);
    if (!backEnd)
      return job->refuse(llvm::toString(backEnd.takeError()));
    LLVMInput input;
    if (translate) {
      input.module = translate(*cloneWithDebugScopes(module), job->llvmContext);
      if (!input.module || failed(prepareInput(module, options.target,
                                               **backEnd, input, sources)))
        return Status::BadInput;
    }
    return work(**backEnd, input, sources);
  });
  if (job->wasCutShort)
    llvm::BuryPointer(std::move(job));
  return success(status == Status::Success);
}

void gmir::registerBackEndDialects(DialectRegistry &registry) {
  registry.insert<GMIRDialect, gpu::GPUDialect>();
  registerBuiltinDialectTranslation(registry);
  registerGPUDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  registerROCDLDialectTranslation(registry);
}
