//===- Globals.cpp - Globals in the stack's address space -----------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "passes/spirv/Features.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace mlir;
using namespace mlir::gmir;
using spv::AddressUse;

namespace {
/// What becomes of the address of one function's copy of a constant.
struct Travels {
  bool isCompared = false;
  /// Whether another function may come to see it, as a pointer or as a number.
  bool isShown = false;
  bool outlivesFrame = false;
};
} // namespace

static bool isInFrame(llvm::Value *pointer) {
  return isa<llvm::AllocaInst>(llvm::getUnderlyingObject(pointer));
}

/// Follows the operands `uses` of `owner`, and the variables that hold them.
static Travels traceAddress(llvm::Function &owner, ArrayRef<llvm::Use *> uses) {
  Travels travels;
  bool isStored = false;
  SetVector<llvm::Use *> pending(uses.begin(), uses.end());
  auto follow = [&](llvm::Value *value) {
    pending.insert_range(llvm::make_pointer_range(value->uses()));
  };
  auto putInto = [&](llvm::Value *place) {
    isStored = true;
    if (isInFrame(place))
      follow(llvm::getUnderlyingObject(place));
    else
      travels.outlivesFrame = true;
  };
  for (size_t i = 0; i < pending.size(); ++i) {
    llvm::Use &use = *pending[i];
    auto *user = cast<llvm::Instruction>(use.getUser());
    auto *call = dyn_cast<llvm::CallInst>(user);
    llvm::Function *callee = call ? call->getCalledFunction() : nullptr;
    bool mayBeAddress =
        user->getType()->isPointerTy() || user->getType()->isAggregateType();
    if (auto *store = dyn_cast<llvm::StoreInst>(user)) {
      if (use.getOperandNo() == 0)
        putInto(store->getPointerOperand());
    } else if (auto *copy = dyn_cast<llvm::MemTransferInst>(user)) {
      if (isStored && use == copy->getRawSource() && isInFrame(use))
        putInto(copy->getRawDest());
    } else if (isa<llvm::ICmpInst, llvm::PtrToIntInst, llvm::PtrToAddrInst>(
                   user)) {
      travels.isCompared = true;
      travels.isShown |=
          !isa<llvm::ICmpInst>(user) &&
          !llvm::all_of(user->users(), llvm::IsaPred<llvm::SubOperator>);
    } else if (isa<llvm::ReturnInst>(user)) {
      travels.outlivesFrame |= user->getFunction() == &owner;
    } else if (callee && !callee->isDeclaration() &&
               use.getOperandNo() < callee->arg_size()) {
      travels.isShown = true;
      follow(callee->getArg(use.getOperandNo()));
    }
    if (mayBeAddress)
      follow(user);
  }
  return travels;
}

DenseMap<llvm::Function *, AddressUse>
spv::findAddressUses(llvm::Module &module) {
  DenseMap<llvm::Function *, AddressUse> all;
  for (llvm::GlobalVariable &variable : module.globals()) {
    if (variable.getAddressSpace() != Function || !variable.isConstant())
      continue;
    llvm::convertUsersOfConstantsToInstructions(&variable);
    DenseMap<llvm::Function *, SmallVector<llvm::Use *>> uses;
    for (llvm::Use &use : variable.uses())
      if (auto *user = dyn_cast<llvm::Instruction>(use.getUser()))
        uses[user->getFunction()].push_back(&use);
    SmallVector<std::pair<llvm::Function *, Travels>> users;
    bool isShown = false, isCompared = false;
    for (auto &[function, own] : uses) {
      Travels travels = traceAddress(*function, own);
      isShown |= travels.isShown || travels.outlivesFrame;
      isCompared |= travels.isCompared || travels.outlivesFrame;
      users.emplace_back(function, travels);
    }
    for (auto [function, travels] : users)
      if (travels.outlivesFrame)
        all[function] = AddressUse::HandsOut;
      else if (users.size() > 1 && isShown && isCompared &&
               (travels.isCompared || travels.isShown))
        all.try_emplace(function, AddressUse::Compares);
  }
  return all;
}

void spv::localize(llvm::GlobalVariable &variable,
                   llvm::GlobalVariable *source) {
  llvm::convertUsersOfConstantsToInstructions(&variable);
  llvm::SmallDenseMap<llvm::Function *, llvm::Value *> copies;
  for (llvm::Use &use : llvm::make_early_inc_range(variable.uses())) {
    auto *user = dyn_cast<llvm::Instruction>(use.getUser());
    if (!user)
      continue;
    llvm::Value *&copy = copies[user->getFunction()];
    if (!copy) {
      llvm::IRBuilder<> builder(&user->getFunction()->front().front());
      llvm::AllocaInst *alloca = builder.CreateAlloca(variable.getValueType());
      alloca->setAlignment(
          std::max(alloca->getAlign(), variable.getAlign().valueOrOne()));
      if (source)
        builder.CreateMemCpy(
            alloca, alloca->getAlign(), source, source->getAlign(),
            variable.getDataLayout().getTypeAllocSize(variable.getValueType()));
      copy = builder.CreateAddrSpaceCast(alloca, variable.getType());
    }
    use.set(copy);
  }
}

void spv::moveGlobals(llvm::Module &module) {
  bool isShader = module.getTargetTriple().isSPIRVLogical();
  for (llvm::GlobalVariable &variable :
       llvm::make_early_inc_range(module.globals())) {
    if (variable.getAddressSpace() != spv::Function ||
        variable.isDeclaration() || variable.use_empty() ||
        !(isShader || variable.isConstant()))
      continue;
    auto *moved = new llvm::GlobalVariable(
        module, variable.getValueType(), variable.isConstant(),
        variable.getLinkage(), variable.getInitializer(), "", &variable,
        llvm::GlobalValue::NotThreadLocal,
        isShader ? spv::Private : spv::UniformConstant);
    moved->setAlignment(module.getDataLayout().getPreferredAlign(&variable));
    moved->takeName(&variable);
    if (!isShader)
      localize(variable, moved);
    variable.replaceAllUsesWith(
        llvm::ConstantExpr::getAddrSpaceCast(moved, variable.getType()));
    variable.eraseFromParent();
  }
}
