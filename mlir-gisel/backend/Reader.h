//===- Reader.h - Reads LLVM IR and MIR -------------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_BACKEND_READER_H
#define GISEL_MLIR_GISEL_BACKEND_READER_H

#include "mlir-gisel/backend/Options.h"
#include "mlir-gisel/translate/SourceMap.h"
#include "llvm/AsmParser/AsmParserContext.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

namespace mlir::gmir {

struct LLVMInput {
  /// Null unless one of LLVM's back ends takes part.
  std::unique_ptr<llvm::TargetMachine> machine;
  std::unique_ptr<llvm::Module> module;
  /// For MIR, the parser that has yet to read the machine functions.
  std::unique_ptr<llvm::MIRParser> mirParser;
  /// For IR text, where its instructions stand.
  std::unique_ptr<llvm::AsmParserContext> positions =
      std::make_unique<llvm::AsmParserContext>();
};

/// Gives the data layout for a module of `triple` that states `own`, and may
/// give `input` its machine. Fails for a target that is not supported.
using Configure = function_ref<llvm::Expected<std::string>(
    const llvm::Triple &triple, StringRef own, LLVMInput &input)>;

/// Errors go to `context`'s diagnostic handler. The rest of llc's flags are
/// read from LLVM's command line, so `llvm::codegen::RegisterCodeGenFlags` must
/// have run.
FailureOr<LLVMInput> readLLVM(llvm::MemoryBufferRef buffer, InputKind kind,
                              const TargetFlags &flags,
                              llvm::LLVMContext &context, Configure configure);

/// Finds a vector type in IR text that is so long that a splat or a shuffle
/// would exhaust the parser's memory.
std::optional<llvm::SMDiagnostic> findHugeVector(llvm::MemoryBufferRef text,
                                                 llvm::LLVMContext &context);

/// Refuses the first type that exceeds the limits in Limits.h, before LLVM's
/// passes spend time on it.
LogicalResult checkLimits(const LLVMInput &input, SourceMap &sources);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_BACKEND_READER_H
