//===- Arithmetic.cpp - Guards for arithmetic that LLVM gets wrong --------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

static bool isZeroOrOne(const MachineOperand &operand,
                        const MachineRegisterInfo &registers) {
  std::optional<FPValueAndVReg> known =
      getFConstantVRegValWithLookThrough(operand.getReg(), registers);
  return known &&
         (known->Value.isPosZero() || known->Value.isExactlyValue(1.0));
}

static bool isIEEEMinMax(const MachineInstr &instr) {
  return instr.getOpcode() == TargetOpcode::G_FMINNUM_IEEE ||
         instr.getOpcode() == TargetOpcode::G_FMAXNUM_IEEE;
}

/// The operand that `instr` holds against 0 or 1, as part of a clamp; or null.
static MachineOperand *getClampedOperand(MachineInstr &instr,
                                         const MachineRegisterInfo &registers) {
  auto findVariable = [&](MachineInstr &user) -> MachineOperand * {
    auto isBound = [&](MachineOperand &use) {
      return isZeroOrOne(use, registers);
    };
    auto uses = user.explicit_uses();
    return count_if(uses, isBound) + 1 == size(uses)
               ? &*find_if_not(uses, isBound)
               : nullptr;
  };
  if (!isIEEEMinMax(instr))
    return instr.isPreISelOpcode() && guards::getName(instr) == "G_AMDGPU_FMED3"
               ? findVariable(instr)
               : nullptr;
  MachineOperand *outer = findVariable(instr);
  MachineInstr *inner =
      outer ? getDefIgnoringCopies(outer->getReg(), registers) : nullptr;
  return inner && isIEEEMinMax(*inner) &&
                 inner->getOpcode() != instr.getOpcode()
             ? findVariable(*inner)
             : nullptr;
}

bool guards::quietClampedValues(MachineInstr &instr) {
  const MachineRegisterInfo &registers = instr.getMF()->getRegInfo();
  MachineOperand *clamped = getClampedOperand(instr, registers);
  if (!clamped || isKnownNeverSNaN(clamped->getReg(), registers))
    return false;
  MachineIRBuilder builder(*clamped->getParent());
  Register value = clamped->getReg();
  clamped->setReg(
      builder.buildFCanonicalize(registers.getType(value), value).getReg(0));
  return true;
}

/// The combiner that forms medians takes any copy of a bound that it finds,
/// wherever that is. So each bound gets a constant that nothing else reads.
bool guards::isolateBounds(MachineInstr &instr) {
  using namespace TargetOpcode;
  if (!isIEEEMinMax(instr) &&
      !is_contained({G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_FMINNUM, G_FMAXNUM},
                    instr.getOpcode()))
    return false;
  const MachineRegisterInfo &registers = instr.getMF()->getRegInfo();
  MachineIRBuilder builder(instr);
  bool changed = false;
  for (MachineOperand &bound : instr.explicit_uses()) {
    Register reg = bound.getReg();
    LLT type = registers.getType(reg);
    if (auto number = getFConstantVRegValWithLookThrough(reg, registers))
      bound.setReg(builder.buildFConstant(type, number->Value).getReg(0));
    else if (auto bits = getIConstantVRegValWithLookThrough(reg, registers))
      bound.setReg(builder.buildConstant(type, bits->Value).getReg(0));
    changed |= bound.getReg() != reg;
  }
  return changed;
}

bool guards::lowerArithmeticFences(MachineInstr &instr) {
  auto *call = dyn_cast<GIntrinsic>(&instr);
  if (!call || !call->is(Intrinsic::arithmetic_fence))
    return false;
  // Only a combiner looks through a freeze, and those have run.
  instr.removeOperand(1);
  setOpcode(instr, TargetOpcode::G_FREEZE);
  return true;
}
