//===- HostOffsets.h - From a program's offsets to the host's ---*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_ADDRESSING_HOSTOFFSETS_H
#define GISEL_PASSES_SPIRV_ADDRESSING_HOSTOFFSETS_H

#include "passes/spirv/addressing/Variables.h"

namespace mlir::gmir::spv {

/// Whether the two types differ in nothing but their padding.
bool haveSameMembers(Type own, Type host);

/// Takes accesses from one layout of a variable to another.
class HostOffsets {
public:
  HostOffsets(Expander &expander, Type own, Type host);

  /// Replaces `access`, whose offset counts in `own`, with accesses to the same
  /// members in `host`. The bytes of padding are neither read nor written.
  SmallVector<Access> move(const Access &access);

private:
  /// Members that lie side by side in both layouts, or one that differs inside.
  struct Stretch {
    int64_t start, size, hostStart;
    /// Null unless it differs inside.
    Type own, host;
  };

  ArrayRef<Stretch> getStretches(Type own, Type host);
  std::optional<Offset> mapLinearly(Type own, Type host, Offset offset,
                                    uint64_t size);
  std::pair<Term, Term> mapAtRunTime(Type own, Type host, Term offset);

  Expander &expander;
  Type wholeOwn, wholeHost;
  /// What all offsets and sizes in both are multiples of.
  uint64_t grain;
  DenseMap<std::pair<Type, Type>, std::vector<Stretch>> stretches;
};

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_ADDRESSING_HOSTOFFSETS_H
