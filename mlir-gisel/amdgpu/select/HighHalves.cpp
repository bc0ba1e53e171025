//===- HighHalves.cpp - Reads high halves in place ------------------------===//

#include "mlir-gisel/amdgpu/select/Selection.h"
#include "llvm/CodeGen/GlobalISel/MIPatternMatch.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace llvm::MIPatternMatch;

/// A shift is folded into its readers only if all of them can take it, so each
/// gets its own. LLVM merges those that are left.
bool mlir::gmir::selection::separateHighHalves(MachineFunction &function) {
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
