//===- Structure.cpp - Structured control flow for shaders ----------------===//
//
// A branch only notes where it wants to jump. A block is placed, once, in the
// innermost scope that holds all the edges to it, and runs under a test if
// other jumps are pending there too. No block is copied, so invocations meet
// again at each barrier, and the result grows linearly.
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/Matchers.h"
#include "passes/spirv/convert/Functions.h"
#include "passes/spirv/convert/LoopForest.h"
#include "llvm/ADT/ScopeExit.h"

#include <map>

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using Stop = LoopForest::Stop;

/// Branches that are any deeper continue side by side, and not within each
/// other. That bounds the number of constructs which a value has to leave.
constexpr unsigned deepestBranch = 32;

namespace {
/// A sequence of ops and constructs, and the jumps that are pending at its end.
struct Scope {
  Scope(Block *block, unsigned depth) : block(block), depth(depth) {}

  Block *block;
  unsigned depth;
  /// From the number of a block to its arguments. Null is undefined.
  std::map<unsigned, SmallVector<Value>> jumps;
  /// The number that an invocation jumps to, if there are several.
  Value next;
  /// How many of the edges to each stop are pending.
  llvm::SmallDenseMap<const Stop *, unsigned> arrivals;
  /// The blocks that can be placed here.
  std::set<unsigned> ready;
  /// The original values that this scope defines for other blocks.
  SmallVector<Value> defined;

  bool defines(Value value) const {
    return value && value.getParentBlock() == block;
  }
};

/// The phis at the end of a selection, and where their values are wanted.
using Phis = llvm::MapVector<std::pair<Value, Value>, SmallVector<Value *, 1>>;

class Structurer {
public:
  Structurer(spirv::FuncOp func, Emitter &emitter)
      : func(func), emitter(emitter) {}

  LogicalResult run();

private:
  Value read(Value original);
  void define(Scope &scope, Value original, Value current);
  Value orUndefined(Value value, Type type);

  void arrive(Scope &scope, const Stop &stop, unsigned numEdges);
  void jump(Scope &scope, Block *target, ValueRange arguments);
  Value getNext(const Scope &scope);
  Value jumpsInto(const Scope &scope, unsigned first, unsigned last);
  /// Makes the pending edges and the needed values of `inner` those of `outer`.
  void inherit(Scope &outer, Scope &inner, function_ref<void(Value &)> pass);

  void placeReady(Scope &scope);
  void place(Scope &scope, unsigned number);
  void placeBlock(Scope &scope, unsigned number);
  void placeLoop(Scope &scope, const Stop &stop);
  void join(Scope &scope, Value condition, Scope &taken, Scope *other);
  void createSelection(Value condition, ArrayRef<Block *> arms,
                       const Phis &phis);

  Scope nest(const Scope &outer) {
    deepest = std::max(deepest, outer.depth + 1);
    return {&sequences.emplace_back(), outer.depth + 1};
  }

  struct Definition {
    /// What stands for the value in the scope at hand.
    Value current;
    unsigned usesLeft;
  };

  spirv::FuncOp func;
  Emitter &emitter;
  LoopForest forest;
  DenseMap<Value, Definition> definitions;
  DenseMap<Type, Value> undefined;
  /// They hold the ops of a scope until its construct is made.
  std::deque<Block> sequences;
  SetVector<const Stop *> openLoops;
  unsigned deepest = 0;
};
} // namespace

//===----------------------------------------------------------------------===//
// Values and jumps
//===----------------------------------------------------------------------===//

Value Structurer::read(Value original) {
  auto known = definitions.find(original);
  if (known == definitions.end())
    return original;
  --known->second.usesLeft;
  return known->second.current;
}

void Structurer::define(Scope &scope, Value original, Value current) {
  definitions[original] = {current, original.getNumUses()};
  scope.defined.push_back(original);
}

Value Structurer::orUndefined(Value value, Type type) {
  if (value)
    return value;
  Value &known = undefined[type];
  if (!known) {
    auto atEntry = OpBuilder::atBlockBegin(&func.front());
    known = spirv::UndefOp::create(atEntry, func.getLoc(), type);
  }
  return known;
}

void Structurer::arrive(Scope &scope, const Stop &stop, unsigned numEdges) {
  unsigned arrived = scope.arrivals[&stop] += numEdges;
  if (arrived == stop.numEdges &&
      stop.parent == (openLoops.empty() ? nullptr : openLoops.back()))
    scope.ready.insert(stop.first);
}

/// A null `target` is the function's return.
void Structurer::jump(Scope &scope, Block *target, ValueRange arguments) {
  unsigned number = target ? forest.getNumber(target) : forest.size();
  scope.jumps[number] =
      llvm::map_to_vector(arguments, [&](Value value) { return read(value); });
  if (target && !openLoops.contains(&forest.getStop(number)))
    arrive(scope, forest.getStop(number), 1);
}

