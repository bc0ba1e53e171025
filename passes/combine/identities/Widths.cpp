//===- Widths.cpp - Identities that compute in fewer bits -----------------===//

#include "passes/combine/Combines.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

CombineSet gmir::widthCombines;
static CombineSet &ownCombines = widthCombines;

/// The op on other lanes; a move in the same shape.
static Term convert(Opcode opcode, Term source, Type type) {
  return source.getType() == type
             ? source
             : source.getExpander().create(opcode, type, source);
}

GMIR_COMBINE(joinTruncations, trunc(trunc(x)), always) {
  return convert(Trunc, x, root.getType());
}
GMIR_COMBINE(cutExtension, trunc(oneOf({ZExt, SExt, AnyExt}, {x})), always) {
  return convert(x.bits() < bits ? getOpcode(1) : Trunc, x, root.getType());
}
GMIR_COMBINE(cutMerge, trunc(merge(x, y)), bits <= x.bits()) {
  return trunc(x, bits);
}
GMIR_COMBINE(takeSigns, highHalf(sext(x)), x.bits() == bits) {
  return signMask(x);
}
GMIR_COMBINE(joinExtensions,
             oneOf({ZExt, SExt, AnyExt}, {oneOf({ZExt, SExt}, {x})}),
             getOpcode() != ZExt || getOpcode(1) == ZExt) {
  return convert(getOpcode(1), x, root.getType());
}
GMIR_COMBINE(undoTruncation, oneOf({ZExt, SExt}, {trunc(x)}),
             fits(x, getValue(1).bits(), getOpcode() == SExt)) {
  return convert(x.bits() < bits ? getOpcode() : Trunc, x, root.getType());
}
GMIR_COMBINE(maskByConversions, zext(trunc(x)), x.bits() == bits) {
  return x & lowBits(getValue(1).bits());
}
GMIR_COMBINE(extendByConversions, sext(trunc(x)), x.bits() == bits) {
  return expander.create(SExtInReg, root.getType(), x,
                         expander.getImmediate(getValue(1).bits()));
}
GMIR_COMBINE(extendWithZeros, sext(x), isNonNegative(x)) {
  return convert(ZExt, x, root.getType());
}
GMIR_COMBINE(extendWord, sextInReg(x),
             getImmediate() == wordBits && isScalar(x.getType())) {
  return convert(SExt, trunc(x, wordBits), root.getType());
}
GMIR_COMBINE(maskFrozen, zext(op(Freeze, trunc(x))), x.bits() == bits) {
  return intOp(Freeze, x) & lowBits(getValue(1).bits());
}
GMIR_COMBINE(truncateOnce, oneOf({And, Or, Xor}, {trunc(x), trunc(y)}),
             x.getType() == y.getType() && isVector(x.getType())) {
  return convert(Trunc, intOp(getOpcode(), x, y), root.getType());
}
GMIR_COMBINE(extendOnce,
             oneOf({And, Or, Xor},
                   {oneOf({ZExt, SExt}, {x}), oneOf({ZExt, SExt}, {y})}),
             x.getType() == y.getType() && getOpcode(1) == getOpcode(2) &&
                 x.bits() == 1) {
  return convert(getOpcode(1), intOp(getOpcode(), x, y), root.getType());
}
GMIR_COMBINE(extendByMask, ofBits(wordBits, zext(op(And, x, a))),
             x.bits() > 1) {
  return anyext(x, bits) & a.zext(bits);
}
GMIR_COMBINE(mergeWithZero, merge(x, 0), always) { return zext(x, bits); }

//===----------------------------------------------------------------------===//
// Only the low bits of a result are read
//===----------------------------------------------------------------------===//

GMIR_COMBINE(narrowArithmetic,
             trunc(oneOf({Add, Sub, Mul, And, Or, Xor}, {x, y})),
             isScalar(x.getType()) && bits > 1) {
  return intOp(getOpcode(1), trunc(x, bits), trunc(y, bits));
}
GMIR_COMBINE(narrowLogicToHighHalf, highHalf(oneOf({And, Or, Xor}, {x, y})),
             always) {
  return intOp(getOpcode(1), field(x, bits, bits), field(y, bits, bits));
}
GMIR_COMBINE(narrowLeftShift, trunc(shl(x, y)),
             isScalar(x.getType()) && bits >= wordBits &&
                 getKnownBits(y).getMaxValue().ult(bits)) {
  return shl(trunc(x, bits), zext(y, wordBits));
}
GMIR_COMBINE(narrowRightShift, trunc(oneOf({LShr, AShr}, {x, a})),
             isScalar(x.getType()) && x.bits() > wordBits && bits < wordBits &&
                 a.ule(wordBits - bits)) {
  return trunc(lshr(trunc(x, wordBits), a.getZExtValue()), bits);
}
GMIR_COMBINE(narrowChoice, trunc(select(p, x, y)),
             isScalar(x.getType()) && bits > 1) {
  return select(p, trunc(x, bits), trunc(y, bits));
}
/// Nothing is known of the bits of a vector, so this asks for the extensions.
GMIR_COMBINE(takeHighProducts,
             trunc(oneOf({LShr, AShr}, {op(Mul, oneOf({ZExt, SExt}, {x}),
                                           oneOf({ZExt, SExt}, {y})),
                                        a})),
             x.getType() == root.getType() && y.getType() == root.getType() &&
                 getValue(1).bits() == 2 * bits && a == bits &&
                 getOpcode(3) == getOpcode(4)) {
  return intOp(getOpcode(3) == SExt ? SMulH : UMulH, x, y);
}
GMIR_COMBINE(takeHighProduct, trunc(oneOf({LShr, AShr}, {x * y, a})),
             x.bits() == 2 * bits && a == bits && isScalar(x.getType())) {
  for (bool isSigned : {false, true})
    if (fits(x, bits, isSigned) && fits(y, bits, isSigned))
      return intOp(isSigned ? SMulH : UMulH, trunc(x, bits), trunc(y, bits));
  return {};
}

