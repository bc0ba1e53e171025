//===- DebugValues.cpp - Gets debug values past register bank selection ---===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/CodeGen/MachineInstrBundle.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

/// The target flag of an immediate that stands for a register.
constexpr unsigned hiddenRegister = 1;

static bool updateDebugOperands(MachineFunction &function,
                                function_ref<bool(MachineOperand &)> update) {
  if (!function.getFunction().getParent()->getNamedMetadata("llvm.dbg.cu"))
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

bool guards::forgetErasedRegisters(MachineFunction &function) {
  return updateDebugOperands(function, [&](MachineOperand &operand) {
    if (!operand.isReg() || !operand.getReg().isVirtual() ||
        !function.getRegInfo().def_empty(operand.getReg()))
      return false;
    operand.setReg(Register());
    operand.setSubReg(0);
    return true;
  });
}

template <typename Range>
static void lift(MachineBasicBlock &block, Range &&instrs,
                 guards::Stash &stash) {
  const MachineInstr *anchor = nullptr;
  for (MachineInstr &instr : instrs) {
    if (instr.isDebugInstr())
      stash.lifted.push_back({&instr, &block, anchor});
    // PHI elimination may erase an undefined input.
    else if (!instr.isImplicitDef())
      anchor = &instr;
  }
}

bool guards::liftDebugInstrs(MachineFunction &function, Stash &stash) {
  stash.lifted.clear();
  if (!function.getFunction().getSubprogram() ||
      function.getTarget().getOptLevel() == CodeGenOptLevel::None)
    return false;
  // Copies for phis go in front of a block's first instruction.
  for (MachineBasicBlock &block : function)
    function.getProperties().hasNoVRegs() ? lift(block, block, stash)
                                          : lift(block, reverse(block), stash);
  for (LiftedInstr &each : stash.lifted)
    each.instr->removeFromParent();
  return false;
}

bool guards::liftDebugInstrsForScheduler(MachineFunction &function,
                                         Stash &stash) {
  // Without that scheduler, nothing would bring them back.
  return function.getProperties().hasNoVRegs() &&
         !cl::getRegisteredOptions()
              .lookup("disable-post-ra")
              ->getNumOccurrences() &&
         liftDebugInstrs(function, stash);
}

bool guards::dropDebugInstrsBack(MachineFunction &function, Stash &stash) {
  if (stash.lifted.empty())
    return false;
  DenseMap<const MachineInstr *, MachineInstr *> bundles;
  for (MachineBasicBlock &block : function)
    for (MachineInstr &instr : block.instrs())
      bundles[&instr] = &*getBundleStart(instr.getIterator());
  bool follows = function.getProperties().hasNoVRegs();
  // The farthest from its anchor goes in first.
  for (auto [instr, block, anchor] : reverse(stash.lifted)) {
    if (MachineInstr *bundle = bundles.lookup(anchor))
      bundle->getParent()->insert(
          std::next(MachineBasicBlock::iterator(bundle), follows), instr);
    else
      block->insert(follows ? block->begin() : block->getFirstTerminator(),
                    instr);
  }
  stash.lifted.clear();
  return false;
}

bool guards::listCompileUnits(Module &module) {
  NamedMDNode *listed = module.getNamedMetadata("llvm.dbg.cu");
  if (!listed)
    return false;
  DebugInfoFinder finder;
  finder.processModule(module);
  for (DICompileUnit *unit : finder.compile_units())
    if (!is_contained(listed->operands(), unit))
      listed->addOperand(unit);
  return true;
}
