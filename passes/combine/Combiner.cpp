//===- Combiner.cpp - The checked greedy run of combines ------------------===//
//
// The measure is the sum of the prices of all ops, and then the heights of the
// ops that are still to be visited. A replacement is taken only if it costs
// less than the ops that die with its root, or as much and all its ops are
// lower.
//
// Ops are visited once each, operands first, and new ones before any other. So
// an op's facts are final when it is visited, and its readers have not asked
// yet.
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Transforms/RegionUtils.h"
#include "passes/combine/Combines.h"
#include "passes/combine/Replacer.h"
#include "passes/legalize/Observer.h"
#include "passes/legalize/RuleFile.h"
#include "passes/legalize/Steps.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

namespace {
class Combiner {
public:
  Combiner(FuncOp func, ArrayRef<Block *> blocks, const Target &target,
           Phase phase, ArrayRef<Observer *> observers)
      : target(target), index(target.getCombines()), phase(phase),
        observers(observers), replacer(target, func),
        facts(target, tracer, blocks) {}
  ~Combiner() {
    for (Operation *op : retired)
      op->destroy();
  }

  Status run(FuncOp func, ArrayRef<Operation *> ops);

private:
  /// Returns whether the op has changed.
  bool visit(GenericOp op, OpBuilder::Listener &worklist);
  bool combine(OpResult root);
  /// Takes the replacement that `replacer` has made, if it may.
  bool offer(OpResult root, StringRef name, Value replacement,
             const Bindings &bindings);
  bool lowersMeasure(OpResult root, Value replacement,
                     ArrayRef<GenericOp> created);
  unsigned getPriceOfDying(OpResult root, Value replacement);
  std::pair<unsigned, unsigned> getHeight(Operation *op);

  Value foldConstants(OpResult root);
  Value foldLanes(GenericOp op);
  Value forwardMove(OpResult root);
  /// Unlinks `op` and what only it reads, if nothing reads it.
  void retire(Operation *op);

  const Target &target;
  const CombineIndex &index;
  Phase phase;
  ArrayRef<Observer *> observers;
  Status status = Status::Success;
  bool takesTies = true, hasSeenTie = false;
  BitTracer tracer;
  Replacer replacer;
  Facts facts;
  /// The ops that the visit has created, in their order.
  SmallVector<GenericOp> pending;
  /// They are freed at the end, because facts and maps go by address.
  SmallVector<Operation *, 0> retired;
};
} // namespace

static bool isRemovable(Operation *op) {
  auto generic = dyn_cast<GenericOp>(op);
  return generic &&
         (isFunctionOfOperands(generic) || wouldOpBeTriviallyDead(op));
}

void Combiner::retire(Operation *op) {
  SmallVector<Operation *> stack = {op};
  while (!stack.empty()) {
    op = stack.pop_back_val();
    if (!op->getBlock() || !llvm::all_of(op->getResults(), isUnused) ||
        !isRemovable(op))
      continue;
    for (Value result : op->getResults())
      salvageDebugUses(result, tracer);
    for (Value operand : op->getOperands())
      if (Operation *source = operand.getDefiningOp())
        stack.push_back(source);
    op->dropAllReferences();
    op->remove();
    retired.push_back(op);
  }
}

/// To count too little is safe, so the search is short, and leaves out an op
/// whose work would move into a loop.
unsigned Combiner::getPriceOfDying(OpResult root, Value replacement) {
  constexpr size_t maxOps = 12;
  SmallVector<Operation *, maxOps> dying;
  auto dies = [&](Operation *op) {
    return !llvm::is_contained(dying, op) &&
           llvm::all_of(op->getResults(), [&](Value result) {
             return result == root ||
                    (result != replacement &&
                     llvm::all_of(result.getUsers(), [&](Operation *user) {
                       return llvm::is_contained(dying, user) ||
                              isDebugInstr(user);
                     }));
           });
  };
  if (dies(root.getOwner()) && isRemovable(root.getOwner()))
    dying.push_back(root.getOwner());
  unsigned price = 0;
  for (size_t i = 0; i < dying.size(); ++i) {
    price += facts[dying[i]->getResult(0)].price;
    for (Value operand : dying[i]->getOperands())
      if (Operation *op = operand.getDefiningOp();
          op && dying.size() < maxOps && !isConstant(operand) && dies(op) &&
          isRemovable(op) && replacer.isInLoopOfPosition(op))
        dying.push_back(op);
  }
  return price;
}

std::pair<unsigned, unsigned> Combiner::getHeight(Operation *op) {
  unsigned sum = 0;
  for (Value operand : op->getOperands())
    sum += facts[operand].depth;
  return {facts[op->getResult(0)].depth, sum};
}

