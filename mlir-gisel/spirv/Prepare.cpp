//===- Prepare.cpp - Prepares LLVM IR for SPIR-V --------------------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "mlir-gisel/guards/Guards.h"
#include "passes/spirv/Features.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/ExpandVectorPredication.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace mlir;
using namespace mlir::gmir;

/// Whether `type` has a handle or a pointer that a shader may access through.
static bool holdsReference(llvm::Type *type) {
  if (type->isPointerTy())
    return type->getPointerAddressSpace() != spv::CrossWorkgroup;
  if (auto *handle = dyn_cast<llvm::TargetExtType>(type))
    return handle->getName() != "spirv.Padding";
  return llvm::any_of(type->subtypes(), holdsReference);
}

/// Says in LLVM's own terms what HLSL's attributes say.
static LogicalResult markEntryPoint(llvm::Function &function,
                                    const SourceMap &sources) {
  StringRef stage = function.getFnAttribute("hlsl.shader").getValueAsString();
  if (stage.empty())
    return success();
  if (stage != "compute")
    return emitError(sources.locate(function),
                     "in function '" + function.getName() + "': the " + stage +
                         " stage is not supported; compute is");
  SmallVector<llvm::Metadata *, 3> sizes;
  llvm::IRBuilder<> builder(function.getContext());
  for (StringRef text : llvm::split(
           function.getFnAttribute("hlsl.numthreads").getValueAsString(), ','))
    if (int32_t size = 0; llvm::to_integer(text.trim(), size) && size > 0)
      sizes.push_back(llvm::ConstantAsMetadata::get(builder.getInt32(size)));
  if (sizes.size() != 3)
    return emitError(sources.locate(function),
                     "in function '" + function.getName() +
                         "': hlsl.numthreads must be three positive numbers");
  function.setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  function.setMetadata("reqd_work_group_size",
                       llvm::MDNode::get(function.getContext(), sizes));
  return success();
}

/// Inlines, callees first, the functions that `isWanted` then holds for.
static void inlineCalls(llvm::Module &module,
                        function_ref<bool(llvm::Function &)> isWanted) {
  SmallVector<llvm::Function *> order;
  llvm::CallGraph graph(module);
  for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group)
    if (llvm::Function *function = group->front()->getFunction();
        function && !function->isDeclaration() && !group.hasCycle())
      order.push_back(function);

  for (llvm::Function *function : order) {
    if (function->use_empty() || !isWanted(*function))
      continue;
    for (llvm::User *user : llvm::to_vector(function->users())) {
      llvm::InlineFunctionInfo info;
      // A call that stays is refused later, with its location.
      if (auto *call = dyn_cast<llvm::CallInst>(user);
          call && call->getCalledFunction() == function)
        llvm::InlineFunction(*call, info, /*MergeAttributes=*/false,
                             /*CalleeAAR=*/nullptr, /*InsertLifetime=*/false);
    }
    if (function->use_empty() && !function->hasKernelCallingConv() &&
        module.getTargetTriple().isSPIRVLogical())
      function->eraseFromParent();
  }
}

