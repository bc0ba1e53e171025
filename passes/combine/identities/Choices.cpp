//===- Choices.cpp - Identities of compares and selects -------------------===//

#include "passes/combine/Combines.h"
#include "llvm/IR/Instructions.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

CombineSet gmir::choiceCombines;
static CombineSet &ownCombines = choiceCombines;

/// Both list their predicates in the same order.
static llvm::CmpInst::Predicate toLLVM(IntPredicate predicate) {
  return static_cast<llvm::CmpInst::Predicate>(
      llvm::CmpInst::FIRST_ICMP_PREDICATE + llvm::to_underlying(predicate));
}

static IntPredicate fromLLVM(llvm::CmpInst::Predicate predicate) {
  return static_cast<IntPredicate>(predicate -
                                   llvm::CmpInst::FIRST_ICMP_PREDICATE);
}

IntPredicate gmir::getUnsigned(IntPredicate predicate) {
  return fromLLVM(llvm::ICmpInst::getUnsignedPredicate(toLLVM(predicate)));
}

Term gmir::invertCompare(Term compare) {
  auto op = Value(compare).getDefiningOp<GenericOp>();
  Attribute payload;
  MLIRContext *context = op.getContext();
  if (auto own = dyn_cast<IntPredicateAttr>(op.getPayload()))
    payload = IntPredicateAttr::get(
        context,
        fromLLVM(llvm::CmpInst::getInversePredicate(toLLVM(own.getValue()))));
  else
    payload = FloatPredicateAttr::get(
        context, static_cast<FloatPredicate>(
                     llvm::to_underlying(
                         cast<FloatPredicateAttr>(op.getPayload()).getValue()) ^
                     llvm::to_underlying(FloatPredicate::always)));
  return compare.getExpander().create(op.getOpcode(), compare.getType(),
                                      {op->getOperand(0), op->getOperand(1)},
                                      payload, op.getFlags());
}

GMIR_COMBINE(decideByRange, icmp(x, y), isIntLike(x.getType())) {
  bool readsSigned = isSigned(getPredicate());
  llvm::ConstantRange left = getRange(x, readsSigned),
                      right = getRange(y, readsSigned);
  llvm::CmpInst::Predicate predicate = toLLVM(getPredicate());
  if (x == y)
    return llvm::CmpInst::isTrueWhenEqual(predicate);
  if (left.icmp(predicate, right))
    return true;
  if (left.icmp(llvm::CmpInst::getInversePredicate(predicate), right))
    return false;
  return {};
}
GMIR_COMBINE(orderByRange, oneOf({UMin, UMax, SMin, SMax}, {x, y}), always) {
  bool readsSigned = getOpcode() == SMin || getOpcode() == SMax;
  if (!getRange(x, readsSigned)
           .icmp(readsSigned ? llvm::CmpInst::ICMP_SLE
                             : llvm::CmpInst::ICMP_ULE,
                 getRange(y, readsSigned)))
    return {};
  return getOpcode() == UMin || getOpcode() == SMin ? x : y;
}
GMIR_COMBINE(invertPredicate, ~oneOf({ICmp, FCmp}, {x, y}), always) {
  return invertCompare(getValue(1));
}
GMIR_COMBINE(invertPredicates,
             ~oneOf({And, Or},
                    {oneOf({ICmp, FCmp}, {x, y}), oneOf({ICmp, FCmp}, {z, w})}),
             always) {
  return intOp(getOpcode(1) == And ? Or : And, invertCompare(getValue(2)),
               invertCompare(getValue(3)));
}
/// A lane's partner in a butterfly lies below the end of the lane's group.
GMIR_COMBINE(stayInGroup, icmp(x ^ c, op(And, x, a) + b),
             llvm::ICmpInst::isLT(toLLVM(getPredicate())) && isNonNegative(x)) {
  APInt most = getKnownBits(x).getMaxValue();
  if (b.ule((most & ~a) | c) || b.isNegative() || ((most & a) + b).isNegative())
    return {};
  return true;
}
/// Were the result read elsewhere, as a counter is, both would need a register.
GMIR_COMBINE(compareOperands, icmp(oneOf({Sub, Xor}, {x, y}), 0),
             isEquality(getPredicate()) && getOnlyReader(1)) {
  return icmp(getPredicate(), x, y);
}
GMIR_COMBINE(compareAddend, icmp(x + a, b),
             isEquality(getPredicate()) && getOnlyReader(1)) {
  return icmp(getPredicate(), x, b - a);
}

/// `ifTrue` or `ifFalse`, as a bool.
static Match::Replacement chooseTruth(Term condition, bool ifTrue,
                                      bool ifFalse) {
  if (ifTrue == ifFalse)
    return ifTrue;
  return ifTrue ? condition : ~condition;
}

GMIR_COMBINE(compareChoice, icmp(select(p, a, b), c),
             p.getType() == root.getType()) {
  llvm::CmpInst::Predicate predicate = toLLVM(getPredicate());
  return chooseTruth(p, llvm::ICmpInst::compare(a, c, predicate),
                     llvm::ICmpInst::compare(b, c, predicate));
}
GMIR_COMBINE(compareExtendedBool, icmp(oneOf({ZExt, SExt}, {p}), a),
             p.bits() == 1) {
  llvm::CmpInst::Predicate predicate = toLLVM(getPredicate());
  unsigned width = a.getBitWidth();
  return chooseTruth(
      p,
      llvm::ICmpInst::compare(
          APInt::getLowBitsSet(width, getOpcode(1) == ZExt ? 1 : width), a,
          predicate),
      llvm::ICmpInst::compare(APInt::getZero(width), a, predicate));
}

