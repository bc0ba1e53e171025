//===- Spills.cpp - Guards for the slots of spilled registers -------------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

/// A tuple is spilled in pieces of 16 bytes and a shorter rest. LLVM checks the
/// range of an offset as if the rest had 16 too, so one that starts up to 8
/// bytes past the limit wraps. The limits are multiples of 16, so a tuple that
/// starts 12 bytes past such a multiple is safe.
bool guards::shiftUnevenSpills(MachineFunction &function) {
  constexpr int64_t pieceBytes = 16, shift = 12;
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  if (!subtarget.checkFeatures("+architected-flat-scratch") &&
      !subtarget.checkFeatures("+enable-flat-scratch"))
    return false;
  DenseSet<int> uneven;
  SmallVector<MachineInstr *> spills;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : block) {
      StringRef name = getName(instr);
      if (!name.starts_with("SI_SPILL_V") && !name.starts_with("SI_SPILL_A"))
        continue;
      spills.push_back(&instr);
      uint64_t size = instr.memoperands().front()->getSize().getValue();
      if (size > pieceBytes && size % pieceBytes)
        uneven.insert(instr.getOperand(1).getIndex());
    }
  }
  if (uneven.empty())
    return false;

  MachineFrameInfo &frame = function.getFrameInfo();
  for (int slot : uneven) {
    frame.setObjectSize(slot, frame.getObjectSize(slot) + shift);
    frame.setObjectAlignment(slot, Align(pieceBytes));
  }
  auto isMoved = [&](const MachineOperand &operand) {
    return operand.isFI() && uneven.contains(operand.getIndex());
  };
  for (MachineInstr *spill : spills)
    if (MachineOperand &offset = spill->getOperand(3);
        isMoved(spill->getOperand(1)))
      offset.setImm(offset.getImm() + shift);
  for (MachineBasicBlock &block : function)
    for (MachineInstr &instr : block)
      if (instr.isDebugValue())
        for (MachineOperand &operand : instr.debug_operands())
          if (isMoved(operand))
            operand.ChangeToRegister(Register(), /*isDef=*/false);
  return true;
}