/// Gives each function that uses `variable` a copy of its own, which starts as
/// `source` if that is not null.
static void localize(llvm::GlobalVariable &variable,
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

/// SPIR-V has no globals in the address space of the stack.
static void moveGlobals(llvm::Module &module, bool isShader) {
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

/// Moves variables into values, until no pointer or handle that can be is left
/// in memory or in an aggregate.
static void promoteVariables(llvm::Module &module,
                             llvm::FunctionAnalysisManager &analyses) {
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    llvm::removeUnreachableBlocks(function);
    analyses.clear();
    llvm::SROAPass(llvm::SROAOptions::PreserveCFG).run(function, analyses);
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (isa<llvm::ExtractValueInst, llvm::PHINode>(instruction) &&
          holdsReference(instruction.getType()))
        if (llvm::Value *simpler =
                llvm::simplifyInstruction(&instruction, module.getDataLayout()))
          instruction.replaceAllUsesWith(simpler);
  }
}

/// clang keeps the helpers that it has inlined, which may use buffers in ways
/// that only their callers could resolve.
static void eraseUncalledHelpers(llvm::Module &module) {
  bool erased = llvm::any_of(module, [](llvm::Function &function) {
    return function.hasKernelCallingConv();
  });
  while (std::exchange(erased, false)) {
    for (llvm::Function &function : llvm::make_early_inc_range(module)) {
      bool isExported = function.hasExternalLinkage() &&
                        function.hasDefaultVisibility() &&
                        !holdsReference(function.getFunctionType());
      if (!function.use_empty() || function.hasKernelCallingConv() ||
          isExported)
        continue;
      function.eraseFromParent();
      erased = true;
    }
  }
}

/// clang guards a static local as if for threads, but it is one invocation's.
static void lowerStaticGuards(llvm::Module &module) {
  for (StringRef name : {"__cxa_guard_acquire", "__cxa_guard_release"}) {
    llvm::Function *guard = module.getFunction(name);
    if (!guard || !guard->isDeclaration())
      continue;
    for (llvm::User *user : llvm::make_early_inc_range(guard->users())) {
      auto *call = dyn_cast<llvm::CallInst>(user);
      if (!call || call->arg_size() != 1 ||
          !call->getArgOperand(0)->getType()->isPointerTy())
        continue;
      llvm::IRBuilder<> builder(call);
      llvm::Value *isDone = call->getArgOperand(0);
      if (call->getType()->isIntegerTy())
        call->replaceAllUsesWith(
            builder.CreateZExt(builder.CreateIsNull(builder.CreateLoad(
                                   builder.getInt8Ty(), isDone)),
                               call->getType()));
      else if (call->getType()->isVoidTy())
        builder.CreateStore(builder.getInt8(1), isDone);
      if (call->use_empty())
        call->eraseFromParent();
    }
  }
}

/// A shader must know what each pointer and handle refers to.
static LogicalResult prepareShader(llvm::Module &module,
                                   const SourceMap &sources,
                                   llvm::FunctionAnalysisManager &analyses) {
  eraseUncalledHelpers(module);
  lowerStaticGuards(module);
  // An entry point fills these in itself. The handle of a constant buffer is
  // listed in metadata, and stays for `lowerResources`.
  SmallPtrSet<llvm::Value *, 8> holders;
  for (llvm::GlobalVariable &variable : module.globals()) {
    llvm::Type *type = variable.getValueType();
    if (!holdsReference(type) || !variable.hasInitializer() ||
        !isa<llvm::UndefValue>(variable.getInitializer()) ||
        variable.getAddressSpace() == spv::Workgroup ||
        variable.isUsedByMetadata())
      continue;
    llvm::convertUsersOfConstantsToInstructions(&variable);
    holders.insert(&variable);
  }
  inlineCalls(module, [&](llvm::Function &function) {
    return function.hasKernelCallingConv() ||
           holdsReference(function.getFunctionType()) ||
           llvm::any_of(llvm::instructions(function),
                        [&](llvm::Instruction &instruction) {
                          return llvm::any_of(instruction.operand_values(),
                                              [&](llvm::Value *operand) {
                                                return holders.contains(
                                                    operand);
                                              });
                        });
  });
  for (llvm::GlobalVariable &variable : module.globals())
    if (holders.contains(&variable))
      localize(variable, /*source=*/nullptr);
  promoteVariables(module, analyses);
  if (failed(spv::lowerResources(module, sources)))
    return failure();
  for (llvm::GlobalVariable &variable :
       llvm::make_early_inc_range(module.globals())) {
    variable.removeDeadConstantUsers();
    if (variable.use_empty() && !variable.getName().starts_with("llvm."))
      variable.eraseFromParent();
  }
  return success();
}

static void expandPredication(llvm::Function &function) {
  llvm::TargetTransformInfo costs(function.getDataLayout());
  for (llvm::Instruction &instruction :
       llvm::make_early_inc_range(llvm::instructions(function)))
    if (auto *call = dyn_cast<llvm::VPIntrinsic>(&instruction))
      llvm::expandVectorPredicationIntrinsic(*call, costs);
}

LogicalResult spv::prepareModule(llvm::Module &module,
                                 const SourceMap &sources) {
  llvm::FunctionAnalysisManager analyses;
  llvm::PassBuilder passes;
  passes.registerFunctionAnalyses(analyses);

  bool isShader = module.getTargetTriple().isSPIRVLogical();
  llvm::for_each(module, splitUnevenBitcasts);
  for (llvm::Function &function : module)
    if (isShader && failed(markEntryPoint(function, sources)))
      return failure();
  if (!isShader)
    inlineCalls(module, [](llvm::Function &function) {
      return function.hasKernelCallingConv();
    });
  else if (failed(prepareShader(module, sources, analyses)))
    return failure();
  moveGlobals(module, isShader);
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    expandPredication(function);
    expandMemoryOps(function, analyses);
  }
  return success();
}
