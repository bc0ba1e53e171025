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
inline bool onlyMovesBits(Opcode opcode) {
  return getInfo(opcode).family == Family::Move;
}

/// Where the bits of a result come from, low bits first. `op` either only moves
/// bits or accesses the lane `index`.
Runs getRuns(GenericOp op, unsigned result, uint64_t index = 0);

} // namespace mlir::gmir

#endif // GISEL_DIALECTS_GMIR_RUNS_H
