//===- Arithmetic.cpp - Guards for arithmetic that LLVM gets wrong --------===//
//
// The combiner after the legalizer creates some of these shapes, so the table
// alone cannot keep them out.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

constexpr LLT s32 = LLT::scalar(32), s64 = LLT::scalar(64);

/// Returns whether it built a replacement for the 64-bit op `instr`.
static bool splitBitField(MachineInstr &instr, MachineIRBuilder &builder) {
  auto [result, source] = instr.getFirst2Regs();
  if (instr.getOpcode() == TargetOpcode::G_SEXT_INREG) {
    int64_t bits = instr.getOperand(2).getImm();
    if (bits <= 32)
      return false;
    auto words = builder.buildUnmerge(s32, source);
    auto high = builder.buildSExtInReg(s32, words.getReg(1), bits - 32);
    builder.buildMergeLikeInstr(result, {words.getReg(0), high.getReg(0)});
    return true;
  }
  if (getIConstantVRegSExtVal(instr.getOperand(3).getReg(),
                              *builder.getMRI()) != 32)
    return false;
  auto field = builder.buildTrunc(
      s32, builder.buildLShr(s64, source, instr.getOperand(2).getReg()));
  builder.buildInstr(instr.getOpcode() == TargetOpcode::G_SBFX
                         ? TargetOpcode::G_SEXT
                         : TargetOpcode::G_ZEXT,
                     {result}, {field});
  return true;
}

bool guards::splitWideBitFields(MachineFunction &function) {
  bool changed = false;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : make_early_inc_range(block)) {
      if (!is_contained({TargetOpcode::G_SEXT_INREG, TargetOpcode::G_UBFX,
                         TargetOpcode::G_SBFX},
                        instr.getOpcode()) ||
          function.getRegInfo().getType(instr.getOperand(0).getReg()) != s64)
        continue;
      MachineIRBuilder builder(instr);
      if (splitBitField(instr, builder)) {
        instr.eraseFromParent();
        changed = true;
      }
    }
  }
  return changed;
}

bool guards::separateMixedExtensions(MachineFunction &function) {
  MachineRegisterInfo &registers = function.getRegInfo();
  bool changed = false;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &outer : block) {
      if (!isa<GSext, GZext>(outer))
        continue;
      MachineOperand &source = outer.getOperand(1);
      const MachineInstr *inner =
          getDefIgnoringCopies(source.getReg(), registers);
      if (!isa_and_present<GSext, GZext>(inner) ||
          inner->getOpcode() == outer.getOpcode() ||
          !getOpcodeDef<GAnyLoad>(inner->getOperand(1).getReg(), registers))
        continue;
      source.setReg(MachineIRBuilder(outer)
                        .buildInstr(TargetOpcode::G_CONSTANT_FOLD_BARRIER,
                                    {registers.getType(source.getReg())},
                                    {source.getReg()})
                        .getReg(0));
      changed = true;
    }
  }
  return changed;
}

/// The combiner turns an unmerge whose later parts are dead into a truncation,
/// which must not read a pointer.
bool guards::castUnmergedPointers(MachineFunction &function) {
  bool changed = false;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : block) {
      if (!isa<GUnmerge>(instr))
        continue;
      MachineOperand &source = instr.getOperand(instr.getNumDefs());
      LLT type = function.getRegInfo().getType(source.getReg());
      if (!type.isPointer())
        continue;
      source.setReg(
          MachineIRBuilder(instr)
              .buildPtrToInt(LLT::scalar(type.getSizeInBits()), source)
              .getReg(0));
      changed = true;
    }
  }
  return changed;
}

/// Turns the scaling of a 64-bit index into a shift.
static bool repairProduct(MachineInstr &instr, MachineIRBuilder &builder) {
  std::optional<APInt> factor =
      getIConstantVRegVal(instr.getOperand(2).getReg(), *builder.getMRI());
  if (!factor || factor->getBitWidth() != 64 || !factor->isPowerOf2())
    return false;
  instr.getOperand(2).setReg(
      builder.buildConstant(s32, factor->logBase2()).getReg(0));
  instr.setDesc(builder.getTII().get(TargetOpcode::G_SHL));
  instr.clearFlag(MachineInstr::NoSWrap);
  return true;
}

static bool repairShift(MachineInstr &instr, MachineIRBuilder &builder) {
  auto [result, value, amount] = instr.getFirst3LLTs();
  LLT wanted = result.getScalarSizeInBits() == 16 ? result : s32;
  if (result.isVector() || amount == wanted)
    return false;
  MachineOperand &operand = instr.getOperand(2);
  operand.setReg(builder.buildZExtOrTrunc(wanted, operand).getReg(0));
  return true;
}

