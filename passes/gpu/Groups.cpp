//===- Groups.cpp - The gpu ops of several invocations --------------------===//

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/GPU/Utils/GPUUtils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "passes/gpu/Lowering.h"

using namespace mlir;
using namespace mlir::gmir;
using Kind = gpu::AllReduceOperation;
using Predicate = arith::CmpIPredicate;

namespace {
class GroupBuilder : public ImplicitLocOpBuilder {
public:
  GroupBuilder(Operation *op, PatternRewriter &rewriter)
      : ImplicitLocOpBuilder(op->getLoc(), rewriter) {}

  Value word(int64_t number) {
    return arith::ConstantIntOp::create(*this, number, /*width=*/32);
  }
  Value read(StringRef variable) {
    return callInstruction(*this, getLoc(), ("BuiltIn" + variable).str(),
                           getI32Type(), {});
  }
  Value getLane() { return read("SubgroupLocalInvocationId"); }
  /// An instruction whose first operand is the scope of a subgroup.
  Value call(StringRef name, Type result, ValueRange operands);
  /// One that passes on `value`, of any type.
  Value move(StringRef name, Value value, ValueRange selectors);
  /// The value of the lane `source`, and whether that is one of the first
  /// `width`.
  SmallVector<Value, 2> shuffle(Value value, Value source, Value width);
  Value reduce(Value value, Kind kind, bool isUniform, unsigned cluster);
  Value combine(Kind kind, Value x, Value y) {
    return vector::makeArithReduction(*this, getLoc(),
                                      gpu::convertReductionKind(kind), x, y);
  }

private:
  Value reduceExtremes(Value value, Kind kind, bool isUniform,
                       unsigned cluster);
  Type getBitsType(Type type) {
    return withElements(
        type,
        getIntegerType(getElementTypeOrSelf(type).getIntOrFloatBitWidth()));
  }
};
} // namespace

Value GroupBuilder::call(StringRef name, Type result, ValueRange operands) {
  SmallVector<Value> all = {word(llvm::to_underlying(spirv::Scope::Subgroup))};
  llvm::append_range(all, operands);
  return callInstruction(*this, getLoc(), name, result, all);
}

Value GroupBuilder::move(StringRef name, Value value, ValueRange selectors) {
  Type type = value.getType();
  bool isIndex = getElementTypeOrSelf(type).isIndex();
  if (isIndex)
    value = arith::IndexCastUIOp::create(
        *this, withElements(type, getI64Type()), value);
  SmallVector<Value> operands = {
      createOrFold<arith::BitcastOp>(getBitsType(value.getType()), value)};
  llvm::append_range(operands, selectors);
  Value moved = call(name, operands.front().getType(), operands);
  return isIndex ? arith::IndexCastUIOp::create(*this, type, moved)
                 : createOrFold<arith::BitcastOp>(type, moved);
}

SmallVector<Value, 2> GroupBuilder::shuffle(Value value, Value source,
                                            Value width) {
  Value isValid = arith::CmpIOp::create(
      *this, Predicate::ult, source,
      arith::MinUIOp::create(*this, width, read("SubgroupSize")));
  return {move("GroupNonUniformShuffle", value,
               arith::SelectOp::create(*this, isValid, source, getLane())
                   .getResult()),
          isValid};
}

/// SPIR-V's own leave the signs of zeros and a lack of numbers open. As signed
/// integers, floats are in order once the negative ones are mirrored, and the
/// two extremes stand for NaNs.
Value GroupBuilder::reduceExtremes(Value value, Kind kind, bool isUniform,
                                   unsigned cluster) {
  Type bits = getBitsType(value.getType());
  unsigned width = getElementTypeOrSelf(bits).getIntOrFloatBitWidth();
  auto constant = [&](const APInt &number) {
    return createScalarOrSplatConstant(*this, getLoc(), bits, number);
  };
  auto mirror = [&](Value x) -> Value {
    Value signs =
        arith::ShRSIOp::create(*this, x, constant(APInt(width, width - 1)));
    return arith::XOrIOp::create(
        *this, x,
        arith::AndIOp::create(*this, signs,
                              constant(APInt::getSignedMaxValue(width))));
  };
  bool isNaNHighest = kind == Kind::MAXIMUMF || kind == Kind::MINNUMF;
  Value key = arith::SelectOp::create(
      *this,
      arith::CmpFOp::create(*this, arith::CmpFPredicate::UNO, value, value),
      constant(isNaNHighest ? APInt::getSignedMaxValue(width)
                            : APInt::getSignedMinValue(width)),
      mirror(arith::BitcastOp::create(*this, bits, value)));
  bool isMinimum = kind == Kind::MINIMUMF || kind == Kind::MINNUMF;
  return arith::BitcastOp::create(
      *this, value.getType(),
      mirror(reduce(key, isMinimum ? Kind::MINSI : Kind::MAXSI, isUniform,
                    cluster)));
}

