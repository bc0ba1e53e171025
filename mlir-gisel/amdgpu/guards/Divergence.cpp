//===- Divergence.cpp - Gives each lane its own value where lanes meet ----===//
//
// Register bank selection follows data: it uses the scalar unit where all
// operands are scalar. That is right as long as all lanes came the same way.
// Where they did not, at the join of a divergent region, this pass decides:
//
// - A value that differs between the ways is in a vector register.
// - A bool is a lane mask, and each way writes only the bits of its own lanes.
// - A value leaves a divergent loop only as one of those two.
//
// It takes the place of LLVM's lowering, and needs no uniformity analysis.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "mlir-gisel/amdgpu/names/WaveFlow.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;
using namespace mlir::gmir::guards;

constexpr LLT s1 = LLT::scalar(1);

namespace {
/// The scalar instructions on a mask of one wave size.
struct MaskOpcodes {
  MaskOpcodes(const TargetSubtargetInfo &subtarget, StringRef bits,
              StringRef execName)
      : bitAnd(findOpcode(subtarget, "S_AND_B" + bits)),
        bitAndNot(findOpcode(subtarget, "S_ANDN2_B" + bits)),
        bitOr(findOpcode(subtarget, "S_OR_B" + bits)),
        bitOrNot(findOpcode(subtarget, "S_ORN2_B" + bits)),
        exec(findRegister(subtarget, execName)) {}

  static const MaskOpcodes &get(const TargetSubtargetInfo &subtarget) {
    static const MaskOpcodes narrow(subtarget, "32", "EXEC_LO"),
        wide(subtarget, "64", "EXEC");
    return subtarget.checkFeatures("+wavefrontsize32") ? narrow : wide;
  }

  unsigned bitAnd, bitAndNot, bitOr, bitOrNot;
  Register exec;
};

class DivergenceLowering {
public:
  explicit DivergenceLowering(MachineFunction &function)
      : function(function), registers(function.getRegInfo()), builder(function),
        opcodes(MaskOpcodes::get(function.getSubtarget())),
        maskClass(findClass(function.getSubtarget(),
                            registers.getTargetRegisterInfo()->getRegSizeInBits(
                                opcodes.exec, registers) == 32
                                ? "SReg_32_XM0_XEXEC"
                                : "SReg_64_XEXEC")) {}

  void run();

private:
  std::optional<bool> getConstant(Register reg) const;
  void setBank(Register reg, StringRef bank);
  void moveToEnd(MachineBasicBlock &block) {
    builder.setInsertPt(block, block.getFirstTerminator());
    builder.setDebugLoc({});
  }

  Register createMask() {
    return registers.createVirtualRegister({&maskClass, s1});
  }
  Register buildMask(Register flag);
  /// `own` for the active lanes, and `others` for the rest.
  Register buildMerge(Register others, Register own);

  void keepExecutionMasksScalar();
  Register collectOverTrips(const DivergentRegion &loop, Register flag);
  void carryOut(const DivergentRegion &loop, Register value);
  void mergeWays(const DivergentRegion &region, GPhi &phi);
  void selectBoolPhi(MachineInstr &phi);

  MachineFunction &function;
  MachineRegisterInfo &registers;
  MachineIRBuilder builder;
  const MaskOpcodes &opcodes;
  const TargetRegisterClass &maskClass;
  DenseSet<Register> executionMasks;
};
} // namespace

std::optional<bool> DivergenceLowering::getConstant(Register reg) const {
  std::optional<APInt> known = getIConstantVRegVal(reg, registers);
  return known ? std::optional(!known->isZero()) : std::nullopt;
}

void DivergenceLowering::setBank(Register reg, StringRef bank) {
  if (!registers.getRegClassOrRegBank(reg))
    registers.setRegBank(reg, getBank(function, bank));
}

Register DivergenceLowering::buildMask(Register flag) {
  if (registers.getRegClassOrNull(flag) == &maskClass)
    return flag;
  Register mask = createMask();
  if (isUndefined(registers, flag))
    builder.buildInstr(TargetOpcode::IMPLICIT_DEF).addDef(mask);
  else
    builder.buildCopy(mask, flag);
  return mask;
}

