//===- GPUToGMIR.cpp - The convert-gpu-to-gmir pass -----------------------===//

#include "mlir-gisel/mlir/Locations.h"
#include "mlir-gisel/mlir/Passes.h"
#include "mlir-gisel/mlir/Platform.h"
#include "mlir-gisel/mlir/Pointers.h"
#include "mlir-gisel/mlir/ROCDLTarget.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/GPU/GPUToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/ROCDL/ROCDLToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/Bitcode/BitcodeWriter.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_CONVERTGPUTOGMIR
#include "mlir-gisel/mlir/Passes.h.inc"

static FailureOr<Bytes> importForSPIRV(gpu::GPUModuleOp module,
                                       const Platform &platform) {
  OwningOpRef<gpu::GPUModuleOp> copy = cloneWithDebugScopes(module);
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> translated =
      translateModuleToLLVMIR(*copy, context);
  if (!translated)
    return failure();
  resolvePointers(*translated, platform.isOpenCL());
  Bytes bitcode;
  llvm::raw_svector_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*translated, stream);

  CompileOptions options;
  options.stage = Stage::GMIR;
  options.target = {platform.triple.str(), platform.target.getCpu().str(),
                    platform.target.getFeatures().str()};
  options.emitsBytecode = true;
  return compileInPass(module, bitcode, options);
}

static FailureOr<Bytes> import(gpu::GPUModuleOp module, StringRef toolkit) {
  FailureOr<Platform> platform = Platform::of(module);
  if (failed(platform))
    return failure();
  if (!platform->isAMDGPU())
    return importForSPIRV(module, *platform);
  ROCDL::ROCDLTargetAttr target = getROCDLTarget(module);
  if (!target)
    return emitError(module.getLoc(), "the gpu.module needs one #rocdl.target; "
                                      "run gmir-attach-target first");
  return importForAMDGPU(module, target, toolkit);
}

static void keepOnlyKernelDeclarations(gpu::GPUModuleOp module) {
  for (Operation &op : llvm::make_early_inc_range(module.getOps())) {
    auto func = dyn_cast<LLVM::LLVMFuncOp>(op);
    if (!func || !(op.hasAttr(gpu::GPUDialect::getKernelFuncAttrName()) ||
                   op.hasAttr("rocdl.kernel"))) {
      op.erase();
      continue;
    }
    func.eraseBody();
    func.setLinkage(LLVM::Linkage::External);
  }
}

namespace {
struct GPUToGMIRPass : impl::ConvertGPUToGMIRBase<GPUToGMIRPass> {
  using ConvertGPUToGMIRBase::ConvertGPUToGMIRBase;

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<GMIRDialect>();
    registerBuiltinDialectTranslation(registry);
    registerGPUDialectTranslation(registry);
    registerLLVMDialectTranslation(registry);
    registerROCDLDialectTranslation(registry);
  }

  void runOnOperation() override {
    gpu::GPUModuleOp module = getOperation();
    FailureOr<Bytes> bytecode = import(module, toolkit);
    if (failed(bytecode))
      return signalPassFailure();
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(
                                   {bytecode->data(), bytecode->size()}),
                               SMLoc());
    OwningOpRef<ModuleOp> result =
        parseSourceFile<ModuleOp>(sources, &getContext());
    if (!result)
      return signalPassFailure();
    restoreLocations(*result, module);
    keepOnlyKernelDeclarations(module);
    module.getBody()->push_back(result.release());
  }
};
} // namespace

} // namespace mlir::gmir
