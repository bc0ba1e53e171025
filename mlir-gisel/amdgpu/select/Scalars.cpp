//===- Scalars.cpp - Keeps uniform work in the scalar unit ----------------===//
//
// Register bank selection follows data, with two blind spots: it takes each phi
// of a loop for a vector, and never comes back from the vector unit, as after
// the reciprocal in a uniform division. This pass finds the uniform values,
// gives their phis the scalar bank, and reads a lane where much scalar work
// follows.
//
// It runs after the lowering of divergence, when a value that differs between
// the ways of its lanes has a vector register already.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/names/Names.h"
#include "mlir-gisel/amdgpu/names/WaveFlow.h"
#include "mlir-gisel/amdgpu/select/Selection.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
using namespace mlir::gmir;
using namespace TargetOpcode;

constexpr LLT s1 = LLT::scalar(1), s32 = LLT::scalar(32);

/// `value` as the first active lane has it. `create` makes each new register.
static Register readFirstLane(MachineIRBuilder &builder, Register value,
                              function_ref<DstOp(LLT, bool isScalar)> create) {
  LLT type = builder.getMRI()->getType(value);
  auto read = [&](Register word, LLT own) {
    return builder
        .buildIntrinsic(Intrinsic::amdgcn_readfirstlane,
                        ArrayRef(create(own, /*isScalar=*/true)))
        .addUse(word)
        .getReg(0);
  };
  unsigned size = type.getSizeInBits();
  if (size == 32)
    return read(value, type);
  if (size < 32) {
    auto word = builder.buildAnyExt(create(s32, /*isScalar=*/false), value);
    return builder
        .buildTrunc(create(type, /*isScalar=*/true), read(word.getReg(0), s32))
        .getReg(0);
  }
  auto halves = builder.buildInstr(
      G_UNMERGE_VALUES,
      {create(s32, /*isScalar=*/false), create(s32, /*isScalar=*/false)},
      {value});
  Register low = read(halves.getReg(0), s32),
           high = read(halves.getReg(1), s32);
  return builder
      .buildMergeLikeInstr(create(type, /*isScalar=*/true), {low, high})
      .getReg(0);
}

static bool canReadFirstLane(LLT type) {
  return type.isValid() && !type.isVector() &&
         is_contained({16, 32, 64}, type.getSizeInBits());
}

/// The scalar unit would take the halves apart and join them again.
static bool computesOnHalves(const MachineInstr &instr,
                             const MachineRegisterInfo &registers) {
  return is_contained({G_ADD, G_SUB, G_MUL, G_SHL, G_LSHR, G_ASHR, G_UMIN,
                       G_UMAX, G_SMIN, G_SMAX, G_ABS},
                      instr.getOpcode()) &&
         registers.getType(instr.getOperand(0).getReg()).isVector();
}

namespace {
class ScalarPlanner {
public:
  explicit ScalarPlanner(MachineFunction &function)
      : function(function), registers(function.getRegInfo()),
        subtarget(function.getSubtarget()),
        hasScalarFloats(subtarget.checkFeatures("+salu-float")),
        hasScalarMulHigh(subtarget.checkFeatures("+gfx9-insts")),
        hasScalarBytes(subtarget.checkFeatures("+scalar-dwordx3-loads")),
        isWave32(subtarget.checkFeatures("+wavefrontsize32")),
        // A pixel shader may go on after all its lanes are gone.
        hasFirstLane(function.getFunction().getCallingConv() !=
                     CallingConv::AMDGPU_PS) {}

  void run();

private:
  /// What is true of an instruction whose operands are uniform and scalar.
  enum Unit : uint8_t {
    /// Its results may still differ between lanes.
    Varying,
    Vector,
    Scalar,
    /// It is scalar whatever its operands are.
    AlwaysScalar
  };
  Unit classify(const MachineInstr &instr) const;
  Unit classifyLoad(const GAnyLoad &load) const;
  Unit classifyGeneric(const MachineInstr &instr) const;
  Unit getUnit(const MachineInstr &instr) const {
    Register result =
        instr.getNumExplicitDefs() ? instr.getOperand(0).getReg() : Register();
    return result.isVirtual() ? units[result.virtRegIndex()] : Varying;
  }

  /// Adds `seeds`, and all that is computed from them, to `set`.
  void spread(BitVector &set, SmallVectorImpl<Register> &seeds) const;
  bool isScalarWork(const MachineInstr &instr) const;
  bool leadsToScalarWork(Register value) const;
  void moveToScalarUnit(Register value);
  void moveToVectorUnit(MachineInstr &instr);

