//===- Branches.h - Makes an op conditional ---------------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_BRANCHES_H
#define GISEL_PASSES_SPIRV_BRANCHES_H

#include "dialects/gmir/Ops.h"

namespace mlir::gmir::spv {

/// Runs a copy of `op` in its place where `condition` holds, and gives that.
/// The time is that of the ops behind it, so take a block's last op first.
GenericOp branchOff(GenericOp op, Value condition);

/// Makes `op`, which has no result, run only where `condition` holds. Gives the
/// op that replaces it.
GenericOp runOnlyIf(GenericOp op, Value condition);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_BRANCHES_H
