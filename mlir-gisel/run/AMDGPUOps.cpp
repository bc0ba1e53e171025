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

using Values = SmallVector<Number, 2>;
constexpr auto nearest = APFloat::rmNearestTiesToEven;

namespace {
struct Call {
  MLIRContext *context;
  SmallVector<Number, 4> operands;
  unsigned bits;
  /// The float type as wide as the first operand, if there is one.
  Type type;
  FloatModes modes;

  const Number &operator[](unsigned i) const { return operands[i]; }
  APFloat getFloat(unsigned i) const {
    return decodeFloat(*operands[i], type, modes);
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
              values[0].insert(0, Number::getZero(28));
            return values;
          }};
}

static Meaning multiply24(bool isSigned, unsigned shift) {
  return {2, 0, [=](const Call &call) {
            auto low = [&](const Number &x) {
              return x.zext(24).extend(64, isSigned);
            };
            Number product = low(call[0]) * low(call[1]);
            return Values{
                product.extract(shift, 64 - shift).extend(call.bits, isSigned)};
          }};
}

static Meaning multiplyAndAdd(bool isSigned) {
  return {3, 0, [=](const Call &call) {
            auto wide = [&](unsigned i) {
              return call[i].extend(call.bits + 1, isSigned);
            };
            Number sum = wide(0) * wide(1) + wide(2);
            return Values{sum.zext(call.bits), sum.sign()};
          }};
}

static Meaning convertByte(unsigned index) {
  return {1, 0, [=](const Call &call) {
            Type type = Float32Type::get(call.context);
            Lane lane = {Opcode::UIToFP,
                         Flags::none,
                         {},
                         IntegerType::get(call.context, 8),
                         type,
                         FloatModes::none,
                         {call[0].zext(32).extract(8 * index, 8)}};
            evaluateFloatLane(lane);
            return lane.results;
          }};
}

static Values permuteBytes(const Call &call) {
  Number bytes = concat(call[0].zext(32), call[1].zext(32)),
         result = Number::getZero(32);
  for (unsigned at = 0; at < 32; at += 8) {
    Number choice = call[2].zext(32).extract(at, 8),
           byte = ne(choice, choice.like(12)).sext(8);
    for (unsigned i = 0; i < 12; ++i)
      byte = select(eq(choice, choice.like(i)),
                    i < 8 ? bytes.extract(8 * i, 8)
                          : bytes.extract(16 * (i - 8) + 15, 1).sext(8),
                    byte);
    result.insert(at, byte);
  }
  return {result};
}

/// The first result of a generic op, for operands of type `from`.
static Number compute(const Call &call, Opcode opcode, Type from, Type to,
                      ArrayRef<Number> operands) {
  Lane lane = {opcode,
               Flags::none,
               {},
               from,
               to,
               call.modes,
               SmallVector<Number, 3>(operands)};
  isa<FloatType>(from) ? evaluateFloatLane(lane) : evaluateIntegerLane(lane);
  return lane.results.front().sext(getSizeInBits(to));
}

static Number computeInteger(const Call &call, Opcode opcode,
                             ArrayRef<Number> operands, unsigned bits) {
  return compute(call, opcode,
                 IntegerType::get(call.context, operands.front().size()),
                 IntegerType::get(call.context, bits), operands);
}

/// The hardware finds -1 in a zero.
static Meaning findBit(Opcode count) {
  return {1, 0, [=](const Call &call) {
            Number found = computeInteger(call, count, call[0], call.bits);
            return Values{select(call[0].any(), found, found.like(-1))};
          }};
}

/// Scales the dividend or the divisor, so that Newton's method neither
/// overflows nor underflows. The flag says that the quotient is scaled too.
static Values scaleForDivision(const Call &call) {
  APFloat x = call.getFloat(0), y = call.getFloat(1);
  bool wantsDividend = !call[2]->isZero(), isFloat = call.bits == 32;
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
  values.push_back(Number::getBool(scales.first != scales.second));
  return values;
}

/// A fused multiply-add that undoes that scaling before it rounds.
static Values finishDivision(const Call &call) {
  auto widen = [&](unsigned i) {
    APFloat number(getFloatSemantics(call.type), *call[i]);
    bool losesInfo = false;
    number.convert(APFloat::IEEEquad(), nearest, &losesInfo);
    return number;
  };
  APFloat result = widen(0), addend = widen(2);
  result.fusedMultiplyAdd(widen(1), addend, nearest);
  int step = call.bits == 32 ? 64 : 128;
  if (!call[3]->isZero())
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
            Number pair = Number::getZero(32);
            for (unsigned at : {0, 16}) {
              Values lanes;
              for (unsigned i = 0; i < count; ++i)
                lanes.push_back(call[2 * i + 1].zext(32).extract(at, 16));
              pair.insert(at, compute(call, opcode, type, type, lanes));
            }
            return Values{pair};
          }};
}

