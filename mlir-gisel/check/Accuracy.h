//===- Accuracy.h - Operands to try, and results to accept ------*- C++ -*-===//

#ifndef GISEL_CHECK_ACCURACY_H
#define GISEL_CHECK_ACCURACY_H

#include "dialects/gmir/Semantics.h"

namespace mlir::gmir {

/// A value of `type`, with a call of `pick` for each lane, from the first on.
Bits fillLanes(Type type, function_ref<APInt(Type lane)> pick);

/// A lane that is often an edge case, or small, or a moderate float.
APInt pickLane(Type type, bool isFloat, std::mt19937_64 &random);
/// Such lanes for each operand of `op`.
BitsList pickOperands(GenericOp op, std::mt19937_64 &random);

/// Whether that result of `op` is a computed float, so that any NaN stands for
/// any other.
bool givesFloats(GenericOp op, unsigned result);

/// Whether `op` may give the float lane `got`, of type `lane`,
/// where the exact result is `wanted`. docs/amdgpu.md states the tolerances.
bool isCloseEnough(GenericOp op, Type lane, const APInt &wanted,
                   const APInt &got, FloatModes modes);

/// Whether the flags or the float modes leave the result open on `operands`, or
/// these lie far outside the range of the hardware's approximation.
bool isOpen(GenericOp op, ArrayRef<Bits> operands, FloatModes modes);

} // namespace mlir::gmir

#endif // GISEL_CHECK_ACCURACY_H
