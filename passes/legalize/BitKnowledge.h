//===- BitKnowledge.h - Which bits of a value are known ---------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_BITKNOWLEDGE_H
#define GISEL_PASSES_LEGALIZE_BITKNOWLEDGE_H

#include "passes/legalize/BitMap.h"
#include "llvm/Support/KnownBits.h"

namespace mlir::gmir {

class Target;

/// Looks a few ops deep, and through any number of artifacts. What it knows of
/// a bit holds unless the bit is poison.
class BitKnowledge {
public:
  BitKnowledge(const Target &target, BitTracer &tracer, unsigned depth = 5)
      : target(&target), tracer(&tracer), depth(depth) {}
  /// Sees a value's own op, and asks `recall` about the scalars that it reads.
  using Recall = function_ref<const llvm::KnownBits &(Value)>;
  BitKnowledge(const Target &target, BitTracer &tracer, Recall recall)
      : target(&target), tracer(&tracer), recall(recall) {}
  /// Sees through no artifact and no opaque op.
  explicit BitKnowledge(unsigned depth = 5) : depth(depth) {}

  llvm::KnownBits of(Value value) const;
  /// The greatest number in any lane, which need not be all ones. Undefined
  /// bits count as zeros.
  uint64_t getUpperBound(Value value) const;

private:
  llvm::KnownBits ofArtifact(Value value) const;
  llvm::KnownBits ofResult(GenericOp op, unsigned size) const;

  const Target *target = nullptr;
  BitTracer *tracer = nullptr;
  Recall recall = {};
  unsigned depth = 1;
};

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_BITKNOWLEDGE_H
