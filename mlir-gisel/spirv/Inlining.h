//===- Inlining.h - Inlines in linear time, up to a limit -------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_SPIRV_INLINING_H
#define GISEL_MLIR_GISEL_SPIRV_INLINING_H

#include "mlir-gisel/translate/SourceMap.h"

namespace mlir::gmir::spv {

/// Functions that are not recursive, callees first.
using Functions = SetVector<llvm::Function *>;

/// Those for which `isChosen` holds. It learns whether the function calls one
/// that was chosen.
Functions chooseFunctions(
    llvm::Module &module,
    function_ref<bool(llvm::Function &, bool callsChosen)> isChosen);

/// How many instructions `inlineInto` would copy. Saturates.
uint64_t measureInlining(ArrayRef<llvm::Function *> roots,
                         const Functions &chosen);

/// Inlines `chosen` until `roots` call none of them. A call that cannot be
/// inlined stays. Fails, with a diagnostic, if that would copy too much.
LogicalResult inlineInto(ArrayRef<llvm::Function *> roots,
                         const Functions &chosen, const SourceMap &sources);

void eraseUnusedLocals(const Functions &inlined);

/// Both of the above, for all the functions that stay.
LogicalResult inlineEverywhere(llvm::Module &module, const Functions &chosen,
                               const SourceMap &sources);

} // namespace mlir::gmir::spv

#endif // GISEL_MLIR_GISEL_SPIRV_INLINING_H
