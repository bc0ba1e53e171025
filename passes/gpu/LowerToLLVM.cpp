//===- LowerToLLVM.cpp - The gmir-lower-to-llvm pass ----------------------===//

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/GPUToLLVMSPV/GPUToLLVMSPVPass.h"
#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/AMDGPU/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"
#include "passes/gpu/Lowering.h"
#include "passes/gpu/Passes.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_GMIRLOWERTOLLVM
#include "passes/gpu/Passes.h.inc"

static OpPassManager getAMDGPUPasses(StringRef chip) {
  OpPassManager passes(gpu::GPUModuleOp::getOperationName());
  passes.addPass(amdgpu::createAmdgpuEmulateAtomicsPass({chip.str()}));
  ConvertGpuOpsToROCDLOpsOptions options;
  options.chipset = chip;
  options.runtime = gpu::amd::Runtime::HIP;
  passes.addPass(createConvertGpuOpsToROCDLOps(options));
  return passes;
}

static LogicalResult lowerForSPIRV(gpu::GPUModuleOp module,
                                   const Platform &platform) {
  if (failed(callBuiltins(module, platform)))
    return failure();
  MLIRContext *context = module.getContext();
  module->setAttr(
      LLVM::LLVMDialect::getDataLayoutAttrName(),
      StringAttr::get(context, platform.triple.computeDataLayout()));

  LLVMTypeConverter converter(context, platform.getLoweringOptions());
  RewritePatternSet patterns(context);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  index::populateIndexToLLVMConversionPatterns(converter, patterns);
  populateComplexToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
  populateFuncToLLVMConversionPatterns(converter, patterns);
  populateGpuToLLVMSPVConversionPatterns(converter, patterns);
  populateMatrixPatterns(converter, patterns);
  populateMathToLLVMConversionPatterns(converter, patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  return applyPartialConversion(module, LLVMConversionTarget(*context),
                                std::move(patterns));
}

/// Cancels the casts between type systems, and refuses what is left.
static LogicalResult finish(gpu::GPUModuleOp module) {
  SmallVector<UnrealizedConversionCastOp> casts, remaining;
  Operation *leftover = nullptr;
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto cast = dyn_cast<UnrealizedConversionCastOp>(op))
      casts.push_back(cast);
    else if (!leftover &&
             !isa_and_present<LLVM::LLVMDialect, ROCDL::ROCDLDialect>(
                 op->getDialect()))
      leftover = op;
  });
  if (!leftover)
    reconcileUnrealizedCasts(casts, &remaining);
  if (!leftover && remaining.empty())
    return success();
  if (!leftover)
    leftover = remaining.front();
  InFlightDiagnostic error = emitError(leftover->getLoc())
                             << "'" << leftover->getName()
                             << "' has no lowering for this target";
  if (leftover->getNumRegions() == 0)
    error.attachNote() << "the op is: " << *leftover;
  return error;
}

/// MLIR exports private helpers, and for AMDGPU wraps each one for C.
static void hideHelpers(gpu::GPUModuleOp module) {
  for (auto func :
       llvm::make_early_inc_range(module.getOps<LLVM::LLVMFuncOp>())) {
    if (func.isExternal())
      continue;
    // A declaration was given a body that calls its wrapper.
    if (auto wrapper = module.lookupSymbol<LLVM::LLVMFuncOp>(
            ("_mlir_ciface_" + func.getName()).str());
        wrapper && wrapper.isExternal()) {
      func.eraseBody();
      func.setLinkage(LLVM::Linkage::External);
      continue;
    }
    if (func.getName().starts_with("_mlir_ciface_") &&
        func.symbolKnownUseEmpty(module))
      func.erase();
    else if (func.isPrivate() &&
             !func->hasAttr(gpu::GPUDialect::getKernelFuncAttrName()))
      func.setLinkage(LLVM::Linkage::Internal);
  }
}

namespace {
struct LowerToLLVMPass : impl::GMIRLowerToLLVMBase<LowerToLLVMPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, LLVM::LLVMDialect,
                    vector::VectorDialect>();
    getAMDGPUPasses(/*chip=*/"").getDependentDialects(registry);
  }

  LogicalResult lower(const Platform &platform) {
    if (!platform.isAMDGPU())
      return lowerForSPIRV(getOperation(), platform);
    OpPassManager passes = getAMDGPUPasses(platform.target.getCpu());
    return runPipeline(passes, getOperation());
  }

  void runOnOperation() override {
    FailureOr<Platform> platform = Platform::of(getOperation());
    if (failed(platform) || failed(lower(*platform)) ||
        failed(finish(getOperation())))
      return signalPassFailure();
    hideHelpers(getOperation());
  }
};
} // namespace

} // namespace mlir::gmir
