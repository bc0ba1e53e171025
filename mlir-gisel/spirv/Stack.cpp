//===- Stack.cpp - Allocas in loops, or of variable size ------------------===//
//
// SPIR-V's variables have a fixed size, and exist from the start of a function.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
namespace spv = mlir::gmir::spv;

/// Whether an address in `alloca` can still be around when it runs again.
static bool outlivesTrip(AllocaInst &alloca) {
  SmallVector<Value *> addresses = {&alloca};
  while (!addresses.empty()) {
    for (User *user : addresses.pop_back_val()->users()) {
      if (isa<PHINode, SelectInst>(user))
        return true;
      if (user->getType()->isPointerTy() && !isa<LoadInst>(user))
        addresses.push_back(user);
    }
  }
  return PointerMayBeCaptured(&alloca, /*ReturnCaptures=*/true);
}

/// Moves `alloca` to the start of its function, if one object there can serve.
static bool hoist(AllocaInst &alloca, bool repeats, unsigned stackBytes) {
  if (repeats && outlivesTrip(alloca))
    return false;
  if (!isa<ConstantInt>(alloca.getArraySize())) {
    const DataLayout &layout = alloca.getDataLayout();
    APInt most = APIntOps::umin(
        computeConstantRange(alloca.getArraySize(), /*ForSigned=*/false)
            .getUnsignedMax(),
        computeKnownBits(alloca.getArraySize(), layout).getMaxValue());
    if (SaturatingMultiply(most.getLimitedValue(),
                           layout.getTypeAllocSize(alloca.getAllocatedType())
                               .getKnownMinValue()) > stackBytes)
      return false;
    alloca.setOperand(0, ConstantInt::get(alloca.getContext(), most));
  }
  alloca.moveBefore(alloca.getFunction()->front().begin());
  return true;
}

/// Takes the bytes of `alloca` from `stack`, of which `top` says how many are
/// in use. The invocation traps if they are not there.
static void allocate(AllocaInst &alloca, AllocaInst &stack, Value *top) {
  IRBuilder<> builder(&alloca);
  Type *word = builder.getInt32Ty();
  uint64_t capacity =
      stack.getAllocationSize(alloca.getDataLayout())->getFixedValue();
  uint64_t each =
      std::max<uint64_t>(alloca.getDataLayout()
                             .getTypeAllocSize(alloca.getAllocatedType())
                             .getKnownMinValue(),
                         1);
  uint64_t align = std::max<uint64_t>(alloca.getAlign().value(), 4);
  stack.setAlignment(std::max(stack.getAlign(), alloca.getAlign()));

  Value *start =
      builder.CreateAnd(builder.CreateAdd(builder.CreateLoad(word, top),
                                          builder.getInt32(align - 1)),
                        -align & UINT32_MAX);
  Value *count = alloca.getArraySize();
  count = builder.CreateZExt(
      count,
      builder.getIntNTy(std::max(32U, count->getType()->getIntegerBitWidth())));
  Value *end = builder.CreateAdd(
      start, builder.CreateMul(builder.CreateTrunc(count, word),
                               builder.getInt32(std::min(each, capacity))));
  Value *overflows = builder.CreateOr(
      builder.CreateICmpUGT(
          count, ConstantInt::get(count->getType(), capacity / each)),
      builder.CreateICmpUGT(end, builder.getInt32(capacity)));
  builder.CreateStore(end, top);
  Value *address = builder.CreateInBoundsPtrAdd(&stack, start);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      overflows, alloca.getIterator(), /*Unreachable=*/true));
  builder.CreateIntrinsic(Intrinsic::trap, {});

  for (User *user : make_early_inc_range(alloca.users()))
    if (isa<LifetimeIntrinsic>(user))
      cast<Instruction>(user)->eraseFromParent();
  alloca.replaceAllUsesWith(address);
  alloca.eraseFromParent();
}

void spv::lowerStack(llvm::Function &function, unsigned stackBytes) {
  SmallVector<AllocaInst *> unbounded;
  SmallVector<IntrinsicInst *> marks;
  for (auto group = scc_begin(&function); !group.isAtEnd(); ++group) {
    for (BasicBlock *block : *group) {
      for (Instruction &instruction : make_early_inc_range(*block)) {
        if (auto *alloca = dyn_cast<AllocaInst>(&instruction);
            alloca && !alloca->isStaticAlloca() &&
            !hoist(*alloca, group.hasCycle(), stackBytes))
          unbounded.push_back(alloca);
        if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
            call &&
            is_contained({Intrinsic::stacksave, Intrinsic::stackrestore},
                         call->getIntrinsicID()))
          marks.push_back(call);
      }
    }
  }
  if (unbounded.empty() && marks.empty())
    return;

  IRBuilder<> builder(&function.front().front());
  llvm::Type *word = builder.getInt32Ty();
  AllocaInst *top = builder.CreateAlloca(word);
  AllocaInst *stack = unbounded.empty()
                          ? nullptr
                          : builder.CreateAlloca(llvm::ArrayType::get(
                                word, llvm::divideCeil(stackBytes, 4)));
  builder.CreateStore(builder.getInt32(0), top);
  // A split must leave the other allocas in the entry block.
  for (Instruction &instruction : make_early_inc_range(function.front()))
    if (auto *alloca = dyn_cast<AllocaInst>(&instruction);
        alloca && alloca->isStaticAlloca() && top->comesBefore(alloca))
      alloca->moveBefore(top->getIterator());
  for (AllocaInst *alloca : unbounded)
    allocate(*alloca, *stack, top);
  // A saved stack pointer is only ever restored, so it can be a number.
  for (IntrinsicInst *mark : marks) {
    builder.SetInsertPoint(mark);
    if (mark->getIntrinsicID() == Intrinsic::stacksave)
      mark->replaceAllUsesWith(builder.CreateIntToPtr(
          builder.CreateLoad(word, top), mark->getType()));
    else
      builder.CreateStore(builder.CreatePtrToInt(mark->getArgOperand(0), word),
                          top);
    mark->eraseFromParent();
  }
}
