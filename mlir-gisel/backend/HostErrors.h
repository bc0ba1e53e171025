//===- HostErrors.h - Errors in the style of a host tool --------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_BACKEND_HOSTERRORS_H
#define GISEL_MLIR_GISEL_BACKEND_HOSTERRORS_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/IR/Module.h"

namespace mlir::gmir {

/// A location from which `reportToHost` finds `function` again.
Location locateInHost(const llvm::Function &function, MLIRContext *context);

/// Hands `diagnostic` to the tool that owns `module`, which shows the line of
/// the source if there is debug info, and else the function. That is looked up
/// unless it is given.
void reportToHost(const Diagnostic &diagnostic, const llvm::Module &module,
                  const llvm::Function *function = nullptr);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_BACKEND_HOSTERRORS_H
