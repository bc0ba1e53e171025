//===- Explain.h - The rules that were applied ------------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_EXPLAIN_H
#define GISEL_PASSES_LEGALIZE_EXPLAIN_H

#include "passes/legalize/Observer.h"
#include "passes/legalize/Rank.h"
#include "llvm/Support/JSON.h"
#include <deque>

namespace mlir::gmir {

/// Records the tree of rules under each illegal op. It keeps only text, so it
/// can be printed after the context has gone, and after a failure.
class Explanation : public Observer {
public:
  LogicalResult notifyStep(Step step, FuncOp func,
                           const Target &target) override;
  LogicalResult notifyRewrite(const Rewrite &rewrite) override;
  void notifyWrittenOut(GenericOp artifact, Fate fate,
                        ArrayRef<GenericOp> created) override;
  LogicalResult notifyCombine(const Combination &combination,
                              const Target &target) override;

  void printText(raw_ostream &os) const;
  void printJSON(raw_ostream &os) const;

private:
  struct Node {
    StringRef key;
    Action action;
    Rank rank;
    /// Whether the rule was reached, and accepted.
    bool isApplied = false;
    SmallVector<Node *, 0> children = {};
    /// For an artifact that write-out has seen.
    std::optional<Fate> fate = {};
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

  const Target *target = nullptr;
  std::deque<Function> functions;
  /// The last one of each name.
  llvm::StringMap<Function *> byName;
  Function *current = nullptr;
  std::deque<Node> nodes;
  DenseMap<Operation *, Node *> pending;
  DenseMap<Key, StringRef> spellings;
  llvm::BumpPtrAllocator allocator;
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
