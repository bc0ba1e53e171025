//===- Accuracy.cpp - Operands to try, and results to accept --------------===//

#include "mlir-gisel/check/Accuracy.h"

using namespace mlir;
using namespace mlir::gmir;

APInt gmir::pickLane(Type type, bool isFloat, std::mt19937_64 &random) {
  unsigned bits = getSizeInBits(type), roll = random() % 8;
  if (isFloat && roll < 6) {
    const double special[] = {0.0, 1.0, 0.5, 2.5, 3.0, HUGE_VAL, NAN, 1e-40};
    auto digits = static_cast<double>(random() % (roll < 4 ? 512 : 1U << 31));
    double number =
        roll < 2 ? special[random() % std::size(special)]
                 : std::ldexp(digits, static_cast<int>(random() % 40) - 34);
    return encodeFloat(APFloat(random() % 3 ? number : -number), type,
                       FloatModes::none);
  }
  const APInt edges[] = {APInt::getZero(bits), APInt::getAllOnes(bits),
                         APInt::getSignedMinValue(bits),
                         APInt::getSignedMaxValue(bits)};
  if (roll == 0)
    return edges[random() % std::size(edges)];
  if (roll < 3)
    return {bits, random() % (roll == 1 ? 5 : 70), /*isSigned=*/false,
            /*implicitTrunc=*/true};
  SmallVector<uint64_t, 2> words(APInt::getNumWords(bits));
  std::generate(words.begin(), words.end(), std::ref(random));
  return APInt(bits, words).ashr(roll < 6 ? random() % bits : 0);
}

static bool isFloatOperand(GenericOp op, Type type) {
  return readsFloats(op.getOpcode()) &&
         getLaneType(type) == getLaneType(op->getOperand(0).getType());
}

static bool roundsInAnyOrder(GenericOp op) {
  return isa<VecReduceFAddOp, VecReduceFMulOp>(op);
}

Bits gmir::fillLanes(Type type, function_ref<APInt(Type)> pick) {
  Bits bits(APInt::getZero(getSizeInBits(type)));
  for (unsigned at = 0; at < bits.size();
       at += getSizeInBits(getLaneType(type)))
    bits.insert(at, pick(getLaneType(type)));
  return bits;
}

BitsList gmir::pickOperands(GenericOp op, std::mt19937_64 &random) {
  BitsList operands;
  for (Type type : op->getOperandTypes())
    operands.push_back(fillLanes(type, [&](Type lane) {
      if (!roundsInAnyOrder(op))
        return pickLane(lane, isFloatOperand(op, type), random);
      return encodeFloat(APFloat(static_cast<double>(random() % 3)), lane,
                         FloatModes::none);
    }));
  return operands;
}

bool gmir::givesFloats(GenericOp op, unsigned result) {
  const OpcodeInfo &info = getInfo(op.getOpcode());
  if (!readsFloats(info.opcode) || isa<FNegOp, FAbsOp, FCopySignOp>(op))
    return false;
  return isa<FPExtOp, FPTruncOp, FPTruncRoundOp>(op) ||
         getReductionStep(info.opcode) ||
         info.getResultTypeIndex(result) == info.getOperandTypeIndex(0);
}

/// Whether `test` holds for some float lane of `operands`.
static bool anyFloat(GenericOp op, ArrayRef<Bits> operands,
                     function_ref<bool(const APFloat &)> test) {
  for (auto [index, type] : llvm::enumerate(op->getOperandTypes())) {
    const OpcodeInfo &info = getInfo(op.getOpcode());
    if (!isFloatOperand(op, type) ||
        (info.getOperandTypeIndex(index) != info.getOperandTypeIndex(0) &&
         !getReductionStep(info.opcode)))
      continue;
    for (unsigned at = 0, bits = getLaneBits(type); at < operands[index].size();
         at += bits)
      if (test(APFloat(getFloatSemantics(type),
                       *operands[index].value.extract(at, bits))))
        return true;
  }
  return false;
}

/// Whether fast-math flags allow another way to compute `op`.
static bool isRelaxed(GenericOp op) {
  return has(op.getFlags(), Flags::afn) ||
         (has(op.getFlags(), Flags::arcp) && isa<FDivOp>(op));
}

