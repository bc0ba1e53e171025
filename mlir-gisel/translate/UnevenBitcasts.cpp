//===- UnevenBitcasts.cpp - Keeps a bitcast from LLVM's folder ------------===//

#include "dialects/gmir/Limits.h"
#include "mlir-gisel/translate/Translate.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include <numeric>

using namespace llvm;

/// The type that `value` should go through, if it is a bitcast between
/// vectors and neither lane is a multiple of the other.
static Type *getDetour(const Value *value) {
  const auto *cast = dyn_cast<BitCastOperator>(value);
  if (!cast || !isa<FixedVectorType>(cast->getSrcTy()) ||
      !isa<FixedVectorType>(cast->getDestTy()))
    return nullptr;
  unsigned from = cast->getSrcTy()->getScalarSizeInBits(),
           to = cast->getDestTy()->getScalarSizeInBits();
  if (!from || from % to == 0 || to % from == 0)
    return nullptr;
  unsigned size = cast->getSrcTy()->getPrimitiveSizeInBits(),
           lane = std::gcd(from, to);
  if (size <= mlir::gmir::maxIntegerBits)
    return IntegerType::get(value->getContext(), size);
  return FixedVectorType::get(IntegerType::get(value->getContext(), lane),
                              size / lane);
}

bool mlir::gmir::splitUnevenBitcasts(Function &function) {
  const llvm::DataLayout &layout = function.getDataLayout();
  bool changed = false;
  for (Instruction &instruction : instructions(function)) {
    for (Use &use : instruction.operands()) {
      auto *constant = dyn_cast<ConstantExpr>(use);
      if (llvm::Type *detour = constant ? getDetour(constant) : nullptr) {
        Constant *bits = ConstantFoldCastOperand(
            Instruction::BitCast, constant->getOperand(0), detour, layout);
        use = ConstantFoldCastOperand(Instruction::BitCast, bits,
                                      constant->getType(), layout);
        changed = true;
      }
    }
    if (llvm::Type *detour = getDetour(&instruction)) {
      auto *bits = new BitCastInst(instruction.getOperand(0), detour, "",
                                   instruction.getIterator());
      bits->setDebugLoc(instruction.getDebugLoc());
      instruction.setOperand(0, bits);
      changed = true;
    }
  }
  return changed;
}
