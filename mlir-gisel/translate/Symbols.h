//===- Symbols.h - Translates types, globals and signatures -----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_TRANSLATE_SYMBOLS_H
#define GISEL_MLIR_GISEL_TRANSLATE_SYMBOLS_H

#include "mlir-gisel/translate/SourceMap.h"

namespace mlir::gmir {

/// What the functions of a module share. A symbol is created when it is first
/// asked for. Each failure comes with a diagnostic at `loc` or at the symbol.
class SymbolTranslator {
public:
  SymbolTranslator(ModuleOp module, const llvm::DataLayout &layout,
                   const SourceMap &sources)
      : layout(layout), sources(sources), context(module.getContext()),
        module(module) {}

  /// The type of a value, or null.
  Type translateType(llvm::Type *type, Location loc);
  /// The type in memory, without padding at its end unless it is an aggregate.
  Type getStoredType(llvm::Type *type);
  ObjectAttr getObject(llvm::Type *type, llvm::Align align);

  FuncOp getFunction(const llvm::Function &function);
  GlobalOp getGlobal(const llvm::GlobalVariable &variable);

  const llvm::DataLayout &layout;
  const SourceMap &sources;

private:
  /// Null if `type` has a part that gmir lacks, which is left in `culprit`.
  Type findType(llvm::Type *type, llvm::Type *&culprit);
  Type getAllocatedType(llvm::Type *type);
  DictionaryAttr translateAttributes(llvm::AttributeSet attributes);
  /// Fails for a value that depends on an address.
  LogicalResult writeBytes(const llvm::Constant *value, uint64_t offset,
                           SmallVectorImpl<int8_t> &bytes) const;

  MLIRContext *context;
  ModuleOp module;
  DenseMap<llvm::Type *, Type> types;
  DenseMap<const llvm::GlobalValue *, Operation *> symbols;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_TRANSLATE_SYMBOLS_H
