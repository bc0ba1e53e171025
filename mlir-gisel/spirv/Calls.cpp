//===- Calls.cpp - Chooses the calls that SPIR-V cannot keep --------------===//

#include "mlir-gisel/spirv/Inlining.h"
#include "mlir-gisel/spirv/Prepare.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace mlir;
using namespace mlir::gmir;

static bool isTrap(llvm::Instruction &instruction) {
  auto *call = dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call && (call->getIntrinsicID() == llvm::Intrinsic::trap ||
                  call->getIntrinsicID() == llvm::Intrinsic::ubsantrap);
}

void spv::lowerTraps(llvm::Function &function) {
  for (llvm::BasicBlock *block :
       llvm::to_vector(llvm::make_pointer_range(function))) {
    auto trap = llvm::find_if(*block, isTrap);
    if (trap == block->end())
      continue;
    llvm::changeToUnreachable(&*trap);
    block->back().eraseFromParent();
    llvm::IRBuilder<> builder(block);
    if (function.hasKernelCallingConv() &&
        function.getReturnType()->isVoidTy()) {
      builder.CreateRetVoid();
      continue;
    }
    auto *loop = llvm::BasicBlock::Create(function.getContext(), "", &function);
    builder.CreateBr(loop);
    builder.SetInsertPointPastAllocas(&function);
    llvm::Value *variable = builder.CreateAlloca(builder.getInt32Ty());
    builder.SetInsertPoint(loop);
    builder.CreateStore(builder.getInt32(0), variable, /*isVolatile=*/true);
    builder.CreateBr(loop);
  }
}

/// The functions that are left once `inlined` is, other than by their linkage.
static SmallVector<llvm::Function *> getRoots(llvm::Module &module,
                                              const spv::Functions &inlined) {
  return llvm::filter_to_vector(
      llvm::make_pointer_range(module), [&](llvm::Function *function) {
        return !inlined.contains(function) || function->use_empty() ||
               function->hasKernelCallingConv();
      });
}

/// Whether the legalizer can follow all that `function` refers to through a
/// call: plain pointers, which it does not keep in memory.
static bool passesOnlyPointers(llvm::Function &function) {
  return llvm::none_of(function.getFunctionType()->subtypes(),
                       [](llvm::Type *type) {
                         return spv::holdsReference(type) &&
                                !type->isPointerTy();
                       }) &&
         !function.getAttributes().hasAttrSomewhere(llvm::Attribute::ByVal) &&
         llvm::none_of(llvm::instructions(function),
                       [](llvm::Instruction &own) {
                         return isa<llvm::LoadInst, llvm::StoreInst>(own) &&
                                spv::holdsReference(own.getAccessType());
                       });
}

LogicalResult spv::inlineForShader(
    llvm::Module &module, const SmallPtrSetImpl<llvm::Value *> &holders,
    const SourceMap &sources, llvm::FunctionAnalysisManager &analyses) {
  spv::Functions needEntryPoint = spv::chooseFunctions(
      module, [&](llvm::Function &function, bool callsChosen) {
        auto needsIt = [&](llvm::Instruction &own) {
          return isTrap(own) ||
                 llvm::any_of(own.operand_values(), [&](llvm::Value *operand) {
                   return holders.contains(operand);
                 });
        };
        return callsChosen ||
               llvm::any_of(llvm::instructions(function), needsIt);
      });
  auto choose = [&](bool isSparing) {
    return spv::chooseFunctions(
        module, [&](llvm::Function &function, bool callsChosen) {
          return function.hasKernelCallingConv() ||
                 needEntryPoint.contains(&function) ||
                 (spv::holdsReference(function.getFunctionType()) &&
                  (!isSparing || callsChosen || !passesOnlyPointers(function)));
        });
  };
  constexpr uint64_t mostGrowth = 8, smallGrowth = 4096;
  spv::Functions chosen = choose(/*isSparing=*/false);
  if (spv::measureInlining(getRoots(module, chosen), chosen) >
      mostGrowth * module.getInstructionCount() + smallGrowth) {
    // Their callers must be all that there are.
    for (llvm::Function *function : chosen)
      if (!function->use_empty() && !function->hasKernelCallingConv())
        function->setLinkage(llvm::GlobalValue::InternalLinkage);
    promoteVariables(module, analyses);
    chosen = choose(/*isSparing=*/true);
  }
  SmallVector<llvm::Function *> roots = getRoots(module, chosen);
  if (failed(spv::inlineInto(roots, chosen, sources)))
    return failure();
  DenseSet<llvm::Function *> kept(roots.begin(), roots.end());
  for (llvm::Function *function : llvm::reverse(chosen))
    if (function->use_empty() && !kept.contains(function))
      function->eraseFromParent();
  return success();
}

LogicalResult spv::inlineForKernels(llvm::Module &module,
                                    const SourceMap &sources,
                                    llvm::FunctionAnalysisManager &analyses) {
  auto functions = llvm::to_vector(llvm::make_pointer_range(module));
  spv::Functions kernels =
      spv::chooseFunctions(module, [](llvm::Function &function, bool) {
        return function.hasKernelCallingConv();
      });
  spv::Functions trapping = spv::chooseFunctions(
      module, [](llvm::Function &function, bool callsChosen) {
        return callsChosen ||
               llvm::any_of(llvm::instructions(function), isTrap);
      });
  if (failed(spv::inlineInto(functions, kernels, sources)) ||
      failed(spv::inlineInto(kernels.getArrayRef(), trapping, sources)))
    return failure();
  eraseUnusedLocals(trapping);

  if (!spv::findAddressUses(module).empty())
    promoteVariables(module, analyses);
  auto uses = spv::findAddressUses(module);
  spv::Functions owners = spv::chooseFunctions(
      module, [&](llvm::Function &function, bool callsChosen) {
        return callsChosen || uses.contains(&function);
      });
  if (failed(spv::inlineEverywhere(module, owners, sources)))
    return failure();

  uses = spv::findAddressUses(module);
  for (llvm::Function &function : llvm::make_early_inc_range(module)) {
    if (function.hasKernelCallingConv() ||
        uses.lookup(&function) != spv::AddressUse::HandsOut)
      continue;
    std::string problem =
        ("'" + function.getName() +
         "' hands out the address of a constant in address space 0, which "
         "SPIR-V can keep only in the frame of a kernel")
            .str();
    if (kernels.empty() || !function.use_empty())
      return emitError(sources.locate(function), problem);
    if (!function.hasLocalLinkage())
      emitWarning(sources.locate(function), problem + "; it is not exported");
    function.eraseFromParent();
  }
  return success();
}