Register DivergenceLowering::buildMerge(Register others, Register own) {
  if (isUndefined(registers, own))
    return others;
  std::optional<bool> knownOthers = getConstant(others),
                      knownOwn = getConstant(own);
  if (knownOwn && knownOwn == knownOthers)
    return own;
  auto build = [&](unsigned opcode, Register a, Register b) {
    MachineInstr *instr = builder.buildInstr(opcode, {createMask()}, {a, b});
    for (MachineOperand &condition : instr->implicit_operands())
      condition.setIsDead();
    return instr->getOperand(0).getReg();
  };
  if (knownOwn)
    return build(*knownOwn ? opcodes.bitOr : opcodes.bitAndNot,
                 buildMask(others), opcodes.exec);
  if (knownOthers)
    return build(*knownOthers ? opcodes.bitOrNot : opcodes.bitAnd,
                 buildMask(own), opcodes.exec);
  Register kept = build(opcodes.bitAndNot, buildMask(others), opcodes.exec);
  return build(opcodes.bitOr, kept,
               build(opcodes.bitAnd, buildMask(own), opcodes.exec));
}

/// What the control-flow pseudos hand each other is one value for the whole
/// wave, wherever its lanes came from.
void DivergenceLowering::keepExecutionMasksScalar() {
  SmallVector<Register> pending;
  auto addUses = [&](const MachineInstr &instr) {
    for (const MachineOperand &use : instr.all_uses())
      if (use.getReg().isVirtual() && registers.getType(use.getReg()) != s1)
        pending.push_back(use.getReg());
  };
  for (const MachineBasicBlock &block : function) {
    for (const MachineInstr &instr : block) {
      const auto *call = dyn_cast<GIntrinsic>(&instr);
      if (call ? call->is(Intrinsic::amdgcn_end_cf) ||
                     call->is(Intrinsic::amdgcn_if_break)
               : instr.isTerminator() &&
                     is_contained({"SI_ELSE", "SI_LOOP"}, getName(instr)))
        addUses(instr);
    }
  }
  while (!pending.empty()) {
    Register reg = pending.pop_back_val();
    const MachineInstr *def = registers.getVRegDef(reg);
    if (!executionMasks.insert(reg).second || !def)
      continue;
    if (def->isPHI() || def->isCopy())
      addUses(*def);
    if (def->isPHI() || def->isCopy() || isUndefined(registers, reg) ||
        getConstant(reg))
      setBank(reg, "SGPR");
  }
}

/// A mask with the value that `flag` had in each lane's last trip.
Register DivergenceLowering::collectOverTrips(const DivergentRegion &loop,
                                              Register flag) {
  Register earlier = createMask();
  builder.setInsertPt(*loop.header, loop.header->begin());
  auto phi = builder.buildInstr(TargetOpcode::PHI).addDef(earlier);
  moveToEnd(*loop.fork);
  Register collected = buildMerge(earlier, flag);
  for (MachineBasicBlock *source : loop.header->predecessors()) {
    Register input = source == loop.fork ? collected : earlier;
    if (!loop.contains(source)) {
      moveToEnd(*source);
      input = createMask();
      builder.buildInstr(TargetOpcode::IMPLICIT_DEF).addDef(input);
    }
    phi.addUse(input).addMBB(source);
  }
  return collected;
}

