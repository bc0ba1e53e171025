//===- Structure.cpp - Structured control flow for shaders ----------------===//
//
// MLIR's CFG-to-SCF algorithm needs ops with a region for each branch, which
// the spirv dialect lacks. So scf ops hold the regions until it is done.
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/CFGToSCF.h"
#include "passes/spirv/convert/Functions.h"

using namespace mlir;
using namespace mlir::gmir;

namespace {
class Structurer : public CFGToSCFInterface {
public:
  FailureOr<Operation *>
  createStructuredBranchRegionOp(OpBuilder &builder, Operation *branch,
                                 TypeRange types,
                                 MutableArrayRef<Region> regions) override {
    // For a conditional branch, the default is taken on true.
    SmallVector<int64_t> cases = {0};
    if (auto multiway = dyn_cast<spirv::SwitchOp>(branch))
      cases = llvm::to_vector_of<int64_t>(
          multiway.getLiteralsAttr().getValues<int32_t>());
    auto holder =
        scf::IndexSwitchOp::create(builder, branch->getLoc(), types,
                                   branch->getOperand(0), cases, cases.size());
    for (auto [own, region] : llvm::zip_equal(holder->getRegions(), regions))
      own.takeBody(region);
    return holder.getOperation();
  }

  LogicalResult
  createStructuredBranchRegionTerminatorOp(Location loc, OpBuilder &builder,
                                           Operation *, Operation *,
                                           ValueRange results) override {
    scf::YieldOp::create(builder, loc, results);
    return success();
  }

  FailureOr<Operation *>
  createStructuredDoWhileLoopOp(OpBuilder &builder, Operation *replaced,
                                ValueRange initial, Value repeats,
                                ValueRange next, Region &&body) override {
    auto holder = scf::WhileOp::create(builder, replaced->getLoc(),
                                       initial.getTypes(), initial);
    holder.getBefore().takeBody(body);
    builder.setInsertionPointToEnd(&holder.getBefore().back());
    scf::ConditionOp::create(builder, replaced->getLoc(), repeats, next);
    return holder.getOperation();
  }

  Value getCFGSwitchValue(Location loc, OpBuilder &builder,
                          unsigned value) override {
    return spirv::ConstantOp::create(
        builder, loc, builder.getI32Type(),
        builder.getI32IntegerAttr(static_cast<int32_t>(value)));
  }

  void createCFGSwitchOp(Location loc, OpBuilder &builder, Value flag,
                         ArrayRef<unsigned> cases, BlockRange targets,
                         ArrayRef<ValueRange> arguments, Block *otherwise,
                         ValueRange otherArguments) override {
    spirv::SwitchOp::create(builder, loc, flag, otherwise, otherArguments,
                            SmallVector<int32_t>(cases), targets, arguments);
  }

  Value getUndefValue(Location loc, OpBuilder &builder, Type type) override {
    return spirv::UndefOp::create(builder, loc, type);
  }

  /// After an endless loop.
  FailureOr<Operation *> createUnreachableTerminator(Location loc,
                                                     OpBuilder &builder,
                                                     Region &region) override {
    ArrayRef<Type> results =
        region.getParentOfType<spirv::FuncOp>().getResultTypes();
    if (results.empty())
      return spirv::ReturnOp::create(builder, loc).getOperation();
    return spirv::ReturnValueOp::create(
               builder, loc, getUndefValue(loc, builder, results.front()))
        .getOperation();
  }
};
} // namespace

/// What each branch of `holder` yields for its result `index`.
static SmallVector<Value> getYielded(scf::IndexSwitchOp holder,
                                     unsigned index) {
  return llvm::map_to_vector(holder->getRegions(), [&](Region &region) {
    return region.front().back().getOperand(index);
  });
}

/// The algorithm passes on many values that need no phi.
static void forwardResults(scf::IndexSwitchOp holder) {
  for (OpResult result : holder.getResults()) {
    SmallVector<Value> yielded = getYielded(holder, result.getResultNumber());
    Value any = yielded.front();
    llvm::erase_if(yielded, [](Value value) {
      return value.getDefiningOp<spirv::UndefOp>();
    });
    if (yielded.empty())
      result.replaceAllUsesWith(any);
    else if (llvm::all_equal(yielded) &&
             yielded.front().getParentRegion()->getParentOp() != holder)
      result.replaceAllUsesWith(yielded.front());
  }
}

