//===- Sums.cpp - Identities of add, sub, mul and ptr_add -----------------===//

#include "dialects/gmir/BitTracer.h"
#include "passes/combine/Combines.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

CombineSet gmir::sumCombines;
static CombineSet &ownCombines = sumCombines;

GMIR_COMBINE(dropZero,
             oneOf({Add, Sub, Or, Xor, Shl, LShr, AShr, PtrAdd}, {x, 0}),
             always) {
  return x;
}
GMIR_COMBINE(dropFactorOne, x * 1, always) { return x; }
GMIR_COMBINE(negateByProduct, x * -1, always) { return -x; }
GMIR_COMBINE(shiftByProduct, op(Mul, x, a), a.isPowerOf2()) {
  return shl(x, a.logBase2());
}
GMIR_COMBINE(computeOnBools, oneOf({Add, Sub, Mul}, {p, q}), bits == 1) {
  return getOpcode() == Mul ? p & q : p ^ q;
}
GMIR_COMBINE(cancelItself, oneOf({Sub, Xor}, {x, x}), always) { return 0; }
GMIR_COMBINE(addNegatedConstant, x - a, always) { return x + -a; }

GMIR_COMBINE(joinAddends, (x + a) + b, always) { return x + (a + b); }
GMIR_COMBINE(joinMinuend, (a - x) + b, always) { return (a + b) - x; }
GMIR_COMBINE(joinSubtrahend, a - (x + b), always) { return (a - b) - x; }
GMIR_COMBINE(joinFactors, (x * a) * b, always) { return x * (a * b); }

GMIR_COMBINE(cancelAddend, (x + y) - y, always) { return x; }
GMIR_COMBINE(cancelSubtrahend, (x - y) + y, always) { return x; }
GMIR_COMBINE(cancelMinuend, x - (x - y), always) { return y; }
GMIR_COMBINE(cancelSum, x - (x + y), always) { return -y; }
GMIR_COMBINE(addNegation, x + (0 - y), always) { return x - y; }
GMIR_COMBINE(subtractDifference, x - (0 - y), always) { return x + y; }
GMIR_COMBINE(factorOut, op(Mul, x, y) + op(Mul, x, z), always) {
  return x * (y + z);
}

GMIR_COMBINE(dropUnusedCarry, oneOf({UAddO, USubO}, {x, y}), isOnlyResult()) {
  return getOpcode() == UAddO ? x + y : x - y;
}
GMIR_COMBINE(addNothing, oneOf({UAddO, USubO}, {x, 0}), always) { return x; }
GMIR_COMBINE(carryNothing, secondResult(oneOf({UAddO, USubO}, {x, 0})),
             always) {
  return 0;
}
GMIR_COMBINE(dropClearCarry, oneOf({UAddE, USubE}, {x, y, 0}), isOnlyResult()) {
  return getOpcode() == UAddE ? x + y : x - y;
}

GMIR_COMBINE(recognizeAbs, (x + ashr(x, a)) ^ ashr(x, a), a == bits - 1) {
  return intOp(Abs, x);
}
GMIR_COMBINE(recognizeAbsByDifference, (x ^ ashr(x, a)) - ashr(x, a),
             a == bits - 1) {
  return intOp(Abs, x);
}
GMIR_COMBINE(dropAbs, op(Abs, x), isNonNegative(x)) { return x; }

//===----------------------------------------------------------------------===//
// Addresses. Constants move outwards, into the access, and uniform terms move
// inwards, where one sum serves the whole wave.
//===----------------------------------------------------------------------===//

/// Two steps that are in bounds, and both forwards, are so in any order.
static Flags getRegroupedFlags(Flags shared) {
  return has(shared, Flags::nuw) ? shared : Flags::none;
}

GMIR_COMBINE(offsetByBase, ptrAdd(a, x), x.bits() == bits && isLegalized()) {
  return advance(bitcast(x, root.getType()), a);
}
GMIR_COMBINE(joinOffsets, ptrAdd(ptrAdd(x, a), b),
             a.getBitWidth() == b.getBitWidth()) {
  return advance(x, a + b, getRegroupedFlags(getSharedFlags()));
}
GMIR_COMBINE(deferOffset, ptrAdd(ptrAdd(x, a), y), always) {
  Flags flags = getRegroupedFlags(getSharedFlags());
  return advance(advance(x, y, flags), a, flags);
}
GMIR_COMBINE(splitOffAddend, ptrAdd(x, y + a), y.bits() == bits) {
  Flags flags = getSharedFlags() & Flags::nuw;
  return advance(advance(x, y, flags), a, flags);
}
GMIR_COMBINE(splitOffScaledAddend, ptrAdd(x, shl(y + a, b)),
             y.bits() == bits && b.ult(bits)) {
  unsigned scale = b.getZExtValue();
  return advance(advance(x, shl(y, scale)), a.shl(scale));
}
GMIR_COMBINE(advanceUniformFirst, ptrAdd(ptrAdd(x, y), z),
             isUniform(x) && isUniform(z) && !isUniform(y) && !isConstant(z)) {
  return advance(advance(x, z), y);
}
GMIR_COMBINE(splitOffUniformAddend, ptrAdd(x, y + z),
             isUniform(x) && isUniform(y) && !isConstant(y) &&
                 y.bits() == bits) {
  return advance(advance(x, y), z);
}
GMIR_COMBINE(addUniformsFirst, (x + y) + z,
             bits > wordBits && isUniform(x) && isUniform(z) && !isUniform(y) &&
                 !isOnlyLowWordRead()) {
  return (x + z) + y;
}
GMIR_COMBINE(multiplyUniformsFirst, (x * y) * z, isUniform(x) && isUniform(z)) {
  return (x * z) * y;
}
