//===- RuleDriver.cpp - The checked greedy run ----------------------------===//
//
// MLIR's greedy driver promises no termination. It gets one pattern here, which
// applies a rule only if all that the rule creates ranks below the op that it
// replaces, and which matches nothing after a fault.
//
//===----------------------------------------------------------------------===//

#include "passes/legalize/BitMap.h"
#include "passes/legalize/Observer.h"
#include "passes/legalize/Rank.h"
#include "passes/legalize/Rule.h"
#include "passes/legalize/RuleFile.h"
#include "passes/legalize/Steps.h"
#include "llvm/Support/ScopedPrinter.h"
#include <random>

using namespace mlir;
using namespace mlir::gmir;

namespace {
class RuleApplier {
public:
  RuleApplier(const Target &target, const LegalizeOptions &options)
      : target(target), options(options), expander(target),
        random(options.seed + 1) {}

  /// Orders `ops` for the driver, which takes the last one first.
  void arrange(MutableArrayRef<Operation *> ops);

  LogicalResult apply(GenericOp op, PatternRewriter &rewriter);
  LogicalResult apply(GenericOp op, const Key &key, const Action &action,
                      RewriterBase &rewriter);

  Status status = Status::Success;
  uint64_t numRewrites = 0;

private:
  /// Checks what `rule` has made of `op`, and collects the new ops that need a
  /// rule in their turn.
  LogicalResult check(GenericOp op, const Key &key, const Rule &rule,
                      ArrayRef<Term> results,
                      SmallVectorImpl<Operation *> &pending);

  const Target &target;
  const LegalizeOptions &options;
  Expander expander;
  std::minstd_rand random;
};

struct CallingPattern : RewritePattern {
  CallingPattern(MLIRContext *context, OpRewrite rewrite)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, context),
        rewrite(rewrite) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    return rewrite(cast<GenericOp>(op), rewriter);
  }

  OpRewrite rewrite;
};
} // namespace

void gmir::rewriteGreedily(FuncOp func, ArrayRef<Operation *> ops,
                           GreedyRewriteStrictness strictness,
                           OpRewrite rewrite) {
  RewritePatternSet patterns(func.getContext());
  patterns.add<CallingPattern>(func.getContext(), rewrite);
  (void)applyOpPatternsGreedily(ops, std::move(patterns),
                                GreedyRewriteConfig()
                                    .setScope(&func.getBody())
                                    .setStrictness(strictness)
                                    .enableFolding(false)
                                    .enableConstantCSE(false));
}

void RuleApplier::arrange(MutableArrayRef<Operation *> ops) {
  if (options.order == Order::TopDown)
    std::reverse(ops.begin(), ops.end());
  else if (options.order == Order::Random)
    llvm::shuffle(ops.begin(), ops.end(), random);
}

LogicalResult RuleApplier::check(GenericOp op, const Key &key, const Rule &rule,
                                 ArrayRef<Term> results,
                                 SmallVectorImpl<Operation *> &pending) {
  if (!fitResults(op, results))
    return emitErrorAbout(op, "rule '" + rule.name +
                                  "' is faulty: its values do not fit the op's "
                                  "results");
  std::optional<Rank> limit;
  for (GenericOp created : expander.getCreated()) {
    if (isa<RepackOp>(created))
      continue;
    Key newKey = Key::of(created);
    if (!target.getAction(newKey).needsRule())
      continue;
    pending.push_back(created);
    if (!limit)
      limit = Rank::of(key, target.getWordBits());
    Rank rank = Rank::of(newKey, target.getWordBits());
    if (rank < *limit)
      continue;
    InFlightDiagnostic error = emitErrorAbout(
        op, "rule '" + rule.name + "' is faulty: it turns " +
                llvm::to_string(key) + " into " + llvm::to_string(newKey) +
                ", which does not rank lower");
    error.attachNote() << "the rank goes from " << llvm::to_string(*limit)
                       << " to " << llvm::to_string(rank);
    if (const FileRule *own = FileRule::find(rule))
      error.attachNote(FuncOp(own->replacement).getLoc()) << "the rule is here";
    return error;
  }
  return success();
}

LogicalResult RuleApplier::apply(GenericOp op, PatternRewriter &rewriter) {
  if (status != Status::Success)
    return failure();
  Key key = Key::of(op);
  Action action = target.getAction(key);
  if (action.kind != Action::Rewrite) {
    status = Status::MissingRule;
    InFlightDiagnostic error =
        emitErrorAbout(op, "no rule legalizes " + llvm::to_string(key));
    if (StringRef excuse = target.getExcuse(key); !excuse.empty())
      error << ": " << excuse;
    return error;
  }
  return apply(op, key, action, rewriter);
}

LogicalResult RuleApplier::apply(GenericOp op, const Key &key,
                                 const Action &action, RewriterBase &rewriter) {
  expander.moveTo(op);
  Results results = action.rule->expand(Root(expander, op, key, action));
  SmallVector<Operation *> pending;
  auto rejects = [&](Observer *observer) {
    return failed(observer->notifyRewrite(
        {op, *action.rule, expander.getCreated(), results}));
  };
  if (failed(check(op, key, *action.rule, results, pending)) ||
      llvm::any_of(options.observers, rejects)) {
    status = Status::FaultyRule;
    for (GenericOp created : llvm::reverse(expander.getCreated()))
      created.erase();
    return failure();
  }

  // A repack restores the result's type. It also hides a new constant, which
  // would change the keys of the users, and so tie them to the worklist order.
  SmallVector<Value, 2> replacements;
  for (auto [type, term] : llvm::zip_equal(op->getResultTypes(), results)) {
    Value result = term;
    bool isPlain = result.getType() == type && !isConstant(result) &&
                   !result.getDefiningOp<BuildVectorOp>();
    Run all = {0, 0, static_cast<uint32_t>(getSizeInBits(type))};
    replacements.push_back(isPlain ? result
                                   : expander.repack(type, result, all));
  }
  arrange(pending);
  if (OpBuilder::Listener *listener = rewriter.getListener())
    for (Operation *created : pending)
      listener->notifyOperationInserted(created, /*previous=*/{});
  rewriter.replaceOp(op, replacements);
  ++numRewrites;
  return success();
}

LogicalResult gmir::applyRule(GenericOp op, const Rule &rule,
                              const Target &target) {
  LegalizeOptions options;
  IRRewriter rewriter(op.getContext());
  return RuleApplier(target, options)
      .apply(op, Key::of(op), {Action::Rewrite, &rule}, rewriter);
}

Status gmir::applyRules(FuncOp func, MutableArrayRef<Operation *> illegal,
                        const Target &target, uint64_t &numRewrites,
                        const LegalizeOptions &options) {
  if (illegal.empty())
    return Status::Success;

  RuleApplier applier(target, options);
  applier.arrange(illegal);
  rewriteGreedily(func, illegal, GreedyRewriteStrictness::ExistingAndNewOps,
                  [&](GenericOp op, PatternRewriter &rewriter) {
                    return applier.apply(op, rewriter);
                  });
  numRewrites += applier.numRewrites;
  return applier.status;
}
