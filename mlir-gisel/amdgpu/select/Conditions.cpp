//===- Conditions.cpp - Keeps scalar bools in SCC -------------------------===//
//
// The selector saves each scalar condition in a register, and restores it for
// each reader. Here a reader finds it still in place, or repeats the compare.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/select/Selected.h"
#include "mlir-gisel/amdgpu/select/Selection.h"

using namespace llvm;
using namespace mlir::gmir;
using namespace mlir::gmir::selection;

namespace {
class ConditionForwarder : Selected {
public:
  using Selected::Selected;
  void run(MachineBasicBlock &block);

private:
  /// The copy out of SCC that `flag` is, behind masks with 1; or null.
  MachineInstr *findSave(const MachineOperand &flag) const;
  bool ignoresInactiveLanes(Register mask, unsigned depth = 4) const;
  bool selectMask(MachineInstr &compare) const;

  Register getSCC() const {
    static const Register scc = names::findRegister(subtarget, "SCC");
    return scc;
  }
};
} // namespace

MachineInstr *ConditionForwarder::findSave(const MachineOperand &flag) const {
  static const unsigned bitAnd = findOpcode("S_AND_B32");
  if (const MachineInstr *masked = findDef(flag, bitAnd))
    for (unsigned side : {1, 2})
      if (getConstant(masked->getOperand(side)) == 1)
        return findSave(masked->getOperand(3 - side));
  MachineInstr *copy = findDef(flag, TargetOpcode::COPY);
  return copy && copy->getOperand(1).getReg() == getSCC() ? copy : nullptr;
}

bool ConditionForwarder::ignoresInactiveLanes(Register mask,
                                              unsigned depth) const {
  return all_of(registers.use_nodbg_operands(mask), [&](MachineOperand &read) {
    MachineInstr &user = *read.getParent();
    StringRef name = names::getName(user);
    // The mask is the last register, behind the two sources.
    if (name.starts_with("V_CNDMASK_"))
      return none_of(
                 drop_begin(user.explicit_operands(), read.getOperandNo() + 1),
                 std::mem_fn(&MachineOperand::isReg)) &&
             name.ends_with("_e64");
    if (name == "SI_IF" || name == "SI_IF_BREAK")
      return true;
    if (name.starts_with("S_AND_B") &&
        any_of(user.explicit_uses(), [&](const MachineOperand &use) {
          return use.isReg() && use.getReg().isPhysical() &&
                 StringRef(registerInfo.getName(use.getReg()))
                     .starts_with("EXEC");
        }))
      return true;
    bool isLogic = user.isCopy() ||
                   is_contained({"S_AND", "S_OR", "S_XOR", "S_NOT", "S_NAND",
                                 "S_NOR", "S_XNOR", "S_ANDN2", "S_ORN2"},
                                name.split("_B").first);
    return isLogic && depth && user.getOperand(0).getReg().isVirtual() &&
           ignoresInactiveLanes(user.getOperand(0).getReg(), depth - 1);
  });
}

/// A scalar bool becomes a lane mask by a select, and not by a vector compare.
bool ConditionForwarder::selectMask(MachineInstr &compare) const {
  static const unsigned narrow = findOpcode("S_CSELECT_B32"),
                        wide = findOpcode("S_CSELECT_B64");
  Register mask = compare.getOperand(0).getReg();
  MachineInstr *save = getConstant(compare.getOperand(1)) == 0
                           ? findSave(compare.getOperand(2))
                           : nullptr;
  if (!save || !mask.isVirtual() || !ignoresInactiveLanes(mask))
    return false;
  build(*save, getBits(mask) == 32 ? narrow : wide, mask).addImm(-1).addImm(0);
  compare.eraseFromParent();
  return true;
}

/// The scalar compare whose result `save` copies; or null.
static MachineInstr *findCompare(MachineInstr &save, Register scc) {
  MachineInstr *setter = save.getPrevNode();
  while (setter && !setter->definesRegister(scc, /*TRI=*/nullptr))
    setter = setter->getPrevNode();
  return setter && names::getName(*setter).starts_with("S_CMP_") &&
                 none_of(setter->explicit_uses(),
                         [](const MachineOperand &use) {
                           return use.isReg() && use.getReg().isPhysical();
                         })
             ? setter
             : nullptr;
}

/// Some pseudo-instructions do not declare what their expansions write.
static bool mayOverwrite(const MachineInstr &instr, Register scc) {
  return instr.modifiesRegister(scc, /*TRI=*/nullptr) || instr.isCall() ||
         instr.isInlineAsm() || instr.usesCustomInsertionHook();
}

void ConditionForwarder::run(MachineBasicBlock &block) {
  static const unsigned notEqual = findOpcode("V_CMP_NE_U32_e64"),
                        bitAnd = findOpcode("S_AND_B32");
  static const unsigned logic[] = {bitAnd, findOpcode("S_OR_B32"),
                                   findOpcode("S_XOR_B32")};
  Register scc = getSCC();
  // The save whose value SCC has, and the instruction that gave it that.
  const MachineInstr *held = nullptr;
  MachineInstr *setter = nullptr;
  for (MachineInstr &instr : make_early_inc_range(block)) {
    if (instr.getOpcode() == notEqual && selectMask(instr))
      continue;
    // A mask of a saved condition changes nothing, but would overwrite SCC.
    if (MachineInstr *save =
            instr.getOpcode() == bitAnd && instr.getOperand(3).isDead()
                ? findSave(instr.getOperand(0))
                : nullptr) {
      build(instr, TargetOpcode::COPY, instr.getOperand(0).getReg())
          .addReg(save->getOperand(0).getReg());
      instr.eraseFromParent();
      continue;
    }
    if (instr.isCopy() && instr.getOperand(1).getReg() == scc)
      held = &instr;
    if (!instr.isCopy() || instr.getOperand(0).getReg() != scc) {
      if (mayOverwrite(instr, scc)) {
        held = nullptr;
        setter = &instr;
      }
      continue;
    }
    // Logic sets SCC if its result is not zero, just as the copy would.
    if (setter && is_contained(logic, setter->getOpcode()) &&
        findDef(instr.getOperand(1), setter->getOpcode()) == setter) {
      setter->getOperand(3).setIsDead(false);
      instr.eraseFromParent();
      continue;
    }
    setter = nullptr;
    MachineInstr *save = findSave(instr.getOperand(1));
    MachineInstr *compare =
        save && save != held ? findCompare(*save, scc) : nullptr;
    if (compare)
      block.insert(instr, function.CloneMachineInstr(compare));
    if (compare || (save && save == held))
      instr.eraseFromParent();
    held = save;
  }
}

bool selection::forwardConditions(MachineFunction &function) {
  ConditionForwarder forwarder(function);
  for (MachineBasicBlock &block : function)
    forwarder.run(block);
  return true;
}