  MachineFunction &function;
  MachineRegisterInfo &registers;
  const TargetSubtargetInfo &subtarget;
  bool hasScalarFloats, hasScalarMulHigh, hasScalarBytes, isWave32,
      hasFirstLane;
  /// Both go by the number of a register.
  SmallVector<Unit, 0> units;
  BitVector divergent;
  /// Where lanes that went different ways meet.
  SmallPtrSet<const MachineBasicBlock *, 8> joins;
};
} // namespace

auto ScalarPlanner::classifyLoad(const GAnyLoad &load) const -> Unit {
  const MachineMemOperand &access = load.getMMO();
  unsigned space = registers.getType(load.getPointerReg()).getAddressSpace();
  if (!load.isSimple() ||
      (space != AMDGPUAS::LOCAL_ADDRESS && space != AMDGPUAS::GLOBAL_ADDRESS &&
       space != AMDGPUAS::CONSTANT_ADDRESS))
    return Varying;
  // The back end's first flag says that nothing has written there.
  bool isUnchanged = space == AMDGPUAS::CONSTANT_ADDRESS ||
                     access.isInvariant() ||
                     access.getFlags() & MachineMemOperand::MOTargetFlag1;
  return space != AMDGPUAS::LOCAL_ADDRESS && isUnchanged &&
                 (access.getAlign() >= 4 || hasScalarBytes)
             ? Scalar
             : Vector;
}

auto ScalarPlanner::classifyGeneric(const MachineInstr &instr) const -> Unit {
  auto getBits = [&](unsigned operand) {
    return registers.getType(instr.getOperand(operand).getReg())
        .getSizeInBits();
  };
  if (computesOnHalves(instr, registers))
    return Vector;
  switch (instr.getOpcode()) {
  case G_ICMP:
    return getBits(2) == 32 ||
                   (getBits(2) == 64 &&
                    ICmpInst::isEquality(cast<GICmp>(instr).getCond()))
               ? Scalar
               : Vector;
  case G_UMULH:
  case G_SMULH:
    return hasScalarMulHigh ? Scalar : Vector;
  case G_FCMP:
    return hasScalarFloats && getBits(2) <= 32 ? Scalar : Vector;
  case G_FADD:
  case G_FSUB:
  case G_FMUL:
  case G_FMA:
  case G_FMINNUM:
  case G_FMAXNUM:
  case G_FFLOOR:
  case G_FCEIL:
  case G_INTRINSIC_TRUNC:
  case G_INTRINSIC_ROUNDEVEN:
  case G_FPEXT:
  case G_FPTRUNC:
  case G_FPTOSI:
  case G_FPTOUI:
  case G_SITOFP:
  case G_UITOFP:
    return hasScalarFloats && getBits(0) <= 32 && getBits(1) <= 32 &&
                   registers.getType(instr.getOperand(0).getReg()).isScalar()
               ? Scalar
               : Vector;
  case G_PHI:
  case G_CONSTANT:
  case G_FCONSTANT:
  case G_IMPLICIT_DEF:
  case G_GLOBAL_VALUE:
  case G_FREEZE:
  case G_CONSTANT_FOLD_BARRIER:
  case G_ASSERT_ZEXT:
  case G_ASSERT_SEXT:
  case G_ASSERT_ALIGN:
  case G_BITCAST:
  case G_PTRTOINT:
  case G_INTTOPTR:
  case G_TRUNC:
  case G_ANYEXT:
  case G_ZEXT:
  case G_SEXT:
  case G_SEXT_INREG:
  case G_MERGE_VALUES:
  case G_UNMERGE_VALUES:
  case G_BUILD_VECTOR:
  case G_CONCAT_VECTORS:
  case G_SELECT:
  case G_PTR_ADD:
  case G_ADD:
  case G_SUB:
  case G_MUL:
  case G_UADDO:
  case G_UADDE:
  case G_USUBO:
  case G_USUBE:
  case G_AND:
  case G_OR:
  case G_XOR:
  case G_SHL:
  case G_LSHR:
  case G_ASHR:
  case G_UBFX:
  case G_SBFX:
  case G_UMIN:
  case G_UMAX:
  case G_SMIN:
  case G_SMAX:
  case G_ABS:
  case G_CTPOP:
  case G_CTLZ_ZERO_UNDEF:
  case G_CTTZ_ZERO_UNDEF:
  case G_BITREVERSE:
  case G_FNEG:
  case G_FABS:
    return Scalar;
  default:
    return Vector;
  }
}

