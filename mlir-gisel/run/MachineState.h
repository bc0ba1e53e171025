//===- MachineState.h - What the interpreter needs from LLVM ----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_RUN_MACHINESTATE_H
#define GISEL_MLIR_GISEL_RUN_MACHINESTATE_H

#include "mlir-gisel/amdgpu/Machine.h"
#include "mlir-gisel/amdgpu/mir/MachineRefs.h"
#include "llvm/CodeGen/MachineModuleInfo.h"

namespace mlir::gmir {

/// A module's `gmir.machine_state`, parsed. Empty if it has none.
class MachineState {
public:
  struct Function {
    llvm::MachineFunction *machine = nullptr;
    MachineRefs refs;
    uint64_t localMemorySize = 0;
    /// The register of each input that the hardware preloads, by LLVM's name
    /// for that input.
    std::map<std::string, std::string> preloaded;
  };

  /// Errors go to `context`'s diagnostic handler.
  LogicalResult parse(llvm::MemoryBufferRef text, const TargetFlags &flags,
                      llvm::LLVMContext &context);

  const llvm::Module &getModule() const { return *input.module; }
  /// Null if there is none.
  const Function *findFunction(StringRef name) const;

private:
  LLVMInput input;
  std::unique_ptr<llvm::MachineModuleInfo> machineInfo;
  llvm::StringMap<Function> functions;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_RUN_MACHINESTATE_H
