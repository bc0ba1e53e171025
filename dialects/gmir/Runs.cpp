//===- Runs.cpp - What the ops that only move bits mean -------------------===//

#include "dialects/gmir/Runs.h"

using namespace mlir;
using namespace mlir::gmir;

DenseI32ArrayAttr gmir::encodeRuns(MLIRContext *context, ArrayRef<Run> runs) {
  SmallVector<int32_t, 48> numbers;
  numbers.reserve(3 * runs.size());
  for (const Run &run : runs)
    numbers.append({run.source, static_cast<int32_t>(run.offset),
                    static_cast<int32_t>(run.length)});
  return DenseI32ArrayAttr::get(context, numbers);
}

Runs gmir::decodeRuns(DenseI32ArrayAttr encoded) {
  ArrayRef<int32_t> rest = encoded;
  Runs runs;
  runs.reserve(rest.size() / 3);
  for (; rest.size() >= 3; rest = rest.drop_front(3))
    runs.push_back({rest[0], static_cast<uint32_t>(rest[1]),
                    static_cast<uint32_t>(rest[2])});
  return runs;
}

namespace {
/// The runs of one result, with a method for each way to move bits.
class RunList {
public:
  RunList(Operation *op, Type type)
      : op(op), size(getSizeInBits(type)), laneBits(getLaneBits(type)) {}

  Runs fill(int32_t source) && {
    add(source, 0, size);
    return take();
  }

  Runs slice(uint64_t offset) && {
    add(0, offset, size);
    return take();
  }

  /// Operand 0, with operand 1 at `offset`.
  Runs splice(uint64_t offset) && {
    uint64_t end = offset + getSizeInBits(op->getOperand(1).getType());
    add(0, 0, offset);
    add(1, 0, end - offset);
    add(0, end, size - end);
    return take();
  }

  /// The low bits of each operand, in equal shares.
  Runs join() && {
    for (unsigned i = 0, count = op->getNumOperands(); i < count; ++i)
      add(i, 0, size / count);
    return take();
  }

  /// All the bits of each operand.
  Runs concatenate() && {
    for (auto [index, type] : llvm::enumerate(op->getOperandTypes()))
      add(static_cast<int32_t>(index), 0, getSizeInBits(type));
    return take();
  }

  Runs resizeLanes(int32_t filler) && {
    uint64_t from = getLaneBits(op->getOperand(0).getType());
    uint64_t kept = std::min(from, laneBits);
    for (uint64_t lane = 0; lane < size / laneBits; ++lane) {
      add(0, lane * from, kept);
      add(filler, 0, laneBits - kept);
    }
    return take();
  }

  Runs shuffle(ArrayRef<int32_t> mask) && {
    int32_t lanes = getNumLanes(op->getOperand(0).getType());
    for (int32_t lane : mask)
      if (lane < 0)
        add(Run::undef, 0, laneBits);
      else
        add(lane / lanes, lane % lanes * laneBits, laneBits);
    return take();
  }

private:
  void add(int32_t source, uint64_t offset, uint64_t length) {
    if (length)
      runs.push_back({source, static_cast<uint32_t>(offset),
                      static_cast<uint32_t>(length)});
  }
  Runs take() { return std::move(runs); }

  Operation *op;
  uint64_t size;
  uint64_t laneBits;
  Runs runs;
};
} // namespace

Runs gmir::getRuns(GenericOp op, unsigned result, uint64_t index) {
  Type type = op->getResult(result).getType();
  auto list = [&] { return RunList(op, type); };
  auto start = [&] { return cast<IntegerAttr>(op.getPayload()).getInt(); };
  auto memberOffset = [&] {
    auto path = cast<DenseI64ArrayAttr>(op.getPayload());
    return findMember(op->getOperand(0).getType(), path).second;
  };

  switch (Opcode opcode = op.getOpcode()) {
  case Opcode::Repack:
    return decodeRuns(cast<DenseI32ArrayAttr>(op.getPayload()));
  case Opcode::ImplicitDef:
    return list().fill(Run::undef);
  case Opcode::Bitcast:
  case Opcode::Copy:
    return list().slice(0);
  case Opcode::UnmergeValues:
    return list().slice(result * getSizeInBits(type));
  case Opcode::Extract:
    return list().slice(start());
  case Opcode::ExtractSubvector:
    return list().slice(start() * getLaneBits(type));
  case Opcode::ExtractValue:
    return list().slice(memberOffset());
  case Opcode::Insert:
    return list().splice(start());
  case Opcode::InsertSubvector:
    return list().splice(start() * getLaneBits(type));
  case Opcode::InsertValue:
    return list().splice(memberOffset());
  case Opcode::ExtractVectorElt:
  case Opcode::InsertVectorElt:
    if (index >= getNumLanes(op->getOperand(0).getType()))
      return list().fill(Run::undef);
    return opcode == Opcode::ExtractVectorElt
               ? list().slice(index * getLaneBits(type))
               : list().splice(index * getLaneBits(type));
  case Opcode::BuildVector:
  case Opcode::BuildVectorTrunc:
  case Opcode::ConcatVectors:
  case Opcode::MergeValues:
    return list().join();
  case Opcode::BuildAggregate:
    return list().concatenate();
  case Opcode::AnyExt:
    return list().resizeLanes(Run::undef);
  case Opcode::IntToPtr:
  case Opcode::PtrToInt:
  case Opcode::Trunc:
  case Opcode::ZExt:
    return list().resizeLanes(Run::zero);
  case Opcode::ShuffleVector:
    return list().shuffle(cast<DenseI32ArrayAttr>(op.getPayload()));
  default:
    llvm::reportFatalInternalError("gmir." + getInfo(opcode).mnemonic +
                                   " does more than move bits");
  }
}
