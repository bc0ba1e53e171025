//===- Universe.cpp - The types that the checks range over ----------------===//

#include "mlir-gisel/check/Samples.h"
#include "passes/legalize/RuleFile.h"
#include "llvm/IR/DataLayout.h"

using namespace mlir;
using namespace mlir::gmir;

static Type getPointer(MLIRContext *context, const llvm::DataLayout &layout,
                       unsigned space) {
  return PointerType::get(context, space, layout.getPointerSizeInBits(space));
}

Universe Universe::getSmall(MLIRContext *context,
                            const llvm::DataLayout &layout) {
  Builder builder(context);
  Universe universe = {context};
  universe.pointers = {getPointer(context, layout, 1),
                       getPointer(context, layout, 3)};
  // The first landmark that fits an op is its usual second type.
  universe.landmarks = {builder.getI32Type(), builder.getF32Type()};
  for (unsigned bits : {1, 7, 8, 16, 24, 48, 64, 96, 130})
    universe.landmarks.push_back(builder.getIntegerType(bits));
  universe.landmarks.append(
      {builder.getF16Type(), builder.getBF16Type(), builder.getF64Type()});
  universe.landmarks.append(universe.pointers);
  universe.lanes = universe.landmarks;
  universe.lengths = {1, 2, 3, 4, 5};
  universe.byteCounts = {1, 2, 3, 4, 7, 12, 22, 70};
  universe.alignments = {1, 2, 4, 16};

  auto structOf = [&](ArrayRef<Type> members) {
    return StructType::get(context, members);
  };
  universe.aggregates = {structOf({}),
                         ArrayType::get(context, 0, builder.getI8Type())};
  for (Type lane : universe.landmarks) {
    Type pair =
        structOf({builder.getI16Type(), ArrayType::get(context, 2, lane)});
    Type mixed = structOf(
        {VectorType::get(3, lane), structOf({}), builder.getI1Type(), pair});
    universe.aggregates.append(
        {structOf(lane), pair, ArrayType::get(context, 2, mixed)});
  }
  return universe;
}

Universe Universe::getFull(MLIRContext *context,
                           const llvm::DataLayout &layout) {
  constexpr unsigned numAddressSpaces = 14;
  Universe universe = getSmall(context, layout);
  auto addLane = [&](Type lane) {
    if (!llvm::is_contained(universe.lanes, lane))
      universe.lanes.push_back(lane);
  };
  for (unsigned bits : llvm::seq_inclusive(1, 130))
    addLane(IntegerType::get(context, bits));
  for (unsigned bits : {160, 200, 255, 256, 384, 512, 1021, 1024})
    addLane(IntegerType::get(context, bits));
  universe.pointers.clear();
  for (unsigned space : llvm::seq(numAddressSpaces))
    addLane(universe.pointers.emplace_back(getPointer(context, layout, space)));

  universe.lengths = llvm::to_vector<0>(llvm::seq_inclusive(1U, 40U));
  universe.longLengths = {64, 127, 256, 1021, 1024};
  universe.byteCounts = llvm::to_vector<0>(llvm::seq_inclusive(1U, 130U));
  universe.byteCounts.append({255, 1024});
  universe.alignments = {1, 2, 4, 8, 16, 32, 64, 128};
  return universe;
}

void Universe::addExamples(const Target &target) {
  if (const RuleFile *file = target.getRuleFile())
    llvm::append_range(examples, file->getExamples());
}

SmallVector<Type> Universe::getShapes(Type lane) const {
  SmallVector<Type> shapes = {lane};
  for (unsigned length : lengths)
    shapes.push_back(VectorType::get(length, lane));
  if (llvm::is_contained(landmarks, lane))
    for (unsigned length : longLengths)
      shapes.push_back(VectorType::get(length, lane));
  return shapes;
}

SmallVector<Type, 0> Universe::getTypes() const {
  SmallVector<Type, 0> types;
  for (Type lane : lanes)
    types.append(getShapes(lane));
  return types;
}