/// A value in a vector register needs its phi too: that keeps the selector from
/// computing it again after the loop, out of scalars from the last trip.
void DivergenceLowering::carryOut(const DivergentRegion &loop, Register value) {
  SmallVector<MachineOperand *> readers;
  for (MachineOperand &use : registers.use_nodbg_operands(value))
    if (!loop.contains(use.getParent()->getParent()))
      readers.push_back(&use);
  LLT type = registers.getType(value);
  if (readers.empty() || executionMasks.contains(value) ||
      isUndefined(registers, value) ||
      getAnyConstantVRegValWithLookThrough(value, registers,
                                           /*LookThroughInstrs=*/false))
    return;

  Register carried = type == s1 ? collectOverTrips(loop, value) : Register();
  for (MachineOperand *use : readers) {
    MachineInstr &reader = *use->getParent();
    if (type != s1 && reader.isPHI() && reader.getParent() == loop.join) {
      setBank(reader.getOperand(0).getReg(), "VGPR");
      continue;
    }
    if (!carried) {
      if (!type.isValid() || loop.join->pred_size() != 1)
        reportFault(function.getFunction(),
                    "a value cannot be carried out of a divergent loop");
      carried = registers.createGenericVirtualRegister(type);
      setBank(carried, "VGPR");
      builder.setInsertPt(*loop.join, loop.join->begin());
      builder.buildInstr(TargetOpcode::G_PHI)
          .addDef(carried)
          .addUse(value)
          .addMBB(loop.fork);
    }
    use->setReg(carried);
  }
}

/// The wave passes through the region even if some lanes skip it. So each edge
/// from inside must also bring what those lanes left the fork with.
void DivergenceLowering::mergeWays(const DivergentRegion &region, GPhi &phi) {
  auto getInput = [&](unsigned input) -> MachineOperand & {
    return phi.getOperand(1 + 2 * input);
  };
  auto inputs = seq(phi.getNumIncomingValues());
  MachineOperand &skipping = getInput(*find_if(inputs, [&](unsigned input) {
    return phi.getIncomingBlock(input) == region.fork;
  }));
  Register result = phi.getReg(0), original = skipping.getReg();
  if (isUndefined(registers, original) || executionMasks.contains(result))
    return;
  bool isBool = registers.getType(result) == s1;
  // A bool that is not a mask yet must become one while those lanes are active.
  if (isBool && !getConstant(original)) {
    moveToEnd(*region.fork);
    skipping.setReg(buildMask(original));
  }
  for (unsigned input : inputs) {
    if (!region.contains(phi.getIncomingBlock(input)))
      continue;
    MachineOperand &own = getInput(input);
    moveToEnd(*phi.getIncomingBlock(input));
    if (isBool)
      own.setReg(own.getReg() == original
                     ? skipping.getReg()
                     : buildMerge(skipping.getReg(), own.getReg()));
    else if (own.getReg() != original)
      setBank(result, "VGPR");
  }
}

/// With the ways merged, a phi of bools only picks a whole mask.
void DivergenceLowering::selectBoolPhi(MachineInstr &phi) {
  setOpcode(phi, TargetOpcode::PHI);
  for (unsigned index = 1; index < phi.getNumOperands(); index += 2) {
    moveToEnd(*phi.getOperand(index + 1).getMBB());
    phi.getOperand(index).setReg(buildMask(phi.getOperand(index).getReg()));
  }
}

void DivergenceLowering::run() {
  SmallVector<MachineInstr *> boolPhis;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &phi : block.phis()) {
      Register result = phi.getOperand(0).getReg();
      if (isa<GPhi>(phi) && registers.getType(result) == s1) {
        registers.setRegClass(result, &maskClass);
        boolPhis.push_back(&phi);
      }
    }
  }

  keepExecutionMasksScalar();
  SmallVector<DivergentRegion, 0> regions = findDivergentRegions(function);
  for (const DivergentRegion &region : regions) {
    if (!region.header) {
      for (MachineInstr &phi : region.join->phis())
        if (auto *generic = dyn_cast<GPhi>(&phi))
          mergeWays(region, *generic);
      continue;
    }
    SmallVector<Register> values;
    for (MachineBasicBlock *block : region.blocks)
      for (MachineInstr &instr : *block)
        for (MachineOperand &def : instr.all_defs())
          if (def.getReg().isVirtual())
            values.push_back(def.getReg());
    for (Register value : values)
      carryOut(region, value);
  }
  for (MachineInstr *phi : boolPhis)
    selectBoolPhi(*phi);
}

bool mlir::gmir::guards::lowerDivergence(MachineFunction &function) {
  if (function.size() == 1)
    return false;
  DivergenceLowering(function).run();
  return true;
}
