//===- ControlFlow.cpp - The form of control flow that LLVM is given ------===//
//
// LLVM's structurizer gets a reducible graph and nothing to hoist. What comes
// out gets one back edge for each loop, so that the loops that later passes see
// are those that the hardware runs.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "mlir-gisel/amdgpu/names/WaveFlow.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

/// Sends every edge to one of `entries` through a new block, which then heads
/// their cycle. That keeps dominance, so only the entries' phis change.
static void addHeader(ArrayRef<BasicBlock *> entries) {
  Function &function = *entries.front()->getParent();
  auto addBlock = [&](StringRef name) {
    return BasicBlock::Create(function.getContext(), name, &function,
                              entries.front());
  };
  BasicBlock *header = addBlock("header");
  IRBuilder<> builder(header);
  PHINode *destination = builder.CreatePHI(builder.getInt32Ty(), 0);
  for (auto [number, entry] : enumerate(entries)) {
    SetVector<BasicBlock *> sources(pred_begin(entry), pred_end(entry));
    for (BasicBlock *source : sources) {
      BasicBlock *edge = addBlock("edge");
      BranchInst::Create(header, edge);
      source->getTerminator()->replaceSuccessorWith(entry, edge);
      entry->replacePhiUsesWith(source, edge);
      destination->addIncoming(builder.getInt32(number), edge);
    }
  }

  for (BasicBlock *entry : entries) {
    for (PHINode &phi : make_early_inc_range(entry->phis())) {
      PHINode *moved = builder.CreatePHI(phi.getType(), 0, phi.getName());
      for (BasicBlock *edge : destination->blocks())
        moved->addIncoming(phi.getBasicBlockIndex(edge) < 0
                               ? PoisonValue::get(phi.getType())
                               : phi.getIncomingValueForBlock(edge),
                           edge);
      phi.replaceAllUsesWith(moved);
      phi.eraseFromParent();
    }
  }

  for (auto [number, entry] : enumerate(entries.drop_back())) {
    BasicBlock *others =
        number + 2 == entries.size() ? entries.back() : addBlock("dispatch");
    builder.CreateCondBr(
        builder.CreateICmpEQ(destination, builder.getInt32(number)), entry,
        others);
    builder.SetInsertPoint(others);
  }
}

bool guards::makeReducible(Function &function) {
  if (function.size() == 1 || any_of(function, [](const BasicBlock &block) {
        return isa<CallBrInst, IndirectBrInst>(block.getTerminator());
      }))
    return false;
  // A new header changes the cycles inside its own, so each round takes only
  // the outermost irreducible ones.
  for (bool changed = false;; changed = true) {
    CycleInfo cycles;
    cycles.compute(function);
    SmallVector<const Cycle *> pending(cycles.toplevel_cycles()), irreducible;
    while (!pending.empty()) {
      const Cycle *cycle = pending.pop_back_val();
      if (cycle->isReducible())
        append_range(pending, cycle->children());
      else
        irreducible.push_back(cycle);
    }
    if (irreducible.empty())
      return changed;
    for (const Cycle *cycle : irreducible)
      addHeader(cycle->getEntries());
  }
}

bool guards::separateLoops(Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  MapVector<const BasicBlock *, SmallVector<const BasicBlock *>> latches;
  for (auto [latch, header] : backEdges)
    latches[header].push_back(latch);
  latches.remove_if([](const auto &loop) { return loop.second.size() == 1; });
  if (latches.empty())
    return false;

  // In a structured function, an inner latch dominates an outer one.
  DominatorTree dominators(function);
  for (auto &[shared, own] : latches) {
    llvm::sort(own, [&](const BasicBlock *a, const BasicBlock *b) {
      return dominators[a]->getLevel() < dominators[b]->getLevel();
    });
    BasicBlock *header = dominators[shared]->getBlock();
    for (const BasicBlock *latch : ArrayRef(own).drop_back()) {
      SmallSetVector<BasicBlock *, 4> others;
      for (BasicBlock *source : predecessors(header))
        if (source != latch)
          others.insert(source);
      header = SplitBlockPredecessors(header, others.getArrayRef(), ".outer");
    }
  }
  return true;
}

bool guards::checkControlFlow(Function &function) {
  if (function.size() == 1)
    return false;
  DominatorTree dominators(function);
  for (BasicBlock &block : function) {
    SmallVector<BasicBlock *> sources(predecessors(&block));
    for (PHINode &phi : block.phis())
      if (!std::is_permutation(sources.begin(), sources.end(),
                               phi.block_begin(), phi.block_end()))
        reportFault(function, "a phi does not match the edges to its block");
    for (Instruction &instruction : block)
      for (const Use &use : instruction.operands())
        if (isa<Instruction>(use) && !dominators.dominates(use.get(), use))
          reportFault(function, "a value is read where it is not defined");
  }
  return false;
}

/// The structurizer hoists only what costs nothing, so a call keeps a value in
/// place. The callee lies in an address space that no program has.
static Constant *getPinningCallee(LLVMContext &context) {
  constexpr unsigned unusedSpace = 0xfffff;
  return ConstantPointerNull::get(llvm::PointerType::get(context, unusedSpace));
}

bool guards::pinFreeValues(Function &function,
                           const TargetTransformInfo &costs) {
  SmallVector<Instruction *> free;
  auto leavesBlock = [](const Use &use) {
    const auto *user = cast<Instruction>(use.getUser());
    return isa<PHINode>(user) ||
           user->getParent() != cast<Instruction>(use)->getParent();
  };
  for (Instruction &value : instructions(function))
    if (!isa<PHINode, AllocaInst>(value) && !value.getType()->isTokenTy() &&
        !value.getParent()->isEntryBlock() &&
        any_of(value.uses(), leavesBlock) &&
        costs.getInstructionCost(&value, TargetTransformInfo::TCK_Latency) == 0)
      free.push_back(&value);
  for (Instruction *value : free) {
    llvm::Type *type = value->getType();
    value->replaceUsesWithIf(
        CallInst::Create(
            llvm::FunctionType::get(type, type, /*isVarArg=*/false),
            getPinningCallee(function.getContext()), value, "",
            std::next(value->getIterator())),
        leavesBlock);
  }
  return !free.empty();
}

bool guards::unpinFreeValues(Instruction &instr) {
  auto *pin = dyn_cast<CallInst>(&instr);
  return pin &&
         pin->getCalledOperand() == getPinningCallee(pin->getContext()) &&
         replaceWith(*pin, pin->getArgOperand(0));
}
