//===- Atomics.cpp - Atomics that SPIR-V lacks ----------------------------===//

#include "dialects/gmir/Semantics.h"
#include "dialects/gmir/Storage.h"
#include "passes/spirv/Preparation.h"
#include "passes/spirv/Rules.h"
#include "passes/spirv/addressing/Accesses.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using namespace mlir::gmir::spv;

constexpr unsigned wordBytes = wordBits / 8;

/// What `op` stores where it finds `old`.
static Term computeUpdate(GenericOp op, Term old) {
  Expander &expander = old.getExpander();
  Term value(expander, op->getOperand(isa<StoreOp>(op) ? 0 : 1));
  switch (Opcode opcode = op.getOpcode()) {
  case Store:
  case AtomicXchg:
    return value;
  case AtomicNand:
    return ~(old & value);
  case AtomicUIncWrap:
    return select(uge(old, value), 0, old + 1);
  case AtomicUDecWrap:
    return select(eq(old, 0) | ugt(old, value), value, old - 1);
  case AtomicUSubCond:
    return select(uge(old, value), old - value, old);
  case AtomicCmpXchg:
  case AtomicCmpXchgWithSuccess:
    return select(eq(old, value), Term(expander, op->getOperand(2)), old);
  default:
    return expander.create(getUpdateOpcode(opcode), old.getType(),
                           {old, value});
  }
}

/// Moves `op` to a block that repeats until the condition that `buildBody`
/// gives holds. The body sees `first`, and then what it has passed on.
static void
buildLoop(GenericOp op, Value first,
          function_ref<std::pair<Value, Value>(BlockArgument)> buildBody) {
  Location loc = op.getLoc();
  Block *before = op->getBlock(),
        *after = before->splitBlock(op->getNextNode()),
        *loop = before->splitBlock(op);
  auto builder = OpBuilder::atBlockEnd(before);
  BrOp::create(builder, loc, first, /*fallthrough=*/false, /*origin=*/-1, loop);
  auto [isDone, next] = buildBody(loop->addArgument(first.getType(), loc));
  builder.setInsertionPointToEnd(loop);
  BrCondOp::create(builder, loc, isDone, ValueRange(), next,
                   /*fallthrough=*/false, Flags::none, /*origin=*/-1, after,
                   loop);
}

static void expand(GenericOp op, Expander &expander) {
  auto memory = cast<MemoryAttr>(op.getPayload());
  Type type = Key::of(op).types[0];
  unsigned bits = getSizeInBits(type);
  Type unit = expander.getIntType(std::max(bits, wordBits));
  expander.moveTo(op);
  Term address(expander, getAddressOperand(op).get());
  Term position = expander.constant(unit, 0);
  if (bits < wordBits && memory.getAlign() < wordBytes) {
    Term byte = trunc(address, wordBits) & (wordBytes - 1);
    position = shl(byte, 3);
    address = expander.create(PtrAdd, address.getType(),
                              {address, sext(-byte, address.bits())});
  }
  auto getOwnBits = [&](Term word) {
    return bitcast(trunc(lshr(word, position), bits), type);
  };
  auto getAccessOf = [&](MemoryFlags kind, Ordering ordering) {
    MemoryFlags rest =
        bitEnumClear(memory.getFlags(), MemoryFlags::load | MemoryFlags::store);
    return getAccess(rest | kind, unit, getStoredBytes(unit), ordering);
  };
  Ordering ordering = std::max(memory.getOrdering(), Ordering::monotonic);
  if (Ordering onFailure = memory.getFailureOrdering();
      onFailure >= Ordering::acquire)
    ordering = std::max({ordering, onFailure, Ordering::acq_rel});

  bool onlyLoads = isa<LoadOp>(op);
  Term first =
      expander.create(Load, unit, address,
                      getAccessOf(MemoryFlags::load,
                                  onlyLoads ? ordering : Ordering::monotonic));
  if (onlyLoads) {
    op->getResult(0).replaceAllUsesWith(getOwnBits(first));
    return op.erase();
  }
  buildLoop(op, first, [&](BlockArgument argument) -> std::pair<Value, Value> {
    expander.moveTo(op);
    Term seen(expander, argument), old = getOwnBits(seen);
    Term wanted = bitcast(computeUpdate(op, old), expander.getIntType(bits));
    if (bits < wordBits) {
      Term mask =
          shl(Arg(APInt::getLowBitsSet(wordBits, bits)).as(seen), position);
      wanted = (seen & ~mask) | shl(zext(wanted, wordBits), position);
    }
    Term found = expander.create(
        AtomicCmpXchg, unit, {address, seen, wanted},
        getAccessOf(MemoryFlags::load | MemoryFlags::store, ordering));
    if (op->getNumResults() > 1)
      op->getResult(1).replaceAllUsesWith(
          eq(old, Term(expander, op->getOperand(1))));
    if (op->getNumResults())
      op->getResult(0).replaceAllUsesWith(old);
    return {eq(found, seen), found};
  });
  op.erase();
}

