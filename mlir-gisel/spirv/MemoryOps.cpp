//===- MemoryOps.cpp - Expands the accesses that need blocks --------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "mlir-gisel/translate/Translate.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

using namespace llvm;
namespace spv = mlir::gmir::spv;

/// Moves or sets one `type` at `offset`, which is a multiple of `step`.
static void moveOnce(IRBuilder<> &builder, MemIntrinsic &call, Type *type,
                     Value *offset, uint64_t step) {
  auto getAlign = [&](MaybeAlign own) {
    return commonAlignment(own.valueOrOne(), step);
  };
  Value *value = nullptr;
  if (auto *copy = dyn_cast<MemTransferInst>(&call)) {
    value = builder.CreateAlignedLoad(
        type, builder.CreateInBoundsPtrAdd(copy->getRawSource(), offset),
        getAlign(copy->getSourceAlign()), call.isVolatile());
  } else {
    unsigned bytes = type->getPrimitiveSizeInBits() / 8;
    value = builder.CreateBitCast(
        builder.CreateVectorSplat(bytes, cast<MemSetInst>(call).getValue()),
        type);
  }
  builder.CreateAlignedStore(
      value, builder.CreateInBoundsPtrAdd(call.getRawDest(), offset),
      getAlign(call.getDestAlign()), call.isVolatile());
}

/// Works in words where it can, which keeps a shader's variables out of bytes.
static void expandBlockMove(MemIntrinsic &call, bool copiesBlocks) {
  constexpr uint64_t mostBytesAtOnce = 256;
  const DataLayout &layout = call.getDataLayout();
  IRBuilder<> builder(&call);
  Value *length = call.getLength();
  uint64_t step =
      computeKnownBits(length, layout).countMinTrailingZeros() >= 2 ? 4 : 1;
  Type *unit = builder.getIntNTy(8 * step);
  auto *known = dyn_cast<ConstantInt>(length);
  // Such a copy is one instruction, and a shorter one a few accesses.
  if (copiesBlocks && call.getIntrinsicID() == Intrinsic::memcpy &&
      (!known || known->getValue().ugt(4 * step)))
    return;
  if (known && known->getValue().ule(mostBytesAtOnce)) {
    if (!known->isZero())
      moveOnce(builder, call,
               FixedVectorType::get(unit, known->getZExtValue() / step),
               builder.getInt32(0), /*step=*/0);
    call.eraseFromParent();
    return;
  }
  bool isShader = call.getModule()->getTargetTriple().isSPIRVLogical();
  if (auto *move = dyn_cast<MemMoveInst>(&call)) {
    // A shader's address spaces may be casts of each other; a kernel's overlap
    // only with the generic one.
    auto [low, high] = std::minmax(
        {move->getDestAddressSpace(), move->getSourceAddressSpace()});
    if (isShader || low == high ||
        (high == spv::Generic && low != spv::UniformConstant)) {
      Type *common = builder.getPtrTy(high);
      auto *same = cast<MemMoveInst>(builder.CreateMemMove(
          builder.CreateAddrSpaceCast(move->getRawDest(), common),
          move->getDestAlign(),
          builder.CreateAddrSpaceCast(move->getRawSource(), common),
          move->getSourceAlign(), length, call.isVolatile()));
      call.eraseFromParent();
      if (expandMemMoveAsLoop(same, TargetTransformInfo(layout)))
        same->eraseFromParent();
      return;
    }
  }

  if (isShader)
    length = builder.CreateZExtOrTrunc(length, builder.getInt32Ty());
  Value *count = builder.CreateLShr(length, Log2_64(step));
  Instruction *start =
      isa<Constant>(count)
          ? &call
          : SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), &call,
                                      /*Unreachable=*/false);
  auto [position, index] =
      SplitBlockAndInsertSimpleForLoop(count, start->getIterator());
  builder.SetInsertPoint(position);
  Value *wide = builder.CreateZExtOrTrunc(
      index, layout.getIndexType(call.getRawDest()->getType()));
  moveOnce(builder, call, unit,
           builder.CreateMul(wide, ConstantInt::get(wide->getType(), step)),
           step);
  call.eraseFromParent();
}

/// gmir's fence knows a scope only by a number that LLVM hands out, so one with
/// a name becomes OpenCL's function.
static void keepScope(FenceInst &fence) {
  using mlir::gmir::MemoryFlags;
  if (fence.getSyncScopeID() == SyncScope::System)
    return;
  constexpr unsigned localAndGlobal = 3;
  // In the order of OpenCL's numbers.
  constexpr MemoryFlags scopes[] = {
      MemoryFlags::scope_invocation, MemoryFlags::scope_workgroup,
      MemoryFlags::none, MemoryFlags::scope_system,
      MemoryFlags::scope_subgroup};
  IRBuilder<> builder(&fence);
  Type *word = builder.getInt32Ty();
  // OpenCL allows the scope of one work-item only for images.
  MemoryFlags own = mlir::gmir::getScopeFlag(fence);
  unsigned scope = std::max<ptrdiff_t>(find(scopes, own) - scopes, 1);
  builder.CreateCall(
      fence.getModule()->getOrInsertFunction(
          "_Z22atomic_work_item_fencej12memory_order12memory_scope",
          builder.getVoidTy(), word, word, word),
      {builder.getInt32(localAndGlobal),
       builder.getInt32(to_underlying(toCABI(fence.getOrdering()))),
       builder.getInt32(scope)});
  fence.eraseFromParent();
}

/// No other invocation sees such memory, and Vulkan has no atomics for it.
static bool isOwnMemory(Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, /*LI=*/nullptr, /*MaxLookup=*/0);
  return all_of(objects, [](const Value *object) {
    return isa<AllocaInst>(object) ||
           (isa<GlobalVariable>(object) &&
            object->getType()->getPointerAddressSpace() == spv::Private);
  });
}

void spv::expandMemoryOps(llvm::Function &function, bool copiesBlocks,
                          FunctionAnalysisManager &analyses) {
  bool hasMaskedAccess = false;
  for (Instruction *instruction :
       to_vector(make_pointer_range(instructions(function)))) {
    if (auto *move = dyn_cast<MemIntrinsic>(instruction)) {
      expandBlockMove(*move, copiesBlocks);
    } else if (auto *update = dyn_cast<AtomicRMWInst>(instruction)) {
      if (isOwnMemory(update->getPointerOperand()))
        lowerAtomicRMWInst(update);
    } else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(instruction)) {
      if (isOwnMemory(exchange->getPointerOperand()))
        lowerAtomicCmpXchgInst(exchange);
    } else if (auto *load = dyn_cast<LoadInst>(instruction)) {
      if (load->isAtomic() && isOwnMemory(load->getPointerOperand()))
        load->setAtomic(AtomicOrdering::NotAtomic);
    } else if (auto *store = dyn_cast<StoreInst>(instruction)) {
      if (store->isAtomic() && isOwnMemory(store->getPointerOperand()))
        store->setAtomic(AtomicOrdering::NotAtomic);
    } else if (auto *call = dyn_cast<IntrinsicInst>(instruction)) {
      hasMaskedAccess |=
          call->getCalledFunction()->getName().starts_with("llvm.masked.");
    } else if (auto *fence = dyn_cast<FenceInst>(instruction)) {
      if (!function.getParent()->getTargetTriple().isSPIRVLogical())
        keepScope(*fence);
    }
  }
  if (!hasMaskedAccess)
    return;
  analyses.clear();
  ScalarizeMaskedMemIntrinPass().run(function, analyses);
}