static Values roundToBFloatPair(const Call &call) {
  auto round = [&](const Number &bits) {
    return compute(call, Opcode::FPTrunc, Float32Type::get(call.context),
                   BFloat16Type::get(call.context), bits.zext(32));
  };
  return {concat(round(call[3]), round(call[1]))};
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
      {"fmad.ftz",
       {3, 3,
        [](Call call) {
          call.modes |= FloatModes::flush_f32 | FloatModes::flush_f16_f64;
          call.operands[0] =
              call.give(call.getFloat(0) * call.getFloat(1)).front();
          return call.give(call.getFloat(0) + call.getFloat(2));
        }}},
      {"class",
       {2, 1,
        [](const Call &call) {
          APFloat x(getFloatSemantics(call.type), *call[0]);
          return call.give((x.classify() & call[1]->getLimitedValue()) != 0);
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
      {"MAD_U64_U32", multiplyAndAdd(false)},
      {"MAD_I64_I32", multiplyAndAdd(true)},
      {"CVT_F32_UBYTE0", convertByte(0)},
      {"CVT_F32_UBYTE1", convertByte(1)},
      {"CVT_F32_UBYTE2", convertByte(2)},
      {"CVT_F32_UBYTE3", convertByte(3)},
      {"FFBH_U32", findBit(Opcode::Ctlz)},
      {"FFBL_B32", findBit(Opcode::Cttz)},
      {"SMED3",
       {3, 0,
        [](const Call &call) {
          auto pick = [&](Opcode opcode, const Number &x, const Number &y) {
            return computeInteger(call, opcode,
                                  {x.sext(call.bits), y.sext(call.bits)},
                                  call.bits);
          };
          return Values{
              pick(Opcode::SMax, pick(Opcode::SMin, call[0], call[1]),
                   pick(Opcode::SMin, pick(Opcode::SMax, call[0], call[1]),
                        call[2]))};
        }}},
      {"CVT_PK_I16_I32",
       {2, 0,
        [](const Call &call) {
          auto clamp = [&](const Number &x) {
            return computeInteger(call, Opcode::TruncSSatS, x.sext(32), 16);
          };
          return Values{concat(clamp(call[1]), clamp(call[0]))};
        }}},
  };
  return meanings;
}

/// Poisons what each input reaches.
static void addPoison(StringRef name, Call call, ArrayRef<Bits> inputs,
                      BitsList &results) {
  Bits &first = results.front();
  if (name == "perm") {
    // A constant byte of ones is no poison.
    call.operands = {Number::getZero(32), Number::getZero(32), inputs[2].value};
    Number constants = permuteBytes(call).front();
    call.operands = {inputs[0].poison, inputs[1].poison, inputs[2].value};
    first.poison = permuteBytes(call).front() & ~constants;
    first.culprit = inputs[inputs[1].hasPoison()].culprit;
    return first.dependOn(inputs[2]);
  }
  if (name.consume_front("CVT_F32_UBYTE"))
    return first.dependOn(inputs[0].extract(8 * (name[0] - '0'), 8));
  if (!name.contains("_BF16")) {
    for (Bits &result : results)
      for (const Bits &input : inputs)
        result.dependOn(name.ends_with("24")
                            ? input.extract(0, std::min(24U, input.size()))
                            : input);
    return;
  }
  for (unsigned half : {0, 1}) {
    Bits lane = first.extract(16 * half, 16);
    if (name.starts_with("CVT"))
      lane.dependOn(inputs[2 * half + 1]);
    else
      for (const Bits &input : inputs)
        if (input.size() == 32)
          lane.dependOn(input.extract(16 * half, 16));
    first.insert(16 * half, lane);
  }
}

std::optional<BitsList>
gmir::evaluateAMDGPUOp(MLIRContext *context, StringRef name,
                       ArrayRef<Bits> inputs, unsigned bits, FloatModes modes) {
  if (name == "llvm.arithmetic.fence")
    return BitsList(inputs);
  if (!name.consume_front("llvm.amdgcn.") && !name.consume_front("G_AMDGPU_") &&
      !name.consume_front("V_"))
    return std::nullopt;
  auto found = getMeanings().find(name);
  if (found == getMeanings().end() ||
      inputs.size() != found->second.numOperands || bits == 0)
    return std::nullopt;
  Call call = {
      context, {}, bits, getIEEEType(context, inputs[0].size()), modes};
  for (const Bits &input : inputs) {
    bool isFloat = call.operands.size() < found->second.numFloats;
    // Only the host computes the approximations.
    if (isFloat && (!call.type || input.size() != inputs[0].size() ||
                    !input.value.isKnown()))
      return std::nullopt;
    call.operands.push_back(input.value);
  }
  Values values = found->second.evaluate(call);
  BitsList results(values.begin(), values.end());
  if (llvm::any_of(inputs, std::mem_fn(&Bits::hasPoison)))
    addPoison(name, call, inputs, results);
  return results;
}
