//===- Addressing.h - Logical addressing for shaders ------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_ADDRESSING_ADDRESSING_H
#define GISEL_PASSES_SPIRV_ADDRESSING_ADDRESSING_H

#include "passes/spirv/SPIRVTarget.h"

namespace mlir::gmir::spv {

/// Takes a pointer into a storage buffer, and gives that buffer's bytes.
constexpr StringLiteral bufferSizeIntrinsic =
    "llvm.spv.resource.getdimensions.x";

/// Gives each variable a type that Vulkan allows and that all its accesses fit,
/// and turns each access into legal ones through `element_ptr`. A pointer that
/// is still needed becomes a number: its variable above its offset.
LogicalResult resolveAccesses(ModuleOp module, const SPIRVTarget &target);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_ADDRESSING_ADDRESSING_H
