//===- AMDGPUOps.h - What AMDGPU's own arithmetic computes ------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_RUN_AMDGPUOPS_H
#define GISEL_MLIR_GISEL_RUN_AMDGPUOPS_H

#include "dialects/gmir/Semantics.h"

namespace mlir::gmir {

/// The results of the intrinsic or instruction `name`, if it is arithmetic and
/// known. `operands` include the immediates, and `bits` is the size of the
/// first result.
std::optional<SmallVector<APInt, 2>>
evaluateAMDGPUOp(MLIRContext *context, StringRef name, ArrayRef<APInt> operands,
                 unsigned bits, FloatModes modes);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_RUN_AMDGPUOPS_H
