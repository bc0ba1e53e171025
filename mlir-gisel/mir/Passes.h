//===- Passes.h - Our steps as LLVM passes ----------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_MIR_PASSES_H
#define GISEL_MLIR_GISEL_MIR_PASSES_H

#include "llvm/CodeGen/MachineFunctionPass.h"

#include <functional>

namespace mlir::gmir {

enum class TranslatorChoice : uint8_t {
  /// Ours for each function that needs it, and LLVM's for the others.
  Automatic,
  GMIR,
  LLVM,
};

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

/// Two passes to put around LLVM's IRTranslator. The first hides a function
/// from it, and the second calls `translate` on that function.
std::pair<llvm::Pass *, llvm::Pass *>
createTranslatorPasses(TranslatorChoice choice, MachineStep translate);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_MIR_PASSES_H
