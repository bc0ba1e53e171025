//===- LegalizePass.cpp - The gmir-legalize pass --------------------------===//

#include "passes/Legalizer.h"
#include "passes/PassSetup.h"
#include "passes/Passes.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_GMIRLEGALIZE
#include "passes/Passes.h.inc"

/// An LLVM without assertions compiles the statistics of all passes away.
static bool mustReportStatistics() {
  llvm::cl::Option *flag =
      llvm::cl::getRegisteredOptions().lookup("mlir-pass-statistics");
  return !LLVM_ENABLE_STATS && flag &&
         *static_cast<llvm::cl::opt<bool> *>(flag);
}

namespace {
struct GMIRLegalizePass : impl::GMIRLegalizeBase<GMIRLegalizePass> {
  using GMIRLegalizeBase::GMIRLegalizeBase;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    overrideTarget(module, triple, cpu, features);
    PassSetup setup;
    if (failed(setup.read(module, rules, explain, explainFunctions,
                          explainLines, explainOpcodes)))
      return signalPassFailure();
    setup.options.order = order;
    setup.options.seed = seed;
    Legalizer legalizer(setup.options);
    if (legalizer.runInParallel(module) != Status::Success)
      signalPassFailure();
    numRewrites += legalizer.getNumRewrites();

    std::string statistics;
    if (mustReportStatistics())
      llvm::raw_string_ostream(statistics)
          << getName() << "\n  (S) " << legalizer.getNumRewrites()
          << " rewrites - Number of rules applied\n";
    setup.report(statistics);
  }
};
} // namespace

} // namespace mlir::gmir
