//===- Banks.cpp - Guards for values in the wrong register bank -----------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/RegisterBankInfo.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

constexpr LLT s1 = LLT::scalar(1), s32 = LLT::scalar(32);

namespace {
/// Rewrites the users of a truncation that the selector handles as if 16-bit
/// registers did not exist, so that they read the whole word instead.
class HalfRegisterBypass {
public:
  explicit HalfRegisterBypass(MachineFunction &function)
      : registers(function.getRegInfo()),
        vector(guards::getBank(function, "VGPR")), builder(function) {}

  /// Returns whether it built a replacement for `instr`.
  bool replace(MachineInstr &instr);

private:
  Register create(LLT type) {
    return registers.createVirtualRegister({&vector, type});
  }
  MachineInstrBuilder constant(int64_t number) {
    return builder.buildConstant(create(s32), number);
  }
  /// The low word of what the vector register `reg` is cut from; or null.
  Register buildSource(Register reg);

  MachineRegisterInfo &registers;
  const RegisterBank &vector;
  MachineIRBuilder builder;
};
} // namespace

Register HalfRegisterBypass::buildSource(Register reg) {
  if (registers.getRegBankOrNull(reg) != &vector)
    return {};
  const MachineInstr *def = registers.getVRegDef(reg);
  while ((def->isCopy() || isa<GFreeze>(def)) &&
         def->getOperand(1).getReg().isVirtual())
    def = registers.getVRegDef(def->getOperand(1).getReg());
  if (!isa<GTrunc>(def))
    return {};
  Register source = def->getOperand(1).getReg();
  auto moved = builder.buildCopy(create(registers.getType(source)), source);
  return builder.buildAnyExtOrTrunc(create(s32), moved).getReg(0);
}

bool HalfRegisterBypass::replace(MachineInstr &instr) {
  if (!isa<GExtOp, GBuildVector>(instr))
    return false;
  builder.setInstrAndDebugLoc(instr);
  auto [result, resultType, low, lowType] = instr.getFirst2RegLLTs();

  if (isa<GExtOp>(instr)) {
    Register word = lowType == s1 ? buildSource(low) : Register();
    if (!word)
      return false;
    builder.buildAnyExtOrTrunc(
        result,
        isa<GSext>(instr)
            ? builder.buildSbfx(create(s32), word, constant(0), constant(1))
            : builder.buildAnd(create(s32), word, constant(1)));
    return true;
  }

  if (resultType != LLT::fixed_vector(2, 16))
    return false;
  Register high = instr.getOperand(2).getReg();
  std::optional<ValueAndVReg> known =
      getAnyConstantVRegValWithLookThrough(high, registers);
  if (Register word =
          known && known->Value.isZero() ? buildSource(low) : Register()) {
    builder.buildBitcast(result,
                         builder.buildAnd(create(s32), word, constant(0xffff)));
    return true;
  }

  // The patterns for 16-bit registers need both halves in the vector bank.
  auto isVector = [&](Register reg) {
    return registers.getRegBankOrNull(reg) == &vector;
  };
  if (isVector(low) == isVector(high) ||
      !isa<GTrunc>(registers.getVRegDef(isVector(low) ? low : high)))
    return false;
  Register &scalar = isVector(low) ? high : low;
  scalar = builder.buildCopy(create(lowType), scalar).getReg(0);
  builder.buildBuildVector(result, {low, high});
  return true;
}

bool guards::bypassHalfRegisters(MachineFunction &function) {
  if (!function.getSubtarget().checkFeatures("+true16,+real-true16"))
    return false;
  HalfRegisterBypass bypass(function);
  return repairEach(function, [&](MachineInstr &instr) {
    if (!bypass.replace(instr))
      return false;
    instr.eraseFromParent();
    return true;
  });
}

/// A pattern that wants a half in a whole register then gets a copy, where it
/// would else demand that register of the truncation.
bool guards::constrainTruncatedHalves(MachineFunction &function) {
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  if (!subtarget.checkFeatures("+true16,+real-true16"))
    return false;
  MachineRegisterInfo &registers = function.getRegInfo();
  const RegisterBank &vector = getBank(function, "VGPR");
  const TargetRegisterClass &halves = findVectorClass(subtarget, 16);
  return repairEach(function, [&](MachineInstr &instr) {
    Register half =
        isa<GTrunc>(instr) ? instr.getOperand(0).getReg() : Register();
    if (registers.getType(half) != LLT::scalar(16) ||
        registers.getRegBankOrNull(half) != &vector)
      return false;
    registers.setRegClass(half, &halves);
    return true;
  });
}

/// Register bank selection overwrites the bank of a lane that it inserts with
/// selects, if that lane already has a register class.
bool guards::copyInsertedLanes(MachineInstr &instr) {
  if (!isa<GInsertVectorElement>(instr))
    return false;
  MachineOperand &lane = instr.getOperand(2);
  LLT type = instr.getMF()->getRegInfo().getType(lane.getReg());
  lane.setReg(MachineIRBuilder(instr).buildCopy(type, lane.getReg()).getReg(0));
  return true;
}

/// Once it has a register class, a scalar bool looks like the mask of a wave of
/// 32. The selector tells them apart only if a truncation defines it.
bool guards::forwardScalarBools(MachineFunction &function) {
  MachineRegisterInfo &registers = function.getRegInfo();
  const RegisterBank &scalar = getBank(function, "SGPR");
  auto isScalarBool = [&](const MachineOperand &operand) {
    return registers.getType(operand.getReg()) == s1 &&
           registers.getRegBankOrNull(operand.getReg()) == &scalar;
  };
  return repairEach(function, [&](MachineInstr &instr) {
    if ((!instr.isCopy() && !isa<GFreeze>(instr)) ||
        !all_of(instr.operands(), isScalarBool))
      return false;
    auto [result, source] = instr.getFirst2Regs();
    instr.eraseFromParent();
    registers.replaceRegWith(result, source);
    return true;
  });
}
