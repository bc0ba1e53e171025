//===- OddOperands.cpp - Operands that gmir has no place for --------------===//

#include "mlir-gisel/amdgpu/mir/MIR.h"
#include "passes/amdgpu/AMDGPUTarget.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;

/// Gives `def` a new register of `type`, and returns the old one. `builder`
/// then stands where that must be defined.
static Register redefine(MachineOperand &def, LLT type,
                         MachineIRBuilder &builder) {
  MachineInstr &instr = *def.getParent();
  builder.setInsertPt(*instr.getParent(), std::next(instr.getIterator()));
  builder.setDebugLoc(instr.getDebugLoc());
  Register old = def.getReg();
  def.setReg(builder.getMRI()->createGenericVirtualRegister(type));
  return old;
}

/// The register that an opaque instruction needs instead of one of `type`.
static std::optional<LLT> getCarrier(LLT type) {
  using mlir::gmir::amdgpu::isRegisterSize;
  if (!type.isValid() || type.isScalable() || type.isPointerOrPointerVector())
    return std::nullopt;
  constexpr unsigned widestRegister = 1024;
  unsigned bits = type.getSizeInBits();
  if (bits > widestRegister ||
      (type.isScalar()
           ? bits < 32 || isRegisterSize(bits)
           : isRegisterSize(bits) &&
                 is_contained({16, 32, 64}, type.getScalarSizeInBits())))
    return std::nullopt;
  while (!isRegisterSize(bits))
    ++bits;
  return LLT::scalar(bits);
}

static void carryInRegister(MachineOperand &operand, LLT carrier,
                            MachineIRBuilder &builder) {
  LLT type = builder.getMRI()->getType(operand.getReg());
  LLT bits = LLT::scalar(type.getSizeInBits());
  if (operand.isDef()) {
    Register old = redefine(operand, carrier, builder);
    builder.buildCast(old, builder.buildAnyExtOrTrunc(bits, operand.getReg()));
    return;
  }
  builder.setInstrAndDebugLoc(*operand.getParent());
  operand.setReg(
      builder.buildAnyExtOrTrunc(carrier, builder.buildCast(bits, operand))
          .getReg(0));
}

/// Whether `call` loads three halves with a format into two registers.
static bool loadsThreeHalves(const GIntrinsic &call) {
  const MachineFunction &function = *call.getMF();
  if (call.getNumExplicitDefs() != 1 ||
      function.getRegInfo().getType(call.getReg(0)) != LLT::fixed_vector(3, 16))
    return false;
  StringRef name = Intrinsic::getBaseName(call.getIntrinsicID());
  return (name.ends_with("buffer.load.format") ||
          name.ends_with("tbuffer.load")) &&
         !function.getSubtarget().checkFeatures("+unpacked-d16-vmem");
}

static bool isOpaque(const MachineInstr &instr) {
  if (instr.isCopy())
    return any_of(instr.operands(), [](const MachineOperand &operand) {
      return operand.getReg().isPhysical();
    });
  return isTargetSpecificOpcode(instr.getOpcode()) && !instr.isPreISelOpcode();
}

void mlir::gmir::retypeOddOperands(MachineInstr &instr,
                                   MachineIRBuilder &builder) {
  MachineRegisterInfo &registers = *builder.getMRI();
  if (isa<GAnyCmp>(instr)) {
    MachineOperand &result = instr.getOperand(0);
    LLT type = registers.getType(result.getReg());
    if (type.getScalarSizeInBits() == 1)
      return;
    Register old = redefine(result, type.changeElementSize(1), builder);
    builder.buildBoolExt(old, result.getReg(),
                         /*IsFP=*/isa<GFCmp>(instr));
  } else if (auto *call = dyn_cast<GIntrinsic>(&instr);
             call && loadsThreeHalves(*call)) {
    // The memory operand stays, and tells the selector the length.
    MachineOperand &result = instr.getOperand(0);
    Register old = redefine(result, LLT::fixed_vector(4, 16), builder);
    builder.buildDeleteTrailingVectorElements(old, result.getReg());
  } else if (instr.getOpcode() == TargetOpcode::G_FCONSTANT) {
    // Of the floats beyond 64 bits, gmir knows only the bits.
    APInt bits = instr.getOperand(1).getFPImm()->getValue().bitcastToAPInt();
    if (bits.getBitWidth() <= 64)
      return;
    builder.setInstrAndDebugLoc(instr);
    instr.setDesc(builder.getTII().get(TargetOpcode::G_CONSTANT));
    instr.removeOperand(1);
    instr.addOperand(MachineOperand::CreateCImm(
        ConstantInt::get(builder.getContext(), bits)));
  } else if (isOpaque(instr)) {
    for (MachineOperand &operand : instr.operands())
      if (std::optional<LLT> carrier =
              operand.isReg() ? getCarrier(registers.getType(operand.getReg()))
                              : std::nullopt)
        carryInRegister(operand, *carrier, builder);
  }
}