Value GroupBuilder::reduce(Value value, Kind kind, bool isUniform,
                           unsigned cluster) {
  Type type = value.getType(), lane = getElementTypeOrSelf(type);
  bool isFloat = isa<FloatType>(lane);
  if (isFloat && lane.getIntOrFloatBitWidth() < 16) {
    Type wide = withElements(type, getF32Type());
    return arith::TruncFOp::create(
        *this, type,
        reduce(arith::ExtFOp::create(*this, wide, value), kind, isUniform,
               cluster));
  }
  static const llvm::SmallDenseMap<Kind, StringRef> names = {
      {Kind::MINUI, "UMin"},     {Kind::MINSI, "SMin"},
      {Kind::MAXUI, "UMax"},     {Kind::MAXSI, "SMax"},
      {Kind::AND, "BitwiseAnd"}, {Kind::OR, "BitwiseOr"},
      {Kind::XOR, "BitwiseXor"}};
  StringRef name = kind == Kind::ADD   ? (isFloat ? "FAdd" : "IAdd")
                   : kind == Kind::MUL ? (isFloat ? "FMul" : "IMul")
                                       : names.lookup(kind);
  if (name.empty())
    return reduceExtremes(value, kind, isUniform, cluster);
  using spirv::GroupOperation;
  SmallVector<Value, 3> operands = {
      word(llvm::to_underlying(cluster ? GroupOperation::ClusteredReduce
                                       : GroupOperation::Reduce)),
      value};
  if (cluster)
    operands.push_back(word(cluster));
  return call(
      ((isUniform && !cluster ? "Group" : "GroupNonUniform") + name).str(),
      type, operands);
}

static LogicalResult lowerReduce(gpu::SubgroupReduceOp op,
                                 PatternRewriter &rewriter) {
  GroupBuilder builder(op, rewriter);
  Value value = op.getValue();
  unsigned cluster = op.getClusterSize().value_or(0),
           stride = op.getClusterStride();
  if (stride == 1)
    value = builder.reduce(value, op.getOp(), op.getUniform(), cluster);
  else
    for (unsigned distance = stride; distance < cluster * stride; distance *= 2)
      value = builder.combine(op.getOp(), value,
                              builder.move("GroupNonUniformShuffleXor", value,
                                           builder.word(distance)));
  rewriter.replaceOp(op, value);
  return success();
}

static LogicalResult lowerShuffle(gpu::ShuffleOp op,
                                  PatternRewriter &rewriter) {
  GroupBuilder builder(op, rewriter);
  Value source = op.getOffset();
  if (op.getMode() == gpu::ShuffleMode::XOR)
    source = arith::XOrIOp::create(builder, builder.getLane(), source);
  else if (op.getMode() == gpu::ShuffleMode::UP)
    source = arith::SubIOp::create(builder, builder.getLane(), source);
  else if (op.getMode() == gpu::ShuffleMode::DOWN)
    source = arith::AddIOp::create(builder, builder.getLane(), source);
  rewriter.replaceOp(op, builder.shuffle(op.getValue(), source, op.getWidth()));
  return success();
}

static LogicalResult lowerRotate(gpu::RotateOp op, PatternRewriter &rewriter) {
  GroupBuilder builder(op, rewriter);
  Value lane = builder.getLane(), width = builder.word(op.getWidth());
  Value source = arith::RemUIOp::create(
      builder,
      arith::AddIOp::create(builder, lane, builder.word(op.getOffset())),
      width);
  rewriter.replaceOp(
      op, {builder.shuffle(op.getValue(), source, width).front(),
           arith::CmpIOp::create(builder, Predicate::ult, lane, width)});
  return success();
}

static LogicalResult lowerBroadcast(gpu::SubgroupBroadcastOp op,
                                    PatternRewriter &rewriter) {
  Type type = op.getType();
  if (!getElementTypeOrSelf(type).isIntOrIndexOrFloat() ||
      (isa<ShapedType>(type) &&
       (!isa<VectorType>(type) || cast<VectorType>(type).getRank() != 1)))
    return failure();
  GroupBuilder builder(op, rewriter);
  rewriter.replaceOp(
      op,
      op.getLane()
          ? builder.move("GroupNonUniformBroadcast", op.getSrc(), op.getLane())
          : builder.move("GroupNonUniformBroadcastFirst", op.getSrc(), {}));
  return success();
}

template <typename Op>
static LogicalResult lowerQuery(Op op, PatternRewriter &rewriter) {
  GroupBuilder builder(op, rewriter);
  StringRef variable = isa<gpu::LaneIdOp>(*op) ? "SubgroupLocalInvocationId"
                       : isa<gpu::SubgroupIdOp>(*op)   ? "SubgroupId"
                       : isa<gpu::NumSubgroupsOp>(*op) ? "NumSubgroups"
                                                       : "SubgroupSize";
  rewriter.replaceOpWithNewOp<arith::IndexCastUIOp>(op, op.getType(),
                                                    builder.read(variable));
  return success();
}