/// The values that some effect or some branch depends on.
static DenseSet<Value> findLiveValues(spirv::FuncOp func) {
  SmallVector<Value> pending;
  func.getBody().walk([&](Operation *op) {
    if (isa<scf::IndexSwitchOp, scf::ConditionOp>(op))
      pending.push_back(op->getOperand(0));
    else if (!isa<scf::YieldOp, scf::WhileOp>(op) &&
             !wouldOpBeTriviallyDead(op))
      llvm::append_range(pending, op->getOperands());
  });
  DenseSet<Value> live;
  while (!pending.empty()) {
    Value value = pending.pop_back_val();
    if (!live.insert(value).second)
      continue;
    auto result = dyn_cast<OpResult>(value);
    Operation *owner =
        result ? result.getOwner() : value.getParentRegion()->getParentOp();
    unsigned index = result ? result.getResultNumber()
                            : cast<BlockArgument>(value).getArgNumber();
    if (auto branches = dyn_cast<scf::IndexSwitchOp>(owner)) {
      llvm::append_range(pending, getYielded(branches, index));
    } else if (auto loop = dyn_cast<scf::WhileOp>(owner)) {
      pending.append({loop.getBeforeArguments()[index], loop.getInits()[index],
                      loop.getConditionOp().getArgs()[index]});
    } else if (result) {
      llvm::append_range(pending, owner->getOperands());
    }
  }
  return live;
}

/// Those of `values` whose partners in `receivers` are live.
static SmallVector<Value> keepLive(ValueRange values, ValueRange receivers,
                                   const DenseSet<Value> &live) {
  SmallVector<Value> kept;
  for (auto [value, receiver] : llvm::zip_equal(values, receivers))
    if (live.contains(receiver))
      kept.push_back(value);
  return kept;
}

/// Replaces the live ones of `values`. Only dead ops read the others.
static void replaceLive(ValueRange values, ValueRange replacements,
                        DenseSet<Value> &live) {
  for (Value value : values) {
    if (live.erase(value)) {
      value.replaceAllUsesWith(replacements.front());
      replacements = replacements.drop_front();
    }
    value.dropAllUses();
  }
}

/// Whether `flag` differs from `number`. A flag that is chosen between two
/// constants gives way to what it was chosen by.
static Value differs(OpBuilder &builder, Value flag, int64_t number) {
  APInt first, second;
  if (auto choice = flag.getDefiningOp<spirv::SelectOp>();
      choice && matchPattern(choice.getTrueValue(), m_ConstantInt(&first)) &&
      matchPattern(choice.getFalseValue(), m_ConstantInt(&second)) &&
      (first == number) != (second == number))
    return second == number
               ? choice.getCondition()
               : spirv::LogicalNotOp::create(builder, flag.getLoc(),
                                             choice.getCondition());
  return spirv::INotEqualOp::create(
      builder, flag.getLoc(), flag,
      Structurer().getCFGSwitchValue(flag.getLoc(), builder, number));
}

/// The algorithm leaves many branches that only choose values.
static bool replaceWithSelects(OpBuilder &builder, scf::IndexSwitchOp holder,
                               Value condition, DenseSet<Value> &live) {
  SmallVector<Value> results = keepLive(holder.getResults(),
                                        holder.getResults(), live),
                     selects;
  if (!isa<scf::YieldOp>(holder.getDefaultBlock().front()) ||
      !isa<scf::YieldOp>(holder.getCaseBlock(0).front()) ||
      llvm::any_of(TypeRange(results),
                   llvm::IsaPred<spirv::StructType, spirv::ArrayType>))
    return false;
  for (Value result : results) {
    SmallVector<Value> yielded =
        getYielded(holder, cast<OpResult>(result).getResultNumber());
    selects.push_back(spirv::SelectOp::create(
        builder, holder.getLoc(), condition, yielded[0], yielded[1]));
  }
  replaceLive(holder.getResults(), selects, live);
  holder.erase();
  return true;
}

