//===- Quotients.cpp - Identities of division by a constant ---------------===//

#include "passes/combine/Combines.h"
#include "llvm/Support/DivisionByConstantInfo.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

CombineSet gmir::quotientCombines;
static CombineSet &ownCombines = quotientCombines;

GMIR_COMBINE(divideByShift, op(UDiv, x, a), a.isPowerOf2()) {
  return lshr(x, a.logBase2());
}
GMIR_COMBINE(maskRemainder, op(URem, x, a), a.isPowerOf2()) {
  return x & (a - 1);
}
GMIR_COMBINE(divideByShifted, op(UDiv, x, shl(a, y)), a.isPowerOf2()) {
  return lshr(lshr(x, a.logBase2()), y);
}
GMIR_COMBINE(maskByShifted, op(URem, x, shl(a, y)), a.isPowerOf2()) {
  return x & (getValue(1) + -1);
}
GMIR_COMBINE(divideUnsigned, oneOf({SDiv, SRem}, {x, y}),
             isNonNegative(x) && isNonNegative(y)) {
  return intOp(getOpcode() == SDiv ? UDiv : URem, x, y);
}

/// An odd number has an inverse, modulo a power of two.
GMIR_COMBINE(divideExactly, oneOf({UDiv, SDiv}, {x, a}),
             allHave(Flags::exact) && !a.isZero()) {
  unsigned zeros = a.countr_zero();
  bool isSigned = getOpcode() == SDiv;
  return shift(isSigned ? AShr : LShr, x, zeros) *
         (isSigned ? a.ashr(zeros) : a.lshr(zeros)).multiplicativeInverse();
}

/// A negative dividend is raised, so that the shift rounds it to zero.
GMIR_COMBINE(divideSignedByShift, op(SDiv, x, a), a.abs().isPowerOf2()) {
  unsigned zeros = a.countr_zero();
  Term quotient = zeros ? ashr(x + lshr(signMask(x), bits - zeros), zeros) : x;
  return a.isNegative() ? -quotient : quotient;
}

/// Granlund and Montgomery, "Division by Invariant Integers using
/// Multiplication".
GMIR_COMBINE(divideByProduct, op(UDiv, x, a), a.ugt(2) && !a.isPowerOf2()) {
  auto plan = llvm::UnsignedDivisionByConstantInfo::get(
      a, std::min(getKnownBits(x).countMinLeadingZeros(), a.countl_zero()));
  Term high = umulh(lshr(x, plan.PreShift), plan.Magic);
  return lshr(plan.IsAdd ? lshr(x - high, 1) + high : high, plan.PostShift);
}
GMIR_COMBINE(divideSignedByProduct, op(SDiv, x, a),
             bits >= 3 && a.abs().ugt(2) && !a.abs().isPowerOf2()) {
  auto plan = llvm::SignedDivisionByConstantInfo::get(a);
  Term high = intOp(SMulH, x, plan.Magic);
  if (a.isNegative() != plan.Magic.isNegative())
    high = a.isNegative() ? high - x : high + x;
  high = ashr(high, plan.ShiftAmount);
  return high + lshr(high, bits - 1);
}

GMIR_COMBINE(subtractMultiple, oneOf({URem, SRem}, {x, y}), always) {
  return x - intOp(getOpcode() == URem ? UDiv : SDiv, x, y) * y;
}
