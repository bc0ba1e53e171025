//===- Replacer.h - Creates the ops of a replacement ------------*- C++ -*-===//

#ifndef GISEL_PASSES_COMBINE_REPLACER_H
#define GISEL_PASSES_COMBINE_REPLACER_H

#include "mlir/Analysis/CFGLoopInfo.h"
#include "passes/legalize/Expander.h"

namespace mlir::gmir {

/// Whether `op` has no effect, and its results depend only on its operands.
bool isFunctionOfOperands(GenericOp op);

/// Spells moves as plain ops, and takes an equal op that is there already.
class Replacer : public Expander {
public:
  Replacer(const Target &target, FuncOp func);

  GenericOp createOp(Opcode opcode, TypeRange results, ValueRange operands,
                     Attribute payload, Flags flags) override;

  /// The constant that an op on constants gives, if that is exact; or null.
  Value fold(Opcode opcode, TypeRange results, ValueRange operands,
             Attribute payload, unsigned result = 0);
  /// An op equal to `op` that can stand for it; or null. Then `op` is offered
  /// for those that follow, so it must be shown them in reverse post-order.
  GenericOp findEqual(GenericOp op);
  /// Whether `op` runs at least as often as the position does.
  bool isInLoopOfPosition(Operation *op) const;

private:
  struct Computation {
    Opcode opcode;
    TypeRange results;
    ValueRange operands;
    Attribute payload;
    Flags flags;

    uint64_t hash() const;
  };
  bool canReuse(GenericOp known, const Computation &wanted, Block *block) const;
  bool isInLoopOf(Block *outer, Block *block) const;
  /// Null if no plain op does that.
  Value spellMove(Type type, ValueRange sources, ArrayRef<Run> runs);

  DominanceInfo dominance;
  std::optional<CFGLoopInfo> loops;
  DenseMap<uint64_t, GenericOp> candidates;
};

} // namespace mlir::gmir

#endif // GISEL_PASSES_COMBINE_REPLACER_H