Value Structurer::getNext(const Scope &scope) {
  if (scope.jumps.size() > 1)
    return scope.next;
  return scope.jumps.empty() ? Value()
                             : emitter.word(scope.jumps.begin()->first);
}

/// Whether the pending jump is to one of the blocks from `first` up to `last`.
Value Structurer::jumpsInto(const Scope &scope, unsigned first, unsigned last) {
  emitter.setInsertionPointToEnd(scope.block);
  Type bit = emitter.getI1Type();
  Value next = getNext(scope);
  auto isInside = [&](Value number) -> std::optional<bool> {
    APInt known;
    if (!matchPattern(number, m_ConstantInt(&known)))
      return std::nullopt;
    return known.uge(first) && known.ult(last);
  };
  if (auto choice = next.getDefiningOp<spirv::SelectOp>()) {
    std::optional<bool> ifTrue = isInside(choice.getTrueValue()),
                        ifFalse = isInside(choice.getFalseValue());
    if (ifTrue && ifFalse && *ifTrue != *ifFalse)
      return *ifTrue ? choice.getCondition()
                     : emitter.emit("LogicalNot", bit, choice.getCondition());
  }
  if (last - first == 1)
    return emitter.emit("IEqual", bit, {next, emitter.word(first)});
  return emitter.emit(
      "ULessThan", bit,
      {emitter.emit("ISub", next.getType(), {next, emitter.word(first)}),
       emitter.word(last - first)});
}

void Structurer::inherit(Scope &outer, Scope &inner,
                         function_ref<void(Value &)> pass) {
  for (auto [stop, numEdges] : inner.arrivals)
    arrive(outer, *stop, numEdges);
  for (Value original : inner.defined) {
    Definition &definition = definitions.at(original);
    if (!definition.usesLeft)
      continue;
    pass(definition.current);
    outer.defined.push_back(original);
  }
}

//===----------------------------------------------------------------------===//
// Selections
//===----------------------------------------------------------------------===//

void Structurer::createSelection(Value condition, ArrayRef<Block *> arms,
                                 const Phis &phis) {
  SmallVector<Value> inputs[2];
  for (auto [ifTrue, ifFalse] : phis.keys()) {
    Type type = (ifTrue ? ifTrue : ifFalse).getType();
    inputs[0].push_back(orUndefined(ifTrue, type));
    inputs[1].push_back(orUndefined(ifFalse, type));
  }
  TypeRange types(inputs[0]);
  SmallVector<Value> results;
  bool isEmpty[] = {arms[0]->empty(), !arms[1] || arms[1]->empty()};
  if (isEmpty[0] && isEmpty[1] &&
      llvm::none_of(types,
                    llvm::IsaPred<spirv::StructType, spirv::ArrayType>)) {
    for (auto [ifTrue, ifFalse] : llvm::zip_equal(inputs[0], inputs[1]))
      results.push_back(
          spirv::SelectOp::create(emitter, condition, ifTrue, ifFalse));
  } else {
    OpBuilder::InsertionGuard guard(emitter);
    auto selection = spirv::SelectionOp::create(emitter, types,
                                                spirv::SelectionControl::None);
    results = selection.getResults();
    Block *header = emitter.createBlock(&selection.getBody());
    Block *merge = emitter.createBlock(
        &selection.getBody(), selection.getBody().end(), types,
        SmallVector<Location>(types.size(), emitter.getLoc()));
    spirv::MergeOp::create(emitter, merge->getArguments());
    // A phi cannot tell two edges from one block apart.
    isEmpty[0] &= !isEmpty[1];
    Block *targets[] = {merge, merge};
    for (unsigned i : {0, 1}) {
      if (isEmpty[i])
        continue;
      targets[i] = emitter.createBlock(merge);
      targets[i]->getOperations().splice(targets[i]->end(),
                                         arms[i]->getOperations());
      spirv::BranchOp::create(emitter, merge, std::exchange(inputs[i], {}));
    }
    emitter.setInsertionPointToEnd(header);
    spirv::BranchConditionalOp::create(emitter, condition, targets[0],
                                       inputs[0], targets[1], inputs[1]);
  }
  for (auto [slots, result] : llvm::zip_equal(phis.values(), results))
    for (Value *slot : slots)
      *slot = result;
}

