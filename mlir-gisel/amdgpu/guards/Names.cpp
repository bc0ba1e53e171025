//===- Names.cpp - Finds the back end's things by name --------------------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

void guards::reportFault(const Function &function, const Twine &problem) {
  report_fatal_error("in function '" + function.getName() +
                         "': after LLVM's passes, " + problem,
                     /*gen_crash_diag=*/false);
}

StringRef guards::getName(const MachineInstr &instr) {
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

unsigned guards::findOpcode(const TargetSubtargetInfo &subtarget,
                            const Twine &name) {
  const TargetInstrInfo &info = *subtarget.getInstrInfo();
  return findNumber(info.getNumOpcodes(), name,
                    [&](unsigned opcode) { return info.getName(opcode); });
}

Register guards::findRegister(const TargetSubtargetInfo &subtarget,
                              StringRef name) {
  const TargetRegisterInfo &info = *subtarget.getRegisterInfo();
  return findNumber(info.getNumRegs(), name,
                    [&](unsigned reg) { return info.getName(reg); });
}

const TargetRegisterClass &
guards::findClass(const TargetSubtargetInfo &subtarget, StringRef name) {
  const TargetRegisterInfo &info = *subtarget.getRegisterInfo();
  return *info.getRegClass(
      findNumber(info.getNumRegClasses(), name, [&](unsigned id) {
        return info.getRegClassName(info.getRegClass(id));
      }));
}

const TargetRegisterClass &
guards::findVectorClass(const TargetSubtargetInfo &subtarget, unsigned bits) {
  if (bits <= 32)
    return findClass(subtarget, bits == 16 ? "VGPR_16" : "VGPR_32");
  return findClass(
      subtarget,
      "VReg_" + std::to_string(bits) +
          (subtarget.checkFeatures("+vgpr-align2") ? "_Align2" : ""));
}

const RegisterBank &guards::getBank(const MachineFunction &function,
                                    StringRef name) {
  const RegisterBankInfo &info = *function.getSubtarget().getRegBankInfo();
  return info.getRegBank(
      findNumber(info.getNumRegBanks(), name,
                 [&](unsigned id) { return info.getRegBank(id).getName(); }));
}

bool guards::isInVectorRegisters(const MachineFunction &function,
                                 Register reg) {
  const TargetSubtargetInfo &subtarget = function.getSubtarget();
  const RegisterBank *bank = subtarget.getRegBankInfo()->getRegBank(
      reg, function.getRegInfo(), *subtarget.getRegisterInfo());
  return bank && is_contained<StringRef>({"VGPR", "AGPR"}, bank->getName());
}
