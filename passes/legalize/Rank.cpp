//===- Rank.cpp - The measure that every rule must lower ------------------===//

#include "passes/legalize/Rank.h"
#include "passes/legalize/Target.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

/// Falls as a width is rounded up to whole words, and as it loses words.
static uint64_t measureWidth(Type type, unsigned word) {
  // On any machine, narrow floats are computed in f32.
  if (isa<FloatType>(getLaneType(type)))
    word = std::max(word, 32U);
  uint64_t bits = getLaneBits(type), padded = llvm::alignTo(bits, word);
  return padded + (padded - bits);
}

/// The index of the type that an op computes in.
static unsigned getMainTypeIndex(Opcode opcode) {
  return llvm::is_contained(
      {ICmp, FCmp, Ctlz, Cttz, CtlzZeroUndef, CttzZeroUndef, Ctpop}, opcode);
}

Rank Rank::of(const Key &key, unsigned word) {
  Rank rank;
  rank.tier = getInfo(key.opcode).tier;
  rank.place = getInfo(key.opcode).place;
  rank.length = key.getLength();
  if (key.memoryType) {
    rank.bulk = llvm::alignTo(getSizeInBits(key.memoryType), 8);
    rank.kinds = !key.memoryType.isInteger(rank.bulk);
  }
  for (auto [index, type] : llvm::enumerate(key.types)) {
    if (!type)
      continue;
    if (isAggregate(type))
      rank.bulk += 1 + getSizeInBits(type);
    (index == getMainTypeIndex(key.opcode) ? rank.width : rank.otherWidths) +=
        measureWidth(type, word);
    rank.kinds += !isa<IntegerType>(getLaneType(type));
  }
  return rank;
}

raw_ostream &gmir::operator<<(raw_ostream &os, const Rank &rank) {
  return os << "(tier " << rank.tier << ", bulk " << rank.bulk << ", length "
            << rank.length << ", width " << rank.width << ", place "
            << rank.place << ", other widths " << rank.otherWidths << ", kinds "
            << rank.kinds << ')';
}
