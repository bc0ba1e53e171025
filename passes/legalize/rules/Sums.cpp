//===- Sums.cpp - Rules for sums, differences and their clamping ----------===//

#include "passes/legalize/rules/Rules.h"

namespace mlir::gmir::rules {

static bool isSum(const Root &op) {
  return op.is(Opcode::Add, Opcode::UAddO, Opcode::UAddE, Opcode::SAddO,
               Opcode::SAddE, Opcode::UAddSat, Opcode::SAddSat);
}

/// Null unless the op takes a carry.
static Term getCarryIn(const Root &op) {
  return op.getNumOperands() == 3 ? op[2] : Term();
}

/// The wrapping result of an op that adds or subtracts.
static Term getWrapped(const Root &op) {
  Opcode opcode = isSum(op) ? Opcode::Add : Opcode::Sub;
  Term result = intOp(opcode, op[0], op[1]), carry = getCarryIn(op);
  return carry ? intOp(opcode, result, zext(carry, op.bits())) : result;
}

GMIR_RULE(narrowSum) {
  Opcode first = isSum(op) ? Opcode::UAddO : Opcode::USubO;
  Opcode later = isSum(op) ? Opcode::UAddE : Opcode::USubE;
  Terms x = split(op[0]), y = split(op[1]);
  Term carry = getCarryIn(op);
  for (auto [word, other] : llvm::zip_equal(x, y))
    std::tie(word, carry) =
        withOverflow(carry ? later : first, word, other, carry);
  Results results = concat(x);
  if (op.getNumResults() == 2)
    results.push_back(carry);
  return results;
}

GMIR_RULE(lowerCarry) {
  Term result = getWrapped(op);
  Term low = isSum(op) ? result : op[0], high = isSum(op) ? op[0] : op[1];
  Term carry = ult(low, high);
  if (Term carryIn = getCarryIn(op))
    carry = carry | (carryIn & eq(low, high));
  return {result, carry};
}

/// The result overflowed if its sign is one that the operands rule out.
GMIR_RULE(lowerSignedOverflow) {
  Term result = getWrapped(op);
  unsigned signBits = std::min(op.bits(), op.getWordBits());
  auto top = [&](Term x) { return field(x, op.bits() - signBits, signBits); };
  Term x = top(op[0]), y = top(op[1]), r = top(result);
  return {result, slt((r ^ x) & (isSum(op) ? r ^ y : x ^ y), 0)};
}

/// The signed limit on the side of `x`.
static Term getSignedLimit(Term x) {
  return signMask(x) ^ APInt::getSignedMaxValue(x.bits());
}

GMIR_RULE(lowerSaturatingSum) {
  bool isSigned = op.is(Opcode::SAddSat, Opcode::SSubSat);
  Opcode opcode = isSum(op) ? (isSigned ? Opcode::SAddO : Opcode::UAddO)
                            : (isSigned ? Opcode::SSubO : Opcode::USubO);
  auto [result, overflows] = withOverflow(opcode, op[0], op[1]);
  if (isSigned)
    return select(overflows, getSignedLimit(op[0]), result);
  return select(overflows, isSum(op) ? -1 : 0, result);
}

GMIR_RULE(lowerSaturatingShift) {
  Term x = op[0], result = shl(x, op[1]);
  if (op.is(Opcode::SShlSat))
    return select(eq(ashr(result, op[1]), x), result, getSignedLimit(x));
  return select(eq(lshr(result, op[1]), x), result, -1);
}

GMIR_RULE(lowerSaturatingTrunc) {
  Term x = op[0];
  unsigned bits = op.bits(), wide = x.bits();
  APInt unsignedMax = APInt::getLowBitsSet(wide, bits);
  if (op.is(Opcode::TruncUSatU))
    return trunc(umin(x, unsignedMax), bits);
  if (op.is(Opcode::TruncSSatU))
    return trunc(smin(smax(x, 0), unsignedMax), bits);
  APInt signedMax = unsignedMax.lshr(1);
  return trunc(smin(smax(x, ~signedMax), signedMax), bits);
}

GMIR_RULE(lowerAbs) { return negateIf(signMask(op[0]), op[0]); }

GMIR_RULE(lowerDistance) {
  Term x = op[0], y = op[1];
  return op.is(Opcode::AbdS) ? smax(x, y) - smin(x, y)
                             : umax(x, y) - umin(x, y);
}

/// x + y = 2 (x & y) + (x ^ y) = 2 (x | y) - (x ^ y).
GMIR_RULE(lowerMean) {
  Term x = op[0], y = op[1];
  bool isSigned = op.is(Opcode::SAvgFloor, Opcode::SAvgCeil);
  Term half = trunc(shift(isSigned ? Opcode::AShr : Opcode::LShr,
                          extend(x ^ y, std::max(op.bits(), 2U), isSigned), 1),
                    op.bits());
  return op.is(Opcode::UAvgFloor, Opcode::SAvgFloor) ? (x & y) + half
                                                     : (x | y) - half;
}

GMIR_RULE(resizePointerOffset) {
  return op.retype(1, {}, [&](Term offset) { return sext(offset, op.bits()); });
}

GMIR_RULE(lowerPtrMask) {
  unsigned bits = op.bits(), masked = std::min(bits, op[1].bits());
  Terms fields = {trunc(op[0], masked) & trunc(op[1], masked)};
  if (masked < bits)
    fields.push_back(field(op[0], masked, bits - masked));
  return concat(fields);
}

GMIR_RULE(lowerPtrAdd) { return op[0] + sext(op[1], op.bits()); }

} // namespace mlir::gmir::rules
