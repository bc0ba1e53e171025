//===- TypedOps.cpp - Ops that MIR cannot spell ---------------------------===//

#include "mlir-gisel/amdgpu/mir/TypedOps.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"

using namespace mlir;
using namespace mlir::gmir;

// LLVM's translator drops both intrinsics, so neither has another use in MIR.
constexpr llvm::Intrinsic::ID withoutEffects = llvm::Intrinsic::donothing,
                              withEffects = llvm::Intrinsic::sideeffect;

llvm::MachineInstrBuilder
TypedOps::buildPlaceholder(llvm::MachineIRBuilder &builder, GenericOp op,
                           ArrayRef<llvm::Register> results,
                           ArrayRef<llvm::Register> operands) {
  llvm::MachineInstrBuilder instr = builder.buildIntrinsic(
      isMemoryEffectFree(op) ? withoutEffects : withEffects, results);
  for (llvm::Register operand : operands)
    instr.addUse(operand);
  ops.push_back(op);
  return instr.addImm(static_cast<int64_t>(ops.size() - 1));
}

bool TypedOps::isPlaceholder(const llvm::MachineInstr &instr) {
  const auto *call = dyn_cast<llvm::GIntrinsic>(&instr);
  return call && (call->is(withoutEffects) || call->is(withEffects));
}

GenericOp TypedOps::findOp(const llvm::MachineInstr &instr) const {
  return isPlaceholder(instr)
             ? ops[instr.getOperand(instr.getNumOperands() - 1).getImm()]
             : GenericOp();
}
