//===- Builtins.h - gpu and math ops as SPIR-V's built-ins ------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_MLIR_BUILTINS_H
#define GISEL_MLIR_GISEL_MLIR_BUILTINS_H

#include "mlir-gisel/mlir/Platform.h"

namespace mlir::gmir {

/// Replaces indices, sizes, barriers and the math ops that LLVM lacks with the
/// calls that passes/spirv/builtins expands. Refuses all other gpu ops.
LogicalResult callBuiltins(gpu::GPUModuleOp module, const Platform &platform);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_MLIR_BUILTINS_H
