//===- SmallFloats.h - Floats that LLVM has no arithmetic for ---*- C++ -*-===//

#ifndef GISEL_PASSES_GPU_SMALLFLOATS_H
#define GISEL_PASSES_GPU_SMALLFLOATS_H

#include "mlir/IR/PatternMatch.h"

namespace mlir::gmir {

/// Converts floats of up to 8 bits with integer ops, and computes in f32 on
/// them and for maths on vectors of bf16. Any other pattern comes first.
void populateSmallFloatPatterns(RewritePatternSet &patterns);

} // namespace mlir::gmir

#endif // GISEL_PASSES_GPU_SMALLFLOATS_H
