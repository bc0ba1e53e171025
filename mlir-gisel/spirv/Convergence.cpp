//===- Convergence.cpp - Honours convergence tokens -----------------------===//
//
// Code in front of a `break` is no part of the loop in the graph, and
// structuring would run it once all invocations have left. If its token says
// that it belongs to a trip, an edge that is never taken puts it into the loop.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/spirv/Inlining.h"
#include "mlir-gisel/spirv/Prepare.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
namespace spv = mlir::gmir::spv;

static bool crossesInvocations(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->isDeclaration() && call->isConvergent() &&
         !isa<ConvergenceControlInst>(call) &&
         (callee->isIntrinsic() || callee->getName().contains("__spirv_Group"));
}

static void extendLoops(Function &function) {
  CycleInfo cycles;
  cycles.compute(function);
  // The last call of each block that runs in a trip of the loop with this
  // header.
  MapVector<std::pair<BasicBlock *, BasicBlock *>, Instruction *> strays;
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallInst>(&instruction);
    auto *token = call ? dyn_cast_if_present<ConvergenceControlInst>(
                             call->getConvergenceControlToken())
                       : nullptr;
    Cycle *cycle = token && token->isLoop()
                       ? cycles.getCycle(token->getParent())
                       : nullptr;
    if (cycle && !cycle->contains(call->getParent()))
      strays[{call->getParent(), token->getParent()}] = call;
  }
  for (auto [blocks, call] : strays) {
    BasicBlock *block = call->getParent(), *header = blocks.second;
    BasicBlock *rest = block->splitBasicBlock(call->getNextNode());
    block->back().eraseFromParent();
    IRBuilder<> builder(block);
    builder.CreateCondBr(builder.getFalse(), header, rest);
    for (PHINode &phi : header->phis())
      phi.addIncoming(&phi, block);
  }
}

void spv::keepConvergence(Module &module) {
  for (llvm::Function *function :
       chooseFunctions(module, [](llvm::Function &own, bool callsChosen) {
         return callsChosen || any_of(instructions(own), crossesInvocations);
       }))
    extendLoops(*function);
}
