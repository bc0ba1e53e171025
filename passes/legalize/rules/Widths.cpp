//===- Widths.cpp - Rules that round an integer up to whole words ---------===//

#include "passes/legalize/rules/Rules.h"

namespace mlir::gmir::rules {

/// Cuts each of `results` down to the op's own result.
static Results truncateAll(const Root &op, Terms results) {
  for (auto [index, result] : llvm::enumerate(results))
    if (result.getType() != op.getType(index))
      result = trunc(result, getLaneBits(op.getType(index)));
  return results;
}

static Results widenWith(const Root &op, Term (*extend)(Term, unsigned)) {
  unsigned index = op.action.typeIndex, bits = op.action.size;
  return truncateAll(op,
                     op.retype(index, withLaneBits(op.key.types[index], bits),
                               [&](Term x) { return extend(x, bits); }));
}

GMIR_RULE(widenAny) { return widenWith(op, anyext); }
GMIR_RULE(widenUnsigned) { return widenWith(op, zext); }
GMIR_RULE(widenSigned) { return widenWith(op, sext); }

GMIR_RULE(widenCompare) {
  IntPredicate predicate = op.getPayload<IntPredicateAttr>().getValue();
  return widenWith(op, isSigned(predicate) ? sext : zext);
}

GMIR_RULE(widenSaturating) {
  unsigned bits = op.action.size, padding = bits - op.bits();
  if (op.is(Opcode::USubSat))
    return trunc(intOp(op.opcode, zext(op[0], bits), zext(op[1], bits)),
                 op.bits());
  if (bits <= op.getWordBits() &&
      !op.getTarget().isLegal(
          {op.opcode, {withLaneBits(op.getType(), bits)}})) {
    bool isSigned = !op.is(Opcode::UAddSat);
    Term x = extend(op[0], bits, isSigned), y = extend(op[1], bits, isSigned);
    Term sum = op.is(Opcode::SSubSat) ? x - y : x + y;
    APInt most = APInt::getLowBitsSet(bits, op.bits() - isSigned);
    return trunc(isSigned ? smin(smax(sum, ~most), most) : umin(sum, most),
                 op.bits());
  }
  // At the top of the wide type, numbers overflow where they did before.
  Term result = intOp(op.opcode, appendZeros(op[0], padding),
                      appendZeros(op[1], padding));
  return field(result, padding, op.bits());
}

GMIR_RULE(widenMulHigh) {
  unsigned bits = op.action.size;
  bool isSigned = op.is(Opcode::SMulH);
  Term y = extend(op[1], bits, isSigned);
  if (2 * op.bits() <= bits)
    return field(extend(op[0], bits, isSigned) * y, op.bits(), op.bits());
  return trunc(intOp(op.opcode, appendZeros(op[0], bits - op.bits()), y),
               op.bits());
}

/// Ones beyond the far end stop a count of zeros at the old width.
GMIR_RULE(widenCount) {
  Term x = op[0];
  unsigned bits = op.action.size, padding = bits - x.bits();
  auto ones = [&] {
    return op.expander.constant(withLaneBits(x.getType(), padding), -1);
  };
  auto countIn = [&](Opcode opcode, Term wide) {
    return zext(count(opcode, wide), op.bits());
  };
  switch (op.opcode) {
  case Opcode::Ctlz:
    return countIn(Opcode::CtlzZeroUndef, concat({ones(), x}));
  case Opcode::Cttz:
    return countIn(Opcode::CttzZeroUndef, concat({x, ones()}));
  case Opcode::CtlzZeroUndef:
    return countIn(op.opcode, appendZeros(x, padding));
  case Opcode::CttzZeroUndef:
    return countIn(op.opcode, anyext(x, bits));
  default:
    return countIn(op.opcode, zext(x, bits));
  }
}

GMIR_RULE(resizeCount) {
  Type type = withLaneBits(op.getType(), op.action.size);
  return zext(op.retype(0, type, {}).front(), op.bits());
}

GMIR_RULE(widenReverse) {
  unsigned bits = op.action.size;
  return field(intOp(op.opcode, anyext(op[0], bits)), bits - op.bits(),
               op.bits());
}

/// The op on the bits of its pointers or floats.
GMIR_RULE(asIntegers) {
  unsigned index = op.action.typeIndex;
  return op.retype(
      index, withLaneBits(op.key.types[index], op.key.getBits(index)), asInt);
}

GMIR_RULE(dropHint) { return op[0]; }

} // namespace mlir::gmir::rules
