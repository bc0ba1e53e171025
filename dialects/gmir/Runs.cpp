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

static void appendRuns(Runs &runs, GenericOp op, unsigned result,
                       uint64_t index) {
  Type type = op->getResult(result).getType();
  uint64_t size = getSizeInBits(type), laneBits = getLaneBits(type);
  auto add = [&](int32_t source, uint64_t offset, uint64_t length) {
    if (length)
      runs.push_back({source, static_cast<uint32_t>(offset),
                      static_cast<uint32_t>(length)});
  };
  auto slice = [&](uint64_t offset) { add(0, offset, size); };
  // Operand 0, with operand 1 at `offset`.
  auto splice = [&](uint64_t offset) {
    uint64_t end = offset + getSizeInBits(op->getOperand(1).getType());
    add(0, 0, offset);
    add(1, 0, end - offset);
    add(0, end, size - end);
  };
  auto start = [&] { return cast<IntegerAttr>(op.getPayload()).getInt(); };
  auto memberOffset = [&] {
    auto path = cast<DenseI64ArrayAttr>(op.getPayload());
    return findMember(op->getOperand(0).getType(), path).second;
  };

  switch (Opcode opcode = op.getOpcode()) {
  case Opcode::ImplicitDef:
    return add(Run::undef, 0, size);
  case Opcode::Bitcast:
  case Opcode::Copy:
    return slice(0);
  case Opcode::UnmergeValues:
    return slice(result * size);
  case Opcode::Extract:
    return slice(start());
  case Opcode::ExtractSubvector:
    return slice(start() * laneBits);
  case Opcode::ExtractValue:
    return slice(memberOffset());
  case Opcode::Insert:
    return splice(start());
  case Opcode::InsertSubvector:
    return splice(start() * laneBits);
  case Opcode::InsertValue:
    return splice(memberOffset());
  case Opcode::ExtractVectorElt:
  case Opcode::InsertVectorElt:
    if (index >= getNumLanes(op->getOperand(0).getType()))
      return add(Run::undef, 0, size);
    return opcode == Opcode::ExtractVectorElt ? slice(index * laneBits)
                                              : splice(index * laneBits);
  case Opcode::BuildVector:
  case Opcode::BuildVectorTrunc:
  case Opcode::ConcatVectors:
  case Opcode::MergeValues:
    // The low bits of each operand, in equal shares.
    for (unsigned i = 0, count = op->getNumOperands(); i < count; ++i)
      add(i, 0, size / count);
    return;
  case Opcode::BuildAggregate:
    for (auto [i, member] : llvm::enumerate(op->getOperandTypes()))
      add(static_cast<int32_t>(i), 0, getSizeInBits(member));
    return;
  case Opcode::AnyExt:
  case Opcode::IntToPtr:
  case Opcode::PtrToInt:
  case Opcode::Trunc:
  case Opcode::ZExt: {
    uint64_t from = getLaneBits(op->getOperand(0).getType());
    uint64_t kept = std::min(from, laneBits);
    for (uint64_t lane = 0; lane < size / laneBits; ++lane) {
      add(0, lane * from, kept);
      add(opcode == Opcode::AnyExt ? Run::undef : Run::zero, 0,
          laneBits - kept);
    }
    return;
  }
  case Opcode::ShuffleVector: {
    int32_t lanes = getNumLanes(op->getOperand(0).getType());
    for (int32_t lane : cast<ShuffleVectorOp>(op).getMask())
      if (lane < 0)
        add(Run::undef, 0, laneBits);
      else
        add(lane / lanes, lane % lanes * laneBits, laneBits);
    return;
  }
  default:
    llvm::reportFatalInternalError("gmir." + getInfo(opcode).mnemonic +
                                   " does more than move bits");
  }
}

Runs gmir::getRuns(GenericOp op, unsigned result, uint64_t index) {
  if (op.getOpcode() == Opcode::Repack)
    return decodeRuns(cast<DenseI32ArrayAttr>(op.getPayload()));
  Runs runs;
  appendRuns(runs, op, result, index);
  return runs;
}
