//===- Selected.cpp - Reads and writes selected code ----------------------===//

#include "mlir-gisel/amdgpu/select/Selected.h"

using namespace llvm;
using namespace mlir::gmir::selection;

Selected::Selected(MachineFunction &function)
    : function(function), registers(function.getRegInfo()),
      subtarget(function.getSubtarget()), instrInfo(*subtarget.getInstrInfo()),
      registerInfo(*subtarget.getRegisterInfo()) {}

Place Selected::trace(Place place) const {
  constexpr unsigned maxSteps = 8;
  for (unsigned step = 0; step < maxSteps && place.Reg.isVirtual(); ++step) {
    const MachineInstr *def = registers.getVRegDef(place.Reg);
    const MachineOperand *source = nullptr;
    unsigned part = place.SubReg;
    if (def && def->isCopy() && def->getNumOperands() == 2) {
      source = &def->getOperand(1);
    } else if (def && def->isRegSequence()) {
      for (unsigned i = 1; i < def->getNumOperands(); i += 2)
        if (def->getOperand(i + 1).getImm() == part)
          source = &def->getOperand(i);
      part = 0;
    }
    if (!source || !source->getReg().isVirtual())
      break;
    // A copy may also cut or extend.
    if (def->isCopy() && !source->getSubReg() &&
        getBits(source->getReg()) != getBits(place.Reg))
      break;
    place = {source->getReg(),
             registerInfo.composeSubRegIndices(source->getSubReg(), part)};
  }
  return place;
}

MachineInstr *Selected::findDef(const MachineOperand &operand,
                                unsigned opcode) const {
  if (!operand.isReg())
    return nullptr;
  Place place = trace(operand);
  MachineInstr *def = place.Reg.isVirtual() && !place.SubReg
                          ? registers.getVRegDef(place.Reg)
                          : nullptr;
  return def && def->getOpcode() == opcode ? def : nullptr;
}

std::optional<int64_t>
Selected::getConstant(const MachineOperand &operand) const {
  static const unsigned scalarMove = findOpcode("S_MOV_B32"),
                        vectorMove = findOpcode("V_MOV_B32_e32");
  const MachineInstr *def = findDef(operand, scalarMove);
  if (!def)
    def = findDef(operand, vectorMove);
  const MachineOperand &source = def ? def->getOperand(1) : operand;
  return source.isImm() ? std::optional(source.getImm()) : std::nullopt;
}

MachineInstrBuilder Selected::build(MachineInstr &position, unsigned opcode,
                                    Register result) const {
  return BuildMI(*position.getParent(), position, position.getDebugLoc(),
                 instrInfo.get(opcode), result);
}
