//===- BitMap.h - The ops that write-out replaces ---------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_BITMAP_H
#define GISEL_PASSES_LEGALIZE_BITMAP_H

#include "dialects/gmir/BitTracer.h"

namespace mlir::gmir {

inline bool isArtifact(GenericOp op) {
  return op && (isa<ConstantOp, FConstantOp>(op) || movesBits(op));
}

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_BITMAP_H
