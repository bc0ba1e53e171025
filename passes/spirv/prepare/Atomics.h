//===- Atomics.h - Atomics that SPIR-V lacks --------------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_PREPARE_ATOMICS_H
#define GISEL_PASSES_SPIRV_PREPARE_ATOMICS_H

#include "passes/spirv/SPIRVTarget.h"

namespace mlir::gmir::spv {

/// Turns each aligned atomic access that has no instruction into a
/// compare-and-exchange loop, on the word around it if it is narrower.
void expandAtomics(ModuleOp module, const SPIRVTarget &target);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_PREPARE_ATOMICS_H
