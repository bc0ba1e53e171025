//===- Prepare.h - Prepares LLVM IR for SPIR-V ------------------*- C++ -*-===//
//
// What needs new blocks, or LLVM's inliner, is done before translation.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_SPIRV_PREPARE_H
#define GISEL_MLIR_GISEL_SPIRV_PREPARE_H

#include "mlir-gisel/translate/SourceMap.h"
#include "llvm/IR/PassManager.h"

namespace mlir::gmir::spv {

/// Runs all of the below that the module's triple needs.
LogicalResult prepareModule(llvm::Module &module, const SourceMap &sources);

/// Expands block moves, masked accesses and the atomics that SPIR-V lacks.
void expandMemoryOps(llvm::Function &function,
                     llvm::FunctionAnalysisManager &analyses);

/// Turns a shader's buffers into globals with a binding, and their handles into
/// pointers. Handles must no longer pass through memory or calls.
LogicalResult lowerResources(llvm::Module &module, const SourceMap &sources);

} // namespace mlir::gmir::spv

#endif // GISEL_MLIR_GISEL_SPIRV_PREPARE_H
