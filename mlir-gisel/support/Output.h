//===- Output.h - Writes a finished result ----------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_SUPPORT_OUTPUT_H
#define GISEL_MLIR_GISEL_SUPPORT_OUTPUT_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace mlir::gmir {

/// `path` may be `-`, a link, a pipe or a device. A file is replaced only once
/// the new one is whole.
llvm::Error writeOutput(llvm::StringRef path,
                        llvm::function_ref<void(llvm::raw_ostream &)> print);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_SUPPORT_OUTPUT_H