/// The word around a narrow value must lie in its variable.
static void padToWords(ModuleOp module) {
  for (GlobalOp global : module.getOps<GlobalOp>()) {
    if (global.getExternal())
      continue;
    Type type = global.getObject().getType();
    if (uint64_t size = getStoredBytes(type); size % wordBytes)
      type = getPaddedStruct(module.getContext(), {{type, 0}},
                             llvm::alignTo(size, wordBytes));
    global.setObjectAttr(ObjectAttr::get(
        module.getContext(), type,
        std::max<uint64_t>(global.getObject().getAlign(), wordBytes)));
  }
}

/// Replaces a subtraction of floats, if a sum of them is legal.
static bool addInstead(GenericOp op, Expander &expander) {
  Key key = Key::of(op);
  key.opcode = AtomicFAdd;
  if (!isa<AtomicFSubOp>(op) || !expander.getTarget().isLegal(key))
    return false;
  expander.moveTo(op);
  op->getResult(0).replaceAllUsesWith(expander.create(
      AtomicFAdd, key.types[0],
      {op->getOperand(0), fneg(Term(expander, op->getOperand(1)))},
      op.getPayload()));
  op.erase();
  return true;
}

void spv::expandAtomics(ModuleOp module, const SPIRVTarget &target) {
  SmallVector<GenericOp> atomics;
  for (FuncOp func : module.getOps<FuncOp>())
    for (GenericOp op : func.getOps<GenericOp>())
      if (auto memory = dyn_cast_if_present<MemoryAttr>(op.getPayload());
          memory && (memory.isAtomic() ||
                     getInfo(op.getOpcode()).family == Family::Atomic))
        atomics.push_back(op);

  Expander expander(target);
  bool hasNarrow = false;
  for (GenericOp op : atomics) {
    Key key = Key::of(op);
    unsigned bits = getSizeInBits(key.types[0]);
    if (target.isLegal(key) || addInstead(op, expander) ||
        !llvm::is_contained({8U, 16U, 32U, target.getWidestInteger()}, bits) ||
        bits != getSizeInBits(key.memoryType) || 8 * key.align < bits)
      continue;
    if (bits >= wordBits && isa<LoadOp, StoreOp, AtomicXchgOp, AtomicCmpXchgOp,
                                AtomicCmpXchgWithSuccessOp>(op)) {
      // The rules give it integers, which a shader's variable must then hold.
      if (!isa<LoadOp, StoreOp>(op))
        op.setPayload(cast<MemoryAttr>(op.getPayload())
                          .getPiece(expander.getIntType(bits), 0));
      continue;
    }
    hasNarrow |= bits < wordBits;
    expand(op, expander);
  }
  if (hasNarrow && !target.getFeatures().isShader)
    padToWords(module);
}
