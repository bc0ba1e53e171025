//===- Registration.h - Adds gmir to a tool like mlir-opt -------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_MLIR_REGISTRATION_H
#define GISEL_MLIR_GISEL_MLIR_REGISTRATION_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::gmir {

/// Registers all our passes, and the pipelines that chain them.
void registerPassesAndPipelines();

/// Also adds the gmir dialect, and makes `#rocdl.target` compile with our
/// legalizer.
void registerEverything(DialectRegistry &registry);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_MLIR_REGISTRATION_H
