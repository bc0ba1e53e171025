//===- Types.h - Translates the types of LLVM IR ----------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_TRANSLATE_TYPES_H
#define GISEL_MLIR_GISEL_TRANSLATE_TYPES_H

#include "dialects/gmir/Ops.h"
#include "mlir-gisel/translate/SourceMap.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DerivedTypes.h"

namespace mlir::gmir {

class TypeTranslator {
public:
  TypeTranslator(MLIRContext *context, const llvm::DataLayout &layout,
                 const SourceMap &sources)
      : layout(layout), sources(sources), context(context) {}

  /// The type of a value. Null, with a diagnostic at `loc`, if gmir lacks it.
  Type translateType(llvm::Type *type, Location loc);
  /// The type in memory, without padding at its end unless it is an aggregate.
  Type getStoredType(llvm::Type *type);
  ObjectAttr getObject(llvm::Type *type, llvm::Align align);

  const llvm::DataLayout &layout;
  const SourceMap &sources;

protected:
  MLIRContext *context;

private:
  /// Null if `type` has a part that gmir lacks, which is left in `culprit`.
  Type findType(llvm::Type *type, llvm::Type *&culprit);
  Type findHandle(llvm::TargetExtType *type);
  Type getAllocatedType(llvm::Type *type);

  DenseMap<llvm::Type *, Type> types;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_TRANSLATE_TYPES_H
