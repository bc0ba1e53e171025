//===- Machine.h - LLVM's target machine, and MIR for it --------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_MACHINE_H
#define GISEL_MLIR_GISEL_AMDGPU_MACHINE_H

#include "mlir-gisel/backend/Reader.h"

namespace mlir::gmir::amdgpu {

/// As `Configure`.
llvm::Expected<std::string> createMachine(const llvm::Triple &triple,
                                          const TargetFlags &flags,
                                          LLVMInput &input);

/// `readLLVM` for MIR.
FailureOr<LLVMInput> readMIR(llvm::MemoryBufferRef buffer,
                             const TargetFlags &flags,
                             llvm::LLVMContext &context);

/// The MIR text in a module's `gmir.machine_state`, or null.
std::unique_ptr<llvm::MemoryBuffer> getMachineState(ModuleOp module);
void setMachineState(ModuleOp module, StringRef text);

} // namespace mlir::gmir::amdgpu

#endif // GISEL_MLIR_GISEL_AMDGPU_MACHINE_H
