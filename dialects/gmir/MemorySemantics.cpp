//===- MemorySemantics.cpp - Loads, stores and atomics --------------------===//

#include "dialects/gmir/Semantics.h"
#include "dialects/gmir/Storage.h"

using namespace mlir;
using namespace mlir::gmir;

/// Into how many lanes an access extends or truncates a value.
static unsigned getNumResized(Type value, Type stored) {
  return getSizeInBits(value) == getSizeInBits(stored) ? 1 : getNumLanes(value);
}

/// Visits the pointer, the access and the first bit of each scalar and vector.
static LogicalResult forEachLeaf(
    MemoryAttr memory, const Bits &pointer,
    function_ref<LogicalResult(const Bits &, MemoryAttr, unsigned)> visit) {
  if (!isAggregate(memory.getType()))
    return visit(pointer, memory, 0);
  unsigned done = 0;
  for (auto [type, offset] : getStoredLeaves(memory.getType())) {
    Bits own = pointer;
    own.value = own.value + own.value.like(offset);
    if (failed(visit(own, memory.getPiece(type, offset), done)))
      return failure();
    done += getSizeInBits(type);
  }
  return success();
}

FailureOr<BitsList> Evaluator::runLoad(GenericOp op, MemoryAttr memory,
                                       const Bits &pointer) {
  Bits stored(APInt::getZero(getSizeInBits(memory.getType())));
  auto loadLeaf = [&](const Bits &address, MemoryAttr leaf, unsigned start) {
    FailureOr<Bits> bytes =
        load(op, 0, address, getStoredBytes(leaf.getType()), leaf.getAlign());
    if (succeeded(bytes))
      stored.insert(start, bytes->extract(0, getSizeInBits(leaf.getType())));
    return LogicalResult(bytes);
  };
  if (failed(forEachLeaf(memory, pointer, loadLeaf)))
    return failure();
  Type type = op->getResult(0).getType();
  if (getSizeInBits(type) == stored.size())
    return BitsList{stored};

  Bits result(getGarbage(getSizeInBits(type)));
  unsigned lanes = getNumLanes(type);
  unsigned from = stored.size() / lanes, to = result.size() / lanes;
  for (unsigned i = 0; i < lanes; ++i) {
    Bits lane = stored.extract(i * from, from);
    for (Number *bits : {&lane.value, &lane.poison})
      if (!isa<LoadOp>(op))
        *bits = bits->extend(to, isa<SExtLoadOp>(op));
    result.insert(i * to, lane);
  }
  return BitsList{result};
}

LogicalResult Evaluator::runStore(StoreOp op, ArrayRef<Bits> operands) {
  MemoryAttr memory = op.getMemory();
  Bits stored(APInt::getZero(getSizeInBits(memory.getType())));
  unsigned lanes = getNumResized(op.getValue().getType(), memory.getType());
  unsigned from = operands[0].size() / lanes, to = stored.size() / lanes;
  for (unsigned i = 0; i < lanes; ++i)
    stored.insert(i * to, operands[0].extract(i * from, to));

  return forEachLeaf(
      memory, operands[1],
      [&](const Bits &address, MemoryAttr leaf, unsigned start) {
        Bits bytes(APInt::getZero(8 * getStoredBytes(leaf.getType())));
        bytes.insert(0, stored.extract(start, getSizeInBits(leaf.getType())));
        return store(op, 1, address, bytes, leaf.getAlign());
      });
}

/// What an atomic op stores, if that is not what some other op computes.
static std::optional<Number> computeUpdate(Opcode opcode, const Number &old,
                                           const Number &value) {
  Number one = old.like(1);
  switch (opcode) {
  case Opcode::AtomicXchg:
    return value;
  case Opcode::AtomicNand:
    return ~(old & value);
  case Opcode::AtomicUIncWrap:
    return select(ult(old, value), old + one, old.like(0));
  case Opcode::AtomicUDecWrap:
    return select(ult(old - one, value), old - one, value);
  case Opcode::AtomicUSubCond:
    return select(ult(old, value), old, old - value);
  default:
    return std::nullopt;
  }
}

