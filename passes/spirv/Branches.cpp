//===- Branches.cpp - Makes an op conditional -----------------------------===//

#include "passes/spirv/Preparation.h"

using namespace mlir;
using namespace mlir::gmir;

GenericOp spv::branchOff(GenericOp op, Value condition) {
  OpBuilder builder(op);
  Location loc = op.getLoc();
  Block *before = op->getBlock(),
        *after = before->splitBlock(op->getNextNode()),
        *otherwise = before->splitBlock(op);
  for (OpResult result : op->getResults())
    result.replaceAllUsesWith(after->addArgument(result.getType(), loc));
  Block *taken = builder.createBlock(otherwise);
  Operation *copy = builder.clone(*op);
  for (Operation *each : {copy, op.getOperation()}) {
    builder.setInsertionPointAfter(each);
    BrOp::create(builder, loc, each->getResults(), /*fallthrough=*/false,
                 /*origin=*/-1, after);
  }
  builder.setInsertionPointToEnd(before);
  BrCondOp::create(builder, loc, condition, ValueRange(), ValueRange(),
                   /*fallthrough=*/false, Flags::none, /*origin=*/-1, taken,
                   otherwise);
  return cast<GenericOp>(copy);
}

GenericOp spv::runOnlyIf(GenericOp op, Value condition) {
  GenericOp copy = branchOff(op, condition);
  op.erase();
  return copy;
}