bool gmir::isOpen(GenericOp op, ArrayRef<Bits> operands, FloatModes modes) {
  if (!readsFloats(op.getOpcode()))
    return false;
  if (isa<FPowIOp>(op) && operands[1].value->getSignificantBits() > 8)
    return true;
  bool flushes = bitEnumContainsAny(modes, FloatModes::flush_f32 |
                                               FloatModes::flush_f16_f64);
  return (isa<FRemOp>(op) && isRelaxed(op)) ||
         anyFloat(op, operands, [&](const APFloat &x) {
           double magnitude = std::abs(toDouble(x));
           int moderate = APFloat::semanticsMaxExponent(x.getSemantics()) / 2;
           return x.isSignaling() || (flushes && x.isDenormal()) ||
                  (has(op.getFlags(), Flags::nnan) && x.isNaN()) ||
                  (has(op.getFlags(), Flags::ninf) && x.isInfinity()) ||
                  (isRelaxed(op) &&
                   (!x.isNormal() || std::abs(ilogb(x)) >= moderate)) ||
                  (isRelaxed(op) && isa<FPowOp>(op) && x.isNegative()) ||
                  (isa<FSinOp, FCosOp, FSinCosOp>(op) && magnitude > 256) ||
                  (roundsInAnyOrder(op) && magnitude != 0 && magnitude != 1 &&
                   magnitude != 2);
         });
}

/// How far an approximate op may be off: relatively, then absolutely.
static std::pair<double, double> getTolerance(GenericOp op, Type lane) {
  const llvm::fltSemantics &format = getFloatSemantics(lane);
  double unit = std::ldexp(
      1.0, 1 - static_cast<int>(APFloat::semanticsPrecision(format)));
  double tiny = toDouble(APFloat::getSmallest(format));
  // A shader's series, which docs/spirv.md describes.
  if (getSizeInBits(lane) == 64 && !isRelaxed(op) &&
      isa<FExpOp, FExp2Op, FExp10Op, FLogOp, FLog2Op, FLog10Op, FPowOp, FSinOp,
          FCosOp, FSinCosOp, FTanOp, FASinOp, FACosOp, FATanOp, FATan2Op,
          FSinhOp, FCoshOp, FTanhOp>(op))
    return {4 * unit, tiny};
  if (isa<FSinOp, FCosOp, FSinCosOp>(op))
    return {unit, 0x1p-12};
  // The exponent is rounded to f16 too.
  if (isRelaxed(op) && isa<FExpOp, FExp10Op>(op) && getSizeInBits(lane) == 16)
    return {8 * unit, toDouble(APFloat::getSmallestNormalized(format))};
  if (isRelaxed(op))
    return {std::max(2 * unit, 0x1p-15),
            toDouble(APFloat::getSmallestNormalized(format))};
  // These lose accuracy as their operand grows.
  if (isa<FPowOp, FPowIOp, FExp10Op>(op))
    return {std::max(2 * unit, 0x1p-15), tiny};
  if (isa<FExpOp, FExp2Op, FLogOp, FLog2Op, FLog10Op>(op))
    return {2 * unit, tiny};
  if (isa<FMAOp, StrictFMAOp>(op) && getSizeInBits(lane) == 16)
    return {unit, tiny};
  return {0, 0};
}

bool gmir::isCloseEnough(GenericOp op, Type lane, const APInt &wanted,
                         const APInt &got, FloatModes modes) {
  // Where denormals may be flushed, they need not be.
  APFloat x = decodeFloat(wanted, lane, modes),
          y = decodeFloat(got, lane, modes);
  Flags flags = op.getFlags();
  if (x.bitwiseIsEqual(y) || (has(flags, Flags::nnan) && x.isNaN()) ||
      (has(flags, Flags::ninf) && x.isInfinity()))
    return true;
  if (x.isZero() && y.isZero() &&
      (has(flags, Flags::nsz) ||
       isa<FMinNumOp, FMaxNumOp, VecReduceFMinOp, VecReduceFMaxOp>(op)))
    return true;
  auto [relative, absolute] = getTolerance(op, lane);
  if (relative == 0 || x.isNaN() || y.isNaN())
    return false;
  // An approximation may overflow a little sooner or later.
  auto clamp = [](const APFloat &number) {
    return toDouble(
        number.isInfinity()
            ? APFloat::getLargest(number.getSemantics(), number.isNegative())
            : number);
  };
  return std::abs(clamp(x) - clamp(y)) <=
         relative * std::abs(clamp(x)) + absolute;
}
