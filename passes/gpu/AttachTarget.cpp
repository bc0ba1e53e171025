//===- AttachTarget.cpp - The gmir-attach-target pass ---------------------===//

#include "passes/gpu/Passes.h"
#include "passes/gpu/Platform.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_GMIRATTACHTARGET
#include "passes/gpu/Passes.h.inc"

namespace {
struct AttachTargetPass : impl::GMIRAttachTargetBase<AttachTargetPass> {
  using GMIRAttachTargetBase::GMIRAttachTargetBase;

  void runOnOperation() override {
    gpu::GPUModuleOp module = getOperation();
    if (llvm::Triple(triple).isSPIRV())
      module->setAttr(GMIRDialect::targetAttrName,
                      TargetAttr::get(&getContext(), triple, cpu, features));
    else if (failed(attachAMDGPU(module)))
      return signalPassFailure();
    if (failed(Platform::of(module)))
      signalPassFailure();
  }

  LogicalResult attachAMDGPU(gpu::GPUModuleOp module);
};
} // namespace

LogicalResult AttachTargetPass::attachAMDGPU(gpu::GPUModuleOp module) {
  ROCDL::ROCDLTargetAttr old = getROCDLTarget(module);
  if (!old && cpu.empty())
    return emitError(module.getLoc(),
                     "name a processor, as in chip=gfx1100 for the pipeline, "
                     "or give the gpu.module exactly one #rocdl.target");
  if (optLevel < -1 || optLevel > 3)
    return emitError(module.getLoc(),
                     "the optimization level must be 0, 1, 2 or 3");
  Builder builder(module);
  if (!old)
    old = ROCDL::ROCDLTargetAttr::get(&getContext());
  auto choose = [](StringRef given, StringRef other) {
    return given.empty() ? other : given;
  };
  auto target = builder.getAttr<TargetAttr>(
      choose(triple, old.getTriple()), choose(cpu, old.getChip()),
      choose(features, old.getFeatures()));

  // The device libraries learn the size of a wave from these flags.
  NamedAttrList flags(old.getFlags());
  flags.erase("wave64");
  flags.erase("no_wave64");
  if (Platform(target).getWaveSize() == 32)
    flags.set("no_wave64", builder.getUnitAttr());
  module.setTargetsAttr(
      builder.getArrayAttr(builder.getAttr<ROCDL::ROCDLTargetAttr>(
          optLevel < 0 ? old.getO() : optLevel, target.getTriple(),
          target.getCpu(), target.getFeatures(), old.getAbi(),
          flags.empty() ? nullptr : flags.getDictionary(&getContext()),
          old.getLink())));
  module->setAttr(GMIRDialect::targetAttrName, target);
  return success();
}

} // namespace mlir::gmir
