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
                               Value condition) {
  Operation &first = holder.getDefaultBlock().front(),
            &second = holder.getCaseBlock(0).front();
  if (!isa<scf::YieldOp>(first) || !isa<scf::YieldOp>(second) ||
      llvm::any_of(holder.getResultTypes(),
                   llvm::IsaPred<spirv::StructType, spirv::ArrayType>))
    return false;
  for (auto [result, ifTrue, ifFalse] : llvm::zip_equal(
           holder.getResults(), first.getOperands(), second.getOperands())) {
    if (ifTrue == ifFalse || ifFalse.getDefiningOp<spirv::UndefOp>())
      result.replaceAllUsesWith(ifTrue);
    else if (ifTrue.getDefiningOp<spirv::UndefOp>())
      result.replaceAllUsesWith(ifFalse);
    else
      result.replaceAllUsesWith(spirv::SelectOp::create(
          builder, holder.getLoc(), condition, ifTrue, ifFalse));
  }
  holder.erase();
  return true;
}

static void lowerBranches(scf::IndexSwitchOp holder) {
  OpBuilder builder(holder);
  Location loc = holder.getLoc();
  Value selector = holder->getOperand(0);
  bool isTwoWay = holder.getCases().size() == 1;
  if (isTwoWay && !selector.getType().isInteger(1))
    selector = differs(builder, selector, holder.getCases().front());
  if (isTwoWay && replaceWithSelects(builder, holder, selector))
    return;

  auto selection = spirv::SelectionOp::create(
      builder, loc, holder.getResultTypes(), spirv::SelectionControl::None);
  Block *header = builder.createBlock(&selection.getBody());
  Block *merge =
      builder.createBlock(&selection.getBody(), {}, holder.getResultTypes(),
                          SmallVector<Location>(holder.getNumResults(), loc));
  merge->moveBefore(&selection.getBody(), selection.getBody().end());
  spirv::MergeOp::create(builder, loc, merge->getArguments());
  SmallVector<Block *> branches;
  for (Region &region : holder->getRegions()) {
    Block *branch = branches.emplace_back(&region.front());
    branch->moveBefore(merge);
    Operation *yield = &branch->back();
    builder.setInsertionPoint(yield);
    spirv::BranchOp::create(builder, loc, merge, yield->getOperands());
    yield->erase();
  }
  builder.setInsertionPointToEnd(header);
  if (isTwoWay)
    spirv::BranchConditionalOp::create(builder, loc, selector, branches[0],
                                       ValueRange(), branches[1], ValueRange());
  else
    spirv::SwitchOp::create(builder, loc, selector, branches.front(),
                            ValueRange(),
                            SmallVector<int32_t>(holder.getCases()),
                            ArrayRef(branches).drop_front(),
                            SmallVector<ValueRange>(branches.size() - 1));
  holder->replaceAllUsesWith(selection);
  holder.erase();
}

static void lowerLoop(scf::WhileOp holder) {
  OpBuilder builder(holder);
  Location loc = holder.getLoc();
  auto loop = spirv::LoopOp::create(builder, loc, holder.getResultTypes(),
                                    spirv::LoopControl::None);
  Region &region = loop.getBody();
  Block *body = &holder.getBefore().front();
  auto condition = cast<scf::ConditionOp>(body->back());

  Block *merge = builder.createBlock(&region);
  spirv::MergeOp::create(builder, loc, condition.getArgs());
  body->moveBefore(merge);
  Block *header = builder.createBlock(body);
  spirv::BranchOp::create(builder, loc, body);
  for (BlockArgument argument : body->getArguments())
    argument.replaceAllUsesWith(
        header->addArgument(argument.getType(), argument.getLoc()));
  body->eraseArguments(0, body->getNumArguments());
  builder.createBlock(header);
  spirv::BranchOp::create(builder, loc, header, holder.getInits());

  builder.setInsertionPoint(condition);
  Value repeats = differs(builder, condition->getOperand(0), 0);
  Block *latch = builder.createBlock(merge);
  spirv::BranchConditionalOp::create(builder, loc, repeats, header,
                                     condition.getArgs(), merge, ValueRange());
  builder.setInsertionPoint(condition);
  spirv::BranchOp::create(builder, loc, latch);
  condition.erase();
  holder->replaceAllUsesWith(loop);
  holder.erase();
}

LogicalResult spv::structureControlFlow(spirv::FuncOp func) {
  if (func.getBody().hasOneBlock())
    return success();
  Structurer structurer;
  DominanceInfo dominance(func);
  if (failed(transformCFGToSCF(func.getBody(), structurer, dominance)))
    return failure();
  func.walk([](Operation *op) {
    if (auto branches = dyn_cast<scf::IndexSwitchOp>(op))
      lowerBranches(branches);
    else if (auto loop = dyn_cast<scf::WhileOp>(op))
      lowerLoop(loop);
  });
  func.walk([](spirv::SelectOp select) {
    if (select->use_empty())
      select.erase();
  });
  return success();
}
