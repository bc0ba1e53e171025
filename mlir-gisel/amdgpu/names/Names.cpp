//===- Names.cpp - Finds the back end's things by name --------------------===//

#include "mlir-gisel/amdgpu/names/Names.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

using namespace llvm;
namespace names = mlir::gmir::names;

StringRef names::getName(const MachineInstr &instr) {
  return instr.getMF()->getSubtarget().getInstrInfo()->getName(
      instr.getOpcode());
}

/// The number below `count` that `getName` gives `name` for.
static unsigned findNumber(unsigned count, const Twine &name,
                           function_ref<StringRef(unsigned)> getName) {
  std::string wanted = name.str();
  for (unsigned number : seq(count))
    if (getName(number) == wanted)
      return number;
  reportFatalInternalError("LLVM's AMDGPU back end has no " + name);
}

unsigned names::findOpcode(const TargetSubtargetInfo &subtarget,
                           const Twine &name) {
  const TargetInstrInfo &info = *subtarget.getInstrInfo();
  // TableGen sorts the pseudo-instructions by name, and puts them first.
  std::string wanted = name.str();
  unsigned found = *partition_point(
      seq<unsigned>(TargetOpcode::GENERIC_OP_END + 1, info.getNumOpcodes()),
      [&](unsigned opcode) {
        return info.get(opcode).isPseudo() && info.getName(opcode) < wanted;
      });
  if (info.getName(found) != wanted)
    reportFatalInternalError("LLVM's AMDGPU back end has no " + name);
  return found;
}

Register names::findRegister(const TargetSubtargetInfo &subtarget,
                             StringRef name) {
  const TargetRegisterInfo &info = *subtarget.getRegisterInfo();
  return findNumber(info.getNumRegs(), name,
                    [&](unsigned reg) { return info.getName(reg); });
}

const TargetRegisterClass &
names::findClass(const TargetSubtargetInfo &subtarget, StringRef name) {
  const TargetRegisterInfo &info = *subtarget.getRegisterInfo();
  return *info.getRegClass(
      findNumber(info.getNumRegClasses(), name, [&](unsigned id) {
        return info.getRegClassName(info.getRegClass(id));
      }));
}

const TargetRegisterClass &
names::findVectorClass(const TargetSubtargetInfo &subtarget, unsigned bits) {
  if (bits <= 32)
    return findClass(subtarget, bits == 16 ? "VGPR_16" : "VGPR_32");
  return findClass(
      subtarget,
      "VReg_" + std::to_string(bits) +
          (subtarget.checkFeatures("+vgpr-align2") ? "_Align2" : ""));
}

const RegisterBank &names::getBank(const MachineFunction &function,
                                   StringRef name) {
  const RegisterBankInfo &info = *function.getSubtarget().getRegBankInfo();
  return info.getRegBank(
      findNumber(info.getNumRegBanks(), name,
                 [&](unsigned id) { return info.getRegBank(id).getName(); }));
}

unsigned names::findSubRegister(const TargetSubtargetInfo &subtarget,
                                StringRef name) {
  const TargetRegisterInfo &info = *subtarget.getRegisterInfo();
  return 1 +
         findNumber(info.getNumSubRegIndices() - 1, name, [&](unsigned index) {
           return info.getSubRegIndexName(index + 1);
         });
}

bool names::isInVectorRegisters(const MachineFunction &function, Register reg) {
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  const RegisterBank *bank = subtarget.getRegBankInfo()->getRegBank(
      reg, function.getRegInfo(), *subtarget.getRegisterInfo());
  return bank && is_contained<StringRef>({"VGPR", "AGPR"}, bank->getName());
}

bool names::isUndefined(const MachineRegisterInfo &registers, Register reg) {
  const MachineInstr *def = registers.getVRegDef(reg);
  return !def || def->getOpcode() == TargetOpcode::G_IMPLICIT_DEF ||
         def->isImplicitDef();
}
