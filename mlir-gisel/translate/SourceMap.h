//===- SourceMap.h - Where LLVM IR came from --------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_TRANSLATE_SOURCEMAP_H
#define GISEL_MLIR_GISEL_TRANSLATE_SOURCEMAP_H

#include "dialects/gmir/Ops.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/AsmParser/AsmParserContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueMap.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::gmir {

/// Locates an instruction by its debug location, or else by its line in the IR
/// text, or else by its function. Survives changes to the module.
class SourceMap {
public:
  /// Finds the symbols of IR or MIR text.
  SourceMap(MLIRContext *context, llvm::MemoryBufferRef buffer);
  /// For a module that was not read from a file.
  explicit SourceMap(Location whole) : whole(whole) {}

  /// Notes where the instructions of `function` stand in the text.
  void remember(const llvm::Function &function,
                const llvm::AsmParserContext &parsed);

  void remember(const llvm::Value &value, Location loc) {
    positions[&value] = loc;
  }

  Location locate(const llvm::Instruction &instruction) const;
  Location locate(const llvm::GlobalValue &global) const;
  Location locateFile() const { return whole; }

  /// Starts an error that names the instruction's function.
  InFlightDiagnostic emitError(const llvm::Instruction &instruction) const;

private:
  Location at(unsigned line, unsigned column) const {
    return FileLineColLoc::get(cast<FileLineColLoc>(whole).getFilename(), line,
                               column);
  }

  Location whole;
  llvm::StringMap<unsigned> symbolLines;
  llvm::ValueMap<const llvm::Value *, LocationAttr> positions;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_TRANSLATE_SOURCEMAP_H
