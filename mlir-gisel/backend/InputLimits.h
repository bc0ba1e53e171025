//===- InputLimits.h - Refuses LLVM IR that is too large --------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_BACKEND_INPUTLIMITS_H
#define GISEL_MLIR_GISEL_BACKEND_INPUTLIMITS_H

#include "mlir-gisel/backend/Reader.h"
#include "mlir-gisel/translate/SourceMap.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::gmir {

/// Finds a vector type in IR text that is so long that a splat or a shuffle
/// would exhaust the parser's memory.
std::optional<llvm::SMDiagnostic> findHugeVector(llvm::MemoryBufferRef text,
                                                 llvm::LLVMContext &context);

/// Refuses the first type that exceeds the limits in Limits.h, before LLVM's
/// passes spend time on it.
LogicalResult checkLimits(const LLVMInput &input, SourceMap &sources);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_BACKEND_INPUTLIMITS_H
