//===- AttributeCache.cpp - Attributes that recur -------------------------===//

#include "passes/legalize/AttributeCache.h"

using namespace mlir;
using namespace mlir::gmir;

IntegerAttr AttributeCache::getInteger(const APInt &bits) {
  auto create = [&] {
    return IntegerAttr::get(IntegerType::get(context, bits.getBitWidth()),
                            bits);
  };
  if (!bits.isSingleWord())
    return create();
  IntegerAttr &known = integers[{bits.getBitWidth(), bits.getZExtValue()}];
  return known ? known : known = create();
}

DenseI32ArrayAttr AttributeCache::getRuns(ArrayRef<Run> runs) {
  EncodedRuns numbers = encodeRuns(runs);
  if (DenseI32ArrayAttr known = arrays.lookup(numbers))
    return known;
  auto created = DenseI32ArrayAttr::get(context, numbers);
  return arrays[created.asArrayRef()] = created;
}
