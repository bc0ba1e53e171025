//===- Preparation.h - The steps before legalization ------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_PREPARATION_H
#define GISEL_PASSES_SPIRV_PREPARATION_H

#include "passes/spirv/SPIRVTarget.h"

namespace mlir::gmir::spv {

/// Replaces `llvm.spv.*` intrinsics and calls of OpenCL's built-ins with ops
/// that the legalizer can take apart, or else with SPIR-V instructions. Refuses
/// any other intrinsic of LLVM.
LogicalResult expandBuiltins(ModuleOp module, const SPIRVTarget &target);

/// Turns each aligned atomic access that has no instruction into a
/// compare-and-exchange loop, on the word around it if it is narrower.
void expandAtomics(ModuleOp module, const SPIRVTarget &target);

/// Takes a pointer into a storage buffer, and gives that buffer's bytes.
constexpr StringLiteral bufferSizeIntrinsic =
    "llvm.spv.resource.getdimensions.x";

/// Gives each variable a type that Vulkan allows and that all its accesses fit,
/// and turns each access into legal ones through `element_ptr`. A pointer that
/// is still needed becomes a number: its variable above its offset.
LogicalResult resolveAccesses(ModuleOp module, const SPIRVTarget &target);

// What the steps share.

/// Whether `value` is plainly the same throughout a workgroup. The source's own
/// promise is of no use, as an optimizer merges branches into one index.
bool isUniform(Value value);

/// Runs a copy of `op` in its place where `condition` holds, and gives that.
/// The time is that of the ops behind it, so take a block's last op first.
GenericOp branchOff(GenericOp op, Value condition);

/// Makes `op`, which has no result, run only where `condition` holds. Gives the
/// op that replaces it.
GenericOp runOnlyIf(GenericOp op, Value condition);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_PREPARATION_H
