//===- Passes.cpp - Our steps as LLVM passes ------------------------------===//

#include "mlir-gisel/amdgpu/Passes.h"
#include "mlir-gisel/amdgpu/typed/MachineTranslator.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"

using namespace llvm;
namespace gmir = mlir::gmir;

void gmir::StepPass::getAnalysisUsage(AnalysisUsage &usage) const {
  getSelectionDAGFallbackAnalysisUsage(usage);
  MachineFunctionPass::getAnalysisUsage(usage);
}

namespace {
class QuietPass : public FunctionPass {
public:
  explicit QuietPass(gmir::QuietStep body)
      : FunctionPass(passID), body(std::move(body)) {}

  StringRef getPassName() const override { return "gmir Translator"; }
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.addRequired<MachineModuleInfoWrapperPass>();
    usage.setPreservesAll();
  }
  bool runOnFunction(Function &function) override {
    body(function, getAnalysis<MachineModuleInfoWrapperPass>().getMMI());
    return false;
  }

private:
  static inline char passID = 0;
  gmir::QuietStep body;
};

struct Linkage {
  GlobalValue::LinkageTypes kind;
  Comdat *comdat;
};
} // namespace

Pass *gmir::createQuietPass(QuietStep step) {
  return new QuietPass(std::move(step));
}

std::pair<Pass *, Pass *> gmir::createTranslatorPasses(TranslatorChoice choice,
                                                       MachineStep translate) {
  // Machine passes skip a function that is available externally.
  auto hidden = std::make_shared<std::optional<Linkage>>();
  auto hide = [=](Function &function, MachineModuleInfo &) {
    if (function.hasAvailableExternallyLinkage() ||
        choice == TranslatorChoice::LLVM ||
        (choice == TranslatorChoice::Automatic &&
         !needsOurTranslator(function)))
      return;
    *hidden = {function.getLinkage(), function.getComdat()};
    function.setLinkage(GlobalValue::AvailableExternallyLinkage);
    function.setComdat(nullptr);
  };
  auto reveal = [hidden, translate = std::move(translate)](
                    Function &function, MachineModuleInfo &machine) {
    std::optional<Linkage> linkage = std::exchange(*hidden, std::nullopt);
    if (!linkage)
      return;
    function.setLinkage(linkage->kind);
    function.setComdat(linkage->comdat);
    translate(machine.getOrCreateMachineFunction(function));
  };
  return {new QuietPass(hide), new QuietPass(reveal)};
}
