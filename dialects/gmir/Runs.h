//===- Runs.h - What the ops that only move bits mean -----------*- C++ -*-===//

#ifndef GISEL_DIALECTS_GMIR_RUNS_H
#define GISEL_DIALECTS_GMIR_RUNS_H

#include "dialects/gmir/Ops.h"

namespace mlir::gmir {

/// Adjacent bits of a result that are adjacent bits of one operand, or zeros,
/// or undefined.
struct Run {
  static constexpr int32_t undef = -1;
  static constexpr int32_t zero = -2;

  /// An operand number, `undef` or `zero`.
  int32_t source = undef;
  uint32_t offset = 0;
  uint32_t length = 0;

  bool readsOperand() const { return source >= 0; }
};

using Runs = SmallVector<Run, 8>;

DenseI32ArrayAttr encodeRuns(MLIRContext *context, ArrayRef<Run> runs);
Runs decodeRuns(DenseI32ArrayAttr encoded);

/// Whether every op with this opcode only moves bits. A lane access does so too
/// once its index is known.
constexpr bool onlyMovesBits(Opcode opcode) {
  switch (opcode) {
  case Opcode::AnyExt:
  case Opcode::Bitcast:
  case Opcode::BuildAggregate:
  case Opcode::BuildVector:
  case Opcode::BuildVectorTrunc:
  case Opcode::ConcatVectors:
  case Opcode::Copy:
  case Opcode::Extract:
  case Opcode::ExtractSubvector:
  case Opcode::ExtractValue:
  case Opcode::ImplicitDef:
  case Opcode::Insert:
  case Opcode::InsertSubvector:
  case Opcode::InsertValue:
  case Opcode::IntToPtr:
  case Opcode::MergeValues:
  case Opcode::PtrToInt:
  case Opcode::Repack:
  case Opcode::ShuffleVector:
  case Opcode::Trunc:
  case Opcode::UnmergeValues:
  case Opcode::ZExt:
    return true;
  default:
    return false;
  }
}

/// Where the bits of a result come from, low bits first. `op` either only moves
/// bits or accesses the lane `index`.
Runs getRuns(GenericOp op, unsigned result, uint64_t index = 0);

} // namespace mlir::gmir

#endif // GISEL_DIALECTS_GMIR_RUNS_H
