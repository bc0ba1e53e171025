//===- Operands.cpp - Guards for the folding of selected operands ---------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

/// The operand of a REG_SEQUENCE that starts at bit `offset` and has a word.
static const MachineOperand *findWord(const MachineInstr &sequence,
                                      unsigned offset,
                                      const TargetRegisterInfo &info) {
  for (unsigned i = 1; i < sequence.getNumOperands(); i += 2) {
    unsigned index = sequence.getOperand(i + 1).getImm();
    if (info.getSubRegIdxOffset(index) == offset &&
        info.getSubRegIdxSize(index) >= 32)
      return &sequence.getOperand(i);
  }
  return nullptr;
}

/// The word that a selected operand holds, if it is a constant.
static std::optional<int32_t> getWord(const MachineOperand &operand,
                                      const MachineRegisterInfo &registers) {
  const TargetRegisterInfo &info = *registers.getTargetRegisterInfo();
  const MachineOperand *source = &operand;
  unsigned offset = 0;
  while (source->isReg()) {
    if (source->getSubReg())
      offset += info.getSubRegIdxOffset(source->getSubReg());
    const MachineInstr *def = source->getReg().isVirtual()
                                  ? registers.getUniqueVRegDef(source->getReg())
                                  : nullptr;
    if (!def ||
        !(def->isCopy() || def->isMoveImmediate() || def->isRegSequence()))
      return std::nullopt;
    source = def->isRegSequence()
                 ? findWord(*def, std::exchange(offset, 0), info)
                 : &def->getOperand(1);
    if (!source)
      return std::nullopt;
  }
  if (!source->isImm() || offset >= 64)
    return std::nullopt;
  return source->getImm() >> offset;
}

bool guards::foldOrWithOnes(MachineInstr &instr) {
  if (!instr.isCommutable() ||
      !is_contained({"V_OR_B32_e32", "V_OR_B32_e64", "S_OR_B32"},
                    getName(instr)))
    return false;
  const MachineRegisterInfo &registers = instr.getMF()->getRegInfo();
  // The fault keeps the wrong operand, so both become the constant.
  MachineOperand &x = instr.getOperand(1), &y = instr.getOperand(2);
  bool isFirst = getWord(x, registers) == -1;
  if (isFirst == (getWord(y, registers) == -1))
    return false;
  const MachineOperand &ones = isFirst ? x : y;
  MachineOperand &other = isFirst ? y : x;
  if (ones.isImm()) {
    other.ChangeToImmediate(-1);
  } else {
    other.ChangeToRegister(ones.getReg(), /*isDef=*/false);
    other.setSubReg(ones.getSubReg());
    registers.clearKillFlags(ones.getReg());
  }
  return true;
}

/// Whether `instr` may take a byte or a half out of a register.
static bool selectsPart(const MachineInstr &instr,
                        const MachineRegisterInfo &registers) {
  auto hasOneOf = [&](ArrayRef<int32_t> constants) {
    return any_of(instr.explicit_uses(), [&](const MachineOperand &use) {
      return is_contained(constants, getWord(use, registers));
    });
  };
  StringRef name = guards::getName(instr);
  if (name.starts_with("V_AND_B32"))
    return hasOneOf({0xff, 0xffff});
  return (name.starts_with("V_BFE_") || name.starts_with("V_LSHRREV_") ||
          name.starts_with("V_ASHRREV_")) &&
         hasOneOf({8, 16, 24});
}

/// A copy between two selections keeps them from being folded into one operand.
bool guards::separateSelections(MachineFunction &function) {
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  if (!subtarget.checkFeatures("+sdwa"))
    return false;
  MachineRegisterInfo &registers = function.getRegInfo();
  return repairEach(function, [&](MachineInstr &outer) {
    if (!selectsPart(outer, registers))
      return false;
    bool changed = false;
    for (MachineOperand &use : outer.explicit_uses()) {
      const MachineInstr *inner = use.isReg() && use.getReg().isVirtual()
                                      ? registers.getVRegDef(use.getReg())
                                      : nullptr;
      if (!inner || !selectsPart(*inner, registers))
        continue;
      Register copy = registers.cloneVirtualRegister(use.getReg());
      BuildMI(*outer.getParent(), outer, outer.getDebugLoc(),
              subtarget.getInstrInfo()->get(TargetOpcode::COPY), copy)
          .addReg(use.getReg());
      use.setReg(copy);
      changed = true;
    }
    return changed;
  });
}

/// On gfx908, the folding of a phi into accumulators writes a scalar input that
/// has several readers straight to one, which that processor cannot do.
bool guards::copyScalarPhiInputs(MachineFunction &function) {
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  if (!subtarget.checkFeatures("+mai-insts") ||
      subtarget.checkFeatures("+gfx90a-insts"))
    return false;
  MachineRegisterInfo &registers = function.getRegInfo();
  bool changed = false;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &phi : block.phis()) {
      Register result = phi.getOperand(0).getReg();
      for (unsigned i = 1; i < phi.getNumOperands(); i += 2) {
        MachineOperand &input = phi.getOperand(i);
        if (!isInVectorRegisters(function, result) ||
            isInVectorRegisters(function, input.getReg()))
          continue;
        MachineBasicBlock &from = *phi.getOperand(i + 1).getMBB();
        Register copy = registers.cloneVirtualRegister(result);
        BuildMI(from, from.getFirstTerminator(), DebugLoc(),
                subtarget.getInstrInfo()->get(TargetOpcode::COPY), copy)
            .add(input);
        input.setReg(copy);
        input.setSubReg(0);
        changed = true;
      }
    }
  }
  return changed;
}

/// To fold a modifier, the selector looks through the copy into a vector
/// register. For halves it does not count the scalars that it then reads.
bool guards::limitScalarSources(MachineInstr &instr) {
  if (!isTargetSpecificOpcode(instr.getOpcode()))
    return false;
  MachineFunction &function = *instr.getMF();
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  const TargetInstrInfo &info = *subtarget.getInstrInfo();
  auto readsTooMany = [&] {
    StringRef problem;
    return !info.verifyInstruction(instr, problem) &&
           problem.contains("constant bus");
  };
  bool changed = false;
  for (unsigned i = 2; i < instr.getNumExplicitOperands(); ++i) {
    MachineOperand &modifiers = instr.getOperand(i - 1),
                   &source = instr.getOperand(i);
    if (!modifiers.isImm() || !modifiers.getImm() || !source.isReg() ||
        !source.getReg().isVirtual() ||
        isInVectorRegisters(function, source.getReg()) || !readsTooMany())
      continue;
    unsigned bits = subtarget.getRegisterInfo()->getRegSizeInBits(
        *info.getRegClass(instr.getDesc(), i));
    Register copy = function.getRegInfo().createVirtualRegister(
        &findVectorClass(subtarget, bits));
    BuildMI(*instr.getParent(), instr, instr.getDebugLoc(),
            info.get(TargetOpcode::COPY), copy)
        .add(source);
    source.setReg(copy);
    source.setSubReg(0);
    changed = true;
  }
  return changed;
}
