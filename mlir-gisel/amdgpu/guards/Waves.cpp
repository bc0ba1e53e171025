//===- Waves.cpp - Keeps selected code right for whole waves --------------===//
//
// LLVM's machine passes reason about one thread. These guards restore what they
// break for the other lanes.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "mlir-gisel/amdgpu/names/WaveFlow.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

static Register getExec(const MachineFunction &function) {
  static const Register exec =
      guards::findRegister(function.getSubtarget(), "EXEC");
  return exec;
}

/// Whether `block` follows a loop that takes the lanes one value at a time.
static bool endsWaterfall(const MachineBasicBlock &block) {
  if (block.pred_size() != 1)
    return false;
  auto endsWith = [&](StringRef prefix) {
    return any_of((*block.pred_begin())->terminators(),
                  [&](const MachineInstr &instr) {
                    return guards::getName(instr).starts_with(prefix);
                  });
  };
  return endsWith("S_XOR_") &&
         (endsWith("SI_WATERFALL_LOOP") || endsWith("S_CBRANCH_EXECNZ"));
}

/// After a waterfall the lanes come back in a terminator, and the register
/// allocator would put its copies in front of that.
static bool reconvergeAfterWaterfalls(MachineFunction &function) {
  bool changed = false;
  for (MachineBasicBlock &block : function) {
    if (block.empty() || !endsWaterfall(block))
      continue;
    StringRef name = guards::getName(block.front());
    if (!name.consume_back("_term"))
      continue;
    guards::setOpcode(block.front(),
                      guards::findOpcode(function.getSubtarget(), name));
    changed = true;
  }
  return changed;
}

bool guards::reconvergeFirst(MachineFunction &function) {
  MachineRegisterInfo &registers = function.getRegInfo();
  bool changed = reconvergeAfterWaterfalls(function);
  for (const DivergentRegion &region : findDivergentRegions(function)) {
    MachineBasicBlock &join = *region.join;
    auto end = find_if(join, [](const MachineInstr &instr) {
      return getName(instr) == "SI_END_CF";
    });
    if (end == join.end())
      continue;
    // A mask that is defined here would be copied before the lanes are back.
    MachineOperand &mask = end->getOperand(0);
    const MachineInstr *def = registers.getVRegDef(mask.getReg());
    while (def->getParent() == &join &&
           (def->isFullCopy() || (def->isPHI() && join.pred_size() == 1)) &&
           def->getOperand(1).getReg().isVirtual() &&
           registers.constrainRegClass(def->getOperand(1).getReg(),
                                       registers.getRegClass(mask.getReg()))) {
      mask.setReg(def->getOperand(1).getReg());
      def = registers.getVRegDef(mask.getReg());
    }
    if (def->getParent() == &join && !def->isPHI())
      reportFault(function.getFunction(),
                  "the lanes of a divergent branch meet too late");
    registers.clearKillFlags(mask.getReg());
    MachineInstr *moved = end->removeFromParent();
    join.insert(join.getFirstNonPHI(), moved);
    changed = true;
  }
  return changed;
}

/// The instruction that brings waiting lanes back into `block`, or null.
/// `early` gets those in front of it that act on the active lanes.
static MachineInstr *findReconvergence(MachineBasicBlock &block, Register exec,
                                       SmallVectorImpl<MachineInstr *> &early) {
  const TargetRegisterInfo *info =
      block.getParent()->getSubtarget().getRegisterInfo();
  bool runsWholeWave = false;
  for (MachineInstr &instr : block) {
    StringRef name = guards::getName(instr);
    if (instr.isCall() || !instr.modifiesRegister(exec, info)) {
      if (!runsWholeWave && instr.readsRegister(exec, info) &&
          !name.contains("WWM"))
        early.push_back(&instr);
    } else if (runsWholeWave || (name.starts_with("S_OR_SAVEEXEC") &&
                                 instr.getOperand(1).isImm())) {
      runsWholeWave = !runsWholeWave;
    } else {
      return name.starts_with("S_OR_") || endsWaterfall(block) ? &instr
                                                               : nullptr;
    }
  }
  return nullptr;
}

