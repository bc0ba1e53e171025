//===- Promotion.cpp - Turns variables into values, in linear time --------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

using namespace llvm;

/// SROA follows each variable through all the choices that it meets, and can
/// promote none of many that meet. This gives the others.
static SmallVector<Instruction *> findSeparateVariables(Function &function) {
  constexpr unsigned mostInOneWeb = 32;
  EquivalenceClasses<Value *> webs;
  for (Instruction &own : instructions(function))
    if (own.getType()->isPointerTy() &&
        isa<CastInst, GetElementPtrInst, PHINode, SelectInst>(own))
      for (Value *operand : own.operand_values())
        if (isa<Instruction>(operand) && operand->getType()->isPointerTy())
          webs.unionSets(&own, operand);

  SmallVector<Instruction *> variables;
  DenseMap<Value *, unsigned> counts;
  for (Instruction &own : function.getEntryBlock()) {
    if (auto *variable = dyn_cast<AllocaInst>(&own);
        variable && variable->isStaticAlloca()) {
      variables.push_back(variable);
      ++counts[webs.getOrInsertLeaderValue(variable)];
    }
  }
  erase_if(variables, [&](Value *variable) {
    return counts[webs.getLeaderValue(variable)] > mostInOneWeb;
  });
  return variables;
}

static void promote(Function &function, FunctionAnalysisManager &analyses) {
  removeUnreachableBlocks(function);
  analyses.clear();
  // At -O0, the choices show only once their pointers have left memory.
  PromotePass().run(function, analyses);

  // SROA takes the variables of the first block.
  SmallVector<Instruction *> variables = findSeparateVariables(function);
  BasicBlock &body = function.getEntryBlock();
  BasicBlock *first = body.splitBasicBlockBefore(body.begin());
  for (Instruction *variable : variables)
    variable->moveBefore(first->getTerminator()->getIterator());
  analyses.clear();
  SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
  MergeBlockIntoPredecessor(&body);
  analyses.clear();
}

void mlir::gmir::spv::promoteVariables(Module &module,
                                       FunctionAnalysisManager &analyses) {
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    promote(function, analyses);
    for (Instruction &instruction : instructions(function))
      if (isa<ExtractValueInst, PHINode>(instruction) &&
          holdsReference(instruction.getType()))
        if (llvm::Value *simpler =
                simplifyInstruction(&instruction, module.getDataLayout()))
          instruction.replaceAllUsesWith(simpler);
  }
}
