//===- Prepare.cpp - Prepares LLVM IR for SPIR-V --------------------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "mlir-gisel/translate/Translate.h"
#include "passes/spirv/Features.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/ExpandVectorPredication.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace mlir;
using namespace mlir::gmir;

bool spv::holdsReference(llvm::Type *type) {
  if (type->isPointerTy())
    return type->getPointerAddressSpace() != spv::CrossWorkgroup;
  if (auto *handle = dyn_cast<llvm::TargetExtType>(type))
    return handle->getName() != "spirv.Padding";
  return llvm::any_of(type->subtypes(), holdsReference);
}

void spv::promoteVariables(llvm::Module &module,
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

static bool hasKernels(llvm::Module &module) {
  return llvm::any_of(module, [](llvm::Function &function) {
    return function.hasKernelCallingConv();
  });
}

/// clang keeps the helpers that it has inlined, which may use buffers in ways
/// that only their callers could resolve.
static void eraseUncalledHelpers(llvm::Module &module) {
  if (!hasKernels(module))
    return;
  SetVector<llvm::Function *> pending(llvm::from_range,
                                      llvm::make_pointer_range(module));
  while (!pending.empty()) {
    llvm::Function *function = pending.pop_back_val();
    bool isExported = function->hasExternalLinkage() &&
                      function->hasDefaultVisibility() &&
                      !spv::holdsReference(function->getFunctionType());
    if (!function->use_empty() || function->hasKernelCallingConv() ||
        isExported)
      continue;
    for (llvm::Instruction &instruction : llvm::instructions(function))
      for (llvm::Value *operand : instruction.operand_values())
        if (auto *callee = dyn_cast<llvm::Function>(operand))
          pending.insert(callee);
    function->eraseFromParent();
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
    if (!spv::holdsReference(type) || !variable.hasInitializer() ||
        !isa<llvm::UndefValue>(variable.getInitializer()) ||
        variable.getAddressSpace() == spv::Workgroup ||
        variable.isUsedByMetadata())
      continue;
    llvm::convertUsersOfConstantsToInstructions(&variable);
    holders.insert(&variable);
  }
  if (failed(spv::inlineForShader(module, holders, sources, analyses)))
    return failure();
  for (llvm::GlobalVariable &variable : module.globals())
    if (holders.contains(&variable))
      spv::localize(variable, /*source=*/nullptr);
  spv::promoteVariables(module, analyses);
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
  if (failed(lowerAnnotations(module, sources)) ||
      failed(isShader ? prepareShader(module, sources, analyses)
                      : inlineForKernels(module, sources, analyses)))
    return failure();
  moveGlobals(module);
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    lowerTraps(function);
    expandPredication(function);
    expandWideArithmetic(function);
    expandMemoryOps(function, analyses);
  }
  return success();
}
