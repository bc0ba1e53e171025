//===- Interpreter.cpp - Control flow of the interpreter ------------------===//

#include "mlir-gisel/run/Interpreter.h"
#include "mlir-gisel/run/Memory.h"

using namespace mlir;
using namespace mlir::gmir;

BitsList Interpreter::read(const Frame &frame, ValueRange values) {
  BitsList list;
  for (Value value : values) {
    if (value.getDefiningOp<ImplicitDefOp>())
      list.emplace_back(getGarbage(getSizeInBits(value.getType())));
    else if (auto placeholder = value.getDefiningOp<TerminatorResultOp>())
      list.push_back(frame.lookup(
          placeholder->getBlock()->back().getResult(placeholder.getNumber())));
    else
      list.push_back(frame.lookup(value));
  }
  return list;
}

FailureOr<BitsList> Interpreter::runOp(Operation *op, ArrayRef<Bits> operands) {
  auto generic = dyn_cast<GenericOp>(op);
  if (!generic)
    return op->emitError("the interpreter runs only gmir ops");
  if (isa<TerminatorResultOp>(op))
    return BitsList(1);
  if (isDebugInstr(op) || isa<FenceOp, PrefetchOp>(op))
    return BitsList();
  auto instr = dyn_cast_if_present<InstrAttr>(generic.getPayload());
  if (!instr || isBlockMove(op))
    return evaluate(generic, operands);
  FailureOr<Effect> effect = execute(op, generic.getOpcode(), instr, operands);
  return failed(effect) ? FailureOr<BitsList>() : effect->results;
}

/// Binds `results`, which an opaque instruction may have got wrong.
static LogicalResult bindResults(DenseMap<Value, Bits> &frame, Operation *op,
                                 ValueRange values, ArrayRef<Bits> results) {
  auto fits = [](Value value, const Bits &bits) {
    return isa<RegisterType>(value.getType()) ||
           getSizeInBits(value.getType()) == bits.size();
  };
  if (!isa<TerminatorResultOp>(op) && !llvm::all_of_zip(values, results, fits))
    return op->emitError("the result types do not fit what this op gives");
  for (auto [value, result] : llvm::zip_equal(values, results))
    frame[value] = result;
  return success();
}

FailureOr<std::optional<unsigned>> Interpreter::runTerminator(Operation *op,
                                                              Frame &frame) {
  using Next = std::optional<unsigned>;
  if (isa<BrOp>(op))
    return Next(0);
  if (auto branch = dyn_cast<BrCondOp>(op)) {
    Bits condition = read(frame, branch.getCondition()).front();
    if (condition.hasPoison())
      return reportPoison(op, condition, "branches on");
    return Next(condition.value->isZero());
  }
  auto last = dyn_cast<TerminatorOp>(op);
  if (!last)
    return Next();

  ValueRange uses = last.getUses(), results = last.getResults();
  for (auto instr : last.getInstrs().getAsRange<InstrAttr>()) {
    unsigned numUses = instr.getNumUses(), numResults = instr.getNumResults();
    FailureOr<Effect> effect = execute(op, Opcode::Instr, instr,
                                       read(frame, uses.take_front(numUses)));
    if (failed(effect) ||
        failed(bindResults(frame, op, results.take_front(numResults),
                           effect->results)))
      return failure();
    if (effect->jump || effect->returns)
      return effect->jump;
    uses = uses.drop_front(numUses);
    results = results.drop_front(numResults);
  }
  auto next = llvm::find(op->getSuccessors(), op->getBlock()->getNextNode());
  if (next == op->getSuccessors().end())
    return op->emitError("control has reached an unreachable point");
  return Next(next - op->getSuccessors().begin());
}

FailureOr<BitsList> Interpreter::runBody(FuncOp func,
                                         ArrayRef<Bits> arguments) {
  Frame frame;
  Block *block = &func.front();
  BitsList passed(arguments);
  while (mayContinue()) {
    for (auto [argument, bits] : llvm::zip_equal(block->getArguments(), passed))
      frame[argument] = bits;
    for (Operation &op : *block) {
      if (stepsLeft-- == 0)
        return op.emitError("the kernel has run more ops than --max-steps");
      if (&op == &block->back())
        break;
      FailureOr<BitsList> results = runOp(&op, read(frame, op.getOperands()));
      if (failed(results) ||
          failed(bindResults(frame, &op, op.getResults(), *results)))
        return failure();
    }

    Operation *last = &block->back();
    FailureOr<std::optional<unsigned>> next = runTerminator(last, frame);
    if (failed(next))
      return failure();
    std::optional<unsigned> successor = *next;
    if (!successor)
      return isa<ReturnOp>(last) ? read(frame, last->getOperands())
                                 : BitsList();
    passed = read(frame, cast<BranchOpInterface>(last)
                             .getSuccessorOperands(*successor)
                             .getForwardedOperands());
    block = last->getSuccessor(*successor);
  }
  return BitsList();
}
