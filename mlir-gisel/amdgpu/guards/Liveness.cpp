//===- Liveness.cpp - Guards for register allocation ----------------------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

static void recompute(LiveIntervals &intervals, Register reg) {
  intervals.removeInterval(reg);
  intervals.createAndComputeVirtRegInterval(reg);
}

bool guards::refreshLiveness(MachineFunction &function,
                             LiveVariables *liveness) {
  if (!liveness)
    return false;
  const MachineRegisterInfo &registers = function.getRegInfo();
  auto isUndef = [](const MachineOperand &use) { return use.isUndef(); };
  // That pass ends a value's life early with a phi of it and of nothing.
  for (MachineBasicBlock &block : function)
    for (MachineInstr &phi : block.phis())
      if (any_of(phi.all_uses(), isUndef))
        for (MachineOperand &operand : phi.operands())
          if (operand.isReg() && registers.hasOneDef(operand.getReg()))
            liveness->recomputeForSingleDefVirtReg(operand.getReg());
  return false;
}

bool guards::hoistSpillRegisters(MachineFunction &function,
                                 LiveIntervals *intervals) {
  if (function.size() == 1)
    return false;
  MachineRegisterInfo &registers = function.getRegInfo();
  SmallVector<MachineInstr *> starts;
  for (MachineBasicBlock &block : drop_begin(function))
    for (MachineInstr &instr : block)
      if (instr.isImplicitDef() && instr.getOperand(0).getReg().isVirtual() &&
          any_of(registers.use_nodbg_instructions(instr.getOperand(0).getReg()),
                 [](const MachineInstr &user) {
                   return getName(user) == "SI_SPILL_S32_TO_VGPR";
                 }))
        starts.push_back(&instr);

  MachineBasicBlock &entry = function.front();
  for (MachineInstr *start : starts) {
    if (intervals)
      intervals->RemoveMachineInstrFromMaps(*start);
    entry.insert(entry.getFirstTerminator(), start->removeFromParent());
    if (!intervals)
      continue;
    intervals->InsertMachineInstrInMaps(*start);
    recompute(*intervals, start->getOperand(0).getReg());
  }
  return !starts.empty();
}

/// The parts of `interval` that a phi joins at `block`, though they hold
/// nothing at the end of `source` while other parts do.
static LaneBitmask findMissingParts(const LiveInterval &interval,
                                    const MachineBasicBlock &block,
                                    const MachineBasicBlock &source,
                                    const LiveIntervals &intervals) {
  LaneBitmask missing;
  if (intervals.isLiveOutOfMBB(interval, &source))
    for (const LiveInterval::SubRange &part : interval.subranges())
      if (intervals.isLiveInToMBB(part, &block) &&
          !intervals.isLiveOutOfMBB(part, &source))
        missing |= part.LaneMask;
  return missing;
}

bool guards::completeTuples(MachineFunction &function,
                            LiveIntervals *intervals) {
  if (!intervals || function.size() == 1)
    return false;
  const MachineRegisterInfo &registers = function.getRegInfo();
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  bool changed = false;
  for (unsigned number : seq(registers.getNumVirtRegs())) {
    Register reg = Register::index2VirtReg(number);
    if (!intervals->hasInterval(reg) ||
        !intervals->getInterval(reg).hasSubRanges())
      continue;
    const LiveInterval &interval = intervals->getInterval(reg);
    MapVector<MachineBasicBlock *, LaneBitmask> gaps;
    for (const VNInfo *value : interval.vnis()) {
      if (value->isUnused() || !value->isPHIDef())
        continue;
      MachineBasicBlock &block = *intervals->getMBBFromIndex(value->def);
      for (MachineBasicBlock *source : block.predecessors())
        if (LaneBitmask missing =
                findMissingParts(interval, block, *source, *intervals);
            missing.any())
          gaps[source] |= missing;
    }
    for (auto [source, missing] : gaps) {
      SmallVector<unsigned> parts;
      subtarget.getRegisterInfo()->getCoveringSubRegIndexes(
          registers.getRegClass(reg), missing, parts);
      for (unsigned part : parts)
        intervals->InsertMachineInstrInMaps(
            *BuildMI(*source, source->getFirstTerminator(), DebugLoc(),
                     subtarget.getInstrInfo()->get(TargetOpcode::IMPLICIT_DEF))
                 .addDef(reg, {}, part));
    }
    if (!gaps.empty())
      recompute(*intervals, reg);
    changed |= !gaps.empty();
  }
  return changed;
}