/// Ends `scope` with a selection of `taken`. Where `condition` is false, that
/// runs `other`, or else leaves the jumps of `scope` pending.
void Structurer::join(Scope &scope, Value condition, Scope &taken,
                      Scope *other) {
  Phis phis;
  auto merge = [&](Value &slot, Value ifTrue, Value ifFalse) {
    if (ifTrue == ifFalse || (!ifFalse && !taken.defines(ifTrue)))
      slot = ifTrue;
    else if (!ifTrue && !(other && other->defines(ifFalse)))
      slot = ifFalse;
    else
      phis[{ifTrue, ifFalse}].push_back(&slot);
  };
  Value ifTrue = getNext(taken), ifFalse = getNext(other ? *other : scope);
  if (other) {
    scope.jumps = std::move(other->jumps);
    for (auto &[number, arguments] : scope.jumps)
      if (!taken.jumps.count(number))
        for (Value &argument : arguments)
          merge(argument, {}, argument);
    inherit(scope, *other, [&](Value &slot) { merge(slot, {}, slot); });
  }
  for (auto &[number, arguments] : taken.jumps) {
    SmallVector<Value> &slots = scope.jumps[number];
    slots.resize(arguments.size());
    for (auto [slot, argument] : llvm::zip_equal(slots, arguments))
      merge(slot, argument, slot);
  }
  inherit(scope, taken, [&](Value &slot) { merge(slot, slot, {}); });

  emitter.setInsertionPointToEnd(scope.block);
  auto isConstant = [](Value value) {
    return value && value.getDefiningOp<spirv::ConstantOp>();
  };
  // `jumpsInto` can see through a select.
  if (scope.jumps.size() > 1 && isConstant(ifTrue) && isConstant(ifFalse))
    scope.next = spirv::SelectOp::create(emitter, condition, ifTrue, ifFalse);
  else if (scope.jumps.size() > 1)
    merge(scope.next, ifTrue, ifFalse);
  createSelection(condition, {taken.block, other ? other->block : nullptr},
                  phis);
}

//===----------------------------------------------------------------------===//
// Placing blocks and loops
//===----------------------------------------------------------------------===//

void Structurer::placeReady(Scope &scope) {
  while (!scope.ready.empty()) {
    unsigned first = scope.ready.extract(scope.ready.begin()).value();
    const Stop &stop = forest.getStop(first);
    unsigned last = openLoops.contains(&stop) ? first + 1 : stop.last;
    scope.arrivals.erase(&stop);
    if (scope.jumps.size() == last - first) {
      place(scope, first);
      continue;
    }
    Value condition = jumpsInto(scope, first, last);
    Scope guarded = nest(scope);
    guarded.next = scope.next;
    for (unsigned number : llvm::seq(first, last))
      guarded.jumps.insert(scope.jumps.extract(number));
    place(guarded, first);
    if (guarded.depth < deepestBranch)
      placeReady(guarded);
    join(scope, condition, guarded, nullptr);
  }
}

/// The only jumps that are pending in `scope` are those to this stop.
void Structurer::place(Scope &scope, unsigned number) {
  const Stop &stop = forest.getStop(number);
  if (stop.isLoop && !openLoops.contains(&stop))
    placeLoop(scope, stop);
  else
    placeBlock(scope, number);
}

void Structurer::placeBlock(Scope &scope, unsigned number) {
  Block *block = forest.getBlock(number);
  Operation *last = block->getTerminator();
  emitter.setLoc(last->getLoc());
  if (!block->isEntryBlock()) {
    for (auto [argument, input] :
         llvm::zip_equal(block->getArguments(), scope.jumps.at(number)))
      define(scope, argument, input);
    scope.jumps.clear();
    for (Operation &op : block->without_terminator()) {
      for (OpOperand &operand : op.getOpOperands())
        operand.set(read(operand.get()));
      for (Value result : op.getResults())
        if (result.isUsedOutsideOfBlock(block))
          define(scope, result, result);
    }
    scope.block->getOperations().splice(scope.block->end(),
                                        block->getOperations(), block->begin(),
                                        last->getIterator());
  }
  last->remove();
  llvm::scope_exit erase([last] { last->erase(); });

  auto branch = dyn_cast<spirv::BranchConditionalOp>(last);
  if (!branch)
    return jump(scope, last->hasSuccessors() ? last->getSuccessor(0) : nullptr,
                last->getOperands());
  Value condition = read(branch.getCondition());
  Scope taken = nest(scope), other = nest(scope);
  jump(taken, branch.getTrueBlock(), branch.getTrueBlockArguments());
  jump(other, branch.getFalseBlock(), branch.getFalseBlockArguments());
  if (taken.depth < deepestBranch) {
    placeReady(taken);
    placeReady(other);
  }
  join(scope, condition, taken, &other);
}

