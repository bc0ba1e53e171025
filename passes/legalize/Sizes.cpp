//===- Sizes.cpp - Refuses what would grow too large ----------------------===//

#include "dialects/gmir/Semantics.h"
#include "passes/legalize/BitMap.h"
#include "passes/legalize/Steps.h"

using namespace mlir;
using namespace mlir::gmir;

/// Words of lanes, and members.
static uint64_t countPieces(const Extent &extent, unsigned wordSize) {
  if (extent.members)
    return extent.members + extent.bits / wordSize;
  return extent.lanes * llvm::divideCeil(extent.integerBits, wordSize);
}

/// Roughly how many ops `op` becomes, given the largest of its types.
static uint64_t estimateExpansion(Operation *op, const Extent &extent,
                                  unsigned productCost, unsigned wordSize) {
  uint64_t pieces = countPieces(extent, wordSize);
  auto generic = dyn_cast<GenericOp>(op);
  if (isBlockMove(op))
    return getConstantBits(op->getOperand(2))
               .value_or(APInt())
               .getLimitedValue(UINT32_MAX) /
           4;
  if (pieces <= 2 || !generic)
    return pieces;
  // These leave most of their bits where they are.
  if (isArtifact(generic) &&
      !isa<AnyExtOp, ShuffleVectorOp, TruncOp, ZExtOp>(op))
    return 1;
  uint64_t words = llvm::divideCeil(extent.integerBits, wordSize);
  switch (getInfo(generic.getOpcode()).cost) {
  case Cost::Linear:
    return pieces;
  case Cost::Product:
    return pieces * words * (words > 2 ? productCost : 1);
  case Cost::Quotient:
    return 8 * pieces * words;
  case Cost::LanePairs:
    return pieces * extent.lanes;
  }
  llvm_unreachable("unknown cost");
}

/// Whether `op` counts for too little to be measured, as most do.
static bool isSmall(Operation &op, Type word) {
  auto fits = [&](Value value) {
    Type type = value.getType();
    return type == word ||
           (!isAggregate(type) && getSizeInBits(type) <= 2 * wordBits);
  };
  for (OpOperand &operand : op.getOpOperands())
    if (!fits(operand.get()))
      return false;
  return op.getNumResults() == 1 && fits(op.getResult(0));
}

LogicalResult gmir::checkSizes(FuncOp func, unsigned productCost,
                               unsigned wordSize) {
  std::string problem;
  llvm::SmallDenseMap<Type, Extent, 16> extents;
  auto measure = [&](TypeRange types, Extent &largest) {
    for (Type type : types) {
      auto [entry, isNew] = extents.try_emplace(type);
      if (isNew && problem.empty())
        problem = (entry->second = getExtent(type)).checkValue();
      if (entry->second.bits > largest.bits)
        largest = entry->second;
    }
  };
  Extent unused;
  measure(func.getArgumentTypes(), unused);
  measure(func.getResultTypes(), unused);
  if (!problem.empty())
    return emitError(func.getLoc())
           << "in function '" << func.getName() << "': " << problem;

  uint64_t expansion = 0;
  Type word = IntegerType::get(func.getContext(), wordSize);
  for (Block &block : func.getBody()) {
    measure(block.getArgumentTypes(), unused);
    for (Operation &op : block) {
      if (problem.empty() && isSmall(op, word))
        continue;
      Extent largest;
      measure(op.getOperandTypes(), largest);
      measure(op.getResultTypes(), largest);
      if (problem.empty())
        expansion += estimateExpansion(&op, largest, productCost, wordSize);
      if (expansion > maxExpansion)
        problem = "the function would expand to more than " +
                  std::to_string(maxExpansion) + " ops";
      if (!problem.empty())
        return emitErrorAbout(&op, problem);
    }
  }
  return success();
}
