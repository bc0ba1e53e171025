//===- Platform.h - What the lowering asks of a target ----------*- C++ -*-===//

#ifndef GISEL_PASSES_GPU_PLATFORM_H
#define GISEL_PASSES_GPU_PLATFORM_H

#include "dialects/gmir/Dialect.h"
#include "mlir/Conversion/LLVMCommon/LoweringOptions.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::gmir {

struct Platform {
  explicit Platform(TargetAttr target)
      : target(target), triple(target.getTriple()) {}

  /// Reads the `gmir.target` of `module`. A failure comes with a diagnostic.
  static FailureOr<Platform> of(gpu::GPUModuleOp module);

  bool isAMDGPU() const { return triple.isAMDGCN(); }
  bool isVulkan() const { return triple.isSPIRVLogical(); }
  bool isOpenCL() const { return !isAMDGPU() && !isVulkan(); }

  unsigned getIndexBits() const {
    return isVulkan() ? 32 : triple.getArchPointerBitWidth();
  }
  /// For AMDGPU.
  unsigned getWaveSize() const;

  /// LLVM's number for `space`, or without one for a pointer to any of them.
  unsigned getAddressSpace(std::optional<gpu::AddressSpace> space) const;
  LowerToLLVMOptions getLoweringOptions() const;

  TargetAttr target;
  llvm::Triple triple;
};

/// Null unless `module` has exactly one.
ROCDL::ROCDLTargetAttr getROCDLTarget(gpu::GPUModuleOp module);

} // namespace mlir::gmir

#endif // GISEL_PASSES_GPU_PLATFORM_H