/// The step of `op`, which may be a region of one block.
static Value combineAsIn(gpu::AllReduceOp op, GroupBuilder &builder, Value x,
                         Value y) {
  if (op.getOp())
    return builder.combine(*op.getOp(), x, y);
  Block &body = op.getBody().front();
  IRMapping values;
  values.map(body.getArguments(), ValueRange{x, y});
  for (Operation &inner : body.without_terminator())
    builder.clone(inner, values);
  return values.lookupOrDefault(body.getTerminator()->getOperand(0));
}

/// Each subgroup has one partial result, or else each invocation. Their number
/// may be unknown, so they pass through workgroup memory a batch at a time.
static LogicalResult lowerAllReduce(gpu::AllReduceOp op,
                                    PatternRewriter &rewriter) {
  constexpr int64_t batch = 64;
  if (!op.getOp() && !op.getBody().hasOneBlock())
    return failure();
  GroupBuilder builder(op, rewriter);
  auto number = [&](int64_t value) -> Value {
    return arith::ConstantIndexOp::create(builder, value);
  };
  Value partial = op.getValue(), own = number(0), count = number(1);
  Value isFirst = arith::ConstantIntOp::create(builder, 1, /*width=*/1);
  if (op.getOp()) {
    partial =
        builder.reduce(partial, *op.getOp(), /*isUniform=*/true, /*cluster=*/0);
    own = gpu::SubgroupIdOp::create(builder, /*upper_bound=*/nullptr);
    count = gpu::NumSubgroupsOp::create(builder, /*upper_bound=*/nullptr);
    isFirst = arith::CmpIOp::create(builder, Predicate::eq, builder.getLane(),
                                    builder.word(0));
  } else {
    for (gpu::Dimension dimension :
         {gpu::Dimension::x, gpu::Dimension::y, gpu::Dimension::z}) {
      own = arith::AddIOp::create(
          builder, own,
          arith::MulIOp::create(
              builder, gpu::ThreadIdOp::create(builder, dimension), count));
      count = arith::MulIOp::create(
          builder, count, gpu::BlockDimOp::create(builder, dimension));
    }
  }
  Value slots = memref::AllocOp::create(
      builder, MemRefType::get({batch}, op.getType(), AffineMap(),
                               builder.getAttr<gpu::AddressSpaceAttr>(
                                   gpu::AddressSpace::Workgroup)));
  auto batches =
      scf::ForOp::create(builder, number(0), count, number(batch), partial);
  builder.setInsertionPointToStart(batches.getBody());
  Value start = batches.getInductionVar(),
        slot = arith::SubIOp::create(builder, own, start);
  Value writes = arith::AndIOp::create(
      builder, isFirst,
      arith::CmpIOp::create(builder, Predicate::ult, slot, number(batch)));
  scf::IfOp::create(builder, writes, [&](OpBuilder &inner, Location loc) {
    memref::StoreOp::create(inner, loc, partial, slots, slot);
    scf::YieldOp::create(inner, loc);
  });
  gpu::BarrierOp::create(builder);
  auto entries = scf::ForOp::create(
      builder, number(0),
      arith::MinUIOp::create(
          builder, arith::SubIOp::create(builder, count, start), number(batch)),
      number(1), batches.getRegionIterArg(0));
  gpu::BarrierOp::create(builder);
  scf::YieldOp::create(builder, entries.getResults());

  builder.setInsertionPointToStart(entries.getBody());
  Value entry =
      memref::LoadOp::create(builder, slots, entries.getInductionVar());
  Value isStart = arith::CmpIOp::create(
      builder, Predicate::eq,
      arith::AddIOp::create(builder, start, entries.getInductionVar()),
      number(0));
  Value next = arith::SelectOp::create(
      builder, isStart, entry,
      combineAsIn(op, builder, entries.getRegionIterArg(0), entry));
  scf::YieldOp::create(builder, next);
  rewriter.replaceOp(op, batches);
  return success();
}

void gmir::populateGroupPatterns(RewritePatternSet &patterns) {
  patterns.add(lowerAllReduce);
  patterns.add(lowerBroadcast);
  patterns.add(lowerQuery<gpu::LaneIdOp>);
  patterns.add(lowerQuery<gpu::NumSubgroupsOp>);
  patterns.add(lowerQuery<gpu::SubgroupIdOp>);
  patterns.add(lowerQuery<gpu::SubgroupSizeOp>);
  patterns.add(lowerReduce);
  patterns.add(lowerRotate);
  patterns.add(lowerShuffle);
}
