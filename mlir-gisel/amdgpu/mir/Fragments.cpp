//===- Fragments.cpp - Debug values of part of a variable -----------------===//

#include "mlir-gisel/amdgpu/mir/MIR.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

/// Whether `expression` leaves its value as it is.
static bool isPlain(const DIExpression &expression) {
  return all_of(expression.expr_ops(), [](DIExpression::ExprOperand op) {
    return op.getOp() == dwarf::DW_OP_LLVM_fragment;
  });
}

void mlir::gmir::foldFragment(MachineInstr &instr) {
  constexpr unsigned first = 4;
  if (!instr.isNonListDebugValue() || instr.getNumOperands() != first + 3)
    return;
  auto take = [&]() -> uint64_t {
    MachineOperand operand = instr.getOperand(first);
    instr.removeOperand(first);
    return operand.isImm() ? operand.getImm() : 0;
  };
  uint64_t offset = take(), length = take(), shift = take();

  MachineOperand &value = instr.getDebugOperand(0);
  auto makeUnavailable = [&] {
    value.ChangeToRegister(Register(), /*isDef=*/false);
  };
  const DIExpression *expression = instr.getDebugExpression();
  std::optional<DIExpression::FragmentInfo> own = expression->getFragmentInfo();
  std::optional<uint64_t> size =
      own ? own->SizeInBits : instr.getDebugVariable()->getSizeInBits();
  if (!size || !isPlain(*expression))
    return makeUnavailable();
  if (offset >= *size)
    return instr.eraseFromParent();

  if (length = std::min(length, *size - offset); length != *size)
    expression =
        *DIExpression::createFragmentExpression(expression, offset, length);
  // DWARF computes in words as wide as an address.
  if (shift && value.isReg() &&
      instr.getMF()->getRegInfo().getType(value.getReg()).getSizeInBits() >
          64) {
    makeUnavailable();
  } else if (shift) {
    SmallVector<uint64_t> steps = {dwarf::DW_OP_constu, shift,
                                   dwarf::DW_OP_shr};
    expression =
        DIExpression::prependOpcodes(expression, steps, /*StackValue=*/true);
  }
  instr.getDebugExpressionOp().setMetadata(expression);
}
