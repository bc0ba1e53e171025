//===- ExpandOps.cpp - The gmir-expand-ops pass ---------------------------===//

#include "mlir/Conversion/ArithToAMDGPU/ArithToAMDGPU.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "passes/gpu/Lowering.h"
#include "passes/gpu/Passes.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_GMIREXPANDOPS
#include "passes/gpu/Passes.h.inc"

/// MLIR's lowering calls a runtime for most copies.
static LogicalResult expandCopy(memref::CopyOp copy,
                                PatternRewriter &rewriter) {
  auto type = dyn_cast<MemRefType>(copy.getSource().getType());
  if (!type || !isa<MemRefType>(copy.getTarget().getType()))
    return failure();
  Location loc = copy.getLoc();
  SmallVector<Value> zeros, sizes, ones;
  for (int64_t i = 0; i < type.getRank(); ++i) {
    zeros.push_back(arith::ConstantIndexOp::create(rewriter, loc, 0));
    sizes.push_back(memref::DimOp::create(rewriter, loc, copy.getSource(), i));
    ones.push_back(arith::ConstantIndexOp::create(rewriter, loc, 1));
  }
  scf::buildLoopNest(rewriter, loc, zeros, sizes, ones,
                     [&](OpBuilder &builder, Location, ValueRange indices) {
                       Value element = memref::LoadOp::create(
                           builder, loc, copy.getSource(), indices);
                       memref::StoreOp::create(builder, loc, element,
                                               copy.getTarget(), indices);
                     });
  rewriter.eraseOp(copy);
  return success();
}

static LogicalResult expandIsInf(math::IsInfOp op, PatternRewriter &rewriter) {
  Location loc = op.getLoc();
  Type type = op.getOperand().getType();
  auto lane = cast<FloatType>(getElementTypeOrSelf(type));
  if (!APFloat::semanticsHasInf(lane.getFloatSemantics()))
    return failure();
  Value size = math::AbsFOp::create(rewriter, loc, op.getOperand());
  rewriter.replaceOpWithNewOp<arith::CmpFOp>(
      op, arith::CmpFPredicate::OEQ, size,
      createScalarOrSplatConstant(rewriter, loc, type,
                                  APFloat::getInf(lane.getFloatSemantics())));
  return success();
}