static void lowerBranches(scf::IndexSwitchOp holder, DenseSet<Value> &live) {
  OpBuilder builder(holder);
  Location loc = holder.getLoc();
  Value selector = holder->getOperand(0);
  bool isTwoWay = holder.getCases().size() == 1;
  if (isTwoWay && !selector.getType().isInteger(1))
    selector = differs(builder, selector, holder.getCases().front());
  if (isTwoWay && replaceWithSelects(builder, holder, selector, live))
    return;

  SmallVector<Value> results =
      keepLive(holder.getResults(), holder.getResults(), live);
  auto selection = spirv::SelectionOp::create(builder, loc, TypeRange(results),
                                              spirv::SelectionControl::None);
  Block *merge =
      builder.createBlock(&selection.getBody(), {}, TypeRange(results),
                          SmallVector<Location>(results.size(), loc));
  spirv::MergeOp::create(builder, loc, merge->getArguments());
  SmallVector<Block *> branches;
  for (Region &region : holder->getRegions()) {
    Block *branch = branches.emplace_back(&region.front());
    branch->moveBefore(merge);
    Operation *yield = &branch->back();
    builder.setInsertionPoint(yield);
    spirv::BranchOp::create(
        builder, loc, merge,
        keepLive(yield->getOperands(), holder.getResults(), live));
    yield->erase();
  }
  builder.createBlock(branches.front());
  if (isTwoWay)
    spirv::BranchConditionalOp::create(builder, loc, selector, branches[0],
                                       ValueRange(), branches[1], ValueRange());
  else
    spirv::SwitchOp::create(builder, loc, selector, branches.front(),
                            ValueRange(),
                            SmallVector<int32_t>(holder.getCases()),
                            ArrayRef(branches).drop_front(),
                            SmallVector<ValueRange>(branches.size() - 1));
  replaceLive(holder.getResults(), selection.getResults(), live);
  holder.erase();
}

/// The loop is left from its header, so that only phis outlive it. lavapipe 22
/// gets any other value wrong if invocations leave at different times.
static void lowerLoop(scf::WhileOp holder, DenseSet<Value> &live) {
  OpBuilder builder(holder);
  Location loc = holder.getLoc();
  Block *body = holder.getBeforeBody();
  scf::ConditionOp condition = holder.getConditionOp();
  SmallVector<Value> initial =
      keepLive(holder.getInits(), body->getArguments(), live);
  SmallVector<Value> next =
      keepLive(condition.getArgs(), body->getArguments(), live);
  initial.push_back(
      spirv::ConstantOp::getOne(builder.getI1Type(), loc, builder));
  auto loop = spirv::LoopOp::create(
      builder, loc,
      TypeRange(keepLive(holder.getResults(), holder.getResults(), live)),
      spirv::LoopControl::None);

  Block *merge = builder.createBlock(&loop.getBody());
  body->moveBefore(merge);
  Block *header = builder.createBlock(
      body, TypeRange(initial), SmallVector<Location>(initial.size(), loc));
  spirv::BranchConditionalOp::create(builder, loc,
                                     header->getArguments().back(), body,
                                     ValueRange(), merge, ValueRange());
  builder.createBlock(header);
  spirv::BranchOp::create(builder, loc, header, initial);
  builder.setInsertionPoint(condition);
  next.push_back(differs(builder, condition->getOperand(0), 0));
  Block *latch = builder.createBlock(merge);
  spirv::BranchOp::create(builder, loc, header, next);
  builder.setInsertionPoint(condition);
  spirv::BranchOp::create(builder, loc, latch);
  condition.erase();

  SmallVector<Value> phis(header->getArguments().drop_back());
  builder.setInsertionPointToEnd(merge);
  spirv::MergeOp::create(
      builder, loc,
      keepLive(phis, keepLive(holder.getResults(), body->getArguments(), live),
               live));
  replaceLive(body->getArguments(), phis, live);
  body->eraseArguments(0, body->getNumArguments());
  replaceLive(holder.getResults(), loop.getResults(), live);
  holder.erase();
}

static unsigned getNestingDepth(Operation *op) {
  unsigned depth = 0;
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      if (inner.getNumRegions())
        depth = std::max(depth, 1 + getNestingDepth(&inner));
  return depth;
}

LogicalResult spv::structureControlFlow(spirv::FuncOp func) {
  if (func.getBody().hasOneBlock())
    return success();
  Structurer structurer;
  DominanceInfo dominance(func);
  if (failed(transformCFGToSCF(func.getBody(), structurer, dominance)))
    return failure();
  if (getNestingDepth(func) > maxNesting)
    return emitError(func.getLoc())
           << "in function '" << func.getName()
           << "': control flow nests more than " << maxNesting
           << " levels deep, which SPIR-V does not allow";
  func.walk(forwardResults);
  DenseSet<Value> live = findLiveValues(func);
  func.walk([&](Operation *op) {
    if (auto branches = dyn_cast<scf::IndexSwitchOp>(op))
      lowerBranches(branches, live);
    else if (auto loop = dyn_cast<scf::WhileOp>(op))
      lowerLoop(loop, live);
  });
  return success();
}
