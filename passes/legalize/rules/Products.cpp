//===- Products.cpp - Rules for multiplication and division ---------------===//

#include "passes/legalize/rules/Rules.h"

namespace mlir::gmir::rules {

Term multiplyWords(const Root &op, WordMultiplier multiply) {
  Terms x = split(op[0], op.action.size), y = split(op[1], op.action.size);
  size_t count = x.size(), total = op.is(Opcode::Mul) ? count : 2 * count;
  Terms sums(total);
  for (size_t i = 0; i < count; ++i) {
    Term carry;
    for (size_t j = 0; j < count && i + j < total; ++j) {
      Term &sum = sums[i + j];
      if (i + j + 1 < total) {
        std::tie(sum, carry) = multiply(x[i], y[j], sum, carry);
        continue;
      }
      // The top word has no use for a carry of its own.
      Term top = x[i] * y[j];
      for (Term addend : {sum, carry})
        top = addend ? top + addend : top;
      sum = top;
    }
    if (i + count < total)
      sums[i + count] = carry;
  }
  return concat(ArrayRef(sums).take_back(count));
}

GMIR_RULE(narrowProduct) {
  return multiplyWords(op, [](Term a, Term b, Term c, Term d) {
    Term low = a * b, high = umulh(a, b), carry;
    for (Term addend : {c, d}) {
      if (!addend)
        continue;
      std::tie(low, carry) = withOverflow(Opcode::UAddO, low, addend);
      high = high + zext(carry, high.bits());
    }
    return std::pair(low, high);
  });
}

/// Read as unsigned, a negative factor adds the other one to the high half.
GMIR_RULE(lowerSignedMulHigh) {
  Term x = op[0], y = op[1];
  return umulh(x, y) - (signMask(x) & y) - (signMask(y) & x);
}

GMIR_RULE(lowerMulOverflow) {
  Term low = op[0] * op[1];
  if (op.is(Opcode::UMulO))
    return {low, ne(umulh(op[0], op[1]), 0)};
  return {low, ne(intOp(Opcode::SMulH, op[0], op[1]), signMask(low))};
}

GMIR_RULE(lowerFixedPoint) {
  using namespace opcodes;
  bool isSigned = op.is(SMulFix, SMulFixSat, SDivFix, SDivFixSat);
  unsigned bits = op.bits(), wide = 2 * bits + isSigned;
  int64_t scale = op.getImmediate();
  Term x = extend(op[0], wide, isSigned), y = extend(op[1], wide, isSigned);

  // Each result is rounded down.
  Term exact;
  if (op.is(UMulFix, SMulFix, UMulFixSat, SMulFixSat)) {
    exact = shift(isSigned ? AShr : LShr, x * y, scale);
  } else if (!isSigned) {
    exact = intOp(UDiv, shl(x, scale), y);
  } else {
    Terms parts = op.expander.createAll(SDivRem, {x.getType(), x.getType()},
                                        {shl(x, scale), y});
    exact = parts[0] - zext(ne(parts[1], 0) & slt(x ^ y, 0), wide);
  }
  if (op.is(UMulFix, SMulFix, UDivFix, SDivFix))
    return trunc(exact, bits);
  return op.expander.create(isSigned ? TruncSSatS : TruncUSatU, op.getType(),
                            exact);
}

Results pickDivisionResults(const Root &op, Term quotient, Term remainder) {
  if (op.getNumResults() == 2)
    return {quotient, remainder};
  return op.is(Opcode::UDiv, Opcode::SDiv) ? quotient : remainder;
}

GMIR_RULE(lowerSignedDivision) {
  Term xSign = signMask(op[0]), ySign = signMask(op[1]);
  Terms magnitudes =
      op.expander.createAll(Opcode::UDivRem, {op.getType(), op.getType()},
                            {negateIf(xSign, op[0]), negateIf(ySign, op[1])});
  return pickDivisionResults(op, negateIf(xSign ^ ySign, magnitudes[0]),
                             negateIf(xSign, magnitudes[1]));
}

/// `x * digit` in `bits` bits. The products of every other digit of `x` do not
/// overlap, so it takes only one long sum.
static Term multiplyByDigit(Term x, Term digit, unsigned bits) {
  unsigned pair = 2 * digit.bits();
  Terms products[2];
  for (auto [index, own] : llvm::enumerate(split(x, digit.bits())))
    products[index % 2].push_back(zext(own, pair) * zext(digit, pair));
  return zext(concat(products[0]), bits) +
         zext(appendZeros(concat(products[1]), digit.bits()), bits);
}

/// Knuth's algorithm D without branches, in digits of `action.size` bits. The
/// target divides numbers of two digits.
GMIR_RULE(narrowDivision) {
  unsigned bits = op.bits(), digit = op.action.size;
  unsigned wide = bits + 2 * digit;

  // With the divisor's top bit set, an estimate is at most two too large.
  Term scale = count(Opcode::CtlzZeroUndef, op[1]);
  Term divisor = zext(shl(op[1], scale), wide);
  Term leading = field(divisor, bits - digit, 2 * digit);
  Term dividend = shl(zext(op[0], 2 * bits), scale);

  Term remainder = field(dividend, bits, bits);
  Terms digits = split(trunc(dividend, bits), digit);
  for (Term &next : llvm::reverse(digits)) {
    Term top = field(remainder, bits - 2 * digit, 2 * digit);
    Term estimate = trunc(umin(intOp(Opcode::UDiv, top, leading),
                               APInt::getLowBitsSet(2 * digit, digit)),
                          digit);
    Term rest = zext(concat({next, remainder}), wide) -
                multiplyByDigit(trunc(divisor, bits), estimate, wide);
    for (int correction = 0; correction < 2; ++correction) {
      Term isTooLarge = signMask(rest);
      rest = rest + (divisor & isTooLarge);
      estimate = estimate + trunc(isTooLarge, digit);
    }
    next = estimate;
    remainder = trunc(rest, bits);
  }
  return pickDivisionResults(op, concat(digits), lshr(remainder, scale));
}

GMIR_RULE(splitDivRem) {
  bool isSigned = op.is(Opcode::SDivRem);
  return {intOp(isSigned ? Opcode::SDiv : Opcode::UDiv, op[0], op[1]),
          intOp(isSigned ? Opcode::SRem : Opcode::URem, op[0], op[1])};
}

GMIR_RULE(lowerSignedRemainder) {
  return op[0] - intOp(Opcode::SDiv, op[0], op[1]) * op[1];
}

GMIR_RULE(lowerRemainder) {
  return op[0] - intOp(Opcode::UDiv, op[0], op[1]) * op[1];
}

/// One bit of the quotient at a time. The remainder never exceeds the bits of
/// the dividend that it has taken in, so its shift loses none.
GMIR_RULE(divideBitByBit) {
  Terms bits = split(op[0], 1);
  Term divisor = op[1], rest = op.expander.constant(op.getType(), 0);
  for (Term &bit : llvm::reverse(bits)) {
    rest = concat({bit, trunc(rest, op.bits() - 1)});
    bit = uge(rest, divisor);
    rest = select(bit, rest - divisor, rest);
  }
  return pickDivisionResults(op, concat(bits), rest);
}

/// A word's `umulh`, by one wider product or else by four of half words.
GMIR_RULE(lowerMulHigh) {
  unsigned bits = op.bits(), wide = 2 * bits, half = bits / 2;
  if (op.getTarget().isLegal({Opcode::Mul, {withLaneBits(op.getType(), wide)}}))
    return field(zext(op[0], wide) * zext(op[1], wide), bits, bits);
  auto low = [&](Term x) { return zext(trunc(x, half), bits); };
  auto high = [&](Term x) { return lshr(x, half); };
  Term x0 = low(op[0]), x1 = high(op[0]), y0 = low(op[1]), y1 = high(op[1]);
  Term first = x1 * y0 + high(x0 * y0), second = x0 * y1 + low(first);
  return x1 * y1 + high(first) + high(second);
}

} // namespace mlir::gmir::rules
