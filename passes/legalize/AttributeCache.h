//===- AttributeCache.h - Attributes that recur -----------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_ATTRIBUTECACHE_H
#define GISEL_PASSES_LEGALIZE_ATTRIBUTECACHE_H

#include "dialects/gmir/Runs.h"

namespace mlir::gmir {

/// Stands in front of the context, where finding an attribute takes longer than
/// creating the op that holds it.
class AttributeCache {
public:
  explicit AttributeCache(MLIRContext *context) : context(context) {}

  IntegerAttr getInteger(const APInt &bits);

  DenseI32ArrayAttr getRuns(ArrayRef<Run> runs);

private:
  MLIRContext *context;
  DenseMap<std::pair<unsigned, uint64_t>, IntegerAttr> integers;
  /// Each key lies in its attribute.
  DenseMap<ArrayRef<int32_t>, DenseI32ArrayAttr> arrays;
};

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_ATTRIBUTECACHE_H
