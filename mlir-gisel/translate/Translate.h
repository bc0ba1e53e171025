//===- Translate.h - From LLVM IR to gmir -----------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_TRANSLATE_TRANSLATE_H
#define GISEL_MLIR_GISEL_TRANSLATE_TRANSLATE_H

#include "mlir-gisel/translate/SourceMap.h"

namespace mlir::gmir {

/// The metadata of a global that holds the `binding` of its `gmir.global`.
constexpr StringLiteral bindingMetadata = "gmir.binding";

/// The flag for the scope of an atomic instruction; the widest if its name is
/// unknown.
MemoryFlags getScopeFlag(const llvm::Instruction &access);

/// Translates `module`, and keeps its float kinds and aggregates. Knows no
/// target beyond the data layout: an intrinsic without a generic op becomes a
/// `gmir.intrinsic`. Metadata named `gmir.aliased` or `gmir.execution_modes`
/// becomes that attribute. Null, with a diagnostic, if gmir cannot express it.
OwningOpRef<ModuleOp> translateModule(llvm::Module &module,
                                      MLIRContext *context,
                                      const SourceMap &sources);

/// LLVM's constant folder gives some bitcasts a result of the wrong length.
/// This sends them through an integer, and returns whether there were any.
bool splitUnevenBitcasts(llvm::Function &function);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_TRANSLATE_TRANSLATE_H
