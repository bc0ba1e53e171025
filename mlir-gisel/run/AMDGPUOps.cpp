//===- AMDGPUOps.cpp - What AMDGPU's own arithmetic computes --------------===//
//
// Follows AMD's instruction set manuals. An approximate instruction gives the
// nearest result, except that those on f64 are as coarse as the hardware's.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/run/AMDGPUOps.h"
#include "dialects/gmir/Semantics.h"
#include "llvm/ADT/StringMap.h"

#include <cmath>

using namespace mlir;
using namespace mlir::gmir;

using Values = SmallVector<APInt, 2>;
constexpr auto nearest = APFloat::rmNearestTiesToEven;

namespace {
struct Call {
  MLIRContext *context;
  ArrayRef<APInt> operands;
  unsigned bits;
  /// The float type as wide as the first operand, if there is one.
  Type type;
  FloatModes modes;

  const APInt &operator[](unsigned i) const { return operands[i]; }
  APFloat getFloat(unsigned i) const {
    return decodeFloat(operands[i], type, modes);
  }
  Values give(const APFloat &number) const {
    return {encodeFloat(number, type, modes)};
  }
  Values give(int64_t number) const {
    return {APInt(bits, number, /*isSigned=*/true, /*implicitTrunc=*/true)};
  }
};

struct Meaning {
  /// How many operands it has, and how many of the first are alike floats.
  unsigned numOperands;
  unsigned numFloats;
  std::function<Values(const Call &)> evaluate;
};
} // namespace

/// The transcendental unit, which flushes f32 denormals in every mode.
static Meaning approximate(double (*function)(double)) {
  return {1, 1, [function](Call call) {
            call.modes |= FloatModes::flush_f32;
            APFloat result(function(toDouble(call.getFloat(0))));
            Values values = call.give(result);
            if (call.bits == 64 && result.isNormal())
              values[0].clearLowBits(28);
            return values;
          }};
}

static Meaning multiply24(bool isSigned, unsigned shift) {
  return {2, 0, [=](const Call &call) {
            auto low = [&](const APInt &x) {
              APInt field = x.zextOrTrunc(24);
              return isSigned ? field.sext(64) : field.zext(64);
            };
            return call.give(
                (low(call[0]) * low(call[1])).ashr(shift).getSExtValue());
          }};
}

static Values permuteBytes(const Call &call) {
  APInt bytes = call[0].zextOrTrunc(32).concat(call[1].zextOrTrunc(32));
  int64_t result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    unsigned choice = call[2].getLimitedValue() >> 8 * i & 0xff;
    int64_t byte =
        choice < 8
            ? static_cast<int64_t>(bytes.extractBitsAsZExtValue(8, 8 * choice))
        : choice < 12 ? 0xff * bytes[16 * (choice - 8) + 15]
                      : 0xff * (choice != 12);
    result |= byte << 8 * i;
  }
  return call.give(result);
}

/// Scales the dividend or the divisor, so that Newton's method neither
/// overflows nor underflows. The flag says that the quotient is scaled too.
static Values scaleForDivision(const Call &call) {
  APFloat x = call.getFloat(0), y = call.getFloat(1);
  bool wantsDividend = !call[2].isZero(), isFloat = call.bits == 32;
  const llvm::fltSemantics &format = x.getSemantics();
  int step = isFloat ? 64 : 128, least = APFloat::semanticsMinExponent(format);
  int precision = static_cast<int>(APFloat::semanticsPrecision(format));

  std::pair<int, int> scales;
  if (x.isFiniteNonZero() && y.isFiniteNonZero()) {
    int distance =
        std::max(ilogb(x), least - 1) - std::max(ilogb(y), least - 1);
    APFloat quotient = x / y;
    bool isInverseTiny = (APFloat::getOne(format) / y).isDenormal();
    bool isQuotientTiny = quotient.isDenormal() || quotient.isZero();
    if (distance >= (isFloat ? 96 : 768))
      scales = {0, step};
    else if (isInverseTiny)
      scales = {isQuotientTiny ? 0 : -step, -step};
    else if (isQuotientTiny)
      scales = {step, 0};
    else if (y.isDenormal() || ilogb(x) < least + precision)
      scales = {step, step};
  }
  Values values = call.give(wantsDividend ? scalbn(x, scales.first, nearest)
                                          : scalbn(y, scales.second, nearest));
  values.emplace_back(1, scales.first != scales.second);
  return values;
}

/// A fused multiply-add that undoes that scaling before it rounds.
static Values finishDivision(const Call &call) {
  auto widen = [&](unsigned i) {
    APFloat number(getFloatSemantics(call.type), call[i]);
    bool losesInfo = false;
    number.convert(APFloat::IEEEquad(), nearest, &losesInfo);
    return number;
  };
  APFloat result = widen(0), addend = widen(2);
  result.fusedMultiplyAdd(widen(1), addend, nearest);
  int step = call.bits == 32 ? 64 : 128;
  if (!call[3].isZero())
    result = scalbn(result, ilogb(addend) > 0 ? step : -step, nearest);
  return call.give(result);
}

static Values fixUpDivision(const Call &call) {
  APFloat quotient = call.getFloat(0), y = call.getFloat(1),
          x = call.getFloat(2);
  APFloat exact = x / y;
  if (!x.isFiniteNonZero() || !y.isFiniteNonZero() || exact.isZero())
    return call.give(exact);
  if (!quotient.isFinite())
    quotient = APFloat::getInf(x.getSemantics());
  quotient.copySign(exact);
  return call.give(quotient);
}