bool guards::repairCombinedOps(MachineFunction &function) {
  bool changed = false;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : block) {
      bool isProduct = instr.getOpcode() == TargetOpcode::G_MUL ||
                       (isTargetSpecificOpcode(instr.getOpcode()) &&
                        getName(instr).starts_with("G_AMDGPU_S_MUL_"));
      if (!isProduct &&
          !is_contained(
              {TargetOpcode::G_SHL, TargetOpcode::G_LSHR, TargetOpcode::G_ASHR},
              instr.getOpcode()))
        continue;
      MachineIRBuilder builder(instr);
      changed |= isProduct ? repairProduct(instr, builder)
                           : repairShift(instr, builder);
    }
  }
  return changed;
}

static bool isZeroOrOne(const MachineOperand &operand,
                        const MachineRegisterInfo &registers) {
  std::optional<FPValueAndVReg> known =
      getFConstantVRegValWithLookThrough(operand.getReg(), registers);
  return known &&
         (known->Value.isPosZero() || known->Value.isExactlyValue(1.0));
}

static bool isIEEEMinMax(const MachineInstr &instr) {
  return instr.getOpcode() == TargetOpcode::G_FMINNUM_IEEE ||
         instr.getOpcode() == TargetOpcode::G_FMAXNUM_IEEE;
}

/// The operand that `instr` holds against 0 or 1, as part of a clamp; or null.
static MachineOperand *getClampedOperand(MachineInstr &instr,
                                         const MachineRegisterInfo &registers) {
  auto findVariable = [&](MachineInstr &user) -> MachineOperand * {
    auto isBound = [&](MachineOperand &use) {
      return isZeroOrOne(use, registers);
    };
    auto uses = user.explicit_uses();
    return count_if(uses, isBound) + 1 == size(uses)
               ? &*find_if_not(uses, isBound)
               : nullptr;
  };
  if (!isIEEEMinMax(instr))
    return instr.isPreISelOpcode() && guards::getName(instr) == "G_AMDGPU_FMED3"
               ? findVariable(instr)
               : nullptr;
  MachineOperand *outer = findVariable(instr);
  MachineInstr *inner =
      outer ? getDefIgnoringCopies(outer->getReg(), registers) : nullptr;
  return inner && isIEEEMinMax(*inner) &&
                 inner->getOpcode() != instr.getOpcode()
             ? findVariable(*inner)
             : nullptr;
}

bool guards::quietClampedValues(MachineFunction &function) {
  MachineRegisterInfo &registers = function.getRegInfo();
  bool changed = false;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : block) {
      MachineOperand *clamped = getClampedOperand(instr, registers);
      if (!clamped || isKnownNeverSNaN(clamped->getReg(), registers))
        continue;
      MachineIRBuilder builder(*clamped->getParent());
      Register value = clamped->getReg();
      clamped->setReg(
          builder.buildFCanonicalize(registers.getType(value), value)
              .getReg(0));
      changed = true;
    }
  }
  return changed;
}

/// The combiner that forms medians takes any copy of a bound that it finds,
/// wherever that is. So each bound gets a constant that nothing else reads.
bool guards::isolateBounds(MachineFunction &function) {
  MachineRegisterInfo &registers = function.getRegInfo();
  bool changed = false;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : block) {
      using namespace TargetOpcode;
      if (!isIEEEMinMax(instr) &&
          !is_contained({G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_FMINNUM, G_FMAXNUM},
                        instr.getOpcode()))
        continue;
      for (MachineOperand &bound : instr.explicit_uses()) {
        MachineIRBuilder builder(instr);
        Register reg = bound.getReg();
        LLT type = registers.getType(reg);
        if (auto number = getFConstantVRegValWithLookThrough(reg, registers))
          bound.setReg(builder.buildFConstant(type, number->Value).getReg(0));
        else if (auto bits = getIConstantVRegValWithLookThrough(reg, registers))
          bound.setReg(builder.buildConstant(type, bits->Value).getReg(0));
        changed |= bound.getReg() != reg;
      }
    }
  }
  return changed;
}

bool guards::lowerArithmeticFences(MachineFunction &function) {
  bool changed = false;
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : block) {
      auto *call = dyn_cast<GIntrinsic>(&instr);
      if (!call || !call->is(Intrinsic::arithmetic_fence))
        continue;
      // Only a combiner looks through a freeze, and those have run.
      instr.removeOperand(1);
      instr.setDesc(
          function.getSubtarget().getInstrInfo()->get(TargetOpcode::G_FREEZE));
      changed = true;
    }
  }
  return changed;
}
