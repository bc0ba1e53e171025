//===- Conversions.cpp - OpenCL's conversions and rounding modes ----------===//

#include "passes/spirv/builtins/Call.h"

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
  auto read = [&](unsigned index) {
    return getConstantBits(call[index])
        .value_or(APInt())
        .getLimitedValue(std::size(modes) - 1);
  };
  return convertTo(call.type, call[0], read(1), read(2), read(3),
                   modes[read(4)]);
}
