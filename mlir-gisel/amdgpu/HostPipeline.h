//===- HostPipeline.h - Our passes in a stock tool's pipeline ---*- C++ -*-===//
//
// A plugin that links this puts our passes into each AMDGPU pipeline that uses
// GlobalISel.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_HOSTPIPELINE_H
#define GISEL_MLIR_GISEL_AMDGPU_HOSTPIPELINE_H

#include "llvm/Support/CommandLine.h"

namespace mlir::gmir::amdgpu {

/// Makes each AMDGPU pipeline use GlobalISel, unless -global-isel=0 is given.
void takeEveryPipeline();

llvm::cl::opt<llvm::cl::boolOrDefault> &getGlobalISelOption();

} // namespace mlir::gmir::amdgpu

#endif // GISEL_MLIR_GISEL_AMDGPU_HOSTPIPELINE_H
