//===- Conversions.cpp - Rules that convert to and from floats ------------===//

#include "passes/legalize/rules/Rules.h"

#include <cmath>

namespace mlir::gmir::rules {

GMIR_RULE(extendThroughFloat) { return fpcast(fpcast(op[0], 32), 64); }

GMIR_RULE(extendBFloat) { return appendZeros(op[0], 16); }

/// Rounding to odd first keeps the second rounding from seeing a false tie.
GMIR_RULE(truncateThroughFloat) {
  Term x = op[0];
  // An f32 holds the high word exactly throughout the range of f16.
  if (!isa<BFloat16Type>(getLaneType(op.getType()))) {
    Terms words = split(x, 32);
    Term sticky = umin(words[0], 1);
    return fpcast(fpcast(concat({sticky, words[1] | sticky}), 32),
                  op.getType());
  }
  Term nearest = fpcast(x, 32), back = fpcast(nearest, 64);
  Term towardsZero = nearest - zext(ogt(fabs(back), fabs(x)), 32);
  Term odd = towardsZero | zext(fcmp(FloatPredicate::one, back, x), 32);
  return fpcast(odd, op.getType());
}

GMIR_RULE(truncateToBFloat) {
  constexpr int belowHalf = 0x7fff, quietBit = 0x400000;
  Term x = op[0];
  Term rounded = x + belowHalf + zext(field(x, 16, 1), 32);
  return field(select(unordered(x, x), x | quietBit, rounded), 16, 16);
}

/// Where an f16 has its fields in an f32, and how far their biases lie apart.
constexpr int halfShift = 13, halfRebias = (127 - 15) << 23;
constexpr int halfInfinity = 0x7c00, halfQuietNaN = 0x7e00,
              leastNormalHalf = 0x400;

GMIR_RULE(extendHalf) {
  Term magnitude = zext(trunc(op[0], 15), 32);
  Term normal = shl(magnitude, halfShift) + halfRebias;
  Term tiny = fmul(intToFloat(magnitude, 32, /*isSigned=*/false), 0x1p-24);
  Term result =
      select(ult(magnitude, halfInfinity), normal, normal + halfRebias);
  result = select(ult(magnitude, leastNormalHalf), tiny, result);
  return concat({trunc(result, 31), field(op[0], 15, 1)});
}

GMIR_RULE(truncateToHalf) {
  constexpr int belowHalf = (1 << (halfShift - 1)) - 1;
  Term x = op[0], magnitude = zext(trunc(x, 31), 32);
  Term rounded =
      magnitude + (belowHalf - halfRebias) + zext(field(x, halfShift, 1), 32);
  Term normal = umin(lshr(rounded, halfShift), halfInfinity);
  // The last place of 0.5 is that of a denormal f16, so the sum rounds for us.
  Term tiny = asInt(fadd(magnitude, 0.5));
  Term result =
      select(ult(magnitude, (leastNormalHalf << halfShift) + halfRebias), tiny,
             normal);
  result = select(unordered(x, x), halfQuietNaN, result);
  return concat({trunc(result, 15), field(x, 31, 1)});
}

GMIR_RULE(convertBool) {
  Term one =
      op.expander.fconstant(op.getType(), op.is(Opcode::SIToFP) ? -1 : 1);
  return select(op[0], one, 0.0);
}

/// Converts the integer `x` through its top `kept` bits, the last of which also
/// records whether any lower bit is set.
static Term convertTopBits(Term x, bool isSigned, unsigned kept,
                           unsigned floatBits) {
  Term sign = isSigned ? signMask(x) : Term();
  Term magnitude = isSigned ? negateIf(sign, x) : x;
  unsigned dropped = x.bits() - kept;
  Term scale = count(Opcode::Ctlz, field(magnitude, kept, dropped));
  Term scaled = shl(magnitude, scale);
  const Target &target = x.getExpander().getTarget();
  unsigned topBits = llvm::alignTo(kept, target.getWordBits());
  Term rest = trunc(scaled, dropped);
  Term top = zext(field(scaled, dropped, kept), topBits) |
             zext(dropped == target.getWordBits() ? umin(rest, 1) : ne(rest, 0),
                  topBits);
  Term result = ldexp(intToFloat(top, floatBits, /*isSigned=*/false),
                      dropped - zext(scale, target.getCountBits(2 * dropped)));
  return isSigned ? concat({trunc(result, floatBits - 1), trunc(sign, 1)})
                  : result;
}

/// To a 16-bit float. An f32 holds every integer in the range of f16, but for
/// bf16 it must not round to nearest first.
GMIR_RULE(convertThroughFloat) {
  constexpr unsigned floatPrecision = 24;
  bool isSigned = op.is(Opcode::SIToFP);
  Term x = op[0];
  if (!isa<BFloat16Type>(getLaneType(op.getType())) ||
      x.bits() <= floatPrecision)
    return fpcast(intToFloat(x, 32, isSigned), op.getType());
  if (x.bits() > 32)
    return fpcast(convertTopBits(x, isSigned, floatPrecision, 32),
                  op.getType());
  // If an f32 cannot hold it, its low byte is rounded to odd.
  constexpr int limit = 1 << floatPrecision, lowByte = 0xff;
  x = extend(x, 32, isSigned);
  Term isExact = isSigned ? ult(x + limit, 2 * limit) : ult(x, limit);
  Term odd = (x | ((x & lowByte) + lowByte)) & ~lowByte;
  return fpcast(intToFloat(select(isExact, x, odd), 32, isSigned),
                op.getType());
}

/// To a float that is as wide as the integer, and so holds each half exactly.
GMIR_RULE(convertTwoWords) {
  unsigned half = llvm::bit_ceil(op[0].bits()) / 2;
  Terms halves = split(op[0], half);
  Term high = intToFloat(halves[1], op.bits(), op.is(Opcode::SIToFP));
  return fadd(ldexp(high, half), intToFloat(halves[0], op.bits(), false));
}

GMIR_RULE(convertWideInteger) {
  return convertTopBits(op[0], op.is(Opcode::SIToFP), op.bits(), op.bits());
}

/// `action.size` bits hold every integer in the range of f16.
GMIR_RULE(convertHalfThroughWord) {
  bool isSigned = op.is(Opcode::FPToSI);
  return extend(floatToInt(op[0], op.action.size, isSigned), op.bits(),
                isSigned);
}

/// Peels words off the top of the magnitude. Each step is exact.
GMIR_RULE(narrowFloatToInt) {
  bool isSigned = op.is(Opcode::FPToSI);
  unsigned size = op.getWordBits();
  Term x = op[0];
  // An f64 also holds the low word of a negative number exactly.
  if (isSigned && x.bits() == 64 && size == 32 && op.bits() == 64) {
    Term whole = ftrunc(x),
         high = floatOp(Opcode::FFloor, {fmul(whole, 0x1p-32)});
    return concat(
        {floatToInt(fma(high, -0x1p32, whole), size, /*isSigned=*/false),
         floatToInt(high, size, /*isSigned=*/true)});
  }
  Term rest = ftrunc(isSigned ? fabs(x) : x);
  unsigned range =
      APFloat::semanticsMaxExponent(getFloatSemantics(x.getType())) + 1;
  Terms words(std::min(op.bits(), range) / size);
  for (size_t i = words.size() - 1; i > 0; --i) {
    double unit = std::ldexp(1.0, static_cast<int>(i * size));
    Term word = ftrunc(fmul(rest, 1 / unit));
    rest = fma(word, -unit, rest);
    words[i] = floatToInt(word, size, /*isSigned=*/false);
  }
  words[0] = floatToInt(rest, size, /*isSigned=*/false);
  Term magnitude = zext(concat(words), op.bits());
  if (!isSigned)
    return magnitude;
  Term sign = sext(signMask(split(x).back()), size);
  return negateIf(concat(Terms(op.bits() / size, sign)), magnitude);
}

GMIR_RULE(lowerSaturatingFloatToInt) {
  bool isSigned = op.is(Opcode::FPToSISat);
  unsigned bits = op.bits();
  // A power of two is exact, or else infinite, which then is the only overflow.
  double limit = std::ldexp(1.0, static_cast<int>(bits - isSigned));
  Term x = op[0], result = floatToInt(x, bits, isSigned);
  if (!isSigned)
    return select(ogt(x, 0.0), select(oge(x, limit), -1, result), 0);
  result = select(oge(x, limit), APInt::getSignedMaxValue(bits), result);
  result = select(ole(x, -limit), APInt::getSignedMinValue(bits), result);
  return select(unordered(x, x), 0, result);
}

GMIR_RULE(lowerRoundToInt) {
  Opcode rounding =
      op.is(Opcode::LRound, Opcode::LLRound) ? Opcode::FRound : Opcode::FRint;
  return floatToInt(floatOp(rounding, {op[0]}), op.bits(), /*isSigned=*/true);
}

} // namespace mlir::gmir::rules
