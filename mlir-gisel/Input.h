//===- Input.h - Opens an input file ----------------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_INPUT_H
#define GISEL_MLIR_GISEL_INPUT_H

#include "mlir-gisel/backend/Options.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::gmir {

/// The kind that the extension of `path` stands for.
std::optional<InputKind> getKindByExtension(StringRef path);

/// Makes the file at `path`, or standard input for "-", the main file of
/// `sources`.
llvm::Error openSource(StringRef path, llvm::SourceMgr &sources);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_INPUT_H
