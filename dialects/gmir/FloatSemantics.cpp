//===- FloatSemantics.cpp - One lane of each float op ---------------------===//
//
// Exact ops use APFloat. The others round the host's double-precision result.
// Fast-math flags are ignored.
//
//===----------------------------------------------------------------------===//

#include "dialects/gmir/Semantics.h"
#include "llvm/ADT/APSInt.h"

#include <cmath>

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using llvm::RoundingMode;

constexpr RoundingMode nearest = RoundingMode::NearestTiesToEven;

static APFloat flush(APFloat number, Type type, FloatModes modes) {
  FloatModes flushing = getSizeInBits(type) == 32 || type.isBF16()
                            ? FloatModes::flush_f32
                            : FloatModes::flush_f16_f64;
  if (number.isDenormal() && bitEnumContainsAny(modes, flushing))
    return APFloat::getZero(number.getSemantics(), number.isNegative());
  return number;
}

static APFloat convert(APFloat number, const llvm::fltSemantics &format,
                       RoundingMode mode = nearest) {
  bool losesInfo = false;
  number.convert(format, mode, &losesInfo);
  return number;
}

APFloat gmir::decodeFloat(const APInt &bits, Type type, FloatModes modes) {
  return flush(APFloat(getFloatSemantics(type), bits), type, modes);
}

APInt gmir::encodeFloat(APFloat number, Type type, FloatModes modes) {
  return flush(convert(std::move(number), getFloatSemantics(type)), type, modes)
      .bitcastToAPInt();
}

double gmir::toDouble(APFloat number) {
  return convert(std::move(number), APFloat::IEEEdouble()).convertToDouble();
}

static APFloat roundToIntegral(APFloat number, RoundingMode mode) {
  number.roundToIntegral(mode);
  return number;
}

static std::optional<double> computeOnHost(Opcode opcode, double x, double y) {
  switch (opcode) {
    // clang-format off
  case FSqrt:
  case StrictFSqrt: return std::sqrt(x);
  case FExp:        return std::exp(x);
  case FExp2:       return std::exp2(x);
  case FExp10:      return std::pow(10.0, x);
  case FLog:        return std::log(x);
  case FLog2:       return std::log2(x);
  case FLog10:      return std::log10(x);
  case FPow:        return std::pow(x, y);
  case FSin:        return std::sin(x);
  case FCos:        return std::cos(x);
  case FTan:        return std::tan(x);
  case FASin:       return std::asin(x);
  case FACos:       return std::acos(x);
  case FATan:       return std::atan(x);
  case FATan2:      return std::atan2(x, y);
  case FSinh:       return std::sinh(x);
  case FCosh:       return std::cosh(x);
  case FTanh:       return std::tanh(x);
  default:          return std::nullopt;
    // clang-format on
  }
}

/// The ops whose operands and one result are all floats of one type.
static std::optional<APFloat> computeUniform(Opcode opcode,
                                             ArrayRef<APFloat> operands) {
  APFloat x = operands.front();
  const APFloat &y = operands[std::min<size_t>(1, operands.size() - 1)];
  bool isSignaling = x.isSignaling() || y.isSignaling();
  switch (opcode) {
    // clang-format off
  case FAdd:
  case StrictFAdd:    return x + y;
  case FSub:
  case StrictFSub:    return x - y;
  case FMul:
  case StrictFMul:    return x * y;
  case FDiv:
  case StrictFDiv:    return x / y;
  case FMAD:          return x * y + operands[2];
  case FCanonicalize: return x.isNaN() ? x.makeQuiet() : x;
  case FMinNum:
  case FMinimumNum:   return minimumnum(x, y);
  case FMaxNum:
  case FMaximumNum:   return maximumnum(x, y);
  case FMinNumIEEE:   return isSignaling ? minimum(x, y) : minimumnum(x, y);
  case FMaxNumIEEE:   return isSignaling ? maximum(x, y) : maximumnum(x, y);
  case FMinimum:      return minimum(x, y);
  case FMaximum:      return maximum(x, y);
  case FFloor:        return roundToIntegral(x, RoundingMode::TowardNegative);
  case FCeil:         return roundToIntegral(x, RoundingMode::TowardPositive);
  case FTrunc:        return roundToIntegral(x, RoundingMode::TowardZero);
  case FRound:        return roundToIntegral(x, RoundingMode::NearestTiesToAway);
  case FRoundEven:
  case FRint:
  case FNearbyInt:    return roundToIntegral(x, nearest);
    // clang-format on
  case FMA:
  case StrictFMA:
    x.fusedMultiplyAdd(y, operands[2], nearest);
    return x;
  case FRem:
  case StrictFRem:
    x.mod(y);
    return x;
  default:
    if (std::optional<double> result =
            computeOnHost(opcode, toDouble(x), toDouble(y)))
      return APFloat(*result);
    return std::nullopt;
  }
}

