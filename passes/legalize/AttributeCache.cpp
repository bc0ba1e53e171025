//===- AttributeCache.cpp - Attributes that recur -------------------------===//

#include "passes/legalize/AttributeCache.h"
#include "passes/legalize/Key.h"

using namespace mlir;
using namespace mlir::gmir;

unsigned AttributeCache::WordsInfo::getHashValue(ArrayRef<uint64_t> words) {
  uint64_t hash = 0;
  for (uint64_t word : words)
    hash = mixHash(llvm::rotl(hash, 32), word);
  return mixHash(hash, hash >> 32) >> 32;
}

Attribute &AttributeCache::findSlot(ArrayRef<uint64_t> words) {
  auto known = attributes.find(words);
  return known != attributes.end() ? known->second
                                   : attributes[words.copy(keys)];
}

IntegerAttr AttributeCache::getInteger(const APInt &bits) {
  auto create = [&] {
    return IntegerAttr::get(IntegerType::get(context, bits.getBitWidth()),
                            bits);
  };
  return bits.isSingleWord() ? find<IntegerAttr>(create, bits.getBitWidth(),
                                                 bits.getZExtValue())
                             : create();
}

FloatAttr AttributeCache::getFloat(Type type, const APInt &bits) {
  auto create = [&] {
    return FloatAttr::get(type, APFloat(getFloatSemantics(type), bits));
  };
  return find<FloatAttr>(create, type, bits.getZExtValue());
}

DenseI32ArrayAttr AttributeCache::getRuns(ArrayRef<Run> runs) {
  auto create = [&] { return encodeRuns(context, runs); };
  // A long list seldom recurs.
  constexpr size_t maxRuns = 64;
  return runs.size() <= maxRuns ? find<DenseI32ArrayAttr>(create, runs)
                                : create();
}
