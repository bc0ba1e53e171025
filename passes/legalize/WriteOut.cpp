//===- WriteOut.cpp - Replaces artifacts with legal ops -------------------===//
//
// One sweep visits each artifact once. One that is legal and stands alone is
// kept. Any other is retired: if a real op reads it, the target builds its
// value anew from the sources of its bits.
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/Dominance.h"
#include "passes/legalize/BitMap.h"
#include "passes/legalize/Expander.h"
#include "passes/legalize/Observer.h"
#include "passes/legalize/Steps.h"

using namespace mlir;
using namespace mlir::gmir;

namespace {
/// Reuses an identical op that dominates the position, if it has seen one.
class SharingExpander : public Expander {
public:
  SharingExpander(const Target &target, FuncOp func)
      : Expander(target), dominance(func) {}

  GenericOp createOp(Opcode opcode, TypeRange results, ValueRange operands,
                     Attribute payload, Flags flags) override;

  /// Offers an op that the sweep has passed for reuse.
  void remember(GenericOp op) {
    candidates[hash(op.getOpcode(), op->getResult(0).getType(),
                    op->getOperands(), op.getPayload())] = op;
  }

private:
  static uint64_t hash(Opcode opcode, Type type, ValueRange operands,
                       Attribute payload) {
    return hashOp(opcode, type, operands, payload, &Value::getAsOpaquePointer);
  }

  DominanceInfo dominance;
  DenseMap<uint64_t, GenericOp> candidates;
};

class Writer {
public:
  Writer(FuncOp func, const Target &target, BitTracer &tracer,
         ArrayRef<Observer *> observers)
      : target(target), expander(target, func), tracer(tracer),
        observers(observers) {}

  LogicalResult visit(GenericOp op);
  void eraseRetired();

private:
  bool canKeep(GenericOp op) const;
  LogicalResult rebuild(OpResult value);

  const Target &target;
  SharingExpander expander;
  BitTracer &tracer;
  ArrayRef<Observer *> observers;
  /// Of the artifact that is being visited.
  Fate fate = Fate::Kept;
  SmallVector<GenericOp> assembled;
  SmallVector<Operation *, 64> retired;
  /// Leaves out the repacks, which are all retired.
  SmallPtrSet<Operation *, 8> retiredOthers;
};
} // namespace

GenericOp SharingExpander::createOp(Opcode opcode, TypeRange results,
                                    ValueRange operands, Attribute payload,
                                    Flags flags) {
  GenericOp &known =
      candidates[hash(opcode, results.front(), operands, payload)];
  Block *block = getPosition()->getBlock();
  // The results of an artifact all have one type. A constant is cheaper to
  // repeat than to keep in a register across blocks.
  bool reusable =
      known && known.getOpcode() == opcode && known.getPayload() == payload &&
      known.getFlags() == flags && known->getNumResults() == results.size() &&
      known->getResult(0).getType() == results.front() &&
      llvm::equal(known->getOperands(), operands) &&
      (known->getBlock() == block ||
       (!operands.empty() && dominance.dominates(known->getBlock(), block)));
  if (!reusable)
    known = Expander::createOp(opcode, results, operands, payload, flags);
  return known;
}

/// Whether `op` takes apart what another artifact has put together, or extends
/// what one has cut. A target creates no such op, so a second run finds none.
static bool undoesItsSource(Operation *op) {
  if (isa<ExtractVectorEltOp, InsertVectorEltOp, ExtractValueOp, InsertValueOp>(
          op)) {
    auto source = op->getOperand(0).getDefiningOp<GenericOp>();
    if (isa_and_present<ShuffleVectorOp>(source))
      return isa<ExtractVectorEltOp>(op);
    return isArtifact(source) && isa<BuildVectorOp, InsertVectorEltOp,
                                     BuildAggregateOp, InsertValueOp>(source);
  }
  if (!isa<UnmergeValuesOp, TruncOp, AnyExtOp>(op) ||
      (isa<TruncOp>(op) && isVector(op->getResult(0).getType())))
    return false;
  Operation *source = op->getOperand(0).getDefiningOp();
  // The limit keeps a long chain of casts from costing quadratic time.
  for (int depth = 0; depth < 4 && isa_and_present<CopyOp, BitcastOp>(source);
       ++depth) {
    if (isa<BitcastOp>(source) && !isa<UnmergeValuesOp>(op))
      return false;
    source = source->getOperand(0).getDefiningOp();
  }
  if (isa_and_present<TruncOp>(source))
    return isa<AnyExtOp>(op);
  return isa<UnmergeValuesOp, TruncOp>(op) &&
         isa_and_present<MergeValuesOp, BuildVectorOp, ConcatVectorsOp>(source);
}

bool Writer::canKeep(GenericOp op) const {
  return !isa<RepackOp>(op) && target.isLegal(Key::of(op)) &&
         !undoesItsSource(op) &&
         llvm::none_of(op->getOperands(), [&](Value operand) {
           Operation *source = operand.getDefiningOp();
           return isa_and_present<RepackOp>(source) ||
                  retiredOthers.contains(source);
         });
}

LogicalResult Writer::rebuild(OpResult value) {
  // Artifacts that read the value will be retired too, and read through it.
  SmallVector<OpOperand *> uses;
  bool isNeeded = false;
  for (OpOperand &use : value.getUses()) {
    if (isArtifact(dyn_cast<GenericOp>(use.getOwner())))
      continue;
    uses.push_back(&use);
    isNeeded |= !isDebugInstr(use.getOwner());
  }
  if (uses.empty())
    return success();

  const BitMap &bits = tracer.trace(value);
  Value replacement;
  if (std::optional<Span> whole = bits.asOneSpan();
      whole && whole->source.getType() == value.getType() &&
      !isArtifact(whole->source.getDefiningOp<GenericOp>())) {
    replacement = whole->source;
    fate = std::max(fate, Fate::Forwarded);
  } else if (!isNeeded) {
    return success();
  } else {
    expander.moveTo(value.getOwner());
    replacement = expander.assemble(value.getType(), bits);
    if (!replacement || replacement.getType() != value.getType())
      return emitErrorAbout(value.getOwner(),
                            "write-out is faulty: it cannot build this value");
    fate = Fate::Assembled;
    llvm::append_range(assembled, expander.getCreated());
  }
  for (OpOperand *use : uses)
    use->set(replacement);
  return success();
}

LogicalResult Writer::visit(GenericOp op) {
  if (!isArtifact(op))
    return success();
  assembled.clear();
  fate = canKeep(op) ? Fate::Kept : Fate::ReadThrough;
  if (fate != Fate::Kept) {
    retired.push_back(op);
    if (!isa<RepackOp>(op))
      retiredOthers.insert(op);
    for (OpResult result : op->getResults())
      if (failed(rebuild(result)))
        return failure();
  } else if (op->getNumOperands()) {
    expander.remember(op);
  }
  for (Observer *observer : observers)
    observer->notifyWrittenOut(op, fate, assembled);
  return success();
}

void Writer::eraseRetired() {
  for (Operation *op : llvm::reverse(retired)) {
    for (Value result : op->getResults())
      salvageDebugUses(result, tracer);
    op->erase();
  }
}

Status gmir::writeOut(FuncOp func, ArrayRef<Block *> blocks,
                      const Target &target, BitTracer &tracer,
                      ArrayRef<Observer *> observers) {
  Writer writer(func, target, tracer, observers);
  for (Block *block : blocks)
    for (GenericOp op : block->getOps<GenericOp>())
      if (failed(writer.visit(op)))
        return Status::FaultyRule;
  writer.eraseRetired();
  return Status::Success;
}