//===----------------------------------------------------------------------===//
// The range of a result, or of the operands, fits a word
//===----------------------------------------------------------------------===//

static bool isWide(Term value) {
  return isa<IntegerType>(value.getType()) && value.bits() > wordBits;
}

static Term getWord(Term value) { return trunc(value, wordBits); }

static Term widen(Term word, Term like, bool isSigned) {
  return convert(isSigned ? SExt : ZExt, word, like.getType());
}

GMIR_COMBINE(computeInWord, oneOf({Add, Sub, Mul, And, Or, Xor}, {x, y}),
             isWide(root)) {
  for (bool isSigned : {false, true})
    if (fits(root, wordBits, isSigned))
      return widen(intOp(getOpcode(), getWord(x), getWord(y)), root, isSigned);
  return {};
}
GMIR_COMBINE(shiftLeftInWord, shl(x, y),
             isWide(root) && fits(root, wordBits, /*isSigned=*/false) &&
                 getKnownBits(y).getMaxValue().ult(wordBits)) {
  return zext(shl(getWord(x), zext(y, wordBits)), bits);
}
GMIR_COMBINE(shiftRightInWord, oneOf({LShr, AShr}, {x, y}),
             isWide(root) && fits(x, wordBits, getOpcode() == AShr) &&
                 getKnownBits(y).getMaxValue().ult(wordBits)) {
  return widen(shift(getOpcode(), getWord(x), zext(y, wordBits)), root,
               getOpcode() == AShr);
}
GMIR_COMBINE(chooseInWord, select(p, x, y),
             isWide(root) && fits(root, wordBits, /*isSigned=*/false)) {
  return zext(select(p, getWord(x), getWord(y)), bits);
}
GMIR_COMBINE(orderInWord, oneOf({UMin, UMax, UDiv, URem, SMin, SMax}, {x, y}),
             isWide(root)) {
  bool isSigned = getOpcode() == SMin || getOpcode() == SMax;
  if (!fits(x, wordBits, isSigned) || !fits(y, wordBits, isSigned))
    return {};
  return widen(intOp(getOpcode(), getWord(x), getWord(y)), root, isSigned);
}
/// Sign extension also keeps the unsigned order.
GMIR_COMBINE(compareInWord, icmp(x, y), isWide(x)) {
  IntPredicate predicate = getPredicate();
  if (fits(x, wordBits, /*isSigned=*/true) &&
      fits(y, wordBits, /*isSigned=*/true))
    return icmp(predicate, getWord(x), getWord(y));
  if (fits(x, wordBits, /*isSigned=*/false) &&
      fits(y, wordBits, /*isSigned=*/false))
    return icmp(getUnsigned(predicate), getWord(x), getWord(y));
  return {};
}
GMIR_COMBINE(testHighWord, icmp(ofBits(2 * wordBits, x), 0),
             isEquality(getPredicate()) && isa<IntegerType>(x.getType()) &&
                 getKnownBits(x).countMinTrailingZeros() >= wordBits) {
  return icmp(getPredicate(), field(x, wordBits, wordBits), 0);
}
GMIR_COMBINE(convertFromHalf, ofBits(16, oneOf({UIToFP, SIToFP}, {x})),
             x.bits() > bits && fits(x, bits, getOpcode() == SIToFP)) {
  return rebuild(getOpcode(), {trunc(x, bits)});
}
GMIR_COMBINE(convertFromWord, oneOf({UIToFP, SIToFP}, {x}),
             isWide(x) && fits(x, wordBits, getOpcode() == SIToFP)) {
  return rebuild(getOpcode(), {getWord(x)});
}

//===----------------------------------------------------------------------===//
// Loads extend for free
//===----------------------------------------------------------------------===//

static bool isPlainAndShort(MemoryAttr memory) {
  return memory.isSimple() && memory.getType() &&
         (memory.getType().isInteger(8) || memory.getType().isInteger(16));
}

GMIR_COMBINE(loadExtended, op(Load, x),
             isPlainAndShort(getPayload<MemoryAttr>()) &&
                 isa<IntegerType>(root.getType()) && bits <= wordBits) {
  bool isSigned = hasReader(SExt);
  if (!isSigned && !hasReader(ZExt) && bits < wordBits)
    return {};
  return trunc(expander.create(isSigned ? SExtLoad : ZExtLoad,
                               expander.getIntType(wordBits), x,
                               getPayload<MemoryAttr>()),
               bits);
}
GMIR_COMBINE(loadSigned, sextInReg(op(ZExtLoad, x)),
             isPlainAndShort(getPayload<MemoryAttr>()) &&
                 getPayload<MemoryAttr>().getType().isInteger(getImmediate())) {
  buildAt(1);
  return expander.create(SExtLoad, root.getType(), x, getPayload<MemoryAttr>());
}