static void addScalarPatterns(RewritePatternSet &patterns,
                              const Platform &platform) {
  patterns.add(expandCopy);
  patterns.add(expandIsInf);
  memref::populateExpandOpsPatterns(patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateExpandScalingExtTruncPatterns(patterns);
  arith::populateExpandF4E2M1Patterns(patterns);
  arith::populateExpandF8E8M0Patterns(patterns);
  math::populateExpansionPatterns(patterns, {"clampf"});
  populateSmallFloatPatterns(patterns);

  // The other targets have libraries for these.
  if (platform.isVulkan()) {
    auto isMissing = [](StringRef name) {
      return llvm::is_contained<std::initializer_list<StringRef>>(
          {"math.cbrt", "math.erf", "math.erfc", "math.expm1", "math.log1p"},
          name);
    };
    populateMathF32ExpansionPatterns(patterns, isMissing);
    populateMathPolynomialApproximationPatterns(patterns, isMissing);
  }
  if (!platform.isAMDGPU())
    return populateGroupPatterns(patterns);
  populateGpuBreakDownSubgroupReducePatterns(patterns);
  populateGpuLowerSubgroupReduceToShufflePatterns(patterns,
                                                  platform.getWaveSize());
  populateGpuLowerClusteredSubgroupReduceToShufflePatterns(
      patterns, platform.getWaveSize());
  FailureOr<amdgpu::Chipset> chip =
      amdgpu::Chipset::parse(platform.target.getCpu());
  if (succeeded(chip))
    arith::populateArithToAMDGPUConversionPatterns(
        patterns,
        /*convertFP8Arithmetic=*/*chip == amdgpu::Chipset(9, 4, 2) ||
            amdgpu::hasOcpFp8(*chip),
        /*saturateFP8Truncf=*/false, /*allowPackedF16Rtz=*/false,
        /*supportsScaledExtTrunc=*/false, *chip);
}

template <typename Access>
static bool hasSeveralRows(Access access) {
  return access.getVectorType().getRank() > 1 &&
         !isa<VectorType>(access.getMemRefType().getElementType());
}

/// Only transfers are taken apart into rows.
static LogicalResult loadRows(vector::LoadOp load, PatternRewriter &rewriter) {
  if (!hasSeveralRows(load))
    return failure();
  SmallVector<bool> inBounds(load.getVectorType().getRank(), true);
  rewriter.replaceOpWithNewOp<vector::TransferReadOp>(
      load, load.getVectorType(), load.getBase(), load.getIndices(),
      /*padding=*/std::nullopt, inBounds);
  return success();
}

static LogicalResult storeRows(vector::StoreOp store,
                               PatternRewriter &rewriter) {
  if (!hasSeveralRows(store))
    return failure();
  SmallVector<bool> inBounds(store.getVectorType().getRank(), true);
  rewriter.replaceOpWithNewOp<vector::TransferWriteOp>(
      store, store.getValueToStore(), store.getBase(), store.getIndices(),
      inBounds);
  return success();
}

/// A vector packs its lanes, but memory gives each element whole bytes.
static bool padsElements(Type type) {
  auto memory = dyn_cast<MemRefType>(type);
  if (!memory || !memory.getElementType().isIntOrFloat())
    return false;
  unsigned bits = memory.getElementTypeBitWidth();
  return bits < 8 || !llvm::isPowerOf2_32(bits);
}

template <typename Access>
static LogicalResult accessEachLane(Access op, PatternRewriter &rewriter) {
  using namespace vector;
  constexpr bool isPacked =
      llvm::is_one_of<Access, ExpandLoadOp, CompressStoreOp>::value;
  VectorType type = op.getVectorType();
  // LLVM's intrinsics for the packed ones take only address space 0.
  if (type.getRank() != 1 || type.isScalable() || op.getIndices().empty() ||
      !(isPacked || padsElements(op.getMemRefType())))
    return failure();
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  SmallVector<Value> at(op.getIndices());
  bool loads = op->getNumResults();
  Value mask, lanes;
  if constexpr (std::is_same_v<Access, vector::LoadOp>)
    lanes = ub::PoisonOp::create(builder, type);
  else if constexpr (std::is_same_v<Access, vector::StoreOp>)
    lanes = op.getValueToStore();
  else
    std::tie(mask, lanes) = std::pair(op.getMask(), op->getOperands().back());

  for (int64_t i = 0; i < type.getNumElements(); ++i) {
    Value isOn = mask ? Value(vector::ExtractOp::create(builder, mask, i))
                      : arith::ConstantIntOp::create(builder, 1, /*width=*/1);
    auto access = [&](OpBuilder &inner, Location loc) {
      Value result = lanes;
      if (loads)
        result = vector::InsertOp::create(
            inner, loc, memref::LoadOp::create(inner, loc, op.getBase(), at),
            lanes, i);
      else
        memref::StoreOp::create(inner, loc,
                                vector::ExtractOp::create(inner, loc, lanes, i),
                                op.getBase(), at);
      scf::YieldOp::create(inner, loc, result);
    };
    auto skip = [&](OpBuilder &inner, Location loc) {
      scf::YieldOp::create(inner, loc, lanes);
    };
    lanes = scf::IfOp::create(builder, isOn, access, skip).getResult(0);
    at.back() = arith::AddIOp::create(
        builder, at.back(),
        isPacked ? Value(arith::IndexCastUIOp::create(
                       builder, builder.getIndexType(), isOn))
                 : arith::ConstantIndexOp::create(builder, 1));
  }
  rewriter.replaceOp(op, ValueRange(lanes).take_front(loads));
  return success();
}

static void addVectorPatterns(RewritePatternSet &patterns) {
  patterns.add(accessEachLane<vector::CompressStoreOp>);
  patterns.add(accessEachLane<vector::ExpandLoadOp>);
  patterns.add(loadRows);
  patterns.add(storeRows);
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  vector::populateVectorMultiReductionLoweringPatterns(
      patterns, vector::VectorMultiReductionLowering::InnerReduction);
  vector::populateVectorScanLoweringPatterns(patterns);
  vector::populateVectorTransferPermutationMapLoweringPatterns(patterns);
}

/// convert-vector-to-llvm does this too, but cannot narrow the index type.
static void addRankPatterns(RewritePatternSet &patterns,
                            const Platform &platform) {
  using namespace vector;
  patterns.add(accessEachLane<vector::LoadOp>);
  patterns.add(accessEachLane<vector::StoreOp>);
  patterns.add(accessEachLane<MaskedLoadOp>);
  patterns.add(accessEachLane<MaskedStoreOp>);
  populateVectorToVectorCanonicalizationPatterns(patterns);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorContractLoweringPatterns(patterns, VectorContractLowering::Dot);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorMaskMaterializationPatterns(patterns,
                                            platform.getIndexBits() == 32);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::EltWise);
}

/// Refuses the ops that MLIR would lower to something else than they mean here.
static LogicalResult checkOp(Operation *op) {
  if (isa<cf::AssertOp, vector::PrintOp, memref::CopyOp, memref::ReallocOp>(op))
    return emitError(op->getLoc())
           << "'" << op->getName() << "' needs a runtime that kernels lack";
  if (!isa<vector::LoadOp, vector::StoreOp, vector::MaskedLoadOp,
           vector::MaskedStoreOp, vector::ExpandLoadOp,
           vector::CompressStoreOp>(op))
    return success();
  for (Type type : op->getOperandTypes())
    if (padsElements(type))
      return emitError(op->getLoc())
             << "a vector packs its lanes, but " << type
             << " pads its elements; access bytes, and use vector.bitcast";
  return success();
}

namespace {
struct ExpandOpsPass : impl::GMIRExpandOpsBase<ExpandOpsPass> {
  void runOnOperation() override {
    FailureOr<Platform> platform = Platform::of(getOperation());
    if (failed(platform))
      return signalPassFailure();

    // In one set, the patterns of these rounds would undo each other.
    apply([&](RewritePatternSet &patterns) {
      addScalarPatterns(patterns, *platform);
      addVectorPatterns(patterns);
    });
    apply([](RewritePatternSet &patterns) {
      populateVectorToSCFConversionPatterns(
          patterns, VectorTransferToSCFOptions().enableFullUnroll());
    });
    apply([&](RewritePatternSet &patterns) {
      addRankPatterns(patterns, *platform);
    });
    if (getOperation()
            .walk([](Operation *op) { return WalkResult(checkOp(op)); })
            .wasInterrupted())
      signalPassFailure();
  }

  void apply(function_ref<void(RewritePatternSet &)> populate) {
    RewritePatternSet patterns(&getContext());
    populate(patterns);
    // An op that is left is refused when it reaches the llvm dialect.
    (void)applyPatternsGreedily(getOperation(), std::move(patterns));
  }
};
} // namespace

} // namespace mlir::gmir
