//===- Names.h - The back end's things, by name -----------------*- C++ -*-===//
//
// Its opcodes, registers and banks have no installed header.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_NAMES_NAMES_H
#define GISEL_MLIR_GISEL_AMDGPU_NAMES_NAMES_H

#include "llvm/CodeGen/MachineFunction.h"

namespace llvm {
class RegisterBank;
} // namespace llvm

namespace mlir::gmir::names {

llvm::StringRef getName(const llvm::MachineInstr &instr);
unsigned findOpcode(const llvm::TargetSubtargetInfo &subtarget,
                    const llvm::Twine &name);
llvm::Register findRegister(const llvm::TargetSubtargetInfo &subtarget,
                            llvm::StringRef name);
const llvm::TargetRegisterClass &
findClass(const llvm::TargetSubtargetInfo &subtarget, llvm::StringRef name);
const llvm::TargetRegisterClass &
findVectorClass(const llvm::TargetSubtargetInfo &subtarget, unsigned bits);
const llvm::RegisterBank &getBank(const llvm::MachineFunction &function,
                                  llvm::StringRef name);
unsigned findSubRegister(const llvm::TargetSubtargetInfo &subtarget,
                         llvm::StringRef name);
bool isInVectorRegisters(const llvm::MachineFunction &function,
                         llvm::Register reg);
bool isUndefined(const llvm::MachineRegisterInfo &registers,
                 llvm::Register reg);

} // namespace mlir::gmir::names

#endif // GISEL_MLIR_GISEL_AMDGPU_NAMES_NAMES_H
