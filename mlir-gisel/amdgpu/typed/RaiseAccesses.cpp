//===- RaiseAccesses.cpp - Raises loads, stores and atomics ---------------===//

#include "mlir-gisel/amdgpu/mir/Vocabulary.h"
#include "mlir-gisel/amdgpu/typed/Raiser.h"
#include "mlir-gisel/translate/InstructionTranslator.h"

using namespace mlir;
using namespace mlir::gmir;

/// The accesses to scalars and vectors that `memory` consists of. One that
/// neither extends nor truncates has the type of its value.
static SmallVector<StoredMember> getPieces(MemoryAttr memory, Type value) {
  Type stored = memory.getType();
  if (isAggregate(stored))
    return getStoredLeaves(stored);
  if (getSizeInBits(stored) == getSizeInBits(value))
    return {{value, 0}};
  return {{isVector(value)
               ? withLaneBits(stored, getLaneBits(stored))
               : IntegerType::get(value.getContext(), getSizeInBits(stored)),
           0}};
}

llvm::Value *Raiser::raiseLoad(GenericOp op, MemoryAttr memory,
                               llvm::Value *address) {
  Type type = op->getResult(0).getType();
  SmallVector<StoredMember> pieces = getPieces(memory, type);
  Values loaded;
  Runs runs;
  for (auto [piece, offset] : pieces) {
    llvm::LoadInst *load = builder.CreateAlignedLoad(
        raise(piece), offsetBy(address, offset),
        llvm::Align(memory.getPiece(piece, offset).getAlign()),
        memory.isVolatile());
    load->setAtomic(exportOrdering(memory.getOrdering()));
    runs.push_back({static_cast<int32_t>(loaded.size()), 0,
                    static_cast<uint32_t>(getSizeInBits(piece))});
    loaded.push_back(load);
  }
  if (isAggregate(type))
    return repack(type, loaded, runs);
  if (pieces.front().type == type)
    return loaded.front();
  Type wide = withLaneBits(type, getLaneBits(type));
  llvm::Value *extended =
      builder.CreateIntCast(loaded.front(), raise(wide), isa<SExtLoadOp>(op));
  return builder.CreateBitOrPointerCast(extended, raise(type));
}

void Raiser::raiseStore(StoreOp op, llvm::Value *value, llvm::Value *address) {
  MemoryAttr memory = op.getMemory();
  Type type = op.getValue().getType();
  uint32_t done = 0;
  for (auto [piece, offset] : getPieces(memory, type)) {
    auto size = static_cast<uint32_t>(getSizeInBits(piece));
    llvm::Value *own = value;
    if (isAggregate(type))
      own = repack(piece, value, Run{0, done, size});
    else if (piece != type)
      own = builder.CreateTrunc(
          builder.CreateBitOrPointerCast(
              value, raise(withLaneBits(type, getLaneBits(type)))),
          raise(piece));
    builder
        .CreateAlignedStore(
            own, offsetBy(address, offset),
            llvm::Align(memory.getPiece(piece, offset).getAlign()),
            memory.isVolatile())
        ->setAtomic(exportOrdering(memory.getOrdering()));
    done += size;
  }
}

auto Raiser::raiseAtomic(GenericOp op, MemoryAttr memory,
                         ArrayRef<llvm::Value *> operands) -> Values {
  using RMW = llvm::AtomicRMWInst;
  Type type = op->getResult(0).getType();
  llvm::Align align(memory.getAlign());
  llvm::AtomicOrdering ordering = exportOrdering(memory.getOrdering());
  Values results;
  if (operands.size() == 3) {
    auto asBits = [&](llvm::Value *value) {
      return isa<FloatType>(type)
                 ? builder.CreateBitCast(value,
                                         builder.getIntNTy(getSizeInBits(type)))
                 : value;
    };
    llvm::Value *expected = asBits(operands[1]);
    llvm::AtomicCmpXchgInst *exchange = builder.CreateAtomicCmpXchg(
        operands[0], expected, asBits(operands[2]), align, ordering,
        memory.getFailureOrdering() == Ordering::not_atomic
            ? llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(ordering)
            : exportOrdering(memory.getFailureOrdering()));
    exchange->setVolatile(memory.isVolatile());
    results = unpack(exchange, 2);
    results.truncate(op->getNumResults());
  } else {
    auto operation = RMW::FIRST_BINOP;
    while (getAtomicOpcode(operation) != op.getOpcode())
      operation = RMW::BinOp(operation + 1);
    Type held = RMW::isFPOperation(operation) && isIntLike(type)
                    ? withLaneType(
                          type, getIEEEType(op.getContext(), getLaneBits(type)))
                    : type;
    RMW *update = builder.CreateAtomicRMW(
        operation, operands[0], builder.CreateBitCast(operands[1], raise(held)),
        align, ordering);
    update->setVolatile(memory.isVolatile());
    results = {update};
  }
  results.front() = builder.CreateBitCast(results.front(), raise(type));
  return results;
}
