//===- Logic.cpp - Rules for bools, comparisons, signs and bit counts -----===//

#include "passes/legalize/rules/Rules.h"

namespace mlir::gmir::rules {

GMIR_RULE(lowerBoolSelect) {
  // The arm that is not chosen may be poison.
  Term condition = op[0];
  Term ifTrue = intOp(Opcode::Freeze, op[1]);
  Term ifFalse = intOp(Opcode::Freeze, op[2]);
  return (condition & ifTrue) | (~condition & ifFalse);
}

/// As a signed number, true is -1.
GMIR_RULE(lowerBoolArithmetic) {
  Term x = op[0], y = op[1];
  if (op.is(Opcode::Add, Opcode::Sub))
    return x ^ y;
  if (op.is(Opcode::Mul, Opcode::UMin, Opcode::SMax))
    return x & y;
  if (op.is(Opcode::UMax, Opcode::SMin, Opcode::UAddSat, Opcode::SAddSat))
    return x | y;
  if (op.is(Opcode::USubSat, Opcode::SSubSat))
    return x & ~y;
  switch (op.getPayload<IntPredicateAttr>().getValue()) {
  case IntPredicate::eq:
    return ~(x ^ y);
  case IntPredicate::ne:
    return x ^ y;
  case IntPredicate::ugt:
  case IntPredicate::slt:
    return x & ~y;
  case IntPredicate::uge:
  case IntPredicate::sle:
    return x | ~y;
  case IntPredicate::ult:
  case IntPredicate::sgt:
    return ~x & y;
  case IntPredicate::ule:
  case IntPredicate::sge:
    return ~x | y;
  }
  llvm_unreachable("unknown predicate");
}

GMIR_RULE(lowerSExt) { return sext(op[0], op.bits()); }

GMIR_RULE(lowerSExtInReg) {
  unsigned kept = op.key.immediate, dropped = op.bits() - kept;
  if (op.bits() == op.getWordBits())
    return ashr(shl(op[0], dropped), dropped);
  return sext(trunc(op[0], kept), op.bits());
}

static IntPredicate getUnsigned(IntPredicate predicate) {
  constexpr auto distance = llvm::to_underlying(IntPredicate::sgt) -
                            llvm::to_underlying(IntPredicate::ugt);
  return isSigned(predicate) ? static_cast<IntPredicate>(
                                   llvm::to_underlying(predicate) - distance)
                             : predicate;
}

/// The highest pair of fields that differ decides.
GMIR_RULE(narrowCompare) {
  IntPredicate predicate = op.getPayload<IntPredicateAttr>().getValue();
  unsigned bits = op.getTarget().getWidestInteger();
  if (bits >= op[0].bits())
    bits = op.getWordBits();
  Terms x = split(op[0], bits), y = split(op[1], bits);
  Term result = icmp(getUnsigned(predicate), x[0], y[0]);
  for (size_t i = 1; i < x.size(); ++i) {
    IntPredicate own = i + 1 < x.size() ? getUnsigned(predicate) : predicate;
    Term high = icmp(own, x[i], y[i]);
    if (isEquality(predicate))
      result = predicate == IntPredicate::eq ? result & high : result | high;
    else if (llvm::is_contained({IntPredicate::uge, IntPredicate::ule},
                                getUnsigned(predicate)))
      result = high & (ne(x[i], y[i]) | result);
    else
      result = high | (eq(x[i], y[i]) & result);
  }
  return result;
}

GMIR_RULE(lowerThreeWay) {
  IntPredicate less =
      op.is(Opcode::SCmp) ? IntPredicate::slt : IntPredicate::ult;
  Term isGreater = zext(icmp(less, op[1], op[0]), op.getWordBits());
  return sext(select(icmp(less, op[0], op[1]), -1, isGreater), op.bits());
}

GMIR_RULE(lowerMinMax) {
  Term isLess =
      op.is(Opcode::SMin, Opcode::SMax) ? slt(op[0], op[1]) : ult(op[0], op[1]);
  return op.is(Opcode::SMin, Opcode::UMin) ? select(isLess, op[0], op[1])
                                           : select(isLess, op[1], op[0]);
}

GMIR_RULE(narrowCount) {
  Terms words = split(op[0]);
  auto countIn = [&](Opcode opcode, Term word) {
    return zext(count(opcode, word), op.bits());
  };
  if (op.is(Opcode::Ctpop)) {
    Term sum = countIn(op.opcode, words.front());
    for (Term word : llvm::drop_begin(words))
      sum = sum + countIn(op.opcode, word);
    return sum;
  }
  // The first word that is not zero decides; the last one needs no test.
  bool isLeading = op.is(Opcode::Ctlz, Opcode::CtlzZeroUndef);
  if (isLeading)
    std::reverse(words.begin(), words.end());
  Opcode inWord = isLeading ? Opcode::CtlzZeroUndef : Opcode::CttzZeroUndef;
  size_t i = words.size() - 1, step = op.getWordBits();
  Term result = countIn(op.opcode, words[i]) + i * step;
  while (i--) {
    Term zeros = countIn(inWord, words[i]);
    result = select(ne(words[i], 0), i ? zeros + i * step : zeros, result);
  }
  return result;
}

GMIR_RULE(lowerToDefinedCount) {
  return count(op.is(Opcode::CtlzZeroUndef) ? Opcode::Ctlz : Opcode::Cttz,
               op[0]);
}

/// Adds pairs, nibbles, and then ever wider fields.
GMIR_RULE(lowerCtpop) {
  Term x = op[0];
  auto inEachByte = [&](uint8_t byte) {
    return APInt::getSplat(x.bits(), APInt(8, byte));
  };
  x = x - (lshr(x, 1) & inEachByte(0x55));
  x = (x & inEachByte(0x33)) + (lshr(x, 2) & inEachByte(0x33));
  x = (x + lshr(x, 4)) & inEachByte(0x0f);
  for (unsigned distance = 8; distance < x.bits(); distance *= 2)
    x = x + lshr(x, distance);
  return zext(trunc(x, 8), op.bits());
}

/// Turns the zeros at one end into the only ones, and counts those.
GMIR_RULE(lowerZeroCount) {
  Term x = op[0];
  if (op.is(Opcode::Cttz))
    return count(Opcode::Ctpop, ~x & (x - 1));
  for (unsigned distance = 1; distance < x.bits(); distance *= 2)
    x = x | lshr(x, distance);
  return count(Opcode::Ctpop, ~x);
}

GMIR_RULE(narrowReverse) {
  Terms words = split(op[0]);
  std::reverse(words.begin(), words.end());
  for (Term &word : words)
    word = intOp(op.opcode, word);
  return concat(words);
}

GMIR_RULE(lowerReverse) {
  Terms fields = split(op[0], op.is(Opcode::BSwap) ? 8 : 1);
  std::reverse(fields.begin(), fields.end());
  return concat(fields);
}

GMIR_RULE(lowerBitField) {
  unsigned countBits = op.getTarget().getCountBits(op.bits());
  Term position = zext(op[1], countBits), width = zext(op[2], countBits);
  Term rest = op.bits() - width;
  Term atTop = shl(op[0], rest - position);
  return select(eq(width, 0), 0,
                op.is(Opcode::SBfx) ? ashr(atTop, rest) : lshr(atTop, rest));
}

/// Swaps neighbouring bits, pairs and nibbles, and then the bytes.
GMIR_RULE(reverseBySwaps) {
  Term x = op[0];
  for (auto [distance, pattern] : {std::pair(1, 0x55), {2, 0x33}, {4, 0x0f}}) {
    APInt mask = APInt::getSplat(op.bits(), APInt(8, pattern));
    x = shl(x & mask, distance) | (lshr(x, distance) & mask);
  }
  return intOp(Opcode::BSwap, x);
}

} // namespace mlir::gmir::rules
