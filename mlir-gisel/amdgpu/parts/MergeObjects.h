//===- MergeObjects.h - One object out of several ---------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_PARTS_MERGEOBJECTS_H
#define GISEL_MLIR_GISEL_AMDGPU_PARTS_MERGEOBJECTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace mlir::gmir {

/// Writes one relocatable object with the sections and symbols of all `parts`,
/// and one note that lists all their kernels. No two may define one symbol.
llvm::Error mergeObjects(llvm::ArrayRef<llvm::StringRef> parts,
                         llvm::raw_ostream &output);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_PARTS_MERGEOBJECTS_H
