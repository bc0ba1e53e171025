//===- Vectors.cpp - Guards for vectors that LLVM gets wrong --------------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "mlir-gisel/amdgpu/names/WaveFlow.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

constexpr StringLiteral skipMarker = "gmir-skipped";

bool mlir::gmir::guards::skipOddLanes(Function &function) {
  auto hasOddLanes = [](const llvm::Value &value) {
    unsigned bits = value.getType()->getScalarSizeInBits();
    return value.getType()->isVectorTy() && bits && bits < 32 && 32 % bits;
  };
  if (!function.hasOptNone() && any_of(instructions(function), hasOddLanes)) {
    function.addFnAttr(llvm::Attribute::OptimizeNone);
    function.addFnAttr(skipMarker);
  }
  return false;
}

bool mlir::gmir::guards::stopSkipping(Function &function) {
  if (function.hasFnAttribute(skipMarker)) {
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(skipMarker);
  }
  return false;
}

/// The selector counts a constant index twice, in M0 and in the register that
/// M0 is added to. LLVM's last combiner can leave one.
bool mlir::gmir::guards::hideConstantIndices(MachineInstr &instr) {
  if (!isa<GExtractVectorElement, GInsertVectorElement>(instr))
    return false;
  MachineRegisterInfo &registers = instr.getMF()->getRegInfo();
  MachineOperand &index = instr.getOperand(instr.getNumOperands() - 1);
  if (!getIConstantVRegValWithLookThrough(index.getReg(), registers))
    return false;
  Register hidden = registers.cloneVirtualRegister(index.getReg());
  MachineIRBuilder(instr).buildFreeze(hidden, index.getReg());
  index.setReg(hidden);
  return true;
}

/// M0 counts words, but the selector gives it the index of a 64-bit lane.
bool mlir::gmir::guards::doublePairIndices(MachineInstr &instr) {
  MachineFunction &function = *instr.getMF();
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  static const unsigned shift = findOpcode(subtarget, "S_LSHL_B32"),
                        read = findOpcode(subtarget, "S_MOVRELS_B64");
  static const Register m0 = findRegister(subtarget, "M0");
  if (instr.getOpcode() != read &&
      !(instr.isPseudo() &&
        getName(instr).starts_with("S_INDIRECT_REG_WRITE_MOVREL_B64")))
    return false;
  MachineInstr *copy = instr.getPrevNode();
  if (!copy || !copy->isCopy() || copy->getOperand(0).getReg() != m0)
    reportFault(function.getFunction(), "the index of a lane is missing");
  MachineOperand &index = copy->getOperand(1);
  Register doubled = function.getRegInfo().createVirtualRegister(
      &findClass(subtarget, "SReg_32"));
  BuildMI(*copy->getParent(), *copy, copy->getDebugLoc(),
          subtarget.getInstrInfo()->get(shift), doubled)
      .add(index)
      .addImm(1)
      .setOperandDead(3);
  index.setReg(doubled);
  index.setSubReg(0);
  return true;
}
