//===- Accesses.cpp - The interpreter's loads, stores and atomics ---------===//

#include "dialects/gmir/Storage.h"
#include "mlir-gisel/run/Interpreter.h"

using namespace mlir;
using namespace mlir::gmir;

FailureOr<Bits> Interpreter::load(Operation *op, unsigned index,
                                  const Bits &pointer, uint64_t size,
                                  uint64_t align) {
  if (pointer.hasPoison())
    return reportPoison(op, pointer, "loads through");
  auto [memory, address] =
      resolve(cast<PointerType>(op->getOperand(index).getType()),
              pointer.value.getLimitedValue());
  return memory->load(op, address, size, align);
}

LogicalResult Interpreter::store(Operation *op, unsigned index,
                                 const Bits &pointer, const Bits &bits,
                                 uint64_t align) {
  if (pointer.hasPoison())
    return reportPoison(op, pointer, "stores through");
  auto [memory, address] =
      resolve(cast<PointerType>(op->getOperand(index).getType()),
              pointer.value.getLimitedValue());
  return memory->store(op, address, bits, align);
}

/// Into how many lanes an access extends or truncates a value.
static unsigned getNumResized(Type value, Type stored) {
  return getSizeInBits(value) == getSizeInBits(stored) ? 1 : getNumLanes(value);
}

/// Visits the pointer, access and first bit of each leaf of an aggregate.
static LogicalResult forEachLeaf(
    MemoryAttr memory, const Bits &pointer,
    function_ref<LogicalResult(const Bits &, MemoryAttr, unsigned)> visit) {
  unsigned done = 0;
  for (auto [type, offset] : getStoredLeaves(memory.getType())) {
    Bits own = pointer;
    own.value += offset;
    if (failed(visit(own, memory.getPiece(type, offset), done)))
      return failure();
    done += getSizeInBits(type);
  }
  return success();
}

FailureOr<BitsList> Interpreter::runLoad(GenericOp op, MemoryAttr memory,
                                         const Bits &pointer) {
  Type type = op->getResult(0).getType();
  if (isAggregate(type)) {
    Bits whole(APInt::getZero(getSizeInBits(type)));
    if (failed(forEachLeaf(
            memory, pointer,
            [&](const Bits &own, MemoryAttr leaf, unsigned start) {
              FailureOr<Bits> bytes = load(
                  op, 0, own, getStoredBytes(leaf.getType()), leaf.getAlign());
              if (succeeded(bytes))
                whole.insert(start,
                             bytes->extract(0, getSizeInBits(leaf.getType())));
              return LogicalResult(bytes);
            })))
      return failure();
    return BitsList{whole};
  }
  unsigned size = getSizeInBits(memory.getType());
  FailureOr<Bits> stored =
      load(op, 0, pointer, llvm::divideCeil(size, 8), memory.getAlign());
  if (failed(stored))
    return failure();

  Bits result(evaluator.getGarbage(getSizeInBits(type)));
  unsigned lanes = getNumResized(type, memory.getType());
  unsigned from = size / lanes, to = result.size() / lanes;
  for (unsigned i = 0; i < lanes; ++i) {
    Bits lane = stored->extract(i * from, from);
    for (APInt *bits : {&lane.value, &lane.poison})
      if (!isa<LoadOp>(op))
        *bits = isa<SExtLoadOp>(op) ? bits->sext(to) : bits->zext(to);
    result.insert(i * to, lane);
  }
  return BitsList{result};
}

