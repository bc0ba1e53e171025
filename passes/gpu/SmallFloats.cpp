//===- SmallFloats.cpp - Floats that LLVM has no arithmetic for -----------===//

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"
#include "passes/gpu/Lowering.h"

using namespace mlir;
using gmir::withElements;
using Predicate = arith::CmpIPredicate;

static bool isSmall(Type type) {
  auto lane = dyn_cast<FloatType>(getElementTypeOrSelf(type));
  return lane && lane.getWidth() <= 8 &&
         APFloat::semanticsHasSignedRepr(lane.getFloatSemantics());
}

namespace {
/// The bits of a kind of float.
struct Format {
  explicit Format(Type type)
      : semantics(
            cast<FloatType>(getElementTypeOrSelf(type)).getFloatSemantics()),
        width(APFloat::getSizeInBits(semantics)),
        fraction(APFloat::semanticsPrecision(semantics) - 1),
        bias(1 - APFloat::semanticsMinExponent(semantics)),
        sign(uint64_t{1} << (width - 1)),
        largest(getBits(APFloat::getLargest(semantics))),
        overflow(APFloat::semanticsHasInf(semantics) ? largest + 1 : getNaN()) {
  }

  static uint64_t getBits(const APFloat &number) {
    return number.bitcastToAPInt().getZExtValue();
  }
  /// A format without a NaN saturates.
  uint64_t getNaN() const {
    return APFloat::semanticsHasNaN(semantics)
               ? getBits(APFloat::getQNaN(semantics))
               : largest;
  }

  const llvm::fltSemantics &semantics;
  int width, fraction, bias;
  uint64_t sign, largest;
  /// What a number beyond the largest becomes.
  uint64_t overflow;
};

/// Converts between a small float and f32 or f64, in integers of the latter's
/// width. It meets no denormal of that width, which the target might flush.
class Converter {
public:
  Converter(PatternRewriter &rewriter, Location loc, Type smallType,
            Type wideType)
      : builder(loc, rewriter), smallType(smallType), wideType(wideType),
        small(smallType), wide(wideType),
        smallBits(withElements(smallType, builder.getIntegerType(small.width))),
        wideBits(withElements(wideType, builder.getIntegerType(wide.width))) {}

  Value extend(Value value);
  Value truncate(Value value);

private:
  Value get(Value value) { return value; }
  Value get(uint64_t number) {
    return createScalarOrSplatConstant(builder, builder.getLoc(), wideBits,
                                       APInt(wide.width, number));
  }
  template <typename Op, typename... Operands>
  Value apply(Operands... operands) {
    // Braces fix the order in which the constants are made.
    SmallVector<Value> values{get(operands)...};
    return Op::create(builder, values.back().getType(), values);
  }
  Value is(Value value, Predicate predicate, uint64_t number) {
    return arith::CmpIOp::create(builder, predicate, value, get(number));
  }
  Value bitcast(Value value, Type type) {
    return arith::BitcastOp::create(builder, type, value);
  }
  Value scale(Value value, int exponent) {
    APFloat factor = scalbn(APFloat::getOne(wide.semantics), exponent,
                            APFloat::rmNearestTiesToEven);
    return apply<arith::MulFOp>(
        value, createScalarOrSplatConstant(builder, builder.getLoc(), wideType,
                                           factor));
  }
  uint64_t getShift() const { return wide.fraction - small.fraction; }
  /// What turns the exponent of a normal number into the wide one.
  uint64_t getRebias() const {
    return static_cast<uint64_t>(wide.bias - small.bias) << wide.fraction;
  }
  /// The exponent of the least denormal.
  int getQuantum() const { return 1 - small.bias - small.fraction; }

  ImplicitLocOpBuilder builder;
  Type smallType, wideType;
  Format small, wide;
  Type smallBits, wideBits;
};
} // namespace

Value Converter::extend(Value value) {
  using namespace arith;
  Value bits = ExtUIOp::create(builder, wideBits, bitcast(value, smallBits));
  Value size = apply<AndIOp>(bits, small.sign - 1);
  Value normal = apply<AddIOp>(apply<ShLIOp>(size, getShift()), getRebias());
  Value denormal = bitcast(
      scale(UIToFPOp::create(builder, wideType, size), getQuantum()), wideBits);
  Value result =
      apply<SelectOp>(is(size, Predicate::ult, uint64_t{1} << small.fraction),
                      denormal, normal);

  result = apply<SelectOp>(is(size, Predicate::ugt, small.largest),
                           wide.getNaN(), result);
  if (APFloat::semanticsHasInf(small.semantics))
    result = apply<SelectOp>(is(size, Predicate::eq, small.overflow),
                             wide.overflow, result);
  if (small.getNaN() == small.sign)
    result = apply<SelectOp>(is(bits, Predicate::eq, small.sign), wide.getNaN(),
                             result);
  Value sign = apply<ShLIOp>(apply<AndIOp>(bits, small.sign),
                             uint64_t(wide.width - small.width));
  return bitcast(apply<OrIOp>(result, sign), wideType);
}

