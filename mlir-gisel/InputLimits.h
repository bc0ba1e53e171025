//===- InputLimits.h - Refuses LLVM IR that is too large --------*- C++ -*-===//

#ifndef GISEL_INPUTLIMITS_H
#define GISEL_INPUTLIMITS_H

#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::gmir {

/// Finds a vector type in IR text that is so long that a splat or a shuffle
/// would exhaust the parser's memory.
std::optional<llvm::SMDiagnostic> findHugeVector(llvm::MemoryBufferRef text,
                                                 llvm::LLVMContext &context);

struct Excess {
  /// An instruction or a global.
  const llvm::Value *culprit;
  std::string problem;
};

/// Finds the first type that exceeds the limits in Limits.h, before LLVM's
/// passes spend time on it.
std::optional<Excess> findExcess(const llvm::Module &module);

} // namespace mlir::gmir

#endif // GISEL_INPUTLIMITS_H
