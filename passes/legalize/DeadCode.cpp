//===- DeadCode.cpp - Erases what nothing reads ---------------------------===//

#include "passes/legalize/Steps.h"

using namespace mlir;
using namespace mlir::gmir;

void gmir::dropDebugUses(Value value) {
  while (!value.use_empty()) {
    auto user = cast<InstrOp>(*value.user_begin());
    InstrAttr instr = user.getInstr();
    SmallVector<OperandAttr> operands(instr.getOperands());
    for (OperandAttr &operand : operands)
      if (operand.isUse())
        operand = OperandAttr::get(value.getContext(), OperandKind::reg);
    user.setInstrAttr(InstrAttr::get(value.getContext(), instr.getTraits(),
                                     instr.getFlags(), instr.getName(),
                                     operands, instr.getMemory()));
    user->setOperands({});
  }
}

static bool isUnused(Value value) {
  return llvm::all_of(value.getUsers(), isDebugInstr);
}

static void eraseDeadOps(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block))) {
    if (!llvm::all_of(op.getResults(), isUnused) ||
        !(isa<TerminatorResultOp>(op) || wouldOpBeTriviallyDead(&op)))
      continue;
    llvm::for_each(op.getResults(), dropDebugUses);
    op.erase();
  }
}

/// Returns whether there were any.
static bool eraseDeadArguments(Block &block) {
  if (block.isEntryBlock() || llvm::none_of(block.getArguments(), isUnused))
    return false;
  BitVector dead(block.getNumArguments());
  for (BlockArgument argument : block.getArguments()) {
    if (!isUnused(argument))
      continue;
    dead.set(argument.getArgNumber());
    dropDebugUses(argument);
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
  // Post-order sees readers first, except along back edges. Each further round
  // follows the loss of an argument, so the rounds end.
  for (bool again = true; again;) {
    again = false;
    for (Block *block : llvm::reverse(blocks)) {
      eraseDeadOps(*block);
      again |= eraseDeadArguments(*block);
    }
  }
}