LogicalResult Interpreter::runStore(StoreOp op, ArrayRef<Bits> operands) {
  MemoryAttr memory = op.getMemory();
  if (isAggregate(memory.getType()))
    return forEachLeaf(
        memory, operands[1],
        [&](const Bits &own, MemoryAttr leaf, unsigned start) {
          Bits bytes(APInt::getZero(8 * getStoredBytes(leaf.getType())));
          bytes.insert(
              0, operands[0].extract(start, getSizeInBits(leaf.getType())));
          return store(op, 1, own, bytes, leaf.getAlign());
        });
  unsigned size = getSizeInBits(memory.getType());
  unsigned lanes = getNumResized(op.getValue().getType(), memory.getType());
  unsigned from = operands[0].size() / lanes, to = size / lanes;
  Bits stored(APInt::getZero(llvm::alignTo(size, 8)));
  for (unsigned i = 0; i < lanes; ++i)
    stored.insert(i * to, operands[0].extract(i * from, to));
  return store(op, 1, operands[1], stored, memory.getAlign());
}

FailureOr<BitsList> Interpreter::compareAndExchange(Operation *op,
                                                    const Bits &pointer,
                                                    const Bits &expected,
                                                    const Bits &value) {
  FailureOr<Bits> old = load(op, 0, pointer, value.size() / 8, 1);
  if (failed(old))
    return failure();
  bool matches = old->value == expected.value;
  if (matches && failed(store(op, 0, pointer, value, 1)))
    return failure();
  BitsList results = {*old, APInt(1, matches)};
  results.truncate(op->getNumResults());
  return results;
}

/// What an atomic op stores, if that is not what some other op computes.
static std::optional<APInt> computeUpdate(Opcode opcode, const APInt &old,
                                          const APInt &value) {
  switch (opcode) {
  case Opcode::AtomicXchg:
    return value;
  case Opcode::AtomicNand:
    return ~(old & value);
  case Opcode::AtomicUIncWrap:
    return old.uge(value) ? APInt::getZero(old.getBitWidth()) : old + 1;
  case Opcode::AtomicUDecWrap:
    return (old - 1).uge(value) ? value : old - 1;
  case Opcode::AtomicUSubCond:
    return old.uge(value) ? old - value : old;
  default:
    return std::nullopt;
  }
}

static Opcode getUpdateOpcode(Opcode atomic) {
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

FailureOr<BitsList> Interpreter::runAtomic(Operation *op, Opcode opcode,
                                           Type lane, MemoryAttr memory,
                                           ArrayRef<Bits> operands) {
  const Bits &pointer = operands.front(), &value = operands.back();
  if (value.size() % 8)
    return op->emitError("an atomic access must cover whole bytes");
  if (operands.size() == 3)
    return compareAndExchange(op, pointer, operands[1], value);

  uint64_t align = memory.getAlign();
  FailureOr<Bits> old = load(op, 0, pointer, value.size() / 8, align);
  if (failed(old))
    return failure();

  unsigned bits = getSizeInBits(lane);
  Bits updated = value;
  for (unsigned at = 0; at < value.size(); at += bits) {
    Bits x = old->extract(at, bits), y = value.extract(at, bits);
    if (std::optional<APInt> direct = computeUpdate(opcode, x.value, y.value)) {
      updated.value.insertBits(*direct, at);
      continue;
    }
    FailureOr<BitsList> result = evaluator.evaluateLane(
        op, {getUpdateOpcode(opcode), Flags::none, {}, lane, lane}, {x, y},
        bits);
    if (failed(result))
      return failure();
    updated.insert(at, result->front());
  }
  if (failed(store(op, 0, pointer, updated, align)))
    return failure();
  return BitsList{*old};
}

LogicalResult Interpreter::runBlockMove(GenericOp op, ArrayRef<Bits> operands) {
  uint64_t size = operands[2].value.getLimitedValue();
  if (size == 0)
    return success();
  // For a memset, this checks the size before anything that large is built.
  unsigned source = isa<MemSetOp>(op) ? 0 : 1;
  FailureOr<Bits> bytes = load(op, source, operands[source], size, 1);
  if (failed(bytes))
    return failure();
  if (isa<MemSetOp>(op))
    bytes = Bits(APInt::getSplat(8 * size, operands[1].value.zextOrTrunc(8)));
  return store(op, 0, operands[0], *bytes, 1);
}
