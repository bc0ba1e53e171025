//===- CodeGen.h - LLVM's pipeline around another legalizer -----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_CODEGEN_H
#define GISEL_MLIR_GISEL_AMDGPU_CODEGEN_H

#include "mlir-gisel/amdgpu/Passes.h"
#include "mlir-gisel/backend/Reader.h"

namespace llvm {
class AsmPrinter;
} // namespace llvm

namespace mlir::gmir {

/// Which of the passes run.
enum class Passes : uint8_t {
  All,
  /// The first few, which need to see the whole module.
  ModuleWide,
  Rest
};

struct CodeGenPlan {
  Passes passes = Passes::All;
  /// Runs on each function where LLVM's Legalizer pass would. May be null.
  MachineStep legalize = {};
  /// Whether LLVM's Legalizer stays, in front of `legalize`.
  bool keepsStockLegalizer = false;
  /// If there is none, the pipeline stops after legalization and prints MIR.
  std::optional<llvm::CodeGenFileType> fileType = {};
  /// Which functions `translate` takes from LLVM's IRTranslator.
  TranslatorChoice translator = TranslatorChoice::LLVM;
  MachineStep translate = {};
  /// Runs before the first machine pass of each function.
  std::function<void(const llvm::Function &)> enter = {};
  /// Is shown the printer before it runs. May be null.
  function_ref<void(llvm::AsmPrinter &)> adaptPrinter = {};
};

/// Runs GlobalISel on `input`; MIR starts at legalization. Errors go to the
/// diagnostic handler of the module's context. `beforePasses` is called once
/// all the input has been read.
LogicalResult runCodeGen(LLVMInput &input, const CodeGenPlan &plan,
                         llvm::raw_pwrite_stream &output,
                         function_ref<void()> beforePasses);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_CODEGEN_H
