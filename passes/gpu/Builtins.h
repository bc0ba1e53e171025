//===- Builtins.h - gpu and math ops as SPIR-V's built-ins ------*- C++ -*-===//

#ifndef GISEL_PASSES_GPU_BUILTINS_H
#define GISEL_PASSES_GPU_BUILTINS_H

#include "passes/gpu/Platform.h"

namespace mlir::gmir {

/// Replaces indices, sizes, barriers and the math ops that LLVM lacks with the
/// calls that passes/spirv/builtins expands. Refuses all other gpu ops.
LogicalResult callBuiltins(gpu::GPUModuleOp module, const Platform &platform);

} // namespace mlir::gmir

#endif // GISEL_PASSES_GPU_BUILTINS_H
