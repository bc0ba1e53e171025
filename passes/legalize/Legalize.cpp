//===- Legalize.cpp - Legalizes one function ------------------------------===//

#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/RegionUtils.h"
#include "passes/legalize/BitMap.h"
#include "passes/legalize/Observer.h"
#include "passes/legalize/Steps.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::gmir;

InFlightDiagnostic gmir::emitErrorAbout(Operation *op, const Twine &message) {
  InFlightDiagnostic error = emitError(op->getLoc());
  error << "in function '" << op->getParentOfType<FuncOp>().getName()
        << "': " << message.str();
  error.attachNote()
      .append("the op is: ")
      .appendOp(*op, OpPrintingFlags().assumeVerified());
  return error;
}

/// Refuses foreign ops, and types that an opaque instruction pins but the
/// target cannot hold.
static LogicalResult checkOps(FuncOp func, const Target &target) {
  auto cannotPin = [&](Type type) { return !target.canPin(type); };
  Dialect *dialect = func->getDialect();
  for (Operation &op : func.getOps()) {
    if (op.getDialect() != dialect)
      return emitErrorAbout(&op, "only gmir ops can be legalized");
    if (!isa<InstrOp, IntrinsicOp, TerminatorOp, ConstrainOp>(op) ||
        isDebugInstr(&op) || isSplitIntoWords(&op, target))
      continue;
    auto last = dyn_cast<TerminatorOp>(op);
    OperandRange pinned = last ? last.getUses() : op.getOperands();
    if (llvm::any_of(pinned.getTypes(), cannotPin) ||
        llvm::any_of(op.getResultTypes(), cannotPin))
      return emitErrorAbout(&op, "an opaque instruction uses a type that no "
                                 "register of the target holds");
  }
  return success();
}

static LogicalResult checkLegal(FuncOp func, const Target &target) {
  for (GenericOp op : func.getOps<GenericOp>())
    if (Key key = Key::of(op); !target.isLegal(key))
      return emitErrorAbout(op, "the legalizer is faulty: it leaves " +
                                    llvm::to_string(key) +
                                    ", which is illegal");
  return success();
}

Status gmir::legalize(FuncOp func, const Target &target, uint64_t *numRewrites,
                      const LegalizeOptions &options) {
  // MLIR allows cyclic definitions in blocks that cannot be reached.
  IRRewriter rewriter(func.getContext());
  (void)eraseUnreachableBlocks(rewriter, func.getBody());
  if (failed(checkSizes(func, /*productCost=*/1, target.getWordBits())) ||
      failed(checkOps(func, target)))
    return Status::BadInput;

  if (func.isExternal()) {
    layOutBoundaries(func, target);
    return Status::Success;
  }
  ObservedRun run = {func, target, options.observers};
  if (run.isRejected(Observer::Input))
    return Status::FaultyRule;

  layOutBoundaries(func, target);
  if (run.isRejected(Observer::Boundaries))
    return Status::FaultyRule;

  // Legal ops never enter the worklist.
  SmallVector<Operation *> needRules;
  bool wasLegal = true;
  for (GenericOp op : func.getOps<GenericOp>()) {
    Action action = target.getAction(Key::of(op));
    wasLegal &= action.kind == Action::Legal;
    if (action.needsRule())
      needRules.push_back(op);
  }
  uint64_t uncounted = 0;
  Status status = applyRules(func, needRules, target,
                             numRewrites ? *numRewrites : uncounted, options);
  if (status != Status::Success)
    return status;
  if (run.isRejected(Observer::Rules))
    return Status::FaultyRule;

  auto blocks =
      llvm::to_vector(llvm::ReversePostOrderTraversal<Block *>(&func.front()));
  // Only a function that changes anyway is improved, so a second run is idle.
  BitTracer tracer;
  if (!wasLegal)
    simplify(blocks, target, tracer);
  status = writeOut(func, blocks, target, tracer, options.observers);
  if (status != Status::Success)
    return status;
  eraseDeadCode(blocks);
  if (target.isFinal()) {
    DominanceInfo dominance(func);
    eliminateCommonSubExpressions(rewriter, dominance, func);
  }
  return failed(checkLegal(func, target)) || run.isRejected(Observer::WriteOut)
             ? Status::FaultyRule
             : Status::Success;
}
