//===- Copies.cpp - Scalars that vector instructions read -----------------===//
//
// Bank selection copies each scalar operand of a vector instruction, and LLVM's
// operand folding takes those copies out again. This spells them so that it
// can.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/select/Selected.h"
#include "mlir-gisel/amdgpu/select/Selection.h"

using namespace llvm;
using namespace mlir::gmir;
using namespace mlir::gmir::selection;

namespace {
class CopyShortener : Selected {
public:
  using Selected::Selected;
  void run();

private:
  Register buildConstant(MachineInstr &position, int64_t number) const;
  void copyWordFromScalar(MachineInstr &copy) const;
  /// Null unless the scalar tuple is only put together for this.
  Register buildTuple(MachineInstr &position, const MachineOperand &scalar,
                      const TargetRegisterClass &tuples) const;
  void buildInVectorRegisters(MachineInstr &copy) const;
  void feedPhi(MachineInstr &phi) const;
  void exposeLiterals(MachineInstr &fused) const;

  const TargetRegisterClass &getWords() const {
    static const TargetRegisterClass &words =
        names::findVectorClass(subtarget, 32);
    return words;
  }
};
} // namespace

Register CopyShortener::buildConstant(MachineInstr &position,
                                      int64_t number) const {
  static const unsigned move = findOpcode("V_MOV_B32_e32");
  return build(position, move, getWords()).addImm(number).getReg(0);
}

/// A word of a vector copy of a scalar tuple is a copy of the scalar word.
void CopyShortener::copyWordFromScalar(MachineInstr &copy) const {
  static const TargetRegisterClass &scalars =
      names::findClass(subtarget, "SReg_32");
  MachineOperand &source = copy.getOperand(1);
  Place origin = trace(source);
  if (isVector(origin.Reg))
    return;
  source.setReg(origin.SubReg ? build(copy, TargetOpcode::COPY, scalars)
                                    .addReg(origin.Reg, {}, origin.SubReg)
                                    .getReg(0)
                              : origin.Reg);
  source.setSubReg(0);
}

Register CopyShortener::buildTuple(MachineInstr &position,
                                   const MachineOperand &scalar,
                                   const TargetRegisterClass &tuples) const {
  const MachineInstr *sequence = findDef(scalar, TargetOpcode::REG_SEQUENCE);
  if (!sequence || isVector(sequence->getOperand(0).getReg()))
    return {};
  SmallVector<std::pair<Register, int64_t>> parts;
  for (unsigned i = 1; i < sequence->getNumOperands(); i += 2) {
    const MachineOperand &part = sequence->getOperand(i);
    int64_t index = sequence->getOperand(i + 1).getImm();
    unsigned bits = registerInfo.getSubRegIdxSize(index);
    std::optional<int64_t> known = getConstant(part);
    parts.emplace_back(known ? buildConstant(position, *known)
                             : build(position, TargetOpcode::COPY,
                                     names::findVectorClass(subtarget, bits))
                                   .addReg(part.getReg(), {}, part.getSubReg())
                                   .getReg(0),
                       index);
  }
  auto tuple = build(position, TargetOpcode::REG_SEQUENCE, tuples);
  for (auto [part, index] : parts)
    tuple.addReg(part).addImm(index);
  return tuple.getReg(0);
}

/// An arithmetic instruction can read a scalar pair where it is, and the matrix
/// instructions a splat.
void CopyShortener::buildInVectorRegisters(MachineInstr &copy) const {
  Register result = copy.getOperand(0).getReg();
  if (any_of(registers.use_nodbg_instructions(result),
             [](const MachineInstr &user) {
               return !user.mayLoadOrStore() && !user.isTransient();
             }))
    return;
  if (Register tuple = buildTuple(copy, copy.getOperand(1),
                                  *registers.getRegClass(result))) {
    copy.getOperand(1).setReg(tuple);
    copy.getOperand(1).setSubReg(0);
  }
}

void CopyShortener::feedPhi(MachineInstr &phi) const {
  Register result = phi.getOperand(0).getReg();
  if (!isVector(result) || getBits(result) < 32)
    return;
  for (unsigned i = 1; i < phi.getNumOperands(); i += 2) {
    MachineOperand &input = phi.getOperand(i);
    if (isVector(input.getReg()))
      continue;
    MachineBasicBlock &from = *phi.getOperand(i + 1).getMBB();
    const TargetRegisterClass &own = *registers.getRegClass(result);
    MachineInstr &copy = *BuildMI(from, from.getFirstTerminator(), DebugLoc(),
                                  instrInfo.get(TargetOpcode::COPY),
                                  registers.createVirtualRegister(&own))
                              .addReg(input.getReg(), {}, input.getSubReg());
    input.setReg(copy.getOperand(0).getReg());
    input.setSubReg(0);
    if (std::optional<int64_t> known = getConstant(copy.getOperand(1)))
      copy.getOperand(1).setReg(buildConstant(copy, *known));
    else
      buildInVectorRegisters(copy);
  }
}

/// The forms with a literal are chosen by the move that defines an operand.
void CopyShortener::exposeLiterals(MachineInstr &fused) const {
  // Each source follows its modifiers.
  MachineOperand &factor = fused.getOperand(4), &addend = fused.getOperand(6);
  if (std::optional<int64_t> known = getConstant(addend);
      known && addend.isReg())
    addend.setReg(buildConstant(fused, *known));
  else if (factor.isReg() && getConstant(factor) &&
           fused.getOperand(2).isReg() &&
           isVector(trace(fused.getOperand(2)).Reg) &&
           isVector(trace(addend).Reg))
    factor.setReg(trace(factor).Reg);
}

void CopyShortener::run() {
  static const unsigned fusedSums[] = {findOpcode("V_FMAC_F32_e64"),
                                       findOpcode("V_MAC_F32_e64")};
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : block) {
      if (instr.isPHI())
        feedPhi(instr);
      else if (is_contained(fusedSums, instr.getOpcode()))
        exposeLiterals(instr);
      if (!instr.isCopy() || instr.getNumOperands() != 2)
        continue;
      Register result = instr.getOperand(0).getReg();
      const MachineOperand &source = instr.getOperand(1);
      if (!result.isVirtual() || !source.getReg().isVirtual() ||
          (!source.getSubReg() && getBits(result) <= 32) || !isVector(result))
        continue;
      if (getBits(result) == 32)
        copyWordFromScalar(instr);
      else if (getBits(result) > 32)
        buildInVectorRegisters(instr);
    }
  }
}

bool selection::shortenCopies(MachineFunction &function) {
  CopyShortener(function).run();
  return true;
}