bool guards::sinkBehindReconvergence(MachineFunction &function) {
  const TargetRegisterInfo &info = *function.getSubtarget().getRegisterInfo();
  Register exec = getExec(function);
  // Whether `early` may run after `late`.
  auto commute = [&](const MachineInstr &early, const MachineInstr &late) {
    return none_of(early.operands(), [&](const MachineOperand &operand) {
      return operand.isReg() && !info.regsOverlap(operand.getReg(), exec) &&
             (late.modifiesRegister(operand.getReg(), &info) ||
              (operand.isDef() && late.readsRegister(operand.getReg(), &info)));
    });
  };

  bool changed = false;
  for (MachineBasicBlock &block : drop_begin(function)) {
    SmallVector<MachineInstr *> early;
    MachineInstr *end = findReconvergence(block, exec, early);
    if (!end)
      continue;
    for (MachineInstr *instr : reverse(early)) {
      if (end->isTerminator() ||
          !all_of(make_range(std::next(instr->getIterator()),
                             std::next(end->getIterator())),
                  [&](const MachineInstr &late) {
                    return late.isDebugInstr() || commute(*instr, late);
                  }))
        reportFault(function.getFunction(),
                    "a vector instruction runs before its lanes are back");
      for (MachineInstr &passed :
           make_range(block.instr_begin(), std::next(end->getIterator())))
        passed.clearKillInfo();
      block.insertAfter(end, instr->removeFromParent());
      changed = true;
    }
  }
  return changed;
}

/// Whether a vector register could take the place of `use`. A lane mask fails
/// this, and is the one scalar that may be read after its loop.
static bool isReadAsData(const MachineOperand &use,
                         const TargetRegisterClass &vectors) {
  const MachineInstr &reader = *use.getParent();
  const MachineFunction &function = *reader.getMF();
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  const TargetRegisterInfo &info = *subtarget.getRegisterInfo();
  if (reader.isCopy() || reader.isPHI() || reader.isRegSequence() ||
      reader.isInsertSubreg())
    return guards::isInVectorRegisters(function, reader.getOperand(0).getReg());
  const TargetRegisterClass *allowed = reader.getRegClassConstraint(
      use.getOperandNo(), subtarget.getInstrInfo(), &info);
  return allowed && info.getCommonSubClass(allowed, &vectors);
}

/// Whether `reg` is the same in each trip of `loop`, by its definition alone.
static bool isInvariant(Register reg, const guards::DivergentRegion &loop,
                        const MachineRegisterInfo &registers, unsigned depth) {
  const MachineInstr *def =
      reg.isVirtual() ? registers.getVRegDef(reg) : nullptr;
  if (!def)
    return reg.isVirtual() || registers.isConstantPhysReg(reg);
  if (!loop.contains(def->getParent()))
    return true;
  return depth && !def->isPHI() && !def->hasUnmodeledSideEffects() &&
         (!def->mayLoad() || def->isDereferenceableInvariantLoad()) &&
         all_of(def->all_uses(), [&](const MachineOperand &use) {
           return isInvariant(use.getReg(), loop, registers, depth - 1);
         });
}

/// Copies the scalar that `use` reads to a vector register, in each trip.
/// Returns false if its reader can take no such register.
static bool readThroughVector(MachineOperand &use, MachineInstr &def) {
  MachineFunction &function = *def.getMF();
  MachineRegisterInfo &registers = function.getRegInfo();
  const TargetRegisterInfo &info = *registers.getTargetRegisterInfo();
  const TargetRegisterClass &vectors = guards::findVectorClass(
      function.getSubtarget(),
      use.getSubReg()
          ? info.getSubRegIdxSize(use.getSubReg())
          : unsigned(info.getRegSizeInBits(use.getReg(), registers)));
  if (!isReadAsData(use, vectors))
    return false;
  Register copy = registers.createVirtualRegister(&vectors);
  MachineBasicBlock &block = *def.getParent();
  BuildMI(block, block.SkipPHIsAndLabels(std::next(def.getIterator())),
          def.getDebugLoc(),
          function.getSubtarget().getInstrInfo()->get(TargetOpcode::COPY), copy)
      .addReg(use.getReg(), {}, use.getSubReg())
      // Or else it would be taken for a copy that can be made at any time.
      .addReg(getExec(function), RegState::Implicit);
  use.setReg(copy);
  use.setSubReg(0);
  return true;
}

bool guards::keepScalarsInLoops(MachineFunction &function) {
  constexpr unsigned searchDepth = 4;
  MachineRegisterInfo &registers = function.getRegInfo();
  bool changed = false;
  for (const DivergentRegion &loop : findDivergentRegions(function)) {
    if (!loop.header)
      continue;
    SmallVector<MachineOperand *> escapes;
    for (MachineBasicBlock *block : loop.blocks)
      for (MachineInstr &instr : *block)
        for (MachineOperand &def : instr.all_defs())
          if (Register reg = def.getReg();
              reg.isVirtual() && !isInVectorRegisters(function, reg))
            for (MachineOperand &use : registers.use_nodbg_operands(reg))
              if (!loop.contains(use.getParent()->getParent()) &&
                  !isInvariant(reg, loop, registers, searchDepth))
                escapes.push_back(&use);
    for (MachineOperand *use : escapes)
      changed |= readThroughVector(*use, *registers.getVRegDef(use->getReg()));
  }
  return changed;
}
