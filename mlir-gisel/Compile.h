//===- Compile.h - From an input file to any stage's output -----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_COMPILE_H
#define GISEL_MLIR_GISEL_COMPILE_H

#include "mlir-gisel/backend/Options.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::gmir {

/// Compiles the main file of `sources`. Errors go to its diagnostic handler, or
/// else to standard error. `output` is complete only on success. A crash or a
/// fatal error inside LLVM is turned into a status; the process should then
/// exit soon.
Status compile(llvm::SourceMgr &sources, const CompileOptions &options,
               llvm::raw_pwrite_stream &output);

/// The kind that the extension of `path` stands for.
std::optional<InputKind> getKindByExtension(StringRef path);

/// Makes the file at `path`, or standard input for "-", the main file of
/// `sources`.
llvm::Error openSource(StringRef path, llvm::SourceMgr &sources);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_COMPILE_H