static void convertToInteger(Lane &lane, const APFloat &x) {
  auto is = [&](std::initializer_list<Opcode> opcodes) {
    return llvm::is_contained(opcodes, lane.opcode);
  };
  RoundingMode mode = is({LRound, LLRound}) ? RoundingMode::NearestTiesToAway
                      : is({LRint, LLRint}) ? nearest
                                            : RoundingMode::TowardZero;
  llvm::APSInt result(getSizeInBits(lane.resultType), is({FPToUI, FPToUISat}));
  bool isExact = false;
  // Out of range, the result is clamped, and zero for a NaN.
  if (x.convertToInteger(result, mode, &isExact) == APFloat::opInvalidOp &&
      !is({FPToUISat, FPToSISat}))
    lane.isUnspecified = Number::getBool(true);
  lane.results = {Number(result)};
}

static bool compare(FloatPredicate predicate, const APFloat &x,
                    const APFloat &y) {
  static constexpr APFloat::cmpResult meaningOfBits[] = {
      APFloat::cmpEqual, APFloat::cmpGreaterThan, APFloat::cmpLessThan,
      APFloat::cmpUnordered};
  auto bit = llvm::find(meaningOfBits, x.compare(y)) - meaningOfBits;
  return llvm::to_underlying(predicate) >> bit & 1;
}

void gmir::evaluateFloatLane(Lane &lane) {
  for (const Number &operand : lane.operands)
    if (!operand.isKnown())
      return operand.getAlgebra()->applyFloat(lane);

  const APInt &first = *lane.operands.front(), &last = *lane.operands.back();
  auto decode = [&](const APInt &bits) {
    return decodeFloat(bits, lane.operandType, lane.modes);
  };
  auto give = [&](const APFloat &number) {
    lane.results.push_back(encodeFloat(number, lane.resultType, lane.modes));
  };
  auto immediate = [&] { return cast<IntegerAttr>(lane.payload).getInt(); };

  if (lane.opcode == UIToFP || lane.opcode == SIToFP) {
    APFloat result(getFloatSemantics(lane.resultType));
    result.convertFromAPInt(first, lane.opcode == SIToFP, nearest);
    return give(result);
  }
  if (!isFloatLike(lane.operandType))
    return;

  APFloat x = decode(first);
  switch (lane.opcode) {
  case FCmp:
    return lane.results.push_back(Number::getBool(compare(
        cast<FloatPredicateAttr>(lane.payload).getValue(), x, decode(last))));
  case FPExt:
  case FPTrunc:
    return give(x);
  case FPTruncRound:
    return give(convert(x, getFloatSemantics(lane.resultType),
                        static_cast<RoundingMode>(immediate())));
  case FPToUI:
  case FPToSI:
  case FPToUISat:
  case FPToSISat:
  case LRound:
  case LLRound:
  case LRint:
  case LLRint:
    return convertToInteger(lane, x);
  case FLdexp:
  case StrictFLdexp: {
    APInt exponent = last.getBitWidth() > 16 ? last.truncSSat(16) : last;
    return give(scalbn(x, static_cast<int>(exponent.getSExtValue()), nearest));
  }
  case FPowI: {
    APFloat power(0.0);
    power.convertFromAPInt(last, /*IsSigned=*/true, nearest);
    return give(APFloat(std::pow(toDouble(x), toDouble(power))));
  }
  case FFrexp: {
    int exponent = 0;
    give(frexp(x, exponent, nearest));
    lane.results.push_back(
        APInt(32, x.isFinite() ? exponent : 0, /*isSigned=*/true));
    return;
  }
  case FSinCos:
    give(APFloat(std::sin(toDouble(x))));
    return give(APFloat(std::cos(toDouble(x))));
  case FModf: {
    double whole = 0;
    give(APFloat(std::modf(toDouble(x), &whole)));
    return give(APFloat(whole));
  }
  default:
    break;
  }

  SmallVector<APFloat, 3> operands;
  for (const Number &bits : lane.operands)
    if (bits.size() == first.getBitWidth())
      operands.push_back(decode(*bits));
  if (std::optional<APFloat> result = computeUniform(lane.opcode, operands))
    give(*result);
}
