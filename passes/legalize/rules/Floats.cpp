//===- Floats.cpp - Rules for float arithmetic ----------------------------===//

#include "passes/legalize/rules/Rules.h"

#include <cmath>

namespace mlir::gmir::rules {

/// Computes 16-bit floats in f32. That has more than twice their precision, so
/// rounding twice does not change a sum, product, quotient or square root.
GMIR_RULE(promoteFloat) {
  unsigned index = op.action.typeIndex;
  Type narrow = op.key.types[index];
  Type wide = op.expander.getFloatType(withLaneBits(narrow, 32));
  Terms results =
      op.retype(index, wide, [&](Term x) { return fpcast(x, wide); });
  for (auto [i, result] : llvm::enumerate(results))
    if (getInfo(op.opcode).getResultTypeIndex(i) == index)
      result = fpcast(result, narrow);
  return results;
}

GMIR_RULE(lowerSignBit) {
  unsigned bits = op.bits();
  if (op.is(Opcode::FCopySign))
    return concat({trunc(op[0], bits - 1), field(op[1], op[1].bits() - 1, 1)});
  APInt sign = APInt::getSignMask(bits);
  return op.is(Opcode::FNeg) ? op[0] ^ sign : op[0] & ~sign;
}

/// Each class of either sign is one range of bit patterns.
GMIR_RULE(lowerIsFPClass) {
  const llvm::fltSemantics &format = getFloatSemantics(op[0].getType());
  unsigned bits = op[0].bits();
  APInt infinity = APFloat::getInf(format).bitcastToAPInt();
  APInt sign = APInt::getSignMask(bits);
  const APInt starts[] = {
      APInt(bits, 0),
      APInt(bits, 1),
      APFloat::getSmallestNormalized(format).bitcastToAPInt(),
      infinity,
      infinity + 1,
      APFloat::getQNaN(format).bitcastToAPInt()};
  static constexpr llvm::FPClassTest classes[] = {
      llvm::fcZero, llvm::fcSubnormal, llvm::fcNormal,
      llvm::fcInf,  llvm::fcSNan,      llvm::fcQNan};

  // Without its sign, a pattern lies in one of the first six ranges.
  constexpr unsigned numClasses = std::size(classes);
  auto wanted = static_cast<llvm::FPClassTest>(op.getImmediate());
  bool hasSign = wanted != llvm::fneg(wanted);
  unsigned numRanges = hasSign ? 2 * numClasses : numClasses;
  auto isWanted = [&](unsigned range) {
    return range < numRanges &&
           (wanted & classes[range % numClasses] &
            ~(range < numClasses ? llvm::fcNegative : llvm::fcPositive));
  };
  auto getStart = [&](unsigned range) {
    return starts[range % numClasses] + sign * (range / numClasses);
  };

  Term x = hasSign ? asInt(op[0]) : asInt(op[0]) & ~sign, result;
  for (unsigned first = 0, end = 0; first < numRanges; first = ++end) {
    while (isWanted(end))
      ++end;
    if (end == first)
      continue;
    APInt start = getStart(first), length = getStart(end) - start;
    Term isIn = end == numRanges ? uge(x, start)
                : length.isOne() ? eq(x, start)
                                 : ult(first ? x - start : x, length);
    result = result ? result | isIn : isIn;
  }
  return result ? result : op.expander.constant(op.getType(), 0);
}

GMIR_RULE(lowerFSub) {
  return floatOp(op.is(Opcode::FSub) ? Opcode::FAdd : Opcode::StrictFAdd,
                 {op[0], fneg(op[1])}, op.getFlags());
}

GMIR_RULE(lowerFMAD) {
  Term product = floatOp(Opcode::FMul, {op[0], op[1]}, op.getFlags());
  return floatOp(Opcode::FAdd, {product, op[2]}, op.getFlags());
}

GMIR_RULE(lowerRound) {
  Term x = op[0], whole = ftrunc(x);
  Term step = selectNumber(oge(fabs(fsub(x, whole)), 0.5), 1.0, 0.0, x);
  return fadd(whole, copysign(step, x));
}

/// Outside constrained code, the rounding mode is the default one.
GMIR_RULE(lowerRint) {
  return floatOp(Opcode::FRoundEven, {op[0]}, op.getFlags());
}

GMIR_RULE(lowerModf) {
  Term x = op[0], whole = ftrunc(x);
  Term fraction = select(oeq(fabs(x), HUGE_VAL), 0.0, fsub(x, whole));
  return {copysign(fraction, x), whole};
}

GMIR_RULE(lowerSinCos) {
  return {floatOp(Opcode::FSin, {op[0]}, op.getFlags()),
          floatOp(Opcode::FCos, {op[0]}, op.getFlags())};
}

GMIR_RULE(lowerPowI) {
  Term x = op[0], power = splat(op[1], op.getType());
  Term magnitude = floatOp(
      Opcode::FPow, {fabs(x), intToFloat(power, op.bits(), /*isSigned=*/true)},
      op.getFlags());
  return select(trunc(power, 1), copysign(magnitude, x), magnitude);
}

GMIR_RULE(lowerMinimum) {
  bool isMin = op.is(Opcode::FMinimum);
  Term x = op[0], y = op[1];
  Term result =
      floatOp(isMin ? Opcode::FMinNum : Opcode::FMaxNum, {x, y}, op.getFlags());
  // Equal numbers differ at most in the sign of a zero.
  if (!op.has(Flags::nsz))
    result = select(oeq(x, y), isMin ? x | y : x & y, result);
  if (!op.has(Flags::nnan))
    result = select(unordered(x, y), std::nan(""), asFloat(result));
  return result;
}

/// The exact remainder of the significands, shifting in as many of the
/// dividend's trailing zeros at a time as one division has room for.
GMIR_RULE(lowerFRem) {
  Term x = op[0], y = op[1];
  if (op.has(Flags::afn))
    return fma(fneg(ftrunc(floatOp(Opcode::FDiv, {x, y}, op.getFlags()))), y,
               x);

  const llvm::fltSemantics &format = getFloatSemantics(x.getType());
  unsigned precision = APFloat::semanticsPrecision(format), wide = 2 * x.bits();
  int maxExponent = APFloat::semanticsMaxExponent(format);
  // A magnitude is `significand * 2^(exponent - bias)`.
  int bias = maxExponent + static_cast<int>(precision) - 1;
  unsigned exponentBits = op.getTarget().getExponentBits();
  auto decode = [&](Term number) {
    Term stored =
        zext(field(number, precision - 1, x.bits() - precision), exponentBits);
    Term significand = concat({trunc(number, precision - 1), ne(stored, 0)});
    return std::pair(zext(significand, wide), umax(stored, 1));
  };
  auto [rest, xExponent] = decode(x);
  auto [divisor, yExponent] = decode(y);
  divisor = umax(divisor, 1);

  Term zeros = xExponent - umin(xExponent, yExponent);
  int room = static_cast<int>(wide - precision);
  for (int done = 0; done < 2 * maxExponent; done += room) {
    Term step = umin(zeros, room);
    rest = intOp(Opcode::URem, shl(rest, step), divisor);
    zeros = zeros - step;
  }
  Term result = ldexp(intToFloat(trunc(rest, x.bits()), x.bits(), false),
                      yExponent - bias);
  result = select(olt(fabs(x), fabs(y)), x, copysign(result, x));
  Term isDefined = olt(fabs(x), HUGE_VAL) & ogt(fabs(y), 0.0);
  return select(isDefined, result, std::nan(""));
}

/// An exponent that `bits` cannot hold gives zero or infinity in any case.
static Term resizeExponent(Term exponent, unsigned bits) {
  if (exponent.bits() <= bits)
    return sext(exponent, bits);
  return exponent.getExpander().create(
      Opcode::TruncSSatS, withLaneBits(exponent.getType(), bits), exponent);
}

GMIR_RULE(resizeLdexpExponent) {
  return op.retype(1, {}, [&](Term exponent) {
    return resizeExponent(exponent, op.action.size);
  });
}

GMIR_RULE(resizeFrexpExponent) {
  Terms results = op.retype(1, withLaneBits(op.getType(), op.action.size), {});
  return {results[0], sext(results[1], op.key.getBits(1))};
}

/// Computes a function's 16-bit floats in f32.
GMIR_RULE(promoteLanewise) {
  auto promote = [](Type type) {
    bool isNarrow = isa<Float16Type, BFloat16Type>(getLaneType(type));
    return isNarrow ? withLaneType(type, Float32Type::get(type.getContext()))
                    : type;
  };
  SmallVector<Value> operands;
  for (unsigned i = 0; i < op.getNumOperands(); ++i)
    operands.push_back(fpcast(op[i], promote(op[i].getType())));
  return fpcast(op.expander.create(op.opcode, promote(op.getType()), operands,
                                   op.getPayload(), op.getFlags()),
                op.getType());
}

GMIR_RULE(lowerCanonicalize) { return fmul(op[0], 1.0); }

GMIR_RULE(lowerMinimumNum) {
  bool isMin = op.is(Opcode::FMinimumNum);
  Term x = op[0], y = op[1];
  Term result =
      floatOp(isMin ? Opcode::FMinNum : Opcode::FMaxNum, {x, y}, op.getFlags());
  if (op.has(Flags::nsz))
    return result;
  return select(oeq(x, y), isMin ? x | y : x & y, result);
}

/// Three products by normal powers of two span the whole range. A step down
/// stops short by the precision, so that only the last one can round.
GMIR_RULE(lowerLdexp) {
  const llvm::fltSemantics &format = getFloatSemantics(op.getType());
  int precision = static_cast<int>(APFloat::semanticsPrecision(format));
  int highest = APFloat::semanticsMaxExponent(format), lowest = 1 - highest;
  Term x = op[0], rest = sext(op[1], op.getTarget().getExponentBits());
  auto scale = [&](Term exponent) {
    x = fmul(x,
             appendZeros(trunc(exponent + highest, op.bits() - precision + 1),
                         precision - 1));
    rest = rest - exponent;
  };
  for (int step = 0; step < 2; ++step) {
    Term down = select(slt(rest, lowest), Arg(lowest + precision).as(rest), 0);
    scale(select(slt(highest, rest), highest, down));
  }
  scale(smin(smax(rest, lowest), highest));
  return x;
}

GMIR_RULE(lowerFrexp) {
  const llvm::fltSemantics &format = getFloatSemantics(op.getType());
  int precision = static_cast<int>(APFloat::semanticsPrecision(format));
  int highest = APFloat::semanticsMaxExponent(format);
  unsigned exponentBits = op.bits() - precision;
  auto getStored = [&](Term number) {
    return zext(field(number, precision - 1, exponentBits),
                op.getTarget().getExponentBits());
  };
  Term x = op[0], isTiny = eq(getStored(x), 0);
  Term normal = select(isTiny, fmul(x, std::ldexp(1.0, precision)), x);
  Term stored = getStored(normal);
  Term isOrdinary = ult(stored - 1, 2 * highest);
  Term half = op.expander.constant(withLaneBits(x.getType(), exponentBits),
                                   highest - 1);
  Term fraction =
      concat({trunc(normal, precision - 1), half, field(x, op.bits() - 1, 1)});
  Term exponent = select(isTiny, stored - precision, stored) - (highest - 1);
  return {select(isOrdinary, fraction, x),
          trunc(select(isOrdinary, exponent, 0), op.key.getBits(1))};
}

} // namespace mlir::gmir::rules
