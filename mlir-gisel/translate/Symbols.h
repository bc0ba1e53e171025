//===- Symbols.h - Translates globals and signatures ------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_TRANSLATE_SYMBOLS_H
#define GISEL_MLIR_GISEL_TRANSLATE_SYMBOLS_H

#include "mlir-gisel/translate/Types.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::gmir {

/// What the functions of a module share. A symbol is created when it is first
/// asked for. Each failure comes with a diagnostic at the symbol.
class SymbolTranslator : public TypeTranslator {
public:
  SymbolTranslator(ModuleOp module, const llvm::DataLayout &layout,
                   const SourceMap &sources)
      : TypeTranslator(module.getContext(), layout, sources), module(module) {}

  FuncOp getFunction(const llvm::Function &function);
  GlobalOp getGlobal(const llvm::GlobalVariable &variable);

private:
  DictionaryAttr translateAttributes(llvm::AttributeSet attributes);
  /// Fails for a value that depends on an address.
  LogicalResult writeBytes(const llvm::Constant *value, uint64_t offset,
                           SmallVectorImpl<int8_t> &bytes) const;

  ModuleOp module;
  DenseMap<const llvm::GlobalValue *, Operation *> symbols;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_TRANSLATE_SYMBOLS_H
