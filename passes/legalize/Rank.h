//===- Rank.h - The measure that every rule must lower ----------*- C++ -*-===//
//
// The rank is declared apart from the rules, and the driver checks each rewrite
// against it. See docs/convergence.md.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_PASSES_LEGALIZE_RANK_H
#define GISEL_PASSES_LEGALIZE_RANK_H

#include "passes/legalize/Target.h"

namespace mlir::gmir {

/// The rank of an op that needs a rule. Tuples of natural numbers in
/// lexicographic order have no infinite descending chain.
struct Rank {
  /// Which group of opcodes; later groups are expanded into earlier ones.
  uint64_t tier = 0;
  /// The bits in memory, or in an aggregate.
  uint64_t bulk = 0;
  uint64_t length = 0;
  /// Words, then the distance to a whole number of words, of the main type.
  uint64_t width = 0;
  /// The opcode's place within its tier.
  uint64_t place = 0;
  /// As `width`, of the other types.
  uint64_t otherWidths = 0;
  /// Lanes that are not integers, and a type in memory that is not plain bytes.
  uint64_t kinds = 0;

  static Rank of(const Key &key, unsigned word = wordBits);

  auto asTuple() const {
    return std::make_tuple(tier, bulk, length, width, place, otherWidths,
                           kinds);
  }
  bool operator<(const Rank &other) const {
    return asTuple() < other.asTuple();
  }
};

raw_ostream &operator<<(raw_ostream &os, const Rank &rank);

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_RANK_H
