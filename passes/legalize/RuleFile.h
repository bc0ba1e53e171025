//===- RuleFile.h - Rules and legality from a file --------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_RULEFILE_H
#define GISEL_PASSES_LEGALIZE_RULEFILE_H

#include "mlir/IR/BuiltinOps.h"
#include "passes/legalize/Rule.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include <deque>

namespace mlir::gmir {

/// Two functions of one signature, of which the second may stand for the first.
struct FileRule : Rule {
  FuncOp pattern, replacement;

  /// Null if `rule` is built in.
  static const FileRule *find(const Rule &rule);
  /// Creates the ops of the replacement, on `inputs` for its arguments.
  /// With `isUntyped`, they have integers for floats.
  Terms instantiate(Expander &expander, ArrayRef<Term> inputs,
                    bool isUntyped) const;
};

/// `type`, with integers for its floats, as MIR has them.
Type eraseFloatKinds(Type type);

/// What docs/rules.md describes. It belongs to one context.
class RuleFile {
public:
  /// Null, with a diagnostic, if `text` has a mistake.
  static std::shared_ptr<const RuleFile> parse(llvm::MemoryBufferRef text,
                                               MLIRContext *context);

  /// Prints the mistake in `text`, if it has one.
  static LogicalResult verify(llvm::MemoryBufferRef text, raw_ostream &os);
  /// Reports what the file cannot ask of `target`.
  LogicalResult checkFor(const Target &target) const;

  /// None unless the file makes `key` legal, or has a rule for it.
  std::optional<Action> findAction(const Key &key) const;
  /// Whether the file leaves a clause of a table in force.
  bool allows(const Key &key, const Action &action) const;
  bool isDisabled(StringRef name) const { return disabled.contains(name); }

  const std::deque<FileRule> &getRules() const { return rules; }
  const std::deque<FileRule> &getCombines() const { return combines; }
  /// An op for each key that the file names.
  ArrayRef<GenericOp> getExamples() const { return examples; }

private:
  LogicalResult read();
  LogicalResult readFunction(FuncOp func, const SymbolTable &symbols);
  LogicalResult addRule(FuncOp pattern, FuncOp replacement);
  LogicalResult addCombine(FuncOp pattern, FuncOp replacement);
  /// `Missing` makes the key illegal.
  LogicalResult state(GenericOp example, Action action);

  OwningOpRef<ModuleOp> module;
  std::deque<FileRule> rules, combines;
  DenseMap<Key, Action> actions;
  SmallVector<GenericOp> examples;
  llvm::StringSet<> disabled;
};

/// The most arguments that the pattern of a combine may have.
constexpr unsigned maxPatternVariables = 6;

/// Lets a file switch off a combine of this name.
void registerCombineName(StringRef name);

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_RULEFILE_H
