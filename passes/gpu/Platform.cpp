//===- Platform.cpp - What the lowering asks of a target ------------------===//

#include "passes/gpu/Platform.h"
#include "passes/Legalizer.h"
#include "passes/spirv/Features.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace mlir;
using namespace mlir::gmir;

FailureOr<Platform> Platform::of(gpu::GPUModuleOp module) {
  auto target = module->getAttrOfType<TargetAttr>(GMIRDialect::targetAttrName);
  if (!target)
    return emitError(module.getLoc(), "the gpu.module has no gmir.target; run "
                                      "gmir-attach-target first");
  if (llvm::Error error = createTarget(target, FloatModes::none).takeError())
    return emitError(module.getLoc(), llvm::toString(std::move(error)));
  return Platform(target);
}

unsigned Platform::getWaveSize() const {
  return llvm::AMDGPU::getIsaVersion(target.getCpu()).Major < 10 ||
                 target.getFeatures().contains("+wavefrontsize64")
             ? 64
             : 32;
}

unsigned
Platform::getAddressSpace(std::optional<gpu::AddressSpace> space) const {
  auto choose = [this](unsigned amdgpu, unsigned opencl, unsigned vulkan) {
    return isAMDGPU() ? amdgpu : isVulkan() ? vulkan : opencl;
  };
  namespace amd = llvm::AMDGPUAS;
  // A shader's accesses are traced to their variables, through any cast.
  if (!space)
    return choose(amd::FLAT_ADDRESS, spv::Generic, spv::Function);
  switch (*space) {
  case gpu::AddressSpace::Global:
    return choose(amd::GLOBAL_ADDRESS, spv::CrossWorkgroup, spv::StorageBuffer);
  case gpu::AddressSpace::Workgroup:
    return choose(amd::LOCAL_ADDRESS, spv::Workgroup, spv::Workgroup);
  case gpu::AddressSpace::Private:
    return choose(amd::PRIVATE_ADDRESS, spv::Function, spv::Function);
  }
  llvm_unreachable("unknown address space");
}

LowerToLLVMOptions Platform::getLoweringOptions() const {
  LowerToLLVMOptions options(target.getContext());
  options.dataLayout = llvm::DataLayout(triple.computeDataLayout());
  options.overrideIndexBitwidth(getIndexBits());
  return options;
}

ROCDL::ROCDLTargetAttr gmir::getROCDLTarget(gpu::GPUModuleOp module) {
  ArrayAttr all = module.getTargetsAttr();
  if (!all || llvm::count_if(all, llvm::IsaPred<ROCDL::ROCDLTargetAttr>) != 1)
    return {};
  return cast<ROCDL::ROCDLTargetAttr>(
      *llvm::find_if(all, llvm::IsaPred<ROCDL::ROCDLTargetAttr>));
}
