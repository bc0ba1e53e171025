//===- Conventions.cpp - What only SelectionDAG takes for granted ---------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

/// An address space that AMDGPU does not define is global memory.
static bool makeGlobal(Use &address) {
  llvm::Type *type = address->getType();
  if (!type->isPointerTy() ||
      type->getPointerAddressSpace() <= AMDGPUAS::MAX_AMDGPU_ADDRESS)
    return false;
  IRBuilder<> builder(cast<Instruction>(address.getUser()));
  address = builder.CreateAddrSpaceCast(
      address, builder.getPtrTy(AMDGPUAS::GLOBAL_ADDRESS));
  return true;
}

bool guards::accessAsGlobal(Function &function) {
  bool changed = false;
  for (Instruction &access : instructions(function)) {
    if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(access))
      changed |= makeGlobal(access.getOperandUse(isa<StoreInst>(access)));
    auto *move = dyn_cast<MemIntrinsic>(&access);
    if (!move || !count_if(move->args(), makeGlobal))
      continue;
    SmallVector<llvm::Type *> overloads = {move->getRawDest()->getType()};
    if (auto *copy = dyn_cast<MemTransferInst>(move))
      overloads.push_back(copy->getRawSource()->getType());
    overloads.push_back(move->getLength()->getType());
    move->setCalledFunction(Intrinsic::getOrInsertDeclaration(
        function.getParent(), move->getIntrinsicID(), overloads));
    changed = true;
  }
  return changed;
}

/// GlobalISel's lowering of arguments knows a kernel by one convention only.
bool guards::unifyKernels(Function &function) {
  if (function.getCallingConv() != CallingConv::SPIR_KERNEL)
    return false;
  function.setCallingConv(CallingConv::AMDGPU_KERNEL);
  return true;
}
