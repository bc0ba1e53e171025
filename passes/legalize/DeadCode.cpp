//===- DeadCode.cpp - Erases what nothing reads ---------------------------===//

#include "passes/legalize/BitMap.h"
#include "passes/legalize/Steps.h"

using namespace mlir;
using namespace mlir::gmir;

static bool isDead(Operation &op) {
  return op.getNumResults() && llvm::all_of(op.getResults(), isUnused) &&
         (isArtifact(dyn_cast<GenericOp>(op)) || isa<TerminatorResultOp>(op) ||
          wouldOpBeTriviallyDead(&op));
}

static void erase(Operation &op, BitTracer &tracer) {
  for (Value result : op.getResults())
    salvageDebugUses(result, tracer);
  op.erase();
}

OperandRange gmir::getPassedValues(BlockOperand &edge) {
  // The interface builds a terminator's attributes, to make the range mutable.
  if (auto last = dyn_cast<TerminatorOp>(edge.getOwner()))
    return last.getArguments()[edge.getOperandNumber()];
  return cast<BranchOpInterface>(edge.getOwner())
      .getSuccessorOperands(edge.getOperandNumber())
      .getForwardedOperands();
}

BlockArgument gmir::getReceiver(OpOperand &use) {
  unsigned index = use.getOperandNumber();
  for (BlockOperand &edge : use.getOwner()->getBlockOperands())
    if (OperandRange passed = getPassedValues(edge);
        !passed.empty() &&
        index - passed.getBeginOperandIndex() < passed.size())
      return edge.get()->getArgument(index - passed.getBeginOperandIndex());
  return {};
}

static MutableOperandRange getPassed(BlockOperand &edge) {
  return cast<BranchOpInterface>(edge.getOwner())
      .getSuccessorOperands(edge.getOperandNumber())
      .getMutableForwardedOperands();
}

/// Erases the ops that only dead arguments need, and gives those arguments.
/// Their inputs are left null.
static DenseSet<Value> findDeadArguments(ArrayRef<Block *> blocks,
                                         BitTracer &tracer) {
  DenseSet<Value> dead;
  SmallVector<BlockArgument> arguments;
  SetVector<Operation *> ops;
  auto check = [&](Value value) {
    if (Operation *op = value.getDefiningOp())
      ops.insert(op);
    else if (!value.getParentBlock()->isEntryBlock() && isUnused(value) &&
             dead.insert(value).second)
      arguments.push_back(cast<BlockArgument>(value));
  };
  for (Block *block : blocks)
    llvm::for_each(block->getArguments(), check);
  while (!arguments.empty() || !ops.empty()) {
    SmallVector<Value> inputs;
    if (ops.empty()) {
      BlockArgument argument = arguments.pop_back_val();
      salvageDebugUses(argument, tracer);
      for (BlockOperand &edge : argument.getOwner()->getUses()) {
        OpOperand &input = getPassed(edge)[argument.getArgNumber()];
        inputs.push_back(input.get());
        input.drop();
      }
    } else if (Operation *op = ops.pop_back_val(); isDead(*op)) {
      inputs = op->getOperands();
      erase(*op, tracer);
    }
    llvm::for_each(inputs, check);
  }
  return dead;
}

void gmir::eraseDeadCode(ArrayRef<Block *> blocks) {
  BitTracer tracer;
  // Post-order sees readers first, except through arguments.
  for (Block *block : llvm::reverse(blocks))
    for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*block)))
      if (isDead(op))
        erase(op, tracer);

  DenseSet<Value> dead = findDeadArguments(blocks, tracer);
  auto isGone = [&](Value argument) { return dead.contains(argument); };
  for (Block *block : blocks) {
    if (llvm::none_of(block->getArguments(), isGone))
      continue;
    for (BlockOperand &edge : block->getUses()) {
      MutableOperandRange passed = getPassed(edge);
      SmallVector<Value> kept;
      for (OpOperand &operand : passed)
        if (operand.get())
          kept.push_back(operand.get());
      passed.assign(kept);
    }
    block->eraseArguments(isGone);
  }
}
