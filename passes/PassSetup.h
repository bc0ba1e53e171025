//===- PassSetup.h - What the options of a pass ask for ---------*- C++ -*-===//

#ifndef GISEL_PASSES_PASSSETUP_H
#define GISEL_PASSES_PASSSETUP_H

#include "passes/Passes.h"
#include "passes/legalize/Explain.h"

namespace mlir::gmir {

/// Reads the file at `path`, if that is not empty, into `options`. A failure
/// comes with a diagnostic at `loc`.
LogicalResult readRules(StringRef path, Location loc, LegalizeOptions &options);

void print(const Explanation &explanation, ExplanationFormat format,
           raw_ostream &os);

/// Turns the options that the passes share into those of the legalizer.
class PassSetup {
public:
  /// A failure comes with a diagnostic.
  LogicalResult read(ModuleOp module, StringRef rules, ExplanationFormat format,
                     ArrayRef<std::string> functions,
                     ArrayRef<std::string> lines,
                     ArrayRef<std::string> opcodes);
  /// Shows the explanation, and `postscript` behind that.
  void report(StringRef postscript = "") const;

  LegalizeOptions options;

private:
  ModuleOp module;
  ExplanationFormat format = ExplanationFormat::None;
  std::optional<Explanation> explanation;
};

} // namespace mlir::gmir

#endif // GISEL_PASSES_PASSSETUP_H
