//===- MissedFolds.cpp - Folds that the selector has but misses -----------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/CodeGen/GlobalISel/GISelValueTracking.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/TargetLowering.h"

using namespace llvm;
using namespace mlir::gmir;

/// The hardware reads only the low bits of a shift amount. The selector's own
/// pattern does not see a mask that was copied between banks.
static bool dropShiftMask(MachineInstr &shift, MachineRegisterInfo &registers) {
  MachineOperand &amount = shift.getOperand(2);
  MachineInstr *mask = registers.getVRegDef(amount.getReg());
  LLT type = registers.getType(shift.getOperand(0).getReg());
  if (type.isVector() || mask->getOpcode() != TargetOpcode::G_AND)
    return false;
  auto [masked, source, bits] = mask->getFirst3Regs();
  std::optional<ValueAndVReg> known =
      getIConstantVRegValWithLookThrough(bits, registers);
  // Shifts by a difference are matched as bit fields, which have no such wrap.
  if (!known || known->Value.countr_one() < Log2_32(type.getSizeInBits()) ||
      getOpcodeDef<GSub>(source, registers) ||
      !canReplaceReg(masked, source, registers))
    return false;
  // The selector would take an amount that is surely too large for poison.
  if (GISelValueTracking(*shift.getMF())
          .getKnownOnes(source)
          .uge(type.getSizeInBits()))
    return false;
  amount.setReg(source);
  return true;
}

/// The place of a stack argument cannot wrap. Only then does its offset fit in
/// the store.
static bool markStackOffset(MachineInstr &sum,
                            const MachineRegisterInfo &registers) {
  auto [address, base, offset] = sum.getFirst3Regs();
  const MachineInstr *copy = getDefIgnoringCopies(base, registers);
  if (!copy->isCopy() || !copy->getOperand(1).getReg().isPhysical())
    return false;
  // A kernel's stack pointer is chosen later.
  Register pointer = copy->getOperand(1).getReg();
  const TargetSubtargetInfo &subtarget = sum.getMF()->getSubtarget();
  if (pointer != subtarget.getTargetLowering()
                     ->getStackPointerRegisterToSaveRestore() &&
      StringRef(subtarget.getRegisterInfo()->getName(pointer)) != "SP_REG")
    return false;
  std::optional<ValueAndVReg> known =
      getIConstantVRegValWithLookThrough(offset, registers);
  if (!known || known->Value.isNegative())
    return false;
  sum.setFlag(MachineInstr::NoUWrap);
  return true;
}

bool guards::exposeFolds(MachineInstr &instr) {
  using namespace TargetOpcode;
  MachineRegisterInfo &registers = instr.getMF()->getRegInfo();
  if (is_contained({G_SHL, G_LSHR, G_ASHR}, instr.getOpcode()))
    return dropShiftMask(instr, registers);
  return isa<GPtrAdd>(instr) && markStackOffset(instr, registers);
}