Value Converter::truncate(Value value) {
  using namespace arith;
  Value bits = bitcast(value, wideBits);
  Value size = apply<AndIOp>(bits, wide.sign - 1);
  // Just under a half, or a half if the last bit is odd, rounds ties to even.
  Value isOdd = apply<AndIOp>(apply<ShRUIOp>(size, getShift()), uint64_t{1});
  uint64_t underHalf = (uint64_t{1} << (getShift() - 1)) - 1;
  Value normal = apply<ShRUIOp>(
      apply<AddIOp>(apply<SubIOp>(size, getRebias() - underHalf), isOdd),
      getShift());
  uint64_t leastNormal = getRebias() + (uint64_t{1} << wide.fraction);
  Value tiny = bitcast(apply<MinUIOp>(size, leastNormal), wideType);
  Value denormal = FPToUIOp::create(
      builder, wideBits, apply<math::RoundEvenOp>(scale(tiny, -getQuantum())));
  Value result =
      apply<SelectOp>(is(size, Predicate::ult, leastNormal), denormal, normal);

  result = apply<SelectOp>(is(result, Predicate::ugt, small.largest),
                           small.overflow, result);
  result = apply<SelectOp>(is(size, Predicate::ugt, wide.overflow),
                           small.getNaN(), result);
  Value sign = apply<ShRUIOp>(apply<AndIOp>(bits, wide.sign),
                              uint64_t(wide.width - small.width));
  Value whole = apply<OrIOp>(result, sign);
  // Such a format has its NaN in the place of -0.
  if (small.getNaN() == small.sign)
    whole = apply<SelectOp>(is(result, Predicate::eq, 0), result, whole);
  return bitcast(TruncIOp::create(builder, smallBits, whole), smallType);
}

static Value castFloat(PatternRewriter &rewriter, Location loc, Value value,
                       Type type) {
  auto getWidth = [](Type own) {
    return getElementTypeOrSelf(own).getIntOrFloatBitWidth();
  };
  if (value.getType() == type)
    return value;
  if (getWidth(value.getType()) < getWidth(type))
    return arith::ExtFOp::create(rewriter, loc, type, value);
  return arith::TruncFOp::create(rewriter, loc, type, value);
}

static LogicalResult expandExtension(arith::ExtFOp op,
                                     PatternRewriter &rewriter) {
  Type from = op.getIn().getType();
  if (!isSmall(from))
    return failure();
  Value wide = Converter(rewriter, op.getLoc(), from,
                         withElements(from, rewriter.getF32Type()))
                   .extend(op.getIn());
  rewriter.replaceOp(op, castFloat(rewriter, op.getLoc(), wide, op.getType()));
  return success();
}

static LogicalResult expandTruncation(arith::TruncFOp op,
                                      PatternRewriter &rewriter) {
  Type wide = op.getIn().getType();
  unsigned width = getElementTypeOrSelf(wide).getIntOrFloatBitWidth();
  if (!isSmall(op.getType()) || width > 64 ||
      op.getRoundingmode().value_or(arith::RoundingMode::to_nearest_even) !=
          arith::RoundingMode::to_nearest_even)
    return failure();
  if (width < 32)
    wide = withElements(wide, rewriter.getF32Type());
  rewriter.replaceOp(
      op, Converter(rewriter, op.getLoc(), op.getType(), wide)
              .truncate(castFloat(rewriter, op.getLoc(), op.getIn(), wide)));
  return success();
}

/// The sum is exact in f64, and in f32 it would be rounded twice.
static LogicalResult expandFMA(math::FmaOp op, PatternRewriter &rewriter) {
  if (!isSmall(op.getType()))
    return failure();
  Type wide = withElements(op.getType(), rewriter.getF64Type());
  SmallVector<Value> operands;
  for (Value operand : op->getOperands())
    operands.push_back(castFloat(rewriter, op.getLoc(), operand, wide));
  rewriter.replaceOp(op, Converter(rewriter, op.getLoc(), op.getType(), wide)
                             .truncate(math::FmaOp::create(
                                 rewriter, op.getLoc(), wide, operands)));
  return success();
}

namespace {
struct ComputeInF32 : RewritePattern {
  explicit ComputeInF32(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/0, context) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    bool isMath = isa_and_present<math::MathDialect>(op->getDialect());
    if (!isMath && (!isa_and_present<arith::ArithDialect>(op->getDialect()) ||
                    isa<arith::BitcastOp, arith::ConstantOp, arith::ExtFOp,
                        arith::ScalingExtFOp, arith::ScalingTruncFOp,
                        arith::SelectOp, arith::TruncFOp>(op)))
      return failure();
    bool needsLibrary =
        isMath && !isa<math::AbsFOp, math::CopySignOp, math::FmaOp>(op);
    auto promote = [&](Type type) {
      bool isBFloats =
          isa<VectorType>(type) && getElementTypeOrSelf(type).isBF16();
      return isSmall(type) || (isBFloats && needsLibrary)
                 ? withElements(type, rewriter.getF32Type())
                 : type;
    };
    auto stays = [&](Type type) { return promote(type) == type; };
    if (llvm::all_of(op->getOperandTypes(), stays) &&
        llvm::all_of(op->getResultTypes(), stays))
      return failure();

    Location loc = op->getLoc();
    SmallVector<Value> operands, results;
    for (Value operand : op->getOperands())
      operands.push_back(
          castFloat(rewriter, loc, operand, promote(operand.getType())));
    Operation *wide = rewriter.create(
        loc, op->getName().getIdentifier(), operands,
        llvm::map_to_vector(op->getResultTypes(), promote), op->getAttrs());
    for (auto [result, type] :
         llvm::zip_equal(wide->getResults(), op->getResultTypes()))
      results.push_back(castFloat(rewriter, loc, result, type));
    rewriter.replaceOp(op, results);
    return success();
  }
};
} // namespace

void gmir::populateSmallFloatPatterns(RewritePatternSet &patterns) {
  patterns.add(expandExtension, /*benefit=*/0);
  patterns.add(expandTruncation, /*benefit=*/0);
  patterns.add(expandFMA);
  patterns.add<ComputeInF32>(patterns.getContext());
}