Opcode gmir::getUpdateOpcode(Opcode atomic) {
  using namespace opcodes;
  static const llvm::SmallDenseMap<unsigned, Opcode> updates = {
      {AtomicAdd, Add},           {AtomicSub, Sub},
      {AtomicAnd, And},           {AtomicOr, Or},
      {AtomicXor, Xor},           {AtomicMax, SMax},
      {AtomicMin, SMin},          {AtomicUMax, UMax},
      {AtomicUMin, UMin},         {AtomicUSubSat, USubSat},
      {AtomicFAdd, FAdd},         {AtomicFSub, FSub},
      {AtomicFMax, FMaxNum},      {AtomicFMin, FMinNum},
      {AtomicFMaximum, FMaximum}, {AtomicFMinimum, FMinimum}};
  return updates.at(atomic);
}

FailureOr<BitsList> Evaluator::runAtomic(Operation *op, Opcode opcode,
                                         Type lane, MemoryAttr memory,
                                         ArrayRef<Bits> operands) {
  const Bits &pointer = operands.front(), &value = operands.back();
  if (value.size() % 8)
    return op->emitError("an atomic access must cover whole bytes");
  FailureOr<Bits> old =
      load(op, 0, pointer, value.size() / 8, memory.getAlign());
  if (failed(old))
    return failure();

  BitsList results = {*old};
  Bits updated = value;
  bool compares = operands.size() == 3;
  if (compares) {
    Bits matches(eq(old->value, operands[1].value));
    matches.dependOn(*old);
    matches.dependOn(operands[1]);
    updated = select(matches.value, value, *old);
    if (op->getNumResults() == 2)
      results.push_back(matches);
  }
  unsigned bits = getSizeInBits(lane);
  for (unsigned at = 0; at < value.size() && !compares; at += bits) {
    Bits x = old->extract(at, bits), y = value.extract(at, bits);
    if (std::optional<Number> direct =
            computeUpdate(opcode, x.value, y.value)) {
      updated.value.insert(at, *direct);
      continue;
    }
    FailureOr<BitsList> result =
        evaluateLane(op, {getUpdateOpcode(opcode), Flags::none, {}, lane, lane},
                     {x, y}, bits);
    if (failed(result))
      return failure();
    updated.insert(at, result->front());
  }
  if (failed(store(op, 0, pointer, updated, memory.getAlign())))
    return failure();
  return results;
}

LogicalResult Evaluator::runBlockMove(GenericOp op, ArrayRef<Bits> operands) {
  if (!operands[2].value.isKnown())
    return op->emitError("the number of bytes is not known");
  uint64_t size = operands[2].value->getLimitedValue();
  if (size == 0)
    return success();
  // For a memset, this checks the size before anything that large is built.
  unsigned source = isa<MemSetOp>(op) ? 0 : 1;
  FailureOr<Bits> bytes = load(op, source, operands[source], size, 1);
  if (failed(bytes))
    return failure();
  if (isa<MemSetOp>(op)) {
    Bits byte(getGarbage(8));
    byte.insert(0, operands[1].extract(0, std::min(8U, operands[1].size())));
    for (uint64_t i = 0; i < size; ++i)
      bytes->insert(8 * i, byte);
  }
  return store(op, 0, operands[0], *bytes, 1);
}

FailureOr<BitsList> Evaluator::runAccess(GenericOp op,
                                         ArrayRef<Bits> operands) {
  if (op->getNumResults() == 0) {
    LogicalResult result = isBlockMove(op)
                               ? runBlockMove(op, operands)
                               : runStore(cast<StoreOp>(op), operands);
    return succeeded(result) ? BitsList() : FailureOr<BitsList>();
  }
  auto memory = cast<MemoryAttr>(op.getPayload());
  if (operands.size() == 1)
    return runLoad(op, memory, operands[0]);
  return runAtomic(op, op.getOpcode(), getLaneType(op->getResult(0).getType()),
                   memory, operands);
}