bool Combiner::lowersMeasure(OpResult root, Value replacement,
                             ArrayRef<GenericOp> created) {
  unsigned price = 0;
  for (GenericOp op : created) {
    facts.estimate(op);
    price += facts[op->getResult(0)].price;
  }
  unsigned saved = getPriceOfDying(root, replacement);
  if (price != saved)
    return price < saved;
  bool isLower = llvm::all_of(created, [&](GenericOp op) {
    return getHeight(op) < getHeight(root.getOwner());
  });
  hasSeenTie |= isLower;
  return isLower && takesTies;
}

bool Combiner::offer(OpResult root, StringRef name, Value replacement,
                     const Bindings &bindings) {
  // The driver must not meet an op that is dead, because it would free it.
  SmallVector<GenericOp> created;
  for (GenericOp op : llvm::reverse(replacer.getCreated())) {
    if (op->use_empty() && (!replacement || replacement.getDefiningOp() != op))
      op.erase();
    else
      created.push_back(op);
  }
  std::reverse(created.begin(), created.end());
  auto isAllowed = [&](GenericOp op) {
    Action::Kind kind = target.getAction(Key::of(op)).kind;
    return phase == Phase::AfterLegalization ? kind == Action::Legal
                                             : kind != Action::Missing;
  };
  bool isTaken = replacement && replacement != root &&
                 llvm::all_of(created, isAllowed) &&
                 lowersMeasure(root, replacement, created);
  for (Observer *observer : observers)
    if (isTaken &&
        failed(observer->notifyCombine(
            {name, root, bindings.ops, created, replacement}, target)))
      status = Status::FaultyRule;
  if (!isTaken || status != Status::Success) {
    for (GenericOp op : llvm::reverse(created))
      retire(op);
    return false;
  }
  llvm::append_range(pending, created);
  root.replaceAllUsesWith(replacement);
  return true;
}

Value Combiner::foldConstants(OpResult root) {
  auto op = cast<GenericOp>(root.getOwner());
  if (const llvm::KnownBits &known = facts[root].known;
      known.getBitWidth() && known.isConstant())
    return replacer.constant(root.getType(), known.getConstant());
  if (isVector(root.getType()))
    return foldLanes(op);
  return replacer.fold(op.getOpcode(), op->getResultTypes(), op->getOperands(),
                       op.getPayload(), root.getResultNumber());
}

Value Combiner::foldLanes(GenericOp op) {
  auto isListOfConstants = [](Value operand) {
    auto list = operand.getDefiningOp<BuildVectorOp>();
    return list && llvm::all_of(list->getOperands(), isConstant);
  };
  if (!isa<LanewiseOp>(op) || op->getNumResults() != 1 ||
      !llvm::all_of(op->getOperands(), isListOfConstants))
    return {};
  Type type = op->getResult(0).getType();
  SmallVector<Value> lanes;
  for (unsigned i : llvm::seq(getVectorLength(type))) {
    auto operands = llvm::map_to_vector(op->getOperands(), [&](Value list) {
      return list.getDefiningOp()->getOperand(i);
    });
    lanes.push_back(replacer.fold(op.getOpcode(), getLaneType(type), operands,
                                  op.getPayload()));
    if (!lanes.back())
      return {};
  }
  return replacer.create(BuildVector, type, lanes);
}

/// A move is its source, if it gives just that; or else a constant.
Value Combiner::forwardMove(OpResult root) {
  constexpr uint64_t maxBits = 1024;
  Operation *op = root.getOwner();
  Type type = root.getType();
  if (isa<CopyOp>(op))
    return op->getOperand(0);
  if (getSizeInBits(type) > maxBits ||
      llvm::none_of(op->getOperands(), [](Value operand) {
        return isArtifact(operand.getDefiningOp<GenericOp>());
      }))
    return {};
  const BitMap &bits = tracer.trace(root);
  if (std::optional<APInt> known = bits.asConstant();
      known && isScalar(type) && !bits.isUndefined())
    return replacer.constant(type, *known);
  if (bits.getSpans().size() == 1 && bits.getSpans().front().isWhole(type))
    return bits.getSpans().front().source;
  return {};
}

static Value instantiate(const FileRule &rule, Replacer &replacer, Value root,
                         const Bindings &bindings) {
  FunctionType signature = FuncOp(rule.pattern).getFunctionType();
  bool isUntyped = root.getType() != signature.getResult(0);
  Terms inputs;
  for (auto [type, value] :
       llvm::zip(signature.getInputs(), bindings.variables)) {
    inputs.emplace_back(replacer, value);
    isUntyped |= value.getType() != type;
  }
  return bitcast(rule.instantiate(replacer, inputs, isUntyped).front(),
                 root.getType());
}

