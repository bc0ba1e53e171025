//===- Bits.cpp - Identities of logic and shifts --------------------------===//

#include "passes/combine/Combines.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

CombineSet gmir::bitCombines;
static CombineSet &ownCombines = bitCombines;

GMIR_COMBINE(dropRepeatedOperand,
             oneOf({And, Or, UMin, UMax, SMin, SMax}, {x, x}), always) {
  return x;
}
GMIR_COMBINE(dropMask, op(And, x, y),
             (getKnownBits(x).Zero | getKnownBits(y).One).isAllOnes()) {
  return x;
}
GMIR_COMBINE(dropSetBits, x | y,
             (getKnownBits(x).One | getKnownBits(y).Zero).isAllOnes()) {
  return x;
}
GMIR_COMBINE(joinMasks, (x & a) & b, always) { return x & (a & b); }
GMIR_COMBINE(joinSetBits, (x | a) | b, always) { return x | (a | b); }
GMIR_COMBINE(joinFlips, (x ^ a) ^ b, always) {
  return a == b ? x : x ^ (a ^ b);
}
GMIR_COMBINE(cancelFlip, (x ^ y) ^ y, always) { return x; }
GMIR_COMBINE(joinMaskedFields, (x & a) | (x & b), always) {
  return x & (a | b);
}
GMIR_COMBINE(absorb, x &(x | y), always) { return x; }
GMIR_COMBINE(invertBoth, oneOf({And, Or}, {~x, ~y}), always) {
  return getOpcode() == And ? ~(x | y) : ~(x & y);
}

//===----------------------------------------------------------------------===//
// Shifts
//===----------------------------------------------------------------------===//

static unsigned getAmount(const APInt &amount) {
  return amount.getLimitedValue(1U << 30);
}

GMIR_COMBINE(joinShifts,
             oneOf({Shl, LShr, AShr}, {oneOf({Shl, LShr, AShr}, {x, a}), b}),
             getOpcode() == getOpcode(1)) {
  unsigned total = getAmount(a) + getAmount(b);
  if (total >= bits && getOpcode() != AShr)
    return 0;
  return shift(getOpcode(), x, std::min(total, bits - 1));
}
GMIR_COMBINE(shiftInZeros, ashr(x, y), isNonNegative(x)) { return lshr(x, y); }
GMIR_COMBINE(dropSignShift, ashr(x, y), fits(x, 1, /*isSigned=*/true)) {
  return x;
}
GMIR_COMBINE(maskByShifts, lshr(shl(x, a), a), a.ult(bits)) {
  return x & lowBits(bits - getAmount(a));
}
GMIR_COMBINE(alignByShifts, shl(oneOf({LShr, AShr}, {x, a}), a), a.ult(bits)) {
  return x & ~lowBits(getAmount(a));
}
GMIR_COMBINE(extendByShifts, ashr(shl(x, a), b),
             a.ult(bits) && !a.isZero() && getAmount(b) <= getAmount(a)) {
  unsigned width = bits - getAmount(a);
  Term extended = expander.create(SExtInReg, root.getType(), x,
                                  expander.getImmediate(width));
  return shl(extended, getAmount(a) - getAmount(b));
}
GMIR_COMBINE(dropExtension, sextInReg(x),
             fits(x, getImmediate(), /*isSigned=*/true)) {
  return x;
}
GMIR_COMBINE(extendByShift, sextInReg(lshr(x, a)),
             getAmount(a) + getImmediate() == bits) {
  return ashr(x, getAmount(a));
}
GMIR_COMBINE(maskSigns, ashr(x, a) & b,
             a.ult(bits) && b.isSubsetOf(lowBits(bits - getAmount(a)))) {
  return lshr(x, getAmount(a)) & b;
}
GMIR_COMBINE(shiftFieldOnce, shl(lshr(x, a) & b, c),
             a.ult(bits) && c.ult(bits)) {
  unsigned down = getAmount(a), up = getAmount(c);
  return (down > up ? lshr(x, down - up) : shl(x, up - down)) &
         (b & lowBits(bits - down)).shl(up);
}

//===----------------------------------------------------------------------===//
// An op that reads only some bits skips the ops that leave those alone
//===----------------------------------------------------------------------===//

GMIR_COMBINE(peelMasked, op(And, x, a), canPeel(x, a)) {
  return peel(x, a) & a;
}
GMIR_COMBINE(peelExtended, sextInReg(x), canPeel(x, lowBits(getImmediate()))) {
  return rebuild(SExtInReg, {peel(x, lowBits(getImmediate()))});
}
GMIR_COMBINE(peelShiftedLeft, shl(x, a),
             a.ult(bits) && canPeel(x, lowBits(bits - getAmount(a)))) {
  return shl(peel(x, lowBits(bits - getAmount(a))), getAmount(a));
}
GMIR_COMBINE(peelShiftedRight, oneOf({LShr, AShr}, {x, a}),
             a.ult(bits) && canPeel(x, ~lowBits(getAmount(a)))) {
  return shift(getOpcode(), peel(x, ~lowBits(getAmount(a))), getAmount(a));
}
GMIR_COMBINE(peelTruncated, trunc(x),
             canPeel(x, APInt::getLowBitsSet(x.bits(), bits))) {
  return trunc(peel(x, APInt::getLowBitsSet(x.bits(), bits)), bits);
}
GMIR_COMBINE(rotateRight, op(FShl, x, x, y),
             llvm::isPowerOf2_32(bits) && y.bits() == bits) {
  return rebuild(FShr, {x, x, -y});
}