/// The loop is left from its header, so that only phis outlive it. lavapipe 22
/// gets any other value wrong if invocations leave at different times.
void Structurer::placeLoop(Scope &scope, const Stop &stop) {
  Scope body = nest(scope);
  auto *header = new Block();
  SmallVector<Value> initial, repeated;
  auto carry = [&](Value first) -> Value {
    initial.push_back(first);
    return header->addArgument(first.getType(), emitter.getLoc());
  };
  for (auto &[number, arguments] : std::exchange(scope.jumps, {})) {
    body.jumps[number] = llvm::map_to_vector(arguments, carry);
    body.ready.insert(number);
  }
  if (body.jumps.size() > 1)
    body.next = carry(scope.next);
  openLoops.insert(&stop);
  placeReady(body);
  openLoops.pop_back();

  Value next = getNext(body);
  auto entries = llvm::make_range(body.jumps.lower_bound(stop.first),
                                  body.jumps.lower_bound(stop.last));
  Value always = emitter.constant(emitter.getI1Type(), 1);
  Value repeats = llvm::range_size(entries) == body.jumps.size()
                      ? always
                      : jumpsInto(body, stop.first, stop.last);
  for (unsigned number : llvm::seq(stop.first, stop.last)) {
    SmallVector<Value> &arguments = body.jumps[number];
    for (BlockArgument own : forest.getBlock(number)->getArguments())
      repeated.push_back(orUndefined(
          arguments.empty() ? Value() : arguments[own.getArgNumber()],
          own.getType()));
    body.jumps.erase(number);
  }
  if (stop.last - stop.first > 1)
    repeated.push_back(next);

  // After the last trip, a phi holds what it would start the next one with.
  // lavapipe 22 gets that wrong for phis that swap their values.
  DenseMap<Value, Value> holders;
  for (auto [value, phi] : llvm::zip_equal(repeated, header->getArguments()))
    if (body.defines(value))
      holders.try_emplace(value, phi);
  llvm::MapVector<Value, SmallVector<Value *, 1>> results;
  auto pass = [&](Value &slot) {
    if (!body.defines(slot) && (!slot || slot.getParentBlock() != header))
      return;
    Value &phi = holders[slot];
    if (!phi) {
      phi = carry(orUndefined({}, slot.getType()));
      repeated.push_back(slot);
    }
    results[phi].push_back(&slot);
  };
  scope.jumps = std::move(body.jumps);
  for (auto &[number, arguments] : scope.jumps)
    llvm::for_each(arguments, pass);
  if (scope.jumps.size() > 1)
    pass(scope.next = next);
  inherit(scope, body, pass);
  Value enters = carry(always);
  repeated.push_back(repeats);

  auto phis = llvm::to_vector(results.keys());
  emitter.setInsertionPointToEnd(scope.block);
  auto loop =
      spirv::LoopOp::create(emitter, TypeRange(phis), spirv::LoopControl::None);
  for (auto [slots, result] :
       llvm::zip_equal(results.values(), loop.getResults()))
    for (Value *slot : slots)
      *slot = result;
  Block *merge = emitter.createBlock(&loop.getBody());
  spirv::MergeOp::create(emitter, phis);
  emitter.createBlock(merge);
  spirv::BranchOp::create(emitter, header, initial);
  header->insertBefore(merge);
  Block *latch = emitter.createBlock(merge);
  spirv::BranchOp::create(emitter, header, repeated);
  Block *trip = emitter.createBlock(latch);
  trip->getOperations().splice(trip->end(), body.block->getOperations());
  spirv::BranchOp::create(emitter, latch);
  emitter.setInsertionPointToEnd(header);
  spirv::BranchConditionalOp::create(emitter, enters, trip, ValueRange(), merge,
                                     ValueRange());
}

LogicalResult Structurer::run() {
  if (failed(forest.build(func.getBody(), maxNesting)))
    return failure();
  Scope scope(&func.front(), 0);
  placeBlock(scope, 0);
  placeReady(scope);
  while (!func.getBody().hasOneBlock())
    func.back().erase();

  // No jump is left if the function never returns.
  SmallVector<Value> &returned = scope.jumps[forest.size()];
  emitter.setInsertionPointToEnd(scope.block);
  if (func.getNumResults())
    spirv::ReturnValueOp::create(
        emitter, orUndefined(returned.empty() ? Value() : returned.front(),
                             func.getResultTypes().front()));
  else
    spirv::ReturnOp::create(emitter);
  return success(deepest <= maxNesting);
}

LogicalResult spv::structureControlFlow(spirv::FuncOp func, Emitter &emitter) {
  if (func.getBody().hasOneBlock() ||
      succeeded(Structurer(func, emitter).run()))
    return success();
  return emitError(func.getLoc())
         << "in function '" << func.getName()
         << "': control flow nests more than " << maxNesting
         << " levels deep, which SPIR-V does not allow";
}
