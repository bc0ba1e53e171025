//===- Host.h - The stock tool that loads the plugin ------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_BACKEND_HOST_H
#define GISEL_MLIR_GISEL_BACKEND_HOST_H

#include "mlir/IR/Diagnostics.h"
#include "passes/legalize/Legalize.h"
#include "llvm/IR/Module.h"

namespace mlir::gmir {

/// What `--rules` asks for. Only a plugin may refer to this, because that
/// defines the flag.
LegalizeOptions getHostOptions();

/// The words of the host's command line; none if the system does not show them.
SmallVector<std::string> readHostCommand();

/// The value of each `--NAME=VALUE` and `--NAME VALUE` that the host was given,
/// for a flag of its own whose type is private.
SmallVector<std::string> readHostFlag(StringRef name);

/// A location from which `reportToHost` finds `function` again.
Location locateInHost(const llvm::Function &function, MLIRContext *context);

/// Hands `diagnostic` to the tool that owns `module`, which shows the line of
/// the source if there is debug info, and else the function. That is looked up
/// unless it is given.
void reportToHost(const Diagnostic &diagnostic, const llvm::Module &module,
                  const llvm::Function *function = nullptr);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_BACKEND_HOST_H
