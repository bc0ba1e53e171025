//===- Globals.cpp - Globals in the stack's address space -----------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "passes/spirv/Features.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace mlir;
using namespace mlir::gmir;
using spv::AddressUse;

/// What becomes of the address that the operands `uses` of `owner` hold.
static AddressUse traceAddress(llvm::Function &owner,
                               ArrayRef<llvm::Use *> uses) {
  AddressUse worst = AddressUse::Reads;
  SetVector<llvm::Use *> pending(uses.begin(), uses.end());
  auto follow = [&](llvm::Value *value) {
    pending.insert_range(llvm::make_pointer_range(value->uses()));
  };
  for (size_t i = 0; i < pending.size(); ++i) {
    llvm::Use &use = *pending[i];
    auto *user = cast<llvm::Instruction>(use.getUser());
    auto *call = dyn_cast<llvm::CallInst>(user);
    llvm::Function *callee = call ? call->getCalledFunction() : nullptr;
    if (isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst,
            llvm::AddrSpaceCastInst, llvm::FreezeInst, llvm::InsertValueInst,
            llvm::ExtractValueInst>(user)) {
      follow(user);
    } else if (isa<llvm::ICmpInst, llvm::PtrToIntInst, llvm::PtrToAddrInst>(
                   user)) {
      worst = AddressUse::Compares;
    } else if (callee && use.getOperandNo() < callee->arg_size()) {
      if (!callee->isDeclaration())
        follow(callee->getArg(use.getOperandNo()));
      if (call->getType()->isPointerTy() || call->getType()->isAggregateType())
        follow(call);
    } else if (!isa<llvm::LoadInst>(user) && !(isa<llvm::ReturnInst>(user) &&
                                               user->getFunction() != &owner)) {
      return AddressUse::HandsOut;
    }
  }
  return worst;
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
    for (auto &[function, own] : uses)
      if (AddressUse use = traceAddress(*function, own);
          use != AddressUse::Reads)
        all[function] = std::max(all[function], use);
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
