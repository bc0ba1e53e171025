//===- Combines.h - The combines that a target tries ------------*- C++ -*-===//

#ifndef GISEL_PASSES_COMBINE_COMBINES_H
#define GISEL_PASSES_COMBINE_COMBINES_H

#include "passes/combine/Combine.h"

namespace mlir::gmir {

struct FileRule;

/// Those that serve each target.
extern CombineSet sumCombines, bitCombines, widthCombines, choiceCombines,
    quotientCombines, floatCombines;

class CombineIndex {
public:
  struct Entry {
    Combine combine;
    patterns::Tree pattern;
    Outline outline;
    /// What takes the place of `combine.apply` for a combine from a file.
    const FileRule *source = nullptr;
  };

  explicit CombineIndex(const Target &target);

  /// Those whose root may have this opcode, in the order to try them.
  ArrayRef<Entry> get(Opcode root) const { return entries[root]; }

private:
  std::vector<std::vector<Entry>> entries;
};

/// Tries one combine on `root`, whatever it costs, and leaves `root` in place.
/// Gives the replacement or null. The function has one block, and its
/// arguments count as uniform where `uniform` has their bit.
Value tryCombine(const CombineIndex::Entry &entry, Value root,
                 const Target &target, Phase phase, uint64_t uniform);

IntPredicate getUnsigned(IntPredicate predicate);
/// The opposite of what an `icmp` or an `fcmp` gives.
Term invertCompare(Term compare);

} // namespace mlir::gmir

#endif // GISEL_PASSES_COMBINE_COMBINES_H