auto ScalarPlanner::classify(const MachineInstr &instr) const -> Unit {
  // A bool with a class is a lane mask.
  for (const MachineOperand &def : instr.defs())
    if (Register reg = def.getReg();
        !reg.isVirtual() || (registers.getRegClassOrRegBank(reg) &&
                             (registers.getType(reg) == s1 ||
                              names::isInVectorRegisters(function, reg))))
      return Varying;
  if (instr.isCopy()) {
    Register source = instr.getOperand(1).getReg();
    return source.isPhysical() && names::isInVectorRegisters(function, source)
               ? Varying
               : Scalar;
  }
  // The lanes that bring nothing may hold anything, and be the first.
  if (instr.isPHI() && joins.contains(instr.getParent()) &&
      any_of(instr.all_uses(), [&](const MachineOperand &input) {
        return names::isUndefined(registers, input.getReg());
      }))
    return Varying;
  if (const auto *load = dyn_cast<GAnyLoad>(&instr))
    return classifyLoad(*load);
  if (!instr.isPreISelOpcode())
    return Varying;
  switch (subtarget.getInstrInfo()->getInstructionUniformity(instr)) {
  case InstructionUniformity::AlwaysUniform:
    return AlwaysScalar;
  case InstructionUniformity::Default:
    break;
  default:
    return Varying;
  }
  if (instr.mayLoadOrStore() || instr.hasUnmodeledSideEffects() ||
      instr.isConvergent())
    return Varying;
  if (isTargetSpecificOpcode(instr.getOpcode()))
    return names::getName(instr).contains("_MAD_") ? Scalar : Vector;
  return classifyGeneric(instr);
}

void ScalarPlanner::spread(BitVector &set,
                           SmallVectorImpl<Register> &seeds) const {
  for (Register seed : seeds)
    set.set(seed.virtRegIndex());
  while (!seeds.empty()) {
    for (const MachineInstr &user :
         registers.use_nodbg_instructions(seeds.pop_back_val())) {
      if (getUnit(user) == AlwaysScalar)
        continue;
      for (const MachineOperand &def : user.defs()) {
        Register reg = def.getReg();
        if (!reg.isVirtual() || set.test(reg.virtRegIndex()))
          continue;
        set.set(reg.virtRegIndex());
        seeds.push_back(reg);
      }
    }
  }
}

bool ScalarPlanner::isScalarWork(const MachineInstr &instr) const {
  return getUnit(instr) == Scalar &&
         !divergent.test(instr.getOperand(0).getReg().virtRegIndex());
}

/// The read is one more instruction, and so is each way back.
bool ScalarPlanner::leadsToScalarWork(Register value) const {
  constexpr size_t maxInstrs = 32;
  constexpr int enough = 4;
  auto needsVector = [&](const MachineInstr &user) {
    return isa<GStore, GBuildVector>(user) ||
           (user.isCopy() && !isScalarWork(user));
  };
  SmallSetVector<const MachineInstr *, maxInstrs> work;
  auto addReaders = [&](Register reg) {
    for (const MachineInstr &user : registers.use_nodbg_instructions(reg))
      if (work.size() < maxInstrs && isScalarWork(user))
        work.insert(&user);
  };
  addReaders(value);
  int gain = 0;
  for (size_t i = 0; i < work.size(); ++i) {
    const MachineInstr &instr = *work[i];
    if (isa<GAnyLoad>(instr))
      return true;
    gain += !isa<GPhi, GCastOp, GMergeLikeInstr, GUnmerge, GFreeze>(instr) &&
            !is_contained({COPY, G_BITCAST, G_FNEG, G_FABS}, instr.getOpcode());
    for (const MachineOperand &def : instr.defs()) {
      gain -=
          any_of(registers.use_nodbg_instructions(def.getReg()), needsVector);
      addReaders(def.getReg());
    }
  }
  return gain >= enough;
}

void ScalarPlanner::moveToScalarUnit(Register value) {
  SmallVector<MachineOperand *> uses;
  for (MachineOperand &use : registers.use_nodbg_operands(value))
    if (isScalarWork(*use.getParent()))
      uses.push_back(&use);
  MachineInstr &def = *registers.getVRegDef(value);
  MachineIRBuilder builder(def);
  builder.setInsertPt(*def.getParent(), std::next(def.getIterator()));
  Register scalar;
  if (registers.getType(value) == s1) {
    LLT mask = LLT::scalar(isWave32 ? 32 : 64);
    auto lanes =
        builder.buildIntrinsic(Intrinsic::amdgcn_ballot, {mask}).addUse(value);
    scalar = builder
                 .buildICmp(CmpInst::ICMP_NE, s1, lanes,
                            builder.buildConstant(mask, 0))
                 .getReg(0);
  } else {
    scalar = readFirstLane(builder, value,
                           [](LLT type, bool) { return DstOp(type); });
  }
  for (MachineOperand *use : uses)
    use->setReg(scalar);
}

