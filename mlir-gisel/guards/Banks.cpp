//===- Banks.cpp - Guards for values in the wrong register bank -----------===//

#include "mlir-gisel/guards/Guards.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

constexpr LLT s1 = LLT::scalar(1), s32 = LLT::scalar(32);

static const RegisterBank &getBank(const MachineFunction &function,
                                   StringRef name) {
  const RegisterBankInfo &info = *function.getSubtarget().getRegBankInfo();
  unsigned id = 0;
  while (info.getRegBank(id).getName() != name)
    ++id;
  return info.getRegBank(id);
}

/// The registers that carry an execution mask to a control-flow pseudo. A mask
/// is one value for the whole wave, wherever its lanes came from.
static DenseSet<Register> findExecutionMasks(const MachineFunction &function) {
  SmallVector<Register> pending;
  for (const MachineBasicBlock &block : function) {
    for (const MachineInstr &instr : block) {
      const auto *call = dyn_cast<GIntrinsic>(&instr);
      if (call ? call->is(Intrinsic::amdgcn_end_cf) ||
                     call->is(Intrinsic::amdgcn_if_break)
               : instr.isTerminator() && is_contained({"SI_ELSE", "SI_LOOP"},
                                                      guards::getName(instr)))
        for (const MachineOperand &use : instr.all_uses())
          pending.push_back(use.getReg());
    }
  }
  DenseSet<Register> masks;
  while (!pending.empty()) {
    Register reg = pending.pop_back_val();
    if (!reg.isVirtual() || !masks.insert(reg).second)
      continue;
    const MachineInstr *def = function.getRegInfo().getVRegDef(reg);
    if (def && (def->isPHI() || def->isCopy()))
      for (const MachineOperand &use : def->all_uses())
        pending.push_back(use.getReg());
  }
  return masks;
}

bool guards::bankPhis(MachineFunction &function,
                      const MachineUniformityInfo &uniformity) {
  if (function.size() == 1)
    return false;
  MachineRegisterInfo &registers = function.getRegInfo();
  DenseSet<Register> masks = findExecutionMasks(function);
  bool changed = false;
  auto assign = [&](Register reg, const RegisterBank &bank) {
    if (registers.getRegClassOrRegBank(reg) || registers.getType(reg) == s1)
      return;
    registers.setRegBank(reg, bank);
    changed = true;
  };

  const RegisterBank &scalar = getBank(function, "SGPR");
  for (Register mask : masks)
    if (const MachineInstr *def = registers.getVRegDef(mask);
        def && (def->isPHI() || def->isCopy() || isa<GImplicitDef>(def) ||
                def->getOpcode() == TargetOpcode::G_CONSTANT))
      assign(mask, scalar);
  const RegisterBank &vector = getBank(function, "VGPR");
  for (MachineBasicBlock &block : function)
    for (MachineInstr &phi : block.phis())
      if (Register reg = phi.getOperand(0).getReg();
          uniformity.isDivergent(reg))
        assign(reg, vector);
  return changed;
}

bool guards::selectMaskPhis(MachineFunction &function) {
  MachineRegisterInfo &registers = function.getRegInfo();
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  SmallVector<MachineInstr *> phis;
  for (MachineBasicBlock &block : function)
    for (MachineInstr &phi : block.phis())
      if (isa<GPhi>(phi) &&
          isInBank(registers, phi.getOperand(0).getReg(), "VCC"))
        phis.push_back(&phi);

  // The divergent ones are lowered already. The others only pick a whole mask.
  for (MachineInstr *phi : phis) {
    phi->setDesc(subtarget.getInstrInfo()->get(TargetOpcode::PHI));
    for (const MachineOperand &operand : phi->operands())
      if (operand.isReg() && !registers.getRegClassOrNull(operand.getReg()))
        registers.setRegClass(
            operand.getReg(),
            subtarget.getRegisterInfo()->getConstrainedRegClassForOperand(
                operand, registers));
  }
  return !phis.empty();
}

namespace {
/// Rewrites the users of a truncation that the selector handles as if 16-bit
/// registers did not exist, so that they read the whole word instead.
class HalfRegisterBypass {
public:
  explicit HalfRegisterBypass(MachineFunction &function)
      : registers(function.getRegInfo()), vector(getBank(function, "VGPR")),
        builder(function) {}

  /// Returns whether it built a replacement for `instr`.
  bool replace(MachineInstr &instr);
  /// Returns whether it changed how `instr` reads its operand.
  bool separateExtension(MachineInstr &instr);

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

/// A mixed-precision product that absorbs the extension wants the half in a
/// whole register, which a truncation cannot define but a freeze can.
bool HalfRegisterBypass::separateExtension(MachineInstr &instr) {
  if (instr.getOpcode() != TargetOpcode::G_FPEXT)
    return false;
  MachineInstr *reader = &instr, *def = getDefIgnoringCopies(
                                     instr.getOperand(1).getReg(), registers);
  while (def && is_contained({TargetOpcode::G_FNEG, TargetOpcode::G_FABS},
                             def->getOpcode())) {
    reader = def;
    def = getDefIgnoringCopies(def->getOperand(1).getReg(), registers);
  }
  MachineOperand &half = reader->getOperand(1);
  if (!isa_and_present<GTrunc>(def) ||
      registers.getType(half.getReg()) != LLT::scalar(16) ||
      registers.getRegBankOrNull(half.getReg()) != &vector)
    return false;
  // A high half is absorbed with its truncation.
  if (MachineInstr *shift = getOpcodeDef(
          TargetOpcode::G_LSHR, def->getOperand(1).getReg(), registers))
    if (auto by = getIConstantVRegValWithLookThrough(
            shift->getOperand(2).getReg(), registers);
        by && by->Value == 16)
      return false;
  builder.setInstrAndDebugLoc(*reader);
  half.setReg(
      builder
          .buildFreeze(create(registers.getType(half.getReg())), half.getReg())
          .getReg(0));
  return true;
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
  if (!function.getSubtarget().checkFeatures("+real-true16"))
    return false;
  HalfRegisterBypass bypass(function);
  bool changed = false;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : make_early_inc_range(block)) {
      changed |= bypass.separateExtension(instr);
      if (bypass.replace(instr)) {
        instr.eraseFromParent();
        changed = true;
      }
    }
  }
  return changed;
}
