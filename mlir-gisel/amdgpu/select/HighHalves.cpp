//===- HighHalves.cpp - Reads high halves in place ------------------------===//

#include "mlir-gisel/amdgpu/select/Selected.h"
#include "mlir-gisel/amdgpu/select/Selection.h"
#include "llvm/CodeGen/GlobalISel/MIPatternMatch.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace llvm::MIPatternMatch;
using namespace mlir::gmir;
using namespace mlir::gmir::selection;

/// A shift is folded into its readers only if all of them can take it, so each
/// gets its own. LLVM merges those that are left.
bool selection::separateHighHalves(MachineFunction &function) {
  if (!function.getSubtarget().checkFeatures("+sdwa"))
    return false;
  const LLT half = LLT::scalar(16), word = LLT::scalar(32);
  const MachineRegisterInfo &registers = function.getRegInfo();
  SmallVector<std::pair<MachineOperand *, Register>> readers;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : block) {
      if (!instr.isPreISelOpcode() || instr.isPHI())
        continue;
      for (MachineOperand &use : instr.all_uses()) {
        Register whole;
        if (registers.getType(use.getReg()) == half &&
            mi_match(use.getReg(), registers,
                     m_GTrunc(m_GLShr(m_Reg(whole), m_SpecificICst(16)))) &&
            registers.getType(whole) == word &&
            registers.getVRegDef(use.getReg())->getParent() == &block &&
            !registers.hasOneNonDBGUser(use.getReg()))
          readers.emplace_back(&use, whole);
      }
    }
  }
  for (auto [use, whole] : readers) {
    MachineIRBuilder builder(*use->getParent());
    auto shift =
        builder.buildLShr(word, whole, builder.buildConstant(word, 16));
    use->setReg(builder.buildTrunc(half, shift).getReg(0));
  }
  return !readers.empty();
}

namespace {
/// For processors whose registers have halves with names.
class HalfReader : Selected {
public:
  using Selected::Selected;
  void visit(MachineInstr &instr) const;

private:
  void skipShift(MachineOperand &source) const;
  void skipExtension(MachineInstr &move) const;

  unsigned low = names::findSubRegister(subtarget, "lo16"),
           high = names::findSubRegister(subtarget, "hi16");
};
} // namespace

/// The low half of `x >> 16` is the high half of `x`.
void HalfReader::skipShift(MachineOperand &source) const {
  static const unsigned shiftRight = findOpcode("V_LSHRREV_B32_e64");
  const MachineInstr *shift =
      source.getSubReg() == low && source.getReg().isVirtual()
          ? registers.getVRegDef(source.getReg())
          : nullptr;
  if (shift && shift->isFullCopy())
    shift = findDef(shift->getOperand(1), shiftRight);
  if (!shift || shift->getOpcode() != shiftRight ||
      getConstant(shift->getOperand(1)) != 16)
    return;
  const MachineOperand &whole = shift->getOperand(2);
  if (!whole.isReg() || whole.getSubReg() || !isVector(trace(whole).Reg))
    return;
  setPlace(source, {whole.getReg(), high});
}

/// A word whose high half is undefined may be the one that has its low half.
void HalfReader::skipExtension(MachineInstr &move) const {
  Register result = move.getOperand(0).getReg();
  if (!result.isVirtual() || getBits(result) != 32 ||
      (move.isCopy()
           ? move.getNumOperands() != 2 || getBits(move.getOperand(1)) != 16
           : !names::isUndefined(registers, trace({result, high}).Reg)))
    return;
  Place origin =
      move.isCopy() ? trace(move.getOperand(1)) : trace({result, low});
  if (!origin.SubReg || origin.Reg == result || !isVector(origin.Reg) ||
      !isVector(result))
    return;
  unsigned bit = registerInfo.getSubRegIdxOffset(origin.SubReg);
  if (bit % 32)
    return;
  build(move, TargetOpcode::COPY, result)
      .addReg(origin.Reg, {}, findPart(origin.Reg, bit, 1));
  move.eraseFromParent();
}

void HalfReader::visit(MachineInstr &instr) const {
  for (MachineOperand &source : instr.explicit_uses())
    if (source.isReg() && !instr.isDebugInstr())
      skipShift(source);
  if (instr.isRegSequence() ||
      (instr.isCopy() && instr.getOperand(1).getReg().isVirtual()))
    skipExtension(instr);
}

bool selection::readHalvesInPlace(MachineFunction &function) {
  return function.getSubtarget().checkFeatures("+true16,+real-true16") &&
         visitAll<HalfReader>(function);
}
