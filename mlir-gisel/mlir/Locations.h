//===- Locations.h - Carries locations through LLVM IR ----------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_MLIR_LOCATIONS_H
#define GISEL_MLIR_GISEL_MLIR_LOCATIONS_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::gmir {

/// A copy of `module` whose locations survive the translation to LLVM IR. They
/// become debug locations for which no debug info is emitted.
OwningOpRef<gpu::GPUModuleOp> cloneWithDebugScopes(gpu::GPUModuleOp module);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_MLIR_LOCATIONS_H
