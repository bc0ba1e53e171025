//===- TextFile.h - Reads a file that may be text ---------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_TEXTFILE_H
#define GISEL_PASSES_LEGALIZE_TEXTFILE_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::gmir {

/// The file at `path`, or standard input for "-", without a byte order mark.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(StringRef path);

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_TEXTFILE_H
