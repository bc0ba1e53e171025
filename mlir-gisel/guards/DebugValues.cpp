//===- DebugValues.cpp - Gets debug values past register bank selection ---===//

#include "mlir-gisel/guards/Guards.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

/// The target flag of an immediate that stands for a register.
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
    if (!operand.isReg() || !operand.getReg() || operand.getSubReg())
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
    operand.ChangeToRegister(
        reg.isVirtual() && function.getRegInfo().def_empty(reg) ? Register()
                                                                : reg,
        /*isDef=*/false);
    return true;
  });
}

namespace {
/// The debug instructions that are out of their function while one pass runs.
/// Each goes back beside a real one, or else to the edge of its block.
struct LiftedInstrs {
  DenseMap<const MachineInstr *, SmallVector<MachineInstr *, 2>> byAnchor;
  SmallVector<std::pair<MachineBasicBlock *, MachineInstr *>> unanchored;
};
} // namespace

static thread_local LiftedInstrs lifted;

template <typename Range>
static void lift(MachineBasicBlock &block, Range &&instrs) {
  const MachineInstr *anchor = nullptr;
  SmallVector<MachineInstr *> found;
  for (MachineInstr &instr : instrs) {
    if (!instr.isDebugInstr()) {
      // PHI elimination may erase an undefined input.
      anchor = instr.isImplicitDef() ? anchor : &instr;
      continue;
    }
    found.push_back(&instr);
    if (anchor)
      lifted.byAnchor[anchor].push_back(&instr);
    else
      lifted.unanchored.emplace_back(&block, &instr);
  }
  for (MachineInstr *instr : found)
    instr->removeFromParent();
}

template <guards::Anchor Side>
bool guards::liftDebugInstrs(MachineFunction &function) {
  lifted = LiftedInstrs();
  // Without that scheduler, nothing would bring them back.
  if (Side == Anchor::Previous &&
      cl::getRegisteredOptions().lookup("disable-post-ra")->getNumOccurrences())
    return false;
  if (function.getFunction().getSubprogram())
    for (MachineBasicBlock &block : function)
      Side == Anchor::Previous ? lift(block, block)
                               : lift(block, reverse(block));
  return false;
}

template <guards::Anchor Side>
bool guards::dropDebugInstrsBack(MachineFunction &function) {
  if (!function.getFunction().getSubprogram())
    return false;
  // Each list starts at its anchor, so the farthest goes in first.
  for (MachineBasicBlock &block : function)
    for (MachineInstr &anchor : make_early_inc_range(block))
      if (auto found = lifted.byAnchor.find(&anchor);
          found != lifted.byAnchor.end())
        for (MachineInstr *instr : reverse(found->second))
          Side == Anchor::Previous ? block.insertAfter(&anchor, instr)
                                   : block.insert(&anchor, instr);
  for (auto [block, instr] : reverse(lifted.unanchored))
    block->insert(Side == Anchor::Previous ? block->begin()
                                           : block->getFirstTerminator(),
                  instr);
  lifted = LiftedInstrs();
  return false;
}

template bool
guards::liftDebugInstrs<guards::Anchor::Previous>(MachineFunction &);
template bool guards::liftDebugInstrs<guards::Anchor::Next>(MachineFunction &);
template bool
guards::dropDebugInstrsBack<guards::Anchor::Previous>(MachineFunction &);
template bool
guards::dropDebugInstrsBack<guards::Anchor::Next>(MachineFunction &);
