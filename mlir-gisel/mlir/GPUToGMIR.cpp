//===- GPUToGMIR.cpp - The convert-gpu-to-gmir pass -----------------------===//

#include "mlir-gisel/amdgpu/rocdl/Toolkit.h"
#include "mlir-gisel/mlir/CompileInPass.h"
#include "mlir-gisel/mlir/Passes.h"
#include "mlir-gisel/spirv/Prepare.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "passes/PassSetup.h"
#include "passes/gpu/Platform.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_CONVERTGPUTOGMIR
#include "mlir-gisel/mlir/Passes.h.inc"

static OwningOpRef<ModuleOp> import(gpu::GPUModuleOp module, StringRef toolkit,
                                    StringRef rules) {
  FailureOr<Platform> platform = Platform::of(module);
  if (failed(platform))
    return nullptr;
  CompileOptions options;
  options.stage = Stage::GMIR;
  options.target = {platform->triple.str(), platform->target.getCpu().str(),
                    platform->target.getFeatures().str()};
  ROCDL::ROCDLTargetAttr target;
  if (platform->isAMDGPU()) {
    target = getROCDLTarget(module);
    if (!target) {
      emitError(module.getLoc(), "the gpu.module needs one #rocdl.target; "
                                 "run gmir-attach-target first");
      return nullptr;
    }
    options = getOptions(target, Stage::GMIR);
  }

  if (failed(readRules(rules, module.getLoc(), options.legalize)))
    return nullptr;
  auto translate = [&](gpu::GPUModuleOp copy, llvm::LLVMContext &context) {
    return target ? amdgpu::linkAndOptimize(
                        copy, target, gpu::TargetOptions(toolkit), context)
                  : translateModuleToLLVMIR(copy, context);
  };
  OwningOpRef<ModuleOp> result;
  auto work = [&](BackEnd &backEnd, LLVMInput &input, SourceMap &sources) {
    return failed(target ? amdgpu::checkCallees(*input.module, module.getLoc())
                         : spv::dissolveDescriptors(*input.module, sources))
               ? Status::BadInput
               : backEnd.import(input, result);
  };
  if (failed(runBackEnd(module, options, translate, work)))
    return nullptr;
  return result;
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
    registerBackEndDialects(registry);
  }

  void runOnOperation() override {
    gpu::GPUModuleOp module = getOperation();
    OwningOpRef<ModuleOp> result = import(module, toolkit, rules);
    if (!result)
      return signalPassFailure();
    (*result)->setLoc(module.getLoc());
    keepOnlyKernelDeclarations(module);
    module.getBody()->push_back(result.release());
  }
};
} // namespace

} // namespace mlir::gmir