/// `count` sources, each behind its modifiers, and five more immediates.
static Meaning computeBFloatPairs(Opcode opcode, unsigned count) {
  return {2 * count + 5, 0, [=](const Call &call) {
            Type type = BFloat16Type::get(call.context);
            APInt pair(32, 0);
            for (unsigned at : {0, 16}) {
              Lane lane = {opcode, Flags::none, {}, type, type, call.modes};
              for (unsigned i = 0; i < count; ++i)
                lane.operands.push_back(
                    call[2 * i + 1].zextOrTrunc(32).extractBits(16, at));
              evaluateFloatLane(lane);
              pair.insertBits(lane.results.front(), at);
            }
            return Values{pair};
          }};
}

static Values roundToBFloatPair(const Call &call) {
  auto round = [&](const APInt &bits) {
    return encodeFloat(APFloat(APFloat::IEEEsingle(), bits.zextOrTrunc(32)),
                       BFloat16Type::get(call.context), call.modes);
  };
  return {round(call[3]).concat(round(call[1]))};
}

static const llvm::StringMap<Meaning> &getMeanings() {
  using llvm::numbers::pi;
  static const llvm::StringMap<Meaning> meanings = {
      {"rcp", approximate([](double x) { return 1 / x; })},
      {"RCP_IFLAG", approximate([](double x) { return 1 / x; })},
      {"rsq", approximate([](double x) { return 1 / std::sqrt(x); })},
      {"sqrt", approximate([](double x) { return std::sqrt(x); })},
      {"log", approximate([](double x) { return std::log2(x); })},
      {"exp2", approximate([](double x) { return std::exp2(x); })},
      {"sin", approximate([](double x) { return std::sin(2 * pi * x); })},
      {"cos", approximate([](double x) { return std::cos(2 * pi * x); })},
      {"div.scale", {3, 2, scaleForDivision}},
      {"div.fmas", {4, 3, finishDivision}},
      {"div.fixup", {3, 3, fixUpDivision}},
      {"fract",
       {1, 1,
        [](const Call &call) {
          APFloat x = call.getFloat(0), whole = x;
          APFloat belowOne = APFloat::getOne(x.getSemantics());
          whole.roundToIntegral(APFloat::rmTowardNegative);
          belowOne.next(/*nextDown=*/true);
          return call.give(minimum(x - whole, belowOne));
        }}},
      {"frexp.mant",
       {1, 1,
        [](const Call &call) {
          int exponent = 0;
          return call.give(frexp(call.getFloat(0), exponent, nearest));
        }}},
      {"frexp.exp",
       {1, 1,
        [](const Call &call) {
          APFloat x = call.getFloat(0);
          return call.give(x.isFiniteNonZero() ? ilogb(x) + 1 : 0);
        }}},
      {"fmul.legacy",
       {2, 2,
        [](const Call &call) {
          APFloat x = call.getFloat(0), y = call.getFloat(1);
          return x.isZero() || y.isZero() ? call.give(0) : call.give(x * y);
        }}},
      {"class",
       {2, 1,
        [](const Call &call) {
          APFloat x(getFloatSemantics(call.type), call[0]);
          return call.give((x.classify() & call[1].getLimitedValue()) != 0);
        }}},

      {"mul.u24", multiply24(false, 0)},
      {"mul.i24", multiply24(true, 0)},
      {"mulhi.u24", multiply24(false, 32)},
      {"mulhi.i24", multiply24(true, 32)},
      {"perm", {3, 0, permuteBytes}},
      {"CVT_PK_BF16_F32_e64", {6, 0, roundToBFloatPair}},
      {"PK_ADD_BF16", computeBFloatPairs(Opcode::FAdd, 2)},
      {"PK_MUL_BF16", computeBFloatPairs(Opcode::FMul, 2)},
      {"PK_FMA_BF16", computeBFloatPairs(Opcode::FMA, 3)},
      {"MAD_U64_U32",
       {3, 0,
        [](const Call &call) {
          APInt sum = call[0].zextOrTrunc(65) * call[1].zextOrTrunc(65) +
                      call[2].zextOrTrunc(65);
          return Values{sum.trunc(64), sum.extractBits(1, 64)};
        }}},
      {"FFBH_U32",
       {1, 0,
        [](const Call &call) {
          return call.give(call[0].isZero() ? -1
                                            : int64_t{call[0].countl_zero()});
        }}},
      {"FFBL_B32",
       {1, 0,
        [](const Call &call) {
          return call.give(call[0].isZero() ? -1
                                            : int64_t{call[0].countr_zero()});
        }}},
      {"SMED3",
       {3, 0,
        [](const Call &call) {
          std::array sorted = {call[0].getSExtValue(), call[1].getSExtValue(),
                               call[2].getSExtValue()};
          llvm::sort(sorted);
          return call.give(sorted[1]);
        }}},
      {"CVT_PK_I16_I32",
       {2, 0,
        [](const Call &call) {
          return Values{call[1].truncSSat(16).concat(call[0].truncSSat(16))};
        }}},
  };
  return meanings;
}

std::optional<Values> gmir::evaluateAMDGPUOp(MLIRContext *context,
                                             StringRef name,
                                             ArrayRef<APInt> operands,
                                             unsigned bits, FloatModes modes) {
  if (!name.consume_front("llvm.amdgcn.") && !name.consume_front("G_AMDGPU_") &&
      !name.consume_front("V_"))
    return std::nullopt;
  auto found = getMeanings().find(name);
  if (found == getMeanings().end() ||
      operands.size() != found->second.numOperands)
    return std::nullopt;
  unsigned width = operands[0].getBitWidth();
  Type type = getIEEEType(context, width);
  for (const APInt &operand : operands.take_front(found->second.numFloats))
    if (!type || operand.getBitWidth() != width)
      return std::nullopt;
  return found->second.evaluate({context, operands, bits, type, modes});
}
