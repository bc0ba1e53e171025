//===- Selected.cpp - Reads and writes selected code ----------------------===//

#include "mlir-gisel/amdgpu/select/Selected.h"

using namespace llvm;
using namespace mlir::gmir::selection;

bool mlir::gmir::selection::isInline(int64_t word) {
  float number = std::abs(bit_cast<float>(static_cast<uint32_t>(word)));
  return isInlineInteger(word) ||
         is_contained({0.5F, 1.0F, 2.0F, 4.0F}, number);
}

Selected::Selected(MachineFunction &function)
    : function(function), registers(function.getRegInfo()),
      subtarget(function.getSubtarget()), instrInfo(*subtarget.getInstrInfo()),
      registerInfo(*subtarget.getRegisterInfo()),
      sub0(names::findSubRegister(subtarget, "sub0")),
      sub1(names::findSubRegister(subtarget, "sub1")),
      alignsPairs(subtarget.checkFeatures("+vgpr-align2")) {}

const TargetRegisterClass &Selected::getScalars(unsigned bits) const {
  static const TargetRegisterClass &words =
                                       names::findClass(subtarget, "SReg_32"),
                                   &pairs =
                                       names::findClass(subtarget, "SReg_64");
  return bits == 32 ? words : pairs;
}

const TargetRegisterClass &Selected::getVectors(unsigned bits) const {
  static const TargetRegisterClass &words =
                                       names::findClass(subtarget, "VGPR_32"),
                                   &pairs =
                                       names::findClass(subtarget, "VReg_64"),
                                   &aligned = names::findClass(
                                       subtarget, "VReg_64_Align2");
  return bits == 32 ? words : alignsPairs ? aligned : pairs;
}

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
    if (def->isCopy() && getBits(*source) != getBits(place.Reg))
      break;
    place = {source->getReg(),
             registerInfo.composeSubRegIndices(source->getSubReg(), part)};
  }
  return place;
}

unsigned Selected::findPart(Register tuple, unsigned bit,
                            unsigned words) const {
  if (getBits(tuple) == 32 * words)
    return 0;
  std::string name = "sub" + std::to_string(bit / 32);
  if (words == 2)
    name += "_sub" + std::to_string(bit / 32 + 1);
  return names::findSubRegister(subtarget, name);
}

std::pair<Place, bool> Selected::findPair(Place word) const {
  if (!word.SubReg)
    return {};
  unsigned bit = registerInfo.getSubRegIdxOffset(word.SubReg),
           start = alignDown(bit, 64);
  if (start + 64 > getBits(word.Reg))
    return {};
  return {{word.Reg, findPart(word.Reg, start, 2)}, bit != start};
}

MachineInstr *Selected::findDef(Place place, unsigned opcode) const {
  place = trace(place);
  MachineInstr *def = place.Reg.isVirtual() && !place.SubReg
                          ? registers.getVRegDef(place.Reg)
                          : nullptr;
  return def && def->getOpcode() == opcode ? def : nullptr;
}

std::optional<int64_t>
Selected::getConstant(const MachineOperand &operand) const {
  if (operand.isReg())
    return getConstant(getPlace(operand));
  return operand.isImm() ? std::optional(operand.getImm()) : std::nullopt;
}

std::optional<int64_t> Selected::getConstant(Place place) const {
  static const unsigned moves[] = {
      findOpcode("S_MOV_B32"), findOpcode("V_MOV_B32_e32"),
      findOpcode("S_MOV_B64"), findOpcode("S_MOV_B64_IMM_PSEUDO"),
      findOpcode("V_MOV_B64_PSEUDO")};
  place = trace(place);
  const MachineInstr *def =
      place.Reg.isVirtual() ? registers.getVRegDef(place.Reg) : nullptr;
  if (!def || !is_contained(moves, def->getOpcode()) ||
      !def->getOperand(1).isImm())
    return std::nullopt;
  int64_t whole = def->getOperand(1).getImm();
  return place.SubReg
             ? SignExtend64(whole >>
                                registerInfo.getSubRegIdxOffset(place.SubReg),
                            registerInfo.getSubRegIdxSize(place.SubReg))
             : whole;
}

MachineInstrBuilder Selected::build(MachineInstr &position, unsigned opcode,
                                    Register result) const {
  return BuildMI(*position.getParent(), position, position.getDebugLoc(),
                 instrInfo.get(opcode), result);
}

Register Selected::buildCopy(MachineInstr &position, Place source,
                             const TargetRegisterClass &resultClass) const {
  return build(position, TargetOpcode::COPY, resultClass)
      .addReg(source.Reg, {}, source.SubReg)
      .getReg(0);
}

Register Selected::buildPair(MachineInstr &position, Place low,
                             Place high) const {
  bool isScalar = !isVector(low.Reg) && !isVector(high.Reg);
  return build(position, TargetOpcode::REG_SEQUENCE,
               isScalar ? getScalars(64) : getVectors(64))
      .addReg(low.Reg, {}, low.SubReg)
      .addImm(sub0)
      .addReg(high.Reg, {}, high.SubReg)
      .addImm(sub1)
      .getReg(0);
}

Register Selected::buildConstant(MachineInstr &position, int64_t number) const {
  static const unsigned move = findOpcode("V_MOV_B32_e32");
  return build(position, move, getVectors(32)).addImm(number).getReg(0);
}
