//===- LegalizePass.cpp - The gmir-legalize pass --------------------------===//

#include "passes/Legalizer.h"
#include "passes/Passes.h"
#include "passes/legalize/Explain.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_GMIRLEGALIZE
#include "passes/Passes.h.inc"

void report(ModuleOp module, const Explanation &explanation,
            ExplanationFormat format, StringRef postscript) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (format == ExplanationFormat::Text)
    explanation.printText(os);
  else if (format == ExplanationFormat::JSON)
    explanation.printJSON(os);
  os << postscript;
  // Nested modules run in parallel, and only diagnostics keep their order.
  if (!module->getParentOp())
    llvm::errs() << text;
  else if (!text.empty())
    emitRemark(module.getLoc(), StringRef(text).rtrim());
}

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
    LegalizeOptions options = {order, seed};
    Explanation explanation;
    if (explain != ExplanationFormat::None)
      options.observers.push_back(&explanation);
    Legalizer legalizer(options);
    if (legalizer.runInParallel(module) != Status::Success)
      signalPassFailure();
    numRewrites += legalizer.getNumRewrites();

    std::string statistics;
    if (mustReportStatistics())
      llvm::raw_string_ostream(statistics)
          << getName() << "\n  (S) " << legalizer.getNumRewrites()
          << " rewrites - Number of rules applied\n";
    report(module, explanation, explain, statistics);
  }
};
} // namespace

} // namespace mlir::gmir
