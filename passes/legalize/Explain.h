//===- Explain.h - The rules that were applied ------------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_EXPLAIN_H
#define GISEL_PASSES_LEGALIZE_EXPLAIN_H

#include "passes/legalize/Observer.h"
#include "passes/legalize/Rank.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/StringSaver.h"
#include <deque>

namespace mlir::gmir {

/// Which ops of a function's input an explanation shows. Each list that is not
/// empty must hold something that fits.
struct ExplanationFilter {
  /// Fails for a line or an opcode that is misspelt.
  static llvm::Expected<ExplanationFilter>
  parse(ArrayRef<std::string> functions, ArrayRef<std::string> lines,
        ArrayRef<std::string> opcodes);

  /// A symbol, or its demangled name with or without scopes.
  bool showsFunction(StringRef name) const;
  bool showsOp(Opcode opcode, Location loc) const;

  struct Lines {
    /// The end of a file's name; empty for any.
    std::string file;
    unsigned first, last;
  };
  std::vector<std::string> functions;
  std::vector<Lines> lines;
  std::vector<Opcode> opcodes;
};

/// Records the tree of rules under each illegal op. It keeps only text, so it
/// can be printed after the context has gone, and after a failure.
class Explanation : public Observer {
public:
  explicit Explanation(ExplanationFilter filter = {})
      : filter(std::move(filter)) {}

  LogicalResult notifyStep(Step step, FuncOp func,
                           const Target &target) override;
  void notifyEnd() override;
  LogicalResult notifyRewrite(const Rewrite &rewrite) override;
  void notifyWrittenOut(GenericOp artifact, Fate fate,
                        ArrayRef<GenericOp> created) override;
  LogicalResult notifyCombine(const Combination &combination,
                              const Target &target) override;

  void printText(raw_ostream &os) const;
  void printJSON(raw_ostream &os) const;
  /// How often each rule and each combine was applied.
  void printSummary(raw_ostream &os) const;
  /// A name of the filter that no function had; or empty.
  StringRef findMissingFunction() const;

private:
  struct Node {
    StringRef key;
    Action::Kind kind;
    /// As `describe` gives it.
    StringRef action;
    Rank rank;
    /// Whether the rule was reached, and accepted.
    bool isApplied = false;
    SmallVector<Node *, 0> children = {};
    /// For an artifact that write-out has seen.
    std::optional<Fate> fate = {};

    bool needsRule() const { return Action{kind}.needsRule(); }
  };
  struct Origin {
    std::string location;
    const Node *node;
  };
  struct Combined {
    std::string location;
    StringRef combine, root;
    SmallVector<StringRef, 2> created = {};
  };
  struct Function {
    std::string name;
    std::vector<Origin> ops = {};
    /// Before legalization, and after it.
    std::array<std::vector<Combined>, 2> combined = {};
    bool isLegalized = false;
  };
  using Groups = SmallVector<std::pair<const Node *, unsigned>>;

  StringRef spell(GenericOp op);
  Node *addNode(GenericOp op);
  static bool isSameTree(const Node &a, const Node &b);
  /// The different children, and how often each occurs.
  static Groups groupChildren(const Node &node);
  static void print(raw_ostream &os, const Node &node, unsigned count,
                    unsigned depth);
  static void print(llvm::json::OStream &json, const Node &node);

  ExplanationFilter filter;
  const Target *target = nullptr;
  std::deque<Function> functions;
  /// The last one of each name.
  llvm::StringMap<Function *> byName;
  /// Null while the function is not shown.
  Function *current = nullptr;
  std::deque<Node> nodes;
  DenseMap<Operation *, Node *> pending;
  DenseMap<Key, StringRef> spellings;
  llvm::BumpPtrAllocator allocator;
  llvm::UniqueStringSaver strings{allocator};
};

/// Counts the rewrites of each function.
class RewriteCounter : public Observer {
public:
  LogicalResult notifyStep(Step step, FuncOp func, const Target &) override;
  LogicalResult notifyRewrite(const Rewrite &) override;
  void notifyWrittenOut(GenericOp artifact, Fate fate,
                        ArrayRef<GenericOp>) override;
  /// An object from each function's name to its count, or to an object that
  /// also counts the artifacts of each fate.
  void printJSON(raw_ostream &os, bool withArtifacts) const;

private:
  struct Counts {
    std::string function;
    uint64_t rewrites = 0;
    std::array<uint64_t, llvm::to_underlying(Fate::Assembled) + 1> fates = {};
  };
  std::vector<Counts> counts;
};

/// A rule's name, or else `legal`, `write-out` or `no rule`.
StringRef describe(const Action &action);

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_EXPLAIN_H
