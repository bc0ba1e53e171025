//===- Pointers.h - Frees pointers from memref descriptors ------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_MLIR_POINTERS_H
#define GISEL_MLIR_GISEL_MLIR_POINTERS_H

#include "llvm/IR/Module.h"

namespace mlir::gmir {

/// Lets each access of a SPIR-V module see where its pointer comes from. A
/// shader needs that, and it spares a kernel the capability for generic
/// pointers. All other optimization is left to the driver.
void resolvePointers(llvm::Module &module, bool hasGenericPointers);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_MLIR_POINTERS_H
