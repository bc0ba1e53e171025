//===- DeadCode.cpp - Erases what nothing reads ---------------------------===//

#include "passes/legalize/BitMap.h"
#include "passes/legalize/Steps.h"

using namespace mlir;
using namespace mlir::gmir;

static bool isUnused(Value value) {
  return llvm::all_of(value.getUsers(), isDebugInstr);
}

static void eraseDeadOps(Block &block, BitTracer &tracer) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block))) {
    if (!op.getNumResults() || !llvm::all_of(op.getResults(), isUnused) ||
        !(isArtifact(dyn_cast<GenericOp>(op)) || isa<TerminatorResultOp>(op) ||
          wouldOpBeTriviallyDead(&op)))
      continue;
    for (Value result : op.getResults())
      salvageDebugUses(result, tracer);
    op.erase();
  }
}

/// Returns whether there were any.
static bool eraseDeadArguments(Block &block, BitTracer &tracer) {
  if (block.isEntryBlock() || llvm::none_of(block.getArguments(), isUnused))
    return false;
  BitVector dead(block.getNumArguments());
  for (BlockArgument argument : block.getArguments()) {
    if (!isUnused(argument))
      continue;
    dead.set(argument.getArgNumber());
    salvageDebugUses(argument, tracer);
  }
  for (BlockOperand &edge : block.getUses()) {
    MutableOperandRange passed =
        cast<BranchOpInterface>(edge.getOwner())
            .getSuccessorOperands(edge.getOperandNumber())
            .getMutableForwardedOperands();
    SmallVector<Value> kept;
    for (auto [index, operand] : llvm::enumerate(passed))
      if (!dead[index])
        kept.push_back(operand.get());
    passed.assign(kept);
  }
  block.eraseArguments(dead);
  return true;
}

void gmir::eraseDeadCode(ArrayRef<Block *> blocks) {
  BitTracer tracer;
  // Post-order sees readers first, except along back edges. Each further round
  // follows the loss of an argument, so the rounds end.
  for (bool again = true; again;) {
    again = false;
    for (Block *block : llvm::reverse(blocks)) {
      eraseDeadOps(*block, tracer);
      again |= eraseDeadArguments(*block, tracer);
    }
  }
}