//===----------------------------------------------------------------------===//
// Selects
//===----------------------------------------------------------------------===//

GMIR_COMBINE(chooseKnown, select(a, x, y), always) { return a.isOne() ? x : y; }
GMIR_COMBINE(chooseEither, select(p, x, x), always) { return x; }
GMIR_COMBINE(exchangeArms, select(~p, x, y), always) { return select(p, y, x); }
GMIR_COMBINE(chooseTwiceIfTrue, select(p, select(p, x, y), z), always) {
  return select(p, x, z);
}
GMIR_COMBINE(chooseTwiceIfFalse, select(p, x, select(p, y, z)), always) {
  return select(p, x, z);
}
GMIR_COMBINE(extendCondition, select(p, a, 0),
             (a.isOne() || a.isAllOnes()) && isIntLike(root.getType()) &&
                 getBoolsLike(root.getType()) == p.getType()) {
  return bits == 1 ? p : rebuild(a.isOne() ? ZExt : SExt, {p});
}
/// Logic, too, ignores poison in an operand that does not decide.
GMIR_COMBINE(chooseBoolOrFalse, select(p, q, 0), p.getType() == q.getType()) {
  return p & q;
}
GMIR_COMBINE(chooseTrueOrBool, select(p, -1, q), p.getType() == q.getType()) {
  return p | q;
}
GMIR_COMBINE(chooseFalseOrBool, select(p, 0, q), p.getType() == q.getType()) {
  return ~p & q;
}
GMIR_COMBINE(chooseBoolOrTrue, select(p, q, -1), p.getType() == q.getType()) {
  return ~p | q;
}
GMIR_COMBINE(dropRepeatedFreeze, op(Freeze, op(Freeze, x)), always) {
  return getValue(1);
}
GMIR_COMBINE(dropConstantFreeze, op(Freeze, a), always) { return a; }

GMIR_COMBINE(computeOnArms,
             oneOf({Add, Sub, Mul, And, Or, Xor}, {select(p, a, b), c}),
             isScalar(root.getType())) {
  return select(p, intOp(getOpcode(), constant(a), c),
                intOp(getOpcode(), constant(b), c));
}

GMIR_COMBINE(computeOnFloatArms,
             oneOf({FAdd, FSub, FMul, FDiv}, {c, select(p, a, b)}),
             isScalar(root.getType())) {
  return select(p, rebuild(getOpcode(), {c, a}), rebuild(getOpcode(), {c, b}));
}

/// The op that gives `x` if the predicate holds of `x` and `y`, and else `y`.
static Opcode getExtreme(IntPredicate predicate, bool isExchanged) {
  bool takesLess = llvm::ICmpInst::isLT(toLLVM(predicate)) ||
                   llvm::ICmpInst::isLE(toLLVM(predicate));
  if (takesLess != isExchanged)
    return isSigned(predicate) ? SMin : UMin;
  return isSigned(predicate) ? SMax : UMax;
}

GMIR_COMBINE(recognizeExtreme, select(icmp(x, y), x, y),
             isIntLike(x.getType()) && !isEquality(getPredicate())) {
  return intOp(getExtreme(getPredicate(), /*isExchanged=*/false), x, y);
}
GMIR_COMBINE(recognizeOtherExtreme, select(icmp(x, y), y, x),
             isIntLike(x.getType()) && !isEquality(getPredicate())) {
  return intOp(getExtreme(getPredicate(), /*isExchanged=*/true), x, y);
}
/// A difference that wraps is the greater one.
GMIR_COMBINE(subtractIfItFits, select(icmp(x, y), x - y, x),
             getPredicate() == IntPredicate::uge) {
  return umin(x, x - y);
}

//===----------------------------------------------------------------------===//
// Of two values that are compared with one bound, the extreme one decides
//===----------------------------------------------------------------------===//

/// One compare may decide although the other is poison.
static Term takeExtreme(IntPredicate predicate, bool isExchanged, Term x,
                        Term y) {
  return intOp(getExtreme(predicate, isExchanged), intOp(Freeze, x),
               intOp(Freeze, y));
}

GMIR_COMBINE(compareExtreme, oneOf({And, Or}, {icmp(x, z), icmp(y, z)}),
             havePayloadInCommon(1, 2) && isIntLike(x.getType()) &&
                 !isEquality(getPredicate())) {
  return icmp(getPredicate(),
              takeExtreme(getPredicate(), getOpcode() == And, x, y), z);
}
GMIR_COMBINE(compareWithExtreme, oneOf({And, Or}, {icmp(z, x), icmp(z, y)}),
             havePayloadInCommon(1, 2) && isIntLike(x.getType()) &&
                 !isEquality(getPredicate())) {
  return icmp(getPredicate(), z,
              takeExtreme(getPredicate(), getOpcode() == Or, x, y));
}
