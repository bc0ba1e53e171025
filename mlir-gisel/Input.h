//===- Input.h - Reads the four kinds of input ------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_INPUT_H
#define GISEL_MLIR_GISEL_INPUT_H

#include "dialects/gmir/Ops.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/AsmParser/AsmParserContext.h"
#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

namespace mlir::gmir {

enum class InputKind : uint8_t {
  /// LLVM IR, as text or as bitcode.
  IR,
  MIR,
  /// gmir, as text or as bytecode.
  MLIR,
};

/// The kind that the extension of `path` stands for.
std::optional<InputKind> getKindByExtension(StringRef path);

/// Makes the file at `path`, or standard input for "-", the main file of
/// `sources`.
llvm::Error openSource(StringRef path, llvm::SourceMgr &sources);

/// What llc's flags of the same names hold. An empty string leaves the choice
/// to the input.
struct TargetFlags {
  std::string triple;
  std::string cpu;
  std::string features;
  llvm::CodeGenOptLevel optLevel = llvm::CodeGenOptLevel::Default;
  bool verboseAssembly = true;
};

/// An LLVM module and its target. The rest of llc's flags are read from LLVM's
/// command line, so `llvm::codegen::RegisterCodeGenFlags` must have run.
struct LLVMInput {
  /// Null for SPIR-V.
  std::unique_ptr<llvm::TargetMachine> machine;
  std::unique_ptr<llvm::Module> module;
  /// For MIR, the parser that has yet to read the machine functions.
  std::unique_ptr<llvm::MIRParser> mirParser;
};

/// Reads IR or MIR from `buffer`. Errors go to `context`'s diagnostic handler.
/// `positions` learns where the instructions of IR text stand.
FailureOr<LLVMInput> readLLVM(llvm::MemoryBufferRef buffer, InputKind kind,
                              const TargetFlags &flags,
                              llvm::LLVMContext &context,
                              llvm::AsmParserContext *positions = nullptr);

/// The MIR text in a module's `gmir.machine_state`, or null.
std::unique_ptr<llvm::MemoryBuffer> getMachineState(ModuleOp module);
void setMachineState(ModuleOp module, StringRef text);

/// The triple, processor and features of a module's `gmir.target`.
TargetFlags getTargetFlags(ModuleOp module);

/// Finds the symbols of IR or MIR text, for errors that have no debug info.
class FunctionLocator {
public:
  explicit FunctionLocator(llvm::MemoryBufferRef buffer);
  Location locate(MLIRContext *context, StringRef function) const;

private:
  StringRef file;
  llvm::StringMap<unsigned> lines;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_INPUT_H
