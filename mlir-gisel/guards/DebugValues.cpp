//===- DebugValues.cpp - Gets debug values past register bank selection ---===//

#include "mlir-gisel/guards/Guards.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

/// The target flag of an immediate that stands for a virtual register.
constexpr unsigned hiddenRegister = 1;

static bool updateDebugOperands(MachineFunction &function,
                                function_ref<bool(MachineOperand &)> update) {
  if (!function.getFunction().getSubprogram())
    return false;
  bool changed = false;
  for (MachineBasicBlock &block : function)
    for (MachineInstr &instr : block)
      if (instr.isDebugValue())
        for (MachineOperand &operand : instr.debug_operands())
          changed |= update(operand);
  return changed;
}

bool guards::hideDebugRegisters(MachineFunction &function) {
  return updateDebugOperands(function, [](MachineOperand &operand) {
    if (!operand.isReg() || !operand.getReg().isVirtual() ||
        operand.getSubReg())
      return false;
    operand.ChangeToImmediate(operand.getReg().id(), hiddenRegister);
    return true;
  });
}

bool guards::restoreDebugRegisters(MachineFunction &function) {
  return updateDebugOperands(function, [&](MachineOperand &operand) {
    if (!operand.isImm() || operand.getTargetFlags() != hiddenRegister)
      return false;
    Register reg = operand.getImm();
    operand.setTargetFlags(0);
    operand.ChangeToRegister(function.getRegInfo().def_empty(reg) ? Register()
                                                                  : reg,
                             /*isDef=*/false);
    return true;
  });
}
