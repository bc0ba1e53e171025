//===- Steps.h - The steps of legalization ----------------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_STEPS_H
#define GISEL_PASSES_LEGALIZE_STEPS_H

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "passes/legalize/Legalize.h"

namespace mlir::gmir {

class BitTracer;

/// Refuses what exceeds the limits in Limits.h. A wide multiplication counts
/// `productCost` ops for each pair of words.
LogicalResult checkSizes(FuncOp func, unsigned productCost = 1,
                         unsigned wordSize = wordBits);

/// Whether `op` is an intrinsic that step 1 splits into words.
bool isSplitIntoWords(Operation *op, const Target &target);

/// Step 1: splits block arguments, signatures, calls and returns into the parts
/// of their layouts.
void layOutBoundaries(FuncOp func, const Target &target);

/// Step 2: applies rules until only legal ops and artifacts are left.
Status applyRules(FuncOp func, MutableArrayRef<Operation *> illegal,
                  const Target &target, uint64_t &numRewrites,
                  const LegalizeOptions &options = {});

/// Lets MLIR's greedy driver call `rewrite` on `ops`, from the last one on, and
/// on the ops that it reports. Only a measure of the caller's bounds the run.
using OpRewrite = function_ref<LogicalResult(GenericOp, PatternRewriter &)>;
void rewriteGreedily(FuncOp func, ArrayRef<Operation *> ops,
                     GreedyRewriteStrictness strictness, OpRewrite rewrite);

/// Replaces one op by `rule`, under the same checks.
LogicalResult applyRule(GenericOp op, const Rule &rule, const Target &target);

/// Step 3: replaces legal ops that known bits make needless, or that only move
/// bits. `blocks` is in reverse post-order.
void simplify(ArrayRef<Block *> blocks, const Target &target,
              BitTracer &tracer);

/// Step 4: replaces the artifacts that are illegal or redundant.
Status writeOut(FuncOp func, ArrayRef<Block *> blocks, const Target &target,
                BitTracer &tracer, ArrayRef<Observer *> observers);

/// Whether only debug instructions read `value`.
inline bool isUnused(Value value) {
  return llvm::all_of(value.getUsers(), isDebugInstr);
}

/// Step 5: erases unused ops and block arguments.
void eraseDeadCode(ArrayRef<Block *> blocks);

/// What a branch hands to the arguments of one successor.
OperandRange getPassedValues(BlockOperand &edge);
/// The argument that a branch passes `use` to; or null.
BlockArgument getReceiver(OpOperand &use);

/// Takes `value` away from its users, which are all debug instructions. Where
/// it can, it points them to the sources of its bits.
void salvageDebugUses(Value value, BitTracer &tracer);

/// Starts an error about `op` that names its function and shows it.
InFlightDiagnostic emitErrorAbout(Operation *op, const Twine &message);

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_STEPS_H
