//===- Legalizer.h - Legalizes functions for their targets ------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZER_H
#define GISEL_PASSES_LEGALIZER_H

#include "mlir/IR/BuiltinOps.h"
#include "passes/legalize/Legalize.h"
#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::gmir {

/// Fails for a triple that has no table.
llvm::Error checkSupported(const llvm::Triple &triple);

/// Fails for a target that has no table.
llvm::Expected<std::unique_ptr<Target>> createTarget(TargetAttr attr,
                                                     FloatModes modes);

/// Builds the table of each target once, and legalizes functions with it.
class Legalizer {
public:
  Legalizer() = default;
  explicit Legalizer(LegalizeOptions options) : options(std::move(options)) {}

  /// Null, with a diagnostic, if `func` has no supported target.
  Target *getTarget(FuncOp func);

  Status run(FuncOp func);
  /// Prepares the module for the target of its first function. Stops at the
  /// first function that fails.
  Status run(ModuleOp module);
  /// The same on the context's threads, with the same diagnostics. It also
  /// legalizes the functions behind one that fails, so that no result depends
  /// on the number of threads. Observers keep it to one thread.
  Status runInParallel(ModuleOp module);

  /// Runs the combiner. Without a phase, a function that is legal stays so.
  Status combine(FuncOp func, std::optional<Phase> phase = {});
  Status combine(ModuleOp module, std::optional<Phase> phase = {});

  uint64_t getNumRewrites() const { return numRewrites; }

private:
  /// Prepares `module` and those inside it, and lists their functions.
  LogicalResult prepare(ModuleOp module, SmallVectorImpl<FuncOp> &functions);

  LegalizeOptions options;
  std::shared_ptr<const RuleFile> ruleFile;
  DenseMap<std::pair<Attribute, FloatModes>, std::unique_ptr<Target>> targets;
  uint64_t numRewrites = 0;
};

/// Replaces those parts of the targets of `module` and its functions that are
/// not empty here.
void overrideTarget(ModuleOp module, StringRef triple, StringRef cpu,
                    StringRef features);

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZER_H
