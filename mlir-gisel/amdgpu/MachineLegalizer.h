//===- MachineLegalizer.h - Legalizes MachineFunctions ----------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_MACHINELEGALIZER_H
#define GISEL_MLIR_GISEL_AMDGPU_MACHINELEGALIZER_H

#include "mlir-gisel/amdgpu/mir/MIR.h"
#include "passes/Legalizer.h"

namespace mlir::gmir {

class SourceMap;

/// Serves the functions of one back end. `loc` is as in MIR.h.
class MachineLegalizer : public Legalizer {
public:
  explicit MachineLegalizer(MLIRContext *context, LegalizeOptions options = {})
      : Legalizer(std::move(options)), context(context) {}

  /// Fills the empty `function` in place of LLVM's IRTranslator. It must be the
  /// next one to be imported.
  Status translate(llvm::MachineFunction &function, const SourceMap &sources);
  /// Runs the back end's hooks, and imports the function.
  Status import(llvm::MachineFunction &function, Location loc,
                MachineRefs &refs, OwningOpRef<FuncOp> &func);
  Status legalizeAndExport(FuncOp func, const MachineRefs &refs,
                           llvm::MachineFunction &function);
  /// Both of the above.
  Status legalize(llvm::MachineFunction &function, Location loc);

  /// Whether the functions come from LLVM IR, and whether they go on to
  /// selection. The combiner runs once at each of those ends.
  bool combinesFirst = false, combinesLast = false;

private:
  Vocabulary &getVocabulary(llvm::MachineFunction &function);

  MLIRContext *context;
  std::optional<Vocabulary> vocabulary;
  /// Of the function that was translated and is not yet imported.
  std::unique_ptr<TypedOps> typed;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_MACHINELEGALIZER_H
