//===- WideArithmetic.cpp - Long products and quotients as loops ----------===//

#include "dialects/gmir/Limits.h"
#include "mlir-gisel/spirv/Prepare.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/IntegerDivision.h"

using namespace llvm;

/// Horner's scheme, over the words of the second factor from the top.
static void expandProduct(BinaryOperator &product) {
  constexpr unsigned wordBits = 32;
  IRBuilder<> builder(&product);
  unsigned words =
      divideCeil(product.getType()->getIntegerBitWidth(), wordBits);
  Type *whole = builder.getIntNTy(words * wordBits);
  auto *narrow = FixedVectorType::get(builder.getInt32Ty(), words);
  Value *lanes = builder.CreateBitCast(
      builder.CreateZExt(product.getOperand(0), whole), narrow);
  Value *factor = builder.CreateZExt(product.getOperand(1), whole);
  BasicBlock *before = product.getParent();
  Instruction *position = SplitBlockAndInsertSimpleForLoop(
                              builder.getInt32(words), product.getIterator())
                              .first;
  BasicBlock *loop = position->getParent();
  builder.SetInsertPoint(loop->begin());
  PHINode *sum = builder.CreatePHI(whole, 2),
          *rest = builder.CreatePHI(whole, 2);

  builder.SetInsertPoint(position);
  Value *top = builder.CreateTrunc(
      builder.CreateLShr(rest, uint64_t{words - 1} * wordBits),
      builder.getInt32Ty());
  Type *wide = VectorType::getExtendedElementVectorType(narrow);
  Value *rows = builder.CreateMul(
      builder.CreateZExt(lanes, wide),
      builder.CreateZExt(builder.CreateVectorSplat(words, top), wide));
  auto gather = [&](Value *halves) {
    return builder.CreateBitCast(builder.CreateTrunc(halves, narrow), whole);
  };
  Value *high = builder.CreateShl(
      builder.CreateAdd(sum, gather(builder.CreateLShr(rows, wordBits))),
      wordBits);
  Value *next = builder.CreateAdd(high, gather(rows));
  sum->addIncoming(Constant::getNullValue(whole), before);
  sum->addIncoming(next, loop);
  rest->addIncoming(factor, before);
  rest->addIncoming(builder.CreateShl(rest, wordBits), loop);
  product.replaceAllUsesWith(builder.CreateTrunc(next, product.getType()));
  product.eraseFromParent();
}

/// LLVM's expansion would leave the product as it is.
static void expandRest(BinaryOperator &rest) {
  IRBuilder<> builder(&rest);
  Value *x = builder.CreateFreeze(rest.getOperand(0)), *y = rest.getOperand(1);
  auto *quotient = cast<BinaryOperator>(rest.getOpcode() == Instruction::URem
                                            ? builder.CreateUDiv(x, y)
                                            : builder.CreateSDiv(x, y));
  auto *product = cast<BinaryOperator>(builder.CreateMul(quotient, y));
  rest.replaceAllUsesWith(builder.CreateSub(x, product));
  rest.eraseFromParent();
  expandProduct(*product);
  expandDivision(quotient);
}

static void expand(BinaryOperator &op) {
  auto *vector = dyn_cast<FixedVectorType>(op.getType());
  if (!vector) {
    if (op.getOpcode() == Instruction::Mul)
      expandProduct(op);
    else if (is_contained({Instruction::UDiv, Instruction::SDiv},
                          op.getOpcode()))
      expandDivision(&op);
    else
      expandRest(op);
    return;
  }
  Value *result = PoisonValue::get(vector);
  for (uint64_t i : seq(vector->getNumElements())) {
    IRBuilder<> builder(&op);
    Value *x = builder.CreateExtractElement(op.getOperand(0), i);
    Value *lane = builder.CreateBinOp(
        op.getOpcode(), x, builder.CreateExtractElement(op.getOperand(1), i));
    result = builder.CreateInsertElement(result, lane, i);
    if (auto *own = dyn_cast<BinaryOperator>(lane))
      expand(*own);
  }
  op.replaceAllUsesWith(result);
  op.eraseFromParent();
}

void mlir::gmir::spv::expandWideArithmetic(llvm::Function &function) {
  constexpr unsigned longestStraight = 512;
  SmallVector<BinaryOperator *> ops;
  for (Instruction &instruction : instructions(function))
    if ((instruction.getOpcode() == Instruction::Mul ||
         instruction.isIntDivRem()) &&
        instruction.getType()->getScalarSizeInBits() > longestStraight &&
        instruction.getType()->getPrimitiveSizeInBits() <= maxIntegerBits)
      ops.push_back(cast<BinaryOperator>(&instruction));
  for (BinaryOperator *op : reverse(ops))
    expand(*op);
}
