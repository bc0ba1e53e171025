//===- Facts.h - What is known of each value --------------------*- C++ -*-===//

#ifndef GISEL_PASSES_COMBINE_FACTS_H
#define GISEL_PASSES_COMBINE_FACTS_H

#include "passes/legalize/BitKnowledge.h"

namespace mlir::gmir {

/// All of it holds unless the value is poison.
struct Fact {
  /// Of a scalar of at most 64 bits; of any other value, it has no bits.
  llvm::KnownBits known = llvm::KnownBits(0);
  /// How many of the top bits are alike.
  uint8_t signBits = 1;
  /// Whether all lanes of a wave are likely to agree. It is only a guess, good
  /// for choosing between equal programs.
  bool isUniform = false;
  /// As a float: whether it is no signalling NaN, and no denormal that the
  /// function's mode would flush.
  bool isCanonical = false;
  bool isNeverNaN = false;
  /// The longest chain of ops that leads to it.
  uint32_t depth = 0;
  /// What the measure counts for its op.
  uint32_t price = 0;
};

/// Derives the facts of an op from those of its operands, so it must be shown
/// the ops of a function in reverse post-order.
class Facts {
public:
  Facts(const Target &target, BitTracer &tracer, ArrayRef<Block *> blocks);

  /// For an op whose operands may yet be replaced. It finds only uniformity,
  /// depth and price.
  void estimate(GenericOp op);
  /// For an op whose operands are final. It keeps an estimated price.
  void derive(GenericOp op);

  /// Valid until the next call.
  Fact &operator[](Value value);

private:
  void findDivergentArguments(ArrayRef<Block *> blocks);
  Fact join(BlockArgument argument);
  unsigned countSignBits(GenericOp op, Value value);
  void classifyFloat(GenericOp op, Fact &fact);

  const Target &target;
  BitTracer &tracer;
  DenseMap<const void *, Fact> facts;
  DenseSet<Value> divergent;
};

} // namespace mlir::gmir

#endif // GISEL_PASSES_COMBINE_FACTS_H
