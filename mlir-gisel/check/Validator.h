//===- Validator.h - Checks the legalization of a function ------*- C++ -*-===//

#ifndef GISEL_CHECK_VALIDATOR_H
#define GISEL_CHECK_VALIDATOR_H

#include "dialects/gmir/Semantics.h"
#include "passes/legalize/Observer.h"

namespace mlir::gmir {

/// Runs each function on seeded inputs before and after each step, and each
/// rewrite on the operands that its op had in those runs. Reports the first
/// rewrite or step that changes a result.
class Validator : public Observer {
public:
  explicit Validator(uint64_t seed = 0) : seed(seed), random(seed) {}

  LogicalResult notifyStep(Step step, FuncOp func,
                           const Target &target) override;
  LogicalResult notifyRewrite(const Rewrite &rewrite) override;
  LogicalResult notifyCombine(const Combination &combination,
                              const Target &target) override;
  void notifyEnd() override { reference = nullptr; }
  void printSummary(raw_ostream &os) const;

private:
  void remember(Operation *op, ArrayRef<Bits> operands);
  /// Fails if `func` does something that `reference` cannot do.
  LogicalResult compare(FuncOp func, Step step);

  uint64_t seed;
  std::mt19937_64 random;
  const Target *target = nullptr;
  /// The input, until a rewrite may have changed a result within its tolerance.
  OwningOpRef<FuncOp> reference;
  bool isExact = true;
  DenseMap<Operation *, SmallVector<BitsList, 0>> operandsSeen;
  uint64_t numFunctions = 0, numUndefined = 0, numRuns = 0, numRewrites = 0,
           numUnchecked = 0;
};

} // namespace mlir::gmir

#endif // GISEL_CHECK_VALIDATOR_H
