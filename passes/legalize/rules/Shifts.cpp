//===- Shifts.cpp - Rules for shifts and rotations ------------------------===//

#include "passes/legalize/rules/Rules.h"

namespace mlir::gmir::rules {

/// An amount that loses bits was too large, and gave poison.
GMIR_RULE(resizeShiftAmount) {
  return op.retype(1, {},
                   [&](Term amount) { return zext(amount, op.action.size); });
}

GMIR_RULE(lowerConstantShift) {
  unsigned bits = op.bits();
  unsigned amount =
      getConstantBits(op[1]).value_or(APInt()).getLimitedValue(bits);
  if (amount == bits)
    return op.expander.undef(op.getType());
  if (op.is(Opcode::Shl))
    return appendZeros(trunc(op[0], bits - amount), amount);
  return extend(field(op[0], amount, bits - amount), bits, op.is(Opcode::AShr));
}

/// A funnel shift of words, by the bits of `amount` that count within one.
static Term funnel(bool isLeft, Term high, Term low, Term amount) {
  Expander &expander = high.getExpander();
  Type word = high.getType();
  unsigned bits = high.bits();
  amount = trunc(amount, bits);
  if (!expander.getTarget().isLegal({Opcode::FShr, {word, word}})) {
    Term by = amount & (bits - 1), rest = by ^ (bits - 1);
    return isLeft ? shl(high, by) | lshr(lshr(low, 1), rest)
                  : shl(shl(high, 1), rest) | lshr(low, by);
  }
  if (!isLeft)
    return expander.create(Opcode::FShr, word, {high, low, amount});
  // Shifting right by 1 and then by the rest leaves the high half of a left
  // shift.
  Term middle = field(concat({low, high}), 1, bits);
  return expander.create(Opcode::FShr, word, {lshr(high, 1), middle, ~amount});
}

/// A barrel shifter moves whole words, and funnel shifts move the rest.
GMIR_RULE(narrowShift) {
  bool isLeft = op.is(Opcode::Shl);
  unsigned word = op.getWordBits();
  Term amount = zext(op[1], op.getTarget().getCountBits(op.bits()));
  // Ordered so that bits move towards the front.
  Terms words = split(op[0]);
  Term filler = op.is(Opcode::AShr)
                    ? signMask(words.back())
                    : op.expander.constant(words.back().getType(), 0);
  if (isLeft)
    std::reverse(words.begin(), words.end());

  size_t count = words.size();
  for (size_t step = 1; step < count; step *= 2) {
    Term moves = ne(amount & step * word, 0);
    for (size_t i = 0; i < count; ++i)
      words[i] =
          select(moves, i + step < count ? words[i + step] : filler, words[i]);
  }
  for (size_t i = 0; i + 1 < count; ++i)
    words[i] = isLeft ? funnel(true, words[i], words[i + 1], amount)
                      : funnel(false, words[i + 1], words[i], amount);
  words.back() =
      shift(op.opcode, words.back(), trunc(amount, word) & (word - 1));

  if (isLeft)
    std::reverse(words.begin(), words.end());
  return concat(words);
}

GMIR_RULE(lowerConstantFunnel) {
  unsigned bits = op.bits();
  unsigned amount = getConstantBits(op[2]).value_or(APInt()).urem(bits);
  return field(concat({op[1], op[0]}),
               op.is(Opcode::FShl) ? bits - amount : amount, bits);
}

/// The amount of a funnel shift, in few words. Only for a width that is a power
/// of two may it have further bits.
static Term getFunnelAmount(Term amount, unsigned bits) {
  unsigned countBits = amount.getExpander().getTarget().getCountBits(bits);
  amount = zext(amount, std::max(amount.bits(), countBits));
  if (!llvm::isPowerOf2_32(bits))
    amount = intOp(Opcode::URem, amount, bits);
  return trunc(amount, countBits);
}

/// As `narrowShift`, with the other operand in place of the filler.
GMIR_RULE(narrowFunnel) {
  bool isLeft = op.is(Opcode::FShl);
  Terms words = split(concat({op[1], op[0]}));
  if (isLeft)
    std::reverse(words.begin(), words.end());
  size_t count = words.size() / 2;
  Term amount = getFunnelAmount(op[2], op.bits());
  // The longest step comes first, because fewer words matter after it.
  for (size_t step = llvm::bit_floor(count - 1); step; step /= 2) {
    Term moves = ne(amount & step * op.getWordBits(), 0);
    for (size_t i = 0; i < count + step && i + step < 2 * count; ++i)
      words[i] = select(moves, words[i + step], words[i]);
  }
  for (size_t i = 0; i < count; ++i)
    words[i] = isLeft ? funnel(true, words[i], words[i + 1], amount)
                      : funnel(false, words[i + 1], words[i], amount);
  words.truncate(count);
  if (isLeft)
    std::reverse(words.begin(), words.end());
  return concat(words);
}

GMIR_RULE(lowerFunnel) {
  bool isLeft = op.is(Opcode::FShl);
  unsigned bits = op.bits();
  Term high = op[0], low = op[1];
  if (bits == 1)
    return isLeft ? high : low;
  Term amount = getFunnelAmount(op[2], bits);
  if (bits == op.getWordBits())
    return funnel(isLeft, high, low, amount);
  if (llvm::isPowerOf2_32(bits))
    amount = amount & (bits - 1);

  if (2 * bits <= op.getWordBits()) {
    Term pair = anyext(concat({low, high}), op.getWordBits());
    return isLeft ? field(shl(pair, amount), bits, bits)
                  : trunc(lshr(pair, amount), bits);
  }
  // Two steps, because one shift by the whole width would give poison.
  Term rest = (bits - 1) - amount;
  return isLeft ? shl(high, amount) | lshr(lshr(low, 1), rest)
                : shl(shl(high, 1), rest) | lshr(low, amount);
}

GMIR_RULE(lowerRotate) {
  Type type = op.getType();
  if (op.is(Opcode::Rotl) && op.bits() == op.getWordBits() &&
      op.getTarget().isLegal({Opcode::FShr, {type, type}}) &&
      !getConstantBits(op[1]))
    return op.expander.create(Opcode::FShr, type,
                              {op[0], op[0], -zext(op[1], op.getWordBits())});
  return op.expander.create(op.is(Opcode::Rotl) ? Opcode::FShl : Opcode::FShr,
                            op.getType(), {op[0], op[0], op[1]});
}

} // namespace mlir::gmir::rules