void ScalarPlanner::moveToVectorUnit(MachineInstr &instr) {
  MachineOperand &source = instr.getOperand(1);
  Register copy = registers.createVirtualRegister(
      {&names::getBank(function, "VGPR"), registers.getType(source.getReg())});
  MachineIRBuilder(instr).buildCopy(copy, source.getReg());
  source.setReg(copy);
}

/// Bank selection would overrule a bank on the phi itself. So the phi is read
/// through a marked read of its first lane, until that pass has run.
constexpr MachineInstr::MIFlag scalarPhiMark = MachineInstr::NoMerge;

static void markAsScalar(MachineInstr &phi) {
  MachineBasicBlock &block = *phi.getParent();
  MachineIRBuilder builder(block, block.getFirstNonPHI());
  Register result = phi.getOperand(0).getReg();
  phi.getOperand(0).setReg(builder.getMRI()->cloneVirtualRegister(result));
  builder.buildIntrinsic(Intrinsic::amdgcn_readfirstlane, result)
      .addUse(phi.getOperand(0).getReg())
      .setMIFlag(scalarPhiMark);
}

void ScalarPlanner::run() {
  for (const names::DivergentRegion &region :
       names::findDivergentRegions(function))
    joins.insert(region.join);
  units.assign(registers.getNumVirtRegs(), Varying);
  SmallVector<Register> seeds, computedInLanes, phis;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : block) {
      Unit unit = instr.getNumDefs() ? classify(instr) : Varying;
      for (const MachineOperand &def : instr.all_defs()) {
        Register reg = def.getReg();
        if (!reg.isVirtual())
          continue;
        units[reg.virtRegIndex()] = unit;
        if (unit == Varying)
          seeds.push_back(reg);
        else if (unit == Vector)
          computedInLanes.push_back(reg);
        else if (isa<GPhi>(instr))
          phis.push_back(reg);
      }
    }
  }
  divergent.resize(units.size());
  spread(divergent, seeds);

  for (Register value : computedInLanes) {
    LLT type = registers.getType(value);
    if (divergent.test(value.virtRegIndex()))
      continue;
    if (MachineInstr &def = *registers.getVRegDef(value);
        computesOnHalves(def, registers))
      moveToVectorUnit(def);
    if (hasFirstLane && (type == s1 || canReadFirstLane(type)) &&
        leadsToScalarWork(value))
      moveToScalarUnit(value);
    else
      seeds.push_back(value);
  }

  units.resize(registers.getNumVirtRegs(), Varying);
  BitVector inLanes = divergent;
  inLanes.resize(units.size());
  spread(inLanes, seeds);
  for (Register phi : phis)
    if (hasFirstLane && !inLanes.test(phi.virtRegIndex()) &&
        !registers.getRegClassOrRegBank(phi) &&
        canReadFirstLane(registers.getType(phi)))
      markAsScalar(*registers.getVRegDef(phi));
}

bool selection::planScalars(MachineFunction &function) {
  ScalarPlanner(function).run();
  return true;
}

/// The plan only guesses which unit computes a uniform value.
bool selection::readScalarPhiInputs(MachineFunction &function) {
  MachineRegisterInfo &registers = function.getRegInfo();
  const RegisterBank &scalar = names::getBank(function, "SGPR"),
                     &vector = names::getBank(function, "VGPR");
  auto create = [&](LLT type, bool isScalar) {
    return DstOp(
        registers.createVirtualRegister({isScalar ? &scalar : &vector, type}));
  };
  MachineIRBuilder builder(function);
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &read : make_early_inc_range(block)) {
      auto *call = dyn_cast<GIntrinsic>(&read);
      if (!call || !call->is(Intrinsic::amdgcn_readfirstlane) ||
          !call->getFlag(scalarPhiMark))
        continue;
      auto *phi = getOpcodeDef<GPhi>(call->getReg(2), registers);
      if (!phi)
        continue;
      Register result = call->getReg(0);
      MachineInstr *copy = registers.getVRegDef(call->getReg(2));
      read.eraseFromParent();
      if (copy != phi)
        copy->eraseFromParent();
      phi->getOperand(0).setReg(result);
      for (unsigned input : seq(phi->getNumIncomingValues())) {
        Register value = phi->getIncomingValue(input);
        if (!names::isInVectorRegisters(function, value))
          continue;
        MachineBasicBlock &from = *phi->getIncomingBlock(input);
        builder.setInsertPt(from, from.getFirstTerminator());
        phi->getOperand(1 + 2 * input)
            .setReg(readFirstLane(builder, value, create));
      }
    }
  }
  return true;
}
