//===- Conversions.cpp - OpenCL's conversions and rounding modes ----------===//

#include "passes/spirv/builtins/Call.h"
#include <cmath>

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

/// Rounds to nearest, and steps to the neighbour if that went the wrong way.
Term spv::roundToFloat(Term x, bool isSigned, Type type, StringRef name) {
  Expander &expander = x.getExpander();
  bool isInteger = isIntLike(x.getType());
  Term nearest = isInteger
                     ? expander.create(isSigned ? SIToFP : UIToFP, type, x)
                     : fpcast(x, type);
  if (!name.contains("_rt") || name.ends_with("_rte") ||
      (!isInteger && x.bits() <= nearest.bits()))
    return nearest;

  Term isTooHigh, isTooLow;
  if (isInteger) {
    // Two more bits hold either sign, and the power of two beyond the range.
    Term exact = extend(x, x.bits() + 2, isSigned);
    Term back = expander.create(FPToSISat, exact.getType(), nearest);
    isTooHigh = slt(exact, back);
    isTooLow = slt(back, exact);
  } else {
    Term back = fpcast(nearest, x.getType());
    isTooHigh = ogt(back, x);
    isTooLow = olt(back, x);
  }
  Term isNegative = slt(nearest, 0), larger = nearest + 1,
       smaller = nearest - 1;
  if (name.ends_with("_rtp"))
    return select(isTooLow, select(isNegative, smaller, larger), nearest);
  if (name.ends_with("_rtn"))
    return select(isTooHigh, select(isNegative, larger, smaller), nearest);
  return select(select(isNegative, isTooLow, isTooHigh), smaller, nearest);
}

/// Clamps an integer to the range of another type.
static Term saturate(Term x, bool isSigned, unsigned bits, bool toSigned) {
  unsigned own = x.bits() - isSigned, kept = bits - toSigned;
  if (isSigned && (!toSigned || kept < own))
    x = smax(x, toSigned ? APInt::getBitsSetFrom(x.bits(), kept)
                         : APInt::getZero(x.bits()));
  if (kept < own)
    x = intOp(isSigned ? SMin : UMin, x, APInt::getLowBitsSet(x.bits(), kept));
  return x;
}

/// `rounding` ends as the name of one of OpenCL's conversions does.
static Term convertTo(Type type, Term x, bool fromSigned, bool toSigned,
                      bool saturates, StringRef rounding) {
  if (!isIntLike(type))
    return spv::roundToFloat(x, fromSigned, type, rounding);

  unsigned bits = getLaneBits(type);
  if (isIntLike(x.getType()))
    return extend(saturates ? saturate(x, fromSigned, bits, toSigned) : x, bits,
                  fromSigned);

  for (auto [suffix, opcode] :
       {std::pair("_rte", FRoundEven), {"_rtp", FCeil}, {"_rtn", FFloor}})
    if (rounding.ends_with(suffix))
      x = floatOp(opcode, {x});
  if (!saturates)
    return floatToInt(x, bits, toSigned);
  return x.getExpander().create(toSigned ? FPToSISat : FPToUISat, type, x);
}

Term spv::convert(const Call &call) {
  if (getNumLanes(call[0].getType()) != getNumLanes(call.type))
    return {};
  return convertTo(call.type, call[0], call.isSigned,
                   !call.name.starts_with("convert_u"),
                   call.name.contains("_sat"), call.name);
}

Term spv::convertAsDecorated(const Call &call) {
  constexpr StringLiteral modes[] = {"_rte", "_rtz", "_rtp", "_rtn", ""};
  auto read = [&](unsigned index) { return call.getNumber(index).value_or(0); };
  return convertTo(call.type, call[0], read(1), read(2), read(3),
                   modes[std::min<uint64_t>(read(4), std::size(modes) - 1)]);
}

Term spv::convertAsInstruction(const Call &call) {
  if (getNumLanes(call[0].getType()) != getNumLanes(call.type))
    return {};
  StringRef name = call.name.split('_').first;
  bool isSigned = name == "SConvert";
  return convertTo(call.type, call[0], isSigned || name.contains("ConvertSTo"),
                   isSigned || name.ends_with("ToS"),
                   name.starts_with("Sat") || call.name.contains("_sat"),
                   call.name);
}

/// E5M2 is the high byte of a half. E4M3 has no infinity, and one NaN.
static Term extendSmallFloat(Term x, bool hasInfinity) {
  Type halves = withLaneType(x.getType(), Float16Type::get(x.getContext())),
       singles = withLaneType(x.getType(), Float32Type::get(x.getContext()));
  if (hasInfinity)
    return fpcast(bitcast(appendZeros(x, 8), halves), singles);
  Term magnitude = trunc(x, 7);
  Term scaled = bitcast(
      concat({zext(appendZeros(magnitude, 7), 15), field(x, 7, 1)}), halves);
  return select(eq(magnitude, -1), std::nan(""),
                fmul(fpcast(scaled, singles), 0x1p8));
}

/// Rounds an f32 to nearest even.
static Term truncateToSmallFloat(Term x, bool hasInfinity, bool saturates) {
  constexpr int nan = 0x7f;
  int fraction = hasInfinity ? 2 : 3, bias = hasInfinity ? 15 : 7,
      dropped = 23 - fraction;
  int largest = hasInfinity ? 0x7b : 0x7e;
  Term magnitude = fabs(x);
  Term rounded = magnitude + ((1 << (dropped - 1)) - 1 - ((127 - bias) << 23)) +
                 zext(field(x, dropped, 1), 32);
  Term normal = umin(lshr(rounded, dropped), largest + !saturates);
  // The last place of this number is that of a denormal, so the sum rounds.
  Term tiny = asInt(fadd(magnitude, std::ldexp(1.0, 1 - bias + dropped)));
  Term result = select(olt(magnitude, std::ldexp(1.0, 1 - bias)), tiny, normal);
  return concat(
      {trunc(select(unordered(x, x), nan, result), 7), field(x, 31, 1)});
}

Term spv::convertSmallFloat(const Call &call) {
  Term x = call[0];
  bool hasInfinity = call.name.contains("E5M2"),
       widens = isIntLike(x.getType());
  if (getNumLanes(x.getType()) != getNumLanes(call.type) ||
      std::minmax({x.bits(), getLaneBits(call.type)}) != std::pair(8U, 16U))
    return {};
  if (widens)
    return fpcast(extendSmallFloat(x, hasInfinity), call.type);
  return truncateToSmallFloat(
      fpcast(x, withLaneType(x.getType(), Float32Type::get(x.getContext()))),
      hasInfinity, call.name.contains("Clamp"));
}
