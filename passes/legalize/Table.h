//===- Table.h - From keys to actions ---------------------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_TABLE_H
#define GISEL_PASSES_LEGALIZE_TABLE_H

#include "passes/legalize/Key.h"

#include <deque>
#include <functional>

namespace mlir::gmir {

struct Rule;

struct Action {
  enum Kind : uint8_t {
    /// Nothing can be done with the op.
    Missing,
    Legal,
    /// The op only moves bits, so write-out replaces it.
    WriteOut,
    Rewrite,
  };
  Kind kind = Missing;
  const Rule *rule = nullptr;
  /// For a rule that changes a type: which one, and to how many bits or lanes.
  unsigned typeIndex = 0;
  unsigned size = 0;

  bool needsRule() const { return kind == Rewrite || kind == Missing; }

  static Action rewrite(const Rule &rule, unsigned typeIndex = 0,
                        unsigned size = 0) {
    return {Rewrite, &rule, typeIndex, size};
  }
};

/// Integers and floats of one size, as MIR's `s32` or `<2 x s16>`.
struct Shape {
  unsigned length;
  unsigned bits;

  bool matches(Type type) const {
    return getVectorLength(type) == length && getLaneBits(type) == bits &&
           isa<IntegerType, FloatType>(getLaneType(type));
  }
};

using Predicate = std::function<bool(const Key &)>;

/// The type at `index` has one of these shapes.
Predicate typeIs(unsigned index, ArrayRef<Shape> shapes);
/// The types at indices 0 and 1 have one of these pairs of shapes.
Predicate typesAre(ArrayRef<std::pair<Shape, Shape>> pairs);
Predicate both(Predicate first, Predicate second);

/// The clauses for some opcodes. The first one that matches decides.
class RuleSet {
public:
  using Clause = std::function<std::optional<Action>(const Key &)>;

  RuleSet &add(Clause clause);
  RuleSet &legal() { return legalIf({}); }
  RuleSet &legalIf(Predicate predicate);
  RuleSet &legalFor(ArrayRef<Shape> shapes) {
    return legalIf(typeIs(0, shapes));
  }
  RuleSet &refuseIf(Predicate predicate);
  RuleSet &apply(const Rule &rule) { return applyIf({}, rule); }
  RuleSet &applyIf(Predicate predicate, const Rule &rule,
                   unsigned typeIndex = 0, unsigned size = 0);
  RuleSet &applyFor(ArrayRef<Shape> shapes, const Rule &rule) {
    return applyIf(typeIs(0, shapes), rule);
  }

private:
  friend class Table;
  RuleSet &decideIf(Predicate predicate, Action action);

  SmallVector<Clause, 2> clauses;
};

class Table {
public:
  Table() : setsByOpcode(getOpcodeInfos().size()) {}
  Table(const Table &) = delete;

  /// Starts clauses that come after all earlier ones for these opcodes.
  RuleSet &on(ArrayRef<Opcode> opcodes);
  /// The same, but the clauses are dropped unless `condition` holds.
  RuleSet &when(bool condition, ArrayRef<Opcode> opcodes) {
    return on(condition ? opcodes : ArrayRef<Opcode>());
  }

  /// Passes over each clause whose action is not allowed.
  std::optional<Action>
  lookup(const Key &key,
         function_ref<bool(const Action &)> isAllowed = {}) const;

private:
  std::deque<RuleSet> sets;
  std::vector<SmallVector<const RuleSet *, 2>> setsByOpcode;
};

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_TABLE_H
