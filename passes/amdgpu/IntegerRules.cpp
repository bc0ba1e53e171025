//===- IntegerRules.cpp - AMDGPU's expansions of integer ops --------------===//

#include "passes/amdgpu/Rules.h"

namespace mlir::gmir::amdgpu {

Term mad(bool isSigned, Term x, const Arg &y, const Arg &addend) {
  Expander &expander = x.getExpander();
  Type types[] = {expander.getIntType(2 * x.bits()), expander.getIntType(1)};
  return expander
      .call({Opcode::Instr, isSigned ? signedMad : unsignedMad}, types,
            {x, y.as(x), addend.as(expander, types[0])})
      .front();
}

GMIR_RULE(multiplyWithMad) {
  unsigned wide = 2 * op.action.size;
  return rules::multiplyWords(op, [&](Term a, Term b, Term c, Term d) {
    Arg addend = c && d   ? zext(c, wide) + zext(d, wide)
                 : c || d ? zext(c ? c : d, wide)
                          : Arg(0);
    Terms words = split(mad(/*isSigned=*/false, a, b, addend), op.action.size);
    return std::pair(words[0], words[1]);
  });
}

/// A little less than 2^width / `divisor`, from the hardware's f32 reciprocal.
static Term estimateReciprocal(Term divisor) {
  auto toFloat = [](Term word) { return intToFloat(word, 32, false); };
  auto toWord = [](Term number) { return floatToInt(number, 32, false); };
  auto reciprocal = [](Term number) {
    return callInstr("G_AMDGPU_RCP_IFLAG", number.getType(), number);
  };
  // The factors lie enough units below a power of two to cover the rounding.
  if (divisor.bits() == wordBits)
    return toWord(fmul(reciprocal(toFloat(divisor)), 0x1.fffffcp31));
  Terms words = split(divisor);
  Term whole = fma(toFloat(words[1]), 0x1p32, toFloat(words[0]));
  Term scaled = fmul(reciprocal(whole), 0x1.fffff8p63);
  Term high = ftrunc(fmul(scaled, 0x1p-32));
  return concat({toWord(fma(high, -0x1p32, scaled)), toWord(high)});
}

/// Newton's method, one round for each word, sharpens the reciprocal until the
/// quotient is at most two too small (Rodeheffer, "Software Integer Division").
/// With that of a constant, it is at most one too small.
GMIR_RULE(divideByReciprocal) {
  Term dividend = op[0], divisor = op[1], reciprocal;
  std::optional<APInt> known = getConstantBits(divisor);
  bool isKnown = known && !known->isZero();
  if (isKnown) {
    reciprocal = Arg(APInt::getAllOnes(op.bits()).udiv(*known)).as(divisor);
  } else {
    Term negated = -divisor;
    reciprocal = estimateReciprocal(divisor);
    for (unsigned bits = 0; bits < op.bits(); bits += wordBits)
      reciprocal = reciprocal + umulh(reciprocal, negated * reciprocal);
  }

  Term quotient = umulh(dividend, reciprocal);
  Term remainder = dividend - quotient * divisor;
  for (int correction = 0; correction < 2 - isKnown; ++correction) {
    Term isTooSmall = uge(remainder, divisor);
    quotient = select(isTooSmall, quotient + 1, quotient);
    remainder = select(isTooSmall, remainder - divisor, remainder);
  }
  return rules::pickDivisionResults(op, quotient, remainder);
}

/// With each byte's top bit set aside, no carry crosses into the next byte.
GMIR_RULE(sumPackedBytes) {
  constexpr int64_t tops = 0x80808080;
  Layout layout = getWordLayout(op.getType());
  SmallVector<Value> words;
  for (const Part &part : layout) {
    // One poison byte would spoil the whole sum.
    Term x = intOp(Opcode::Freeze, op.expander.getPart(op[0], part));
    Term y = intOp(Opcode::Freeze, op.expander.getPart(op[1], part));
    words.push_back(op.is(Opcode::Add)
                        ? ((x & ~tops) + (y & ~tops)) ^ ((x ^ y) & tops)
                        : ((x | tops) - (y & ~tops)) ^ (~(x ^ y) & tops));
  }
  return op.expander.joinParts(op.getType(), layout, words);
}

/// One permute takes two bytes to the tops of their halves.
GMIR_RULE(extendToPair) {
  unsigned bits = op.is(Opcode::SExt) ? op[0].bits() : op.key.immediate;
  unsigned padding = op.bits() - bits;
  Term atTop = op.expander.repack(op.getType(), op[0],
                                  {{Run::undef, 0, padding},
                                   {0, 0, bits},
                                   {Run::undef, 0, padding},
                                   {0, op[0].bits(), bits}});
  return op.expander.create(
      Opcode::AShr, op.getType(),
      {atTop, op.expander.constant(op.getType(), padding)});
}

/// The hardware finds -1 in a zero.
GMIR_RULE(countWithFindBit) {
  StringRef name =
      op.is(Opcode::Ctlz) ? "G_AMDGPU_FFBH_U32" : "G_AMDGPU_FFBL_B32";
  return umin(callInstr(name, op.getType(), op[0]), op[0].bits());
}

/// Flat and global memory take both values in one register tuple.
GMIR_RULE(packCmpXchg) {
  auto memory = op.getPayload<MemoryAttr>();
  Term pair = join(VectorType::get(2, op.getType()), {op[2], op[1]});
  return op.expander.call({Opcode::Instr,
                           "G_AMDGPU_ATOMIC_CMPXCHG",
                           Traits::none,
                           {},
                           false,
                           memory},
                          op.getType(), {op[0], pair});
}

} // namespace mlir::gmir::amdgpu
