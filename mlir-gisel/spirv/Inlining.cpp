//===- Inlining.cpp - Inlines in linear time, up to a limit ---------------===//

#include "mlir-gisel/spirv/Inlining.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
namespace spv = mlir::gmir::spv;

static SmallVector<CallBase *> getCalls(Function &caller,
                                        const spv::Functions &callees) {
  SmallVector<CallBase *> calls;
  for (Instruction &instruction : instructions(caller))
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call && callees.contains(call->getCalledFunction()))
      calls.push_back(call);
  return calls;
}

spv::Functions
spv::chooseFunctions(Module &module,
                     function_ref<bool(llvm::Function &, bool)> isChosen) {
  Functions chosen;
  llvm::CallGraph graph(module);
  for (auto group = scc_begin(&graph); !group.isAtEnd(); ++group)
    if (llvm::Function *function = group->front()->getFunction();
        function && !function->isDeclaration() && !group.hasCycle() &&
        isChosen(*function, !getCalls(*function, chosen).empty()))
      chosen.insert(function);
  return chosen;
}

uint64_t spv::measureInlining(ArrayRef<llvm::Function *> roots,
                              const Functions &chosen) {
  DenseMap<llvm::Function *, uint64_t> sizes;
  auto addCallees = [&](llvm::Function *caller, uint64_t size) {
    for (CallBase *call : getCalls(*caller, chosen))
      size = SaturatingAdd(size, sizes.lookup(call->getCalledFunction()));
    return size;
  };
  for (llvm::Function *function : chosen) {
    uint64_t size = addCallees(function, function->getInstructionCount());
    sizes[function] = size;
  }
  uint64_t total = 0;
  for (llvm::Function *root : roots)
    total = addCallees(root, total);
  return total;
}

LogicalResult spv::inlineInto(ArrayRef<llvm::Function *> roots,
                              const Functions &chosen,
                              const SourceMap &sources) {
  constexpr uint64_t mostCopies = 1 << 19;
  uint64_t limit = mostCopies;
  for (llvm::Function *function : chosen)
    limit += function->getInstructionCount();
  if (measureInlining(roots, chosen) > limit)
    return mlir::emitError(sources.locate(*chosen.back()))
           << "SPIR-V needs '" << chosen.back()->getName()
           << "' inlined, which would add more than " << mostCopies
           << " instructions";
  // From the top down, no body is copied into one that is copied in turn.
  for (llvm::Function *root : roots) {
    for (SmallVector<CallBase *> pending = getCalls(*root, chosen);
         !pending.empty();) {
      InlineFunctionInfo info;
      InlineFunction(*pending.pop_back_val(), info, /*MergeAttributes=*/false,
                     /*CalleeAAR=*/nullptr, /*InsertLifetime=*/false);
      for (CallBase *call : info.InlinedCallSites)
        if (chosen.contains(call->getCalledFunction()))
          pending.push_back(call);
    }
  }
  return success();
}

void spv::eraseUnusedLocals(const spv::Functions &inlined) {
  for (llvm::Function *function : llvm::reverse(inlined))
    if (function->use_empty() && function->hasLocalLinkage() &&
        !function->hasKernelCallingConv())
      function->eraseFromParent();
}

LogicalResult spv::inlineEverywhere(Module &module, const Functions &chosen,
                                    const SourceMap &sources) {
  auto stays = [&](llvm::Function *function) {
    return !chosen.contains(function) || !function->hasLocalLinkage() ||
           function->hasKernelCallingConv();
  };
  if (failed(inlineInto(filter_to_vector(make_pointer_range(module), stays),
                        chosen, sources)))
    return failure();
  eraseUnusedLocals(chosen);
  return success();
}
