//===- Selected.h - Reads and writes selected code --------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_SELECT_SELECTED_H
#define GISEL_MLIR_GISEL_AMDGPU_SELECT_SELECTED_H

#include "mlir-gisel/amdgpu/names/Names.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace mlir::gmir::selection {

/// A register, or a part of one.
using Place = llvm::TargetInstrInfo::RegSubRegPair;

inline Place getPlace(const llvm::MachineOperand &operand) {
  return {operand.getReg(), operand.getSubReg()};
}
inline void setPlace(llvm::MachineOperand &operand, Place place) {
  operand.setReg(place.Reg);
  operand.setSubReg(place.SubReg);
}

/// Whether an instruction can name the number, or the word, without a literal.
inline bool isInlineInteger(int64_t number) {
  return number >= -16 && number <= 64;
}
bool isInline(int64_t word);

/// A function in SSA form whose instructions are the target's.
class Selected {
public:
  explicit Selected(llvm::MachineFunction &function);

protected:
  unsigned findOpcode(llvm::StringRef name) const {
    return names::findOpcode(subtarget, name);
  }
  bool isVector(llvm::Register reg) const {
    return names::isInVectorRegisters(function, reg);
  }
  unsigned getBits(llvm::Register reg) const {
    return registerInfo.getRegSizeInBits(reg, registers);
  }
  unsigned getBits(const llvm::MachineOperand &operand) const {
    return operand.getSubReg()
               ? registerInfo.getSubRegIdxSize(operand.getSubReg())
               : getBits(operand.getReg());
  }

  /// The class of a word or a pair.
  const llvm::TargetRegisterClass &getScalars(unsigned bits) const;
  const llvm::TargetRegisterClass &getVectors(unsigned bits) const;

  /// Where the value comes from, behind copies and sequences. It stops at a
  /// copy under `exec`, by which a scalar leaves a loop that lanes leave apart.
  Place trace(Place place) const;
  Place trace(const llvm::MachineOperand &operand) const {
    return trace(getPlace(operand));
  }
  /// The part of `tuple` that has one or two words, from `bit` on.
  unsigned findPart(llvm::Register tuple, unsigned bit, unsigned words) const;
  /// The aligned pair that `word` lies in, or none; and whether in its top.
  std::pair<Place, bool> findPair(Place word) const;
  /// The instruction that gives all of the value, if it has this opcode.
  llvm::MachineInstr *findDef(Place place, unsigned opcode) const;
  llvm::MachineInstr *findDef(const llvm::MachineOperand &operand,
                              unsigned opcode) const {
    return operand.isReg() ? findDef(getPlace(operand), opcode) : nullptr;
  }
  /// The value of an immediate, or of what a move of one defines.
  std::optional<int64_t> getConstant(Place place) const;
  std::optional<int64_t> getConstant(const llvm::MachineOperand &operand) const;

  /// Starts an instruction in front of `position`, with its location.
  llvm::MachineInstrBuilder build(llvm::MachineInstr &position, unsigned opcode,
                                  llvm::Register result) const;
  llvm::MachineInstrBuilder
  build(llvm::MachineInstr &position, unsigned opcode,
        const llvm::TargetRegisterClass &resultClass) const {
    return build(position, opcode,
                 registers.createVirtualRegister(&resultClass));
  }
  llvm::Register buildCopy(llvm::MachineInstr &position, Place source,
                           const llvm::TargetRegisterClass &resultClass) const;
  /// In scalar registers, if both words are.
  llvm::Register buildPair(llvm::MachineInstr &position, Place low,
                           Place high) const;
  /// In a vector register.
  llvm::Register buildConstant(llvm::MachineInstr &position,
                               int64_t number) const;

  llvm::MachineFunction &function;
  llvm::MachineRegisterInfo &registers;
  const llvm::TargetSubtargetInfo &subtarget;
  const llvm::TargetInstrInfo &instrInfo;
  const llvm::TargetRegisterInfo &registerInfo;
  const unsigned sub0, sub1;

private:
  const bool alignsPairs;
};

/// Shows a `Step` each instruction, which it may erase. Returns true.
template <typename Step>
bool visitAll(llvm::MachineFunction &function) {
  Step step(function);
  for (llvm::MachineBasicBlock &block : function)
    for (llvm::MachineInstr &instr : llvm::make_early_inc_range(block))
      step.visit(instr);
  return true;
}

} // namespace mlir::gmir::selection

#endif // GISEL_MLIR_GISEL_AMDGPU_SELECT_SELECTED_H
