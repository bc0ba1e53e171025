//===- Globals.cpp - Globals in the stack's address space -----------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
namespace spv = mlir::gmir::spv;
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

static bool isInFrame(Value *pointer) {
  return isa<AllocaInst>(getUnderlyingObject(pointer));
}

/// Follows the operands `uses` of `owner`, and the variables that hold them.
static Travels traceAddress(Function &owner, ArrayRef<Use *> uses) {
  Travels travels;
  bool isStored = false;
  SetVector<Use *> pending(uses.begin(), uses.end());
  auto follow = [&](Value *value) {
    pending.insert_range(make_pointer_range(value->uses()));
  };
  auto putInto = [&](Value *place) {
    isStored = true;
    if (isInFrame(place))
      follow(getUnderlyingObject(place));
    else
      travels.outlivesFrame = true;
  };
  for (size_t i = 0; i < pending.size(); ++i) {
    Use &use = *pending[i];
    auto *user = cast<Instruction>(use.getUser());
    auto *call = dyn_cast<CallInst>(user);
    Function *callee = call ? call->getCalledFunction() : nullptr;
    bool mayBeAddress =
        user->getType()->isPointerTy() || user->getType()->isAggregateType();
    if (auto *store = dyn_cast<StoreInst>(user)) {
      if (use.getOperandNo() == 0)
        putInto(store->getPointerOperand());
    } else if (auto *copy = dyn_cast<MemTransferInst>(user)) {
      if (isStored && use == copy->getRawSource() && isInFrame(use))
        putInto(copy->getRawDest());
    } else if (isa<ICmpInst, PtrToIntInst, PtrToAddrInst>(user)) {
      travels.isCompared = true;
      travels.isShown |=
          !isa<ICmpInst>(user) && !all_of(user->users(), IsaPred<SubOperator>);
    } else if (isa<ReturnInst>(user)) {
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

DenseMap<llvm::Function *, AddressUse> spv::findAddressUses(Module &module) {
  DenseMap<llvm::Function *, AddressUse> all;
  for (GlobalVariable &variable : module.globals()) {
    if (variable.getAddressSpace() != Function || !variable.isConstant())
      continue;
    convertUsersOfConstantsToInstructions(&variable);
    DenseMap<llvm::Function *, SmallVector<Use *>> uses;
    for (Use &use : variable.uses())
      if (auto *user = dyn_cast<Instruction>(use.getUser()))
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

void spv::localize(GlobalVariable &variable, GlobalVariable *source) {
  convertUsersOfConstantsToInstructions(&variable);
  SmallDenseMap<llvm::Function *, llvm::Value *> copies;
  for (Use &use : make_early_inc_range(variable.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user)
      continue;
    llvm::Value *&copy = copies[user->getFunction()];
    if (!copy) {
      IRBuilder<> builder(&user->getFunction()->front().front());
      AllocaInst *alloca = builder.CreateAlloca(variable.getValueType());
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

void spv::moveGlobals(Module &module) {
  bool isShader = module.getTargetTriple().isSPIRVLogical();
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    if (variable.getAddressSpace() != Function || variable.isDeclaration() ||
        variable.use_empty())
      continue;
    // A kernel's variable can move only if nothing sees its address.
    if (!isShader && !variable.isConstant()) {
      if (all_of(variable.uses(), [](Use &use) {
            return isa<LoadInst>(use.getUser()) ||
                   (isa<StoreInst>(use.getUser()) &&
                    use.getOperandNo() == StoreInst::getPointerOperandIndex());
          }))
        variable.mutateType(
            llvm::PointerType::get(module.getContext(), CrossWorkgroup));
      continue;
    }
    auto *moved = new GlobalVariable(
        module, variable.getValueType(), variable.isConstant(),
        variable.getLinkage(), variable.getInitializer(), "", &variable,
        GlobalValue::NotThreadLocal, isShader ? Private : UniformConstant);
    moved->setAlignment(module.getDataLayout().getPreferredAlign(&variable));
    moved->takeName(&variable);
    if (!isShader)
      localize(variable, moved);
    variable.replaceAllUsesWith(
        ConstantExpr::getAddrSpaceCast(moved, variable.getType()));
    variable.eraseFromParent();
  }
}
