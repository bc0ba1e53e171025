//===- Symbols.h - Translates globals and signatures ------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_TRANSLATE_SYMBOLS_H
#define GISEL_MLIR_GISEL_TRANSLATE_SYMBOLS_H

#include "mlir-gisel/translate/Types.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/IR/Instructions.h"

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
  /// A new declaration with `gmir.indirect`, for the pointer and the arguments
  /// of `call`.
  FuncOp declareIndirect(const llvm::CallInst &call, Location loc);

private:
  DictionaryAttr translateAttributes(llvm::AttributeSet attributes);
  FuncOp declare(StringRef name, llvm::FunctionType *type,
                 llvm::AttributeList attributes, Location loc);

  /// Leaves what the initial value refers to in `referenced`.
  GlobalOp define(const llvm::GlobalVariable &variable);

  struct Contents {
    SmallVector<int8_t> bytes;
    SmallVector<Attribute> addresses;
  };
  /// Each of these fails for an expression that is more than an address.
  LogicalResult write(const llvm::Constant *value, uint64_t place,
                      Contents &contents);
  LogicalResult writeAddress(const llvm::Constant *value, uint64_t place,
                             Contents &contents);

  ModuleOp module;
  unsigned numIndirectCalls = 0;
  SmallVector<const llvm::GlobalObject *> referenced;
  DenseMap<const llvm::GlobalValue *, Operation *> symbols;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_TRANSLATE_SYMBOLS_H