static Value apply(const CombineIndex::Entry &entry, Replacer &replacer,
                   Facts &facts, Phase phase, Value root,
                   const Bindings &bindings) {
  replacer.moveTo(root.getDefiningOp());
  if (entry.source)
    return instantiate(*entry.source, replacer, root, bindings);
  Match::Replacement replacement =
      entry.combine.apply({replacer, facts, phase, root, bindings});
  return replacement ? replacement->as(replacer, root.getType()) : Term();
}

bool Combiner::combine(OpResult root) {
  auto op = cast<GenericOp>(root.getOwner());
  replacer.moveTo(op);
  Bindings own = {{}, {}, {op}};
  if (movesBits(op))
    if (Value source = forwardMove(root))
      return offer(root, "forwardMove", source, own);
  if (Value constant = foldConstants(root))
    return offer(root, "foldConstants", constant, own);
  Outline outline(op);
  auto applies = [&](const CombineIndex::Entry &entry) {
    return entry.outline.admits(outline) &&
           match(entry.pattern, root, [&](const Bindings &bindings) {
             return offer(root, entry.combine.name,
                          apply(entry, replacer, facts, phase, root, bindings),
                          bindings);
           });
  };
  // A replacement that costs as much waits until none is found that costs less.
  takesTies = hasSeenTie = false;
  bool isReplaced = llvm::any_of(index.get(op.getOpcode()), applies);
  takesTies = true;
  return isReplaced ||
         (hasSeenTie && llvm::any_of(index.get(op.getOpcode()), applies));
}

bool Combiner::visit(GenericOp op, OpBuilder::Listener &worklist) {
  if (status != Status::Success)
    return false;
  // Selectors look for a constant on the right, and so does `findEqual`.
  if (commutes(op.getOpcode()) && isConstant(op->getOperand(0))) {
    Value constant = op->getOperand(0);
    op->setOperand(0, op->getOperand(1));
    op->setOperand(1, constant);
  }
  facts.derive(op);
  pending.clear();
  bool hasChanged = false;
  if (op->getNumOperands())
    for (OpResult result : op->getResults())
      hasChanged |= !isUnused(result) && combine(result);
  if (GenericOp equal = !hasChanged && isFunctionOfOperands(op)
                            ? replacer.findEqual(op)
                            : GenericOp()) {
    op->replaceAllUsesWith(equal);
    hasChanged = true;
  }
  if (!hasChanged)
    return false;
  retire(op);
  for (GenericOp created : llvm::reverse(pending))
    worklist.notifyOperationInserted(created, /*previous=*/{});
  return true;
}

Status Combiner::run(FuncOp func, ArrayRef<Operation *> ops) {
  rewriteGreedily(func, ops, GreedyRewriteStrictness::AnyOp,
                  [this](GenericOp op, PatternRewriter &rewriter) {
                    return success(visit(op, *rewriter.getListener()));
                  });
  return status;
}

Value gmir::tryCombine(const CombineIndex::Entry &entry, Value root,
                       const Target &target, Phase phase, uint64_t uniform) {
  Block *block = root.getParentBlock();
  BitTracer tracer;
  Facts facts(target, tracer, {});
  for (BlockArgument argument : block->getArguments())
    facts[argument].isUniform = uniform >> argument.getArgNumber() & 1;
  for (GenericOp op : block->getOps<GenericOp>())
    facts.derive(op);
  Replacer replacer(target, cast<FuncOp>(block->getParentOp()));
  Value replacement;
  match(entry.pattern, root, [&](const Bindings &bindings) {
    replacement = apply(entry, replacer, facts, phase, root, bindings);
    return replacement != nullptr;
  });
  return replacement;
}

Status gmir::combine(FuncOp func, const Target &target, Phase phase,
                     ArrayRef<Observer *> observers) {
  if (func.isExternal())
    return Status::Success;
  IRRewriter rewriter(func.getContext());
  (void)eraseUnreachableBlocks(rewriter, func.getBody());
  auto blocks =
      llvm::to_vector(llvm::ReversePostOrderTraversal<Block *>(&func.front()));
  eraseDeadCode(blocks);

  ObservedRun run = {func, target, observers};
  if (run.isRejected(Observer::Uncombined))
    return Status::FaultyRule;

  // The driver takes the last op first.
  SmallVector<Operation *, 0> ops;
  for (Block *block : llvm::reverse(blocks))
    for (Operation &op : llvm::reverse(*block))
      if (op.getNumResults() && isa<GenericOp>(op))
        ops.push_back(&op);
  Status status =
      Combiner(func, blocks, target, phase, observers).run(func, ops);
  return status == Status::Success && run.isRejected(Observer::Combined)
             ? Status::FaultyRule
             : status;
}
