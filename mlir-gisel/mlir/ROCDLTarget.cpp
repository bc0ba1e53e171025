//===- ROCDLTarget.cpp - Compiles for a #rocdl.target ---------------------===//

#include "mlir-gisel/amdgpu/rocdl/Toolkit.h"
#include "mlir-gisel/mlir/CompileInPass.h"
#include "mlir/Target/LLVM/ROCDL/Utils.h"
#include "llvm/Bitcode/BitcodeWriter.h"

using namespace mlir;
using namespace mlir::gmir;
using ROCDL::ROCDLTargetAttr;

CompileOptions gmir::getOptions(ROCDLTargetAttr target, Stage stage) {
  CompileOptions options;
  options.stage = stage;
  options.numThreads = 0;
  options.target = {target.getTriple().str(), target.getChip().str(),
                    target.getFeatures().str(),
                    *llvm::CodeGenOpt::getLevel(target.getO()),
                    /*verboseAssembly=*/false};
  return options;
}

FailureOr<Bytes> gmir::compileForROCDL(gpu::GPUModuleOp module, ModuleOp inner,
                                       ROCDLTargetAttr target,
                                       const gpu::TargetOptions &options,
                                       const LegalizeOptions &legalize,
                                       bool mustBeComplete) {
  bool isText =
      options.getCompilationTarget() == gpu::CompilationTarget::Assembly;
  CompileOptions own =
      getOptions(target, isText ? Stage::Assembly : Stage::Object);
  own.legalize = legalize;
  auto translate = [&](gpu::GPUModuleOp copy, llvm::LLVMContext &context) {
    return amdgpu::linkAndOptimize(copy, target, options, context);
  };
  Bytes code;
  llvm::raw_svector_ostream stream(code);
  auto compile = [&](BackEnd &backEnd, LLVMInput &input, SourceMap &) {
    if (inner)
      return backEnd.emit(inner, stream);
    if (mustBeComplete &&
        failed(amdgpu::checkCallees(*input.module, module.getLoc())))
      return Status::BadInput;
    return backEnd.compile(input, stream);
  };
  if (failed(
          runBackEnd(module, own, inner ? Translation() : translate, compile)))
    return failure();
  if (isText)
    return code;
  return amdgpu::linkCodeObject(code, options.getToolkitPath(),
                                module.getLoc());
}

gpu::ObjectAttr gmir::createROCDLObject(gpu::GPUModuleOp module,
                                        ROCDLTargetAttr target,
                                        ArrayRef<char> code,
                                        gpu::CompilationTarget format) {
  // As in MLIR, a fat binary is a plain one with a table of its kernels.
  bool isFat = format == gpu::CompilationTarget::Fatbin;
  return gpu::ObjectAttr::get(
      target, isFat ? gpu::CompilationTarget::Binary : format,
      StringAttr::get(module.getContext(), StringRef(code.data(), code.size())),
      /*properties=*/nullptr,
      isFat ? ROCDL::getKernelMetadata(module, code) : nullptr);
}

namespace {
struct TargetModel : gpu::TargetAttrInterface::FallbackModel<TargetModel> {
  std::optional<Bytes>
  serializeToObject(Attribute attribute, Operation *op,
                    const gpu::TargetOptions &options) const {
    auto target = cast<ROCDLTargetAttr>(attribute);
    auto module = dyn_cast<gpu::GPUModuleOp>(op);
    if (!module) {
      op->emitError("only a gpu.module can be compiled");
      return std::nullopt;
    }
    if (options.getCompilationTarget() != gpu::CompilationTarget::Offload)
      return compileForROCDL(module, /*inner=*/nullptr, target, options, {},
                             /*mustBeComplete=*/false);
    llvm::LLVMContext context;
    std::unique_ptr<llvm::Module> program =
        amdgpu::linkAndOptimize(module, target, options, context);
    if (!program)
      return std::nullopt;
    Bytes bitcode;
    llvm::raw_svector_ostream stream(bitcode);
    llvm::WriteBitcodeToFile(*program, stream);
    return bitcode;
  }

  Attribute createObject(Attribute attribute, Operation *op, const Bytes &code,
                         const gpu::TargetOptions &options) const {
    return createROCDLObject(cast<gpu::GPUModuleOp>(op),
                             cast<ROCDLTargetAttr>(attribute), code,
                             options.getCompilationTarget());
  }
};
} // namespace

void gmir::registerROCDLTargetModel(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, ROCDL::ROCDLDialect *) {
    // The pass that calls the model cannot know of gmir.
    context->loadDialect<GMIRDialect>();
    ROCDLTargetAttr::attachInterface<TargetModel>(*context);
  });
}
