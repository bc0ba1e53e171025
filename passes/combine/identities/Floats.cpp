//===- Floats.cpp - Identities of float ops that round alike --------------===//

#include "passes/combine/Combines.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

CombineSet gmir::floatCombines;
static CombineSet &ownCombines = floatCombines;

GMIR_COMBINE(cancelNegations, fneg(fneg(x)), always) { return x; }
GMIR_COMBINE(dropSign, fabs(oneOf({FNeg, FAbs}, {x})), always) {
  return rebuild(FAbs, {x});
}
GMIR_COMBINE(copyKnownSign, op(FCopySign, x, a), always) {
  return a.isNegative() ? fneg(fabs(x)) : fabs(x);
}
GMIR_COMBINE(dropCopiedSign, op(FCopySign, oneOf({FNeg, FAbs}, {x}), y),
             always) {
  return rebuild(FCopySign, {x, y});
}
GMIR_COMBINE(copyUnconvertedSign,
             op(FCopySign, x, oneOf({FPExt, FPTrunc}, {y})), always) {
  return rebuild(FCopySign, {x, y});
}
/// Before the last run, the op that makes `x` canonical may yet fold away.
GMIR_COMBINE(dropCanonicalization, op(FCanonicalize, x),
             isLegalized() && isCanonical(x)) {
  return x;
}
GMIR_COMBINE(dropFloatOne, fmul(x, 1.0), always) { return x; }
GMIR_COMBINE(dropFloatZero, fadd(x, -0.0), always) { return x; }
GMIR_COMBINE(dropSubtractedZero, fsub(x, 0.0), always) { return x; }
GMIR_COMBINE(dropEitherZero, fadd(x, 0.0), allHave(Flags::nsz)) { return x; }
GMIR_COMBINE(negateByDifference, fsub(-0.0, x), always) { return fneg(x); }
GMIR_COMBINE(negateByFloatProduct, fmul(x, -1.0), always) { return fneg(x); }
GMIR_COMBINE(undoFloatExtension, op(FPTrunc, op(FPExt, x)),
             x.getType() == root.getType()) {
  return x;
}
GMIR_COMBINE(subtractNegation, fsub(x, fneg(y)), always) {
  return rebuild(FAdd, {x, y}, getFlags());
}
GMIR_COMBINE(multiplyNegations, oneOf({FMul, FDiv}, {fneg(x), fneg(y)}),
             always) {
  return rebuild(getOpcode(), {x, y}, getFlags());
}
GMIR_COMBINE(negateFactor, fmul(fneg(x), a), always) {
  return rebuild(FMul, {x, fneg(constant(a))}, getFlags());
}
GMIR_COMBINE(multiplyByInverse, fdiv(x, a), always) {
  const llvm::fltSemantics &format = getFloatSemantics(root.getType());
  APFloat divisor(format, a), inverse = APFloat::getOne(format) / divisor;
  if (!divisor.getExactInverse(nullptr) &&
      !(allHave(Flags::arcp) && divisor.isNormal() && inverse.isNormal()))
    return {};
  return rebuild(FMul, {x, inverse.bitcastToAPInt()}, getFlags());
}
/// `fpowi` leaves the order of its products open.
GMIR_COMBINE(multiplyPower, op(FPowI, x, a), a.getSignificantBits() <= 16) {
  Term product, square = x;
  for (uint64_t rest = a.abs().getZExtValue(); rest; rest >>= 1) {
    if (rest & 1)
      product = product ? rebuild(FMul, {product, square}, getFlags()) : square;
    square = rebuild(FMul, {square, square}, getFlags());
  }
  if (!product)
    return 1.0;
  return a.isNegative() ? rebuild(FDiv, {1.0, product}, getFlags()) : product;
}
GMIR_COMBINE(convertUnsigned, op(SIToFP, x), isNonNegative(x)) {
  return rebuild(UIToFP, {x});
}
GMIR_COMBINE(decideOrder, fcmp(x, y), isNeverNaN(x) && isNeverNaN(y)) {
  FloatPredicate predicate = getPayload<FloatPredicateAttr>().getValue();
  if (predicate != FloatPredicate::ord && predicate != FloatPredicate::uno)
    return {};
  return predicate == FloatPredicate::ord;
}

//===----------------------------------------------------------------------===//
// A negation moves to the operands, where many targets have it for free
//===----------------------------------------------------------------------===//

GMIR_COMBINE(negateProduct, fneg(fmul(x, y)), always) {
  return rebuild(FMul, {x, fneg(y)}, getFlags(1));
}
GMIR_COMBINE(negateSum, fneg(oneOf({FAdd, FSub}, {x, y})),
             has(getFlags() | getFlags(1), Flags::nsz)) {
  return rebuild(FSub, {getOpcode(1) == FAdd ? fneg(y) : y, x}, getFlags(1));
}
GMIR_COMBINE(negateFusedSum, fneg(oneOf({FMA, FMAD}, {x, y, z})),
             has(getFlags() | getFlags(1), Flags::nsz)) {
  return rebuild(getOpcode(1), {x, fneg(y), fneg(z)}, getFlags(1));
}
GMIR_COMBINE(negateOddFunction,
             fneg(oneOf({FPExt, FPTrunc, FTrunc, FRoundEven, FCanonicalize},
                        {x})),
             always) {
  return rebuild(getOpcode(1), {expander.create(FNeg, x.getType(), x)},
                 getFlags(1));
}
GMIR_COMBINE(negateExtreme,
             fneg(oneOf({FMinNum, FMaxNum, FMinNumIEEE, FMaxNumIEEE, FMinimum,
                         FMaximum},
                        {x, y})),
             always) {
  // Each stands beside its opposite.
  constexpr Opcode extremes[] = {FMinNum,     FMaxNum,  FMinNumIEEE,
                                 FMaxNumIEEE, FMinimum, FMaximum};
  size_t own = llvm::find(extremes, getOpcode(1)) - extremes;
  return rebuild(extremes[own ^ 1], {fneg(x), fneg(y)}, getFlags(1));
}
GMIR_COMBINE(negateChoice, select(p, fneg(x), fneg(y)), always) {
  return fneg(select(p, x, y));
}
GMIR_COMBINE(negateArms, fneg(select(p, x, y)), always) {
  return select(p, fneg(x), fneg(y));
}
