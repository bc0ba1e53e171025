//===- Calls.cpp - Chooses the calls that SPIR-V cannot keep --------------===//

#include "mlir-gisel/spirv/Inlining.h"
#include "mlir-gisel/spirv/Prepare.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
namespace spv = mlir::gmir::spv;

static bool isTrap(Instruction &instruction) {
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && (call->getIntrinsicID() == Intrinsic::trap ||
                  call->getIntrinsicID() == Intrinsic::ubsantrap);
}

void spv::lowerTraps(llvm::Function &function) {
  for (BasicBlock *block : to_vector(make_pointer_range(function))) {
    auto trap = find_if(*block, isTrap);
    if (trap == block->end())
      continue;
    changeToUnreachable(&*trap);
    block->back().eraseFromParent();
    IRBuilder<> builder(block);
    if (function.hasKernelCallingConv() &&
        function.getReturnType()->isVoidTy()) {
      builder.CreateRetVoid();
      continue;
    }
    auto *loop = BasicBlock::Create(function.getContext(), "", &function);
    builder.CreateBr(loop);
    builder.SetInsertPointPastAllocas(&function);
    llvm::Value *variable = builder.CreateAlloca(builder.getInt32Ty());
    builder.SetInsertPoint(loop);
    builder.CreateStore(builder.getInt32(0), variable, /*isVolatile=*/true);
    builder.CreateBr(loop);
  }
}

/// The functions that are left once `inlined` is, other than by their linkage.
static SmallVector<llvm::Function *> getRoots(Module &module,
                                              const spv::Functions &inlined) {
  return filter_to_vector(
      make_pointer_range(module), [&](llvm::Function *function) {
        return !inlined.contains(function) || function->use_empty() ||
               function->hasKernelCallingConv();
      });
}

/// Whether the legalizer can follow all that `function` refers to through a
/// call: plain pointers, which it does not keep in memory.
static bool passesOnlyPointers(llvm::Function &function) {
  return none_of(function.getFunctionType()->subtypes(),
                 [](llvm::Type *type) {
                   return spv::holdsReference(type) && !type->isPointerTy();
                 }) &&
         !function.getAttributes().hasAttrSomewhere(Attribute::ByVal) &&
         none_of(instructions(function), [](Instruction &own) {
           return isa<LoadInst, StoreInst>(own) &&
                  spv::holdsReference(own.getAccessType());
         });
}

LogicalResult spv::inlineForShader(
    Module &module, const SmallPtrSetImpl<llvm::Value *> &holders,
    const SourceMap &sources, FunctionAnalysisManager &analyses) {
  Functions needEntryPoint =
      chooseFunctions(module, [&](llvm::Function &function, bool callsChosen) {
        auto needsIt = [&](Instruction &own) {
          return isTrap(own) ||
                 any_of(own.operand_values(), [&](llvm::Value *operand) {
                   return holders.contains(operand);
                 });
        };
        return callsChosen || any_of(instructions(function), needsIt);
      });
  auto choose = [&](bool isSparing) {
    return chooseFunctions(
        module, [&](llvm::Function &function, bool callsChosen) {
          return function.hasKernelCallingConv() ||
                 needEntryPoint.contains(&function) ||
                 (holdsReference(function.getFunctionType()) &&
                  (!isSparing || callsChosen || !passesOnlyPointers(function)));
        });
  };
  constexpr uint64_t mostGrowth = 8, smallGrowth = 4096;
  Functions chosen = choose(/*isSparing=*/false);
  if (measureInlining(getRoots(module, chosen), chosen) >
      mostGrowth * module.getInstructionCount() + smallGrowth) {
    // Their callers must be all that there are.
    for (llvm::Function *function : chosen)
      if (!function->use_empty() && !function->hasKernelCallingConv())
        function->setLinkage(GlobalValue::InternalLinkage);
    promoteVariables(module, analyses);
    chosen = choose(/*isSparing=*/true);
  }
  SmallVector<llvm::Function *> roots = getRoots(module, chosen);
  if (failed(inlineInto(roots, chosen, sources)))
    return failure();
  DenseSet<llvm::Function *> kept(roots.begin(), roots.end());
  for (llvm::Function *function : reverse(chosen))
    if (function->use_empty() && !kept.contains(function))
      function->eraseFromParent();
  return success();
}

LogicalResult spv::inlineForKernels(Module &module, const SourceMap &sources,
                                    FunctionAnalysisManager &analyses) {
  auto functions = to_vector(make_pointer_range(module));
  Functions kernels =
      chooseFunctions(module, [](llvm::Function &function, bool) {
        return function.hasKernelCallingConv();
      });
  Functions trapping =
      chooseFunctions(module, [](llvm::Function &function, bool callsChosen) {
        return callsChosen || any_of(instructions(function), isTrap);
      });
  if (failed(inlineInto(functions, kernels, sources)) ||
      failed(inlineInto(kernels.getArrayRef(), trapping, sources)))
    return failure();
  eraseUnusedLocals(trapping);

  if (!findAddressUses(module).empty())
    promoteVariables(module, analyses);
  auto uses = findAddressUses(module);
  Functions owners =
      chooseFunctions(module, [&](llvm::Function &function, bool callsChosen) {
        return callsChosen || uses.contains(&function);
      });
  if (failed(inlineEverywhere(module, owners, sources)))
    return failure();

  uses = findAddressUses(module);
  for (llvm::Function &function : make_early_inc_range(module)) {
    if (function.hasKernelCallingConv() ||
        uses.lookup(&function) != AddressUse::HandsOut)
      continue;
    std::string problem =
        ("'" + function.getName() +
         "' hands out the address of a constant in address space 0, which "
         "SPIR-V can keep only in the frame of a kernel")
            .str();
    if (kernels.empty() || !function.use_empty())
      return mlir::emitError(sources.locate(function), problem);
    if (!function.hasLocalLinkage())
      mlir::emitWarning(sources.locate(function),
                        problem + "; it is not exported");
    function.eraseFromParent();
  }
  return success();
}
