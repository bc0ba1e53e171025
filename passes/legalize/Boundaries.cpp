//===- Boundaries.cpp - Lays out values that cross blocks and calls -------===//
//
// A layout depends only on the type, so both sides of an edge or a call agree
// without looking at each other.
//
//===----------------------------------------------------------------------===//

#include "passes/legalize/Expander.h"
#include "passes/legalize/Steps.h"

using namespace mlir;
using namespace mlir::gmir;

namespace {
class BoundarySplitter {
public:
  explicit BoundarySplitter(const Target &target)
      : target(target), expander(target) {}

  void run(FuncOp func);

private:
  bool needsSplit(TypeRange types) const {
    return llvm::any_of(types,
                        [&](Type type) { return !target.isHoldable(type); });
  }
  SmallVector<Type> getPartTypes(TypeRange types) const;
  /// Only a value that stays whole keeps its attributes.
  SmallVector<DictionaryAttr>
  getPartAttrs(TypeRange types, ArrayRef<DictionaryAttr> attrs) const;
  /// The parts of `values`, taken in front of `user`.
  SmallVector<Value> split(ValueRange values, Operation *user);
  /// Replaces `wholes` with `parts`, joined in front of `position`.
  void replace(ValueRange wholes, ValueRange parts, Operation *position);

  void splitArguments(Block &block);
  void splitTerminator(Operation *terminator);
  void splitCall(CallOp call);
  void splitIntrinsic(IntrinsicOp op);

  const Target &target;
  Expander expander;
};
} // namespace

SmallVector<Type> BoundarySplitter::getPartTypes(TypeRange types) const {
  SmallVector<Type> parts;
  for (Type type : types)
    for (const Part &part : target.getLayout(type))
      parts.push_back(part.type);
  return parts;
}

SmallVector<DictionaryAttr>
BoundarySplitter::getPartAttrs(TypeRange types,
                               ArrayRef<DictionaryAttr> attrs) const {
  SmallVector<DictionaryAttr> parts;
  for (auto [type, own] : llvm::zip_equal(types, attrs))
    parts.append(target.getLayout(type).size(),
                 target.isHoldable(type) ? own : DictionaryAttr());
  return parts;
}

SmallVector<Value> BoundarySplitter::split(ValueRange values, Operation *user) {
  expander.moveTo(user);
  SmallVector<Value> parts;
  for (Value value : values)
    for (const Part &part : target.getLayout(value.getType()))
      parts.push_back(expander.getPart(value, part));
  return parts;
}

void BoundarySplitter::replace(ValueRange wholes, ValueRange parts,
                               Operation *position) {
  expander.moveTo(position);
  for (Value whole : wholes) {
    Type type = whole.getType();
    Layout layout = target.getLayout(type);
    ValueRange own = parts.take_front(layout.size());
    whole.replaceAllUsesWith(target.isHoldable(type)
                                 ? own.front()
                                 : expander.joinParts(type, layout, own));
    parts = parts.drop_front(layout.size());
  }
}

void BoundarySplitter::splitArguments(Block &block) {
  if (!needsSplit(block.getArgumentTypes()))
    return;
  unsigned numWholes = block.getNumArguments();
  for (unsigned i = 0; i < numWholes; ++i) {
    BlockArgument whole = block.getArgument(i);
    for (const Part &part : target.getLayout(whole.getType()))
      block.addArgument(part.type, whole.getLoc());
  }
  replace(block.getArguments().take_front(numWholes),
          block.getArguments().drop_front(numWholes), &block.front());
  block.eraseArguments(0, numWholes);
}

void BoundarySplitter::splitTerminator(Operation *terminator) {
  auto splitOperands = [&](MutableOperandRange operands) {
    OperandRange values = operands;
    if (needsSplit(values.getTypes()))
      operands.assign(split(values, terminator));
  };
  if (auto branch = dyn_cast<BranchOpInterface>(terminator)) {
    for (unsigned i = 0; i < terminator->getNumSuccessors(); ++i)
      splitOperands(
          branch.getSuccessorOperands(i).getMutableForwardedOperands());
  } else {
    splitOperands(terminator);
  }
}

void BoundarySplitter::splitCall(CallOp call) {
  if (!needsSplit(call.getOperandTypes()) && !needsSplit(call.getResultTypes()))
    return;
  SmallVector<Value> arguments = split(call.getArguments(), call);
  OpBuilder builder(call);
  auto newCall = CallOp::create(builder, call.getLoc(),
                                getPartTypes(call.getResultTypes()),
                                call.getCalleeAttr(), arguments);
  replace(call.getResults(), newCall.getResults(), call);
  call.erase();
}

bool gmir::isSplitIntoWords(Operation *op, const Target &target) {
  auto call = dyn_cast<IntrinsicOp>(op);
  if (!call || op->getNumResults() != 1)
    return false;
  Type type = op->getResult(0).getType();
  auto fits = [&](Type own) { return own == type || target.canPin(own); };
  return !target.canPin(type) && llvm::all_of(op->getOperandTypes(), fits) &&
         target.canSplitIntrinsic(call.getInstr().getName());
}

void BoundarySplitter::splitIntrinsic(IntrinsicOp op) {
  Type type = op.getResult(0).getType();
  Layout layout = getWordLayout(type, target.getWordBits());
  expander.moveTo(op);
  SmallVector<Value> words;
  for (const Part &part : layout) {
    SmallVector<Value> operands(op.getUses());
    for (Value &operand : operands)
      if (operand.getType() == type)
        operand = expander.getPart(operand, part);
    words.push_back(
        expander.create(Opcode::Intrinsic, part.type, operands, op.getInstr()));
  }
  op.getResult(0).replaceAllUsesWith(expander.joinParts(type, layout, words));
  op.erase();
}

void BoundarySplitter::run(FuncOp func) {
  if (needsSplit(func.getArgumentTypes()) ||
      needsSplit(func.getResultTypes())) {
    SmallVector<DictionaryAttr> ofArguments, ofResults;
    func.getAllArgAttrs(ofArguments);
    func.getAllResultAttrs(ofResults);
    ofArguments = getPartAttrs(func.getArgumentTypes(), ofArguments);
    ofResults = getPartAttrs(func.getResultTypes(), ofResults);
    func.setFunctionType(FunctionType::get(
        func.getContext(), getPartTypes(func.getArgumentTypes()),
        getPartTypes(func.getResultTypes())));
    func.setAllArgAttrs(ofArguments);
    func.setAllResultAttrs(ofResults);
  }
  for (Block &block : func.getBody()) {
    splitArguments(block);
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (auto call = dyn_cast<CallOp>(op))
        splitCall(call);
      else if (isSplitIntoWords(&op, target))
        splitIntrinsic(cast<IntrinsicOp>(op));
    }
    if (Operation &last = block.back(); needsSplit(last.getOperandTypes()))
      splitTerminator(&last);
  }
}

void gmir::layOutBoundaries(FuncOp func, const Target &target) {
  BoundarySplitter(target).run(func);
}
