//===- Accesses.cpp - Accesses that LLVM IR shows how to shorten ----------===//

#include "mlir-gisel/amdgpu/select/Selection.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

/// Before gfx12, three words of a kernel's arguments would take two loads.
static bool widenArguments(LoadInst &load) {
  auto *type = dyn_cast<FixedVectorType>(load.getType());
  const DataLayout &layout = load.getDataLayout();
  Value *address = load.getPointerOperand();
  if (!type || type->getNumElements() != 3 ||
      layout.getTypeSizeInBits(type->getElementType()) != 32 ||
      !load.isSimple())
    return false;
  int64_t offset = 0;
  auto *start = dyn_cast<IntrinsicInst>(
      GetPointerBaseWithConstantOffset(address, offset, layout));
  if (!start ||
      start->getIntrinsicID() != Intrinsic::amdgcn_kernarg_segment_ptr ||
      offset < 0 ||
      static_cast<uint64_t>(offset) + 16 > start->getRetDereferenceableBytes())
    return false;
  auto *wide = FixedVectorType::get(type->getElementType(), 4);
  IRBuilder<> builder(&load);
  LoadInst *whole = builder.CreateAlignedLoad(wide, address, load.getAlign());
  whole->copyMetadata(load, LLVMContext::MD_invariant_load);
  load.replaceAllUsesWith(builder.CreateShuffleVector(whole, {0, 1, 2}));
  load.eraseFromParent();
  return true;
}

/// An access to a buffer holds a constant that is added to its offset, but not
/// one that is or-ed to it.
static bool addBufferOffsets(IntrinsicInst &call) {
  if (!call.getCalledFunction()->getName().contains("buffer."))
    return false;
  bool changed = false;
  for (Use &operand : call.args()) {
    Value *base = nullptr;
    ConstantInt *offset = nullptr;
    if (!operand->getType()->isIntegerTy(32) ||
        !match(operand.get(), m_Or(m_Value(base), m_ConstantInt(offset))) ||
        !(match(operand.get(), m_DisjointOr(m_Value(), m_Value())) ||
          haveNoCommonBitsSet(base, offset, call.getDataLayout())))
      continue;
    operand.set(IRBuilder<>(&call).CreateNUWAdd(base, offset));
    changed = true;
  }
  return changed;
}

bool mlir::gmir::selection::shortenAccesses(
    Function &function, const TargetSubtargetInfo &subtarget) {
  if (function.hasOptNone())
    return false;
  bool loadsThreeWords = subtarget.checkFeatures("+scalar-dwordx3-loads");
  bool changed = false;
  for (Instruction &instr : make_early_inc_range(instructions(function))) {
    if (auto *load = dyn_cast<LoadInst>(&instr)) {
      changed |= !loadsThreeWords && widenArguments(*load);
    } else if (auto *call = dyn_cast<IntrinsicInst>(&instr)) {
      changed |= addBufferOffsets(*call);
    } else if (auto *store = dyn_cast<StoreInst>(&instr);
               store && store->isSimple() &&
               isa<UndefValue>(store->getValueOperand())) {
      store->eraseFromParent();
      changed = true;
    }
  }
  return changed;
}
