//===- SourceMap.h - Where LLVM IR came from --------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_TRANSLATE_SOURCEMAP_H
#define GISEL_MLIR_GISEL_TRANSLATE_SOURCEMAP_H

#include "mlir-gisel/Input.h"
#include "llvm/AsmParser/AsmParserContext.h"
#include "llvm/IR/ValueMap.h"

namespace mlir::gmir {

/// Locates an instruction by its debug location, or else by its line in the IR
/// text, or else by its function. Survives changes to the module.
class SourceMap {
public:
  SourceMap(MLIRContext *context, llvm::MemoryBufferRef buffer);

  /// Notes where the instructions of `function` stand in the text.
  void remember(const llvm::Function &function,
                const llvm::AsmParserContext &parsed);

  void remember(const llvm::Value &value, Location loc) {
    positions[&value] = loc;
  }

  Location locate(const llvm::Instruction &instruction) const;
  Location locate(const llvm::GlobalValue &global) const {
    LocationAttr known = positions.lookup(&global);
    return known ? Location(known) : locator.locate(context, global.getName());
  }

  Location locateFile() const { return FileLineColLoc::get(file, 0, 0); }

  /// Starts an error that names the instruction's function.
  InFlightDiagnostic emitError(const llvm::Instruction &instruction) const;

private:
  MLIRContext *context;
  StringAttr file;
  FunctionLocator locator;
  llvm::ValueMap<const llvm::Value *, LocationAttr> positions;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_TRANSLATE_SOURCEMAP_H
