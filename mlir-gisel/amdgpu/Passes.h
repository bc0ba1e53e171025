//===- Passes.h - Our steps as LLVM passes ----------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_PASSES_H
#define GISEL_MLIR_GISEL_AMDGPU_PASSES_H

#include "mlir-gisel/backend/Options.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"

#include <functional>

namespace mlir::gmir {

using MachineStep = std::function<void(llvm::MachineFunction &)>;

/// A pass that may change anything in a function.
class StepPass : public llvm::MachineFunctionPass {
public:
  StepPass(llvm::StringRef name, MachineStep step, char &id = sharedID)
      : MachineFunctionPass(id), name(name), step(std::move(step)) {}
  llvm::StringRef getPassName() const override { return name; }

protected:
  void getAnalysisUsage(llvm::AnalysisUsage &usage) const override;
  bool runOnMachineFunction(llvm::MachineFunction &function) override {
    step(function);
    return true;
  }

private:
  static inline char sharedID = 0;
  llvm::StringRef name;
  MachineStep step;
};

/// A pass that changes nothing that an analysis has looked at.
using QuietStep =
    std::function<void(llvm::Function &, llvm::MachineModuleInfo &)>;
llvm::Pass *createQuietPass(QuietStep step);

/// Two passes to put around LLVM's IRTranslator. The first hides a function
/// from it, and the second calls `translate` on that function.
std::pair<llvm::Pass *, llvm::Pass *>
createTranslatorPasses(TranslatorChoice choice, MachineStep translate);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_PASSES_H
