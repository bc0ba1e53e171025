//===- Plugin.cpp - The legalizer inside stock llc and clang --------------===//
//
// A plugin can add passes but not remove one. So ours runs in front of LLVM's
// Legalizer and marks the function as failed, which makes that pass skip it. A
// second pass then takes the mark away.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/guards/Guards.h"
#include "mlir-gisel/mir/MachineLegalizer.h"
#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/GlobalISel/Localizer.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
namespace gmir = mlir::gmir;

namespace {
class LegalizerPass : public MachineFunctionPass {
public:
  static inline char ID = 0; // NOLINT(readability-identifier-naming)

  /// `hidden` is set for each function that is marked only to hide it.
  explicit LegalizerPass(std::shared_ptr<bool> hidden = nullptr)
      : MachineFunctionPass(ID), legalizer(&context),
        hidden(std::move(hidden)) {
    context.loadDialect<gmir::GMIRDialect>();
  }

  StringRef getPassName() const override { return "gmir Legalizer"; }

protected:
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    getSelectionDAGFallbackAnalysisUsage(usage);
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override;

private:
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  gmir::MachineLegalizer legalizer;
  std::shared_ptr<bool> hidden;
};

class RevealPass : public MachineFunctionPass {
public:
  explicit RevealPass(std::shared_ptr<bool> hidden)
      : MachineFunctionPass(passID), hidden(std::move(hidden)) {}

  StringRef getPassName() const override { return "gmir Legalizer's end"; }

protected:
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    // What was computed of a hidden function must be computed again.
    getSelectionDAGFallbackAnalysisUsage(usage);
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    if (!std::exchange(*hidden, false))
      return false;
    function.getProperties().resetFailedISel();
    return true;
  }

private:
  static inline char passID = 0;
  std::shared_ptr<bool> hidden;
};
} // namespace

bool LegalizerPass::runOnMachineFunction(MachineFunction &function) {
  if (function.getProperties().hasFailedISel())
    return false;
  std::string reason;
  mlir::ScopedDiagnosticHandler handler(&context, [&](mlir::Diagnostic &error) {
    raw_string_ostream os(reason);
    if (auto place =
            error.getLocation()->findInstanceOf<mlir::FileLineColLoc>())
      os << place.getFilename().getValue() << ':' << place.getLine() << ':'
         << place.getColumn() << ": ";
    os << error;
  });
  if (legalizer.legalize(function, mlir::UnknownLoc::get(&context)) !=
      gmir::Status::Success) {
    MachineOptimizationRemarkEmitter remarks(function, /*MBFI=*/nullptr);
    MachineOptimizationRemarkMissed remark(
        "gisel-legalize", "GISelFailure",
        function.getFunction().getSubprogram(), &function.front());
    remark << "unable to legalize: " << reason;
    reportGISelFailure(function, remarks, remark);
  } else if (hidden) {
    *hidden = true;
    function.getProperties().setFailedISel();
  }
  return true;
}

static void editPipeline(TargetMachine &machine, legacy::PassManagerBase &,
                         TargetPassConfig *config) {
  // The pipeline has not yet copied this option into the target's.
  auto *option = static_cast<cl::opt<cl::boolOrDefault> *>(
      cl::getRegisteredOptions().lookup("global-isel"));
  bool usesGlobalISel = *option == cl::BOU_UNSET
                            ? machine.Options.EnableGlobalISel
                            : *option == cl::BOU_TRUE;
  if (!machine.getTargetTriple().isAMDGCN() || !usesGlobalISel)
    return;
  auto hidden = std::make_shared<bool>();
  config->insertPass(&Localizer::ID,
                     IdentifyingPassPtr(new LegalizerPass(hidden)));
  config->insertPass(&Legalizer::ID,
                     IdentifyingPassPtr(new RevealPass(hidden)));
  gmir::insertGuards(*config);
  gmir::disableFaultyCombines();
}

static RegisterPass<LegalizerPass> byName("gmir-legalizer", "gmir Legalizer");
static RegisterTargetPassConfigCallback inPipelines(editPipeline);
