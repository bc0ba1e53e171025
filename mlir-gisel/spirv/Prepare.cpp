//===- Prepare.cpp - Prepares LLVM IR for SPIR-V --------------------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "mlir-gisel/translate/Translate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/ExpandVectorPredication.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/LowerConstantIntrinsics.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using mlir::gmir::SourceMap;
namespace spv = mlir::gmir::spv;

bool spv::holdsReference(llvm::Type *type) {
  if (type->isPointerTy())
    return type->getPointerAddressSpace() != CrossWorkgroup;
  if (type->isTargetExtTy())
    return !isPadding(type);
  return any_of(type->subtypes(), holdsReference);
}

CallInst *spv::callNew(IRBuilder<> &builder, const Twine &name,
                       llvm::Type *result, ArrayRef<llvm::Value *> arguments) {
  auto *type = llvm::FunctionType::get(
      result, map_to_vector(arguments, std::mem_fn(&llvm::Value::getType)),
      /*isVarArg=*/false);
  return builder.CreateCall(
      llvm::Function::Create(type, GlobalValue::ExternalLinkage, name,
                             builder.GetInsertBlock()->getModule()),
      arguments);
}

/// Says in LLVM's own terms what HLSL's attributes say.
static LogicalResult markEntryPoint(Function &function,
                                    const SourceMap &sources) {
  StringRef stage = function.getFnAttribute("hlsl.shader").getValueAsString();
  if (stage.empty())
    return success();
  if (stage == "vertex" || stage == "pixel") {
    function.setCallingConv(CallingConv::SPIR_KERNEL);
    function.addFnAttr(mlir::gmir::GMIRDialect::stageAttrName,
                       stage == "pixel" ? "fragment" : stage);
    return success();
  }
  if (stage != "compute")
    return mlir::emitError(
        sources.locate(function),
        "in function '" + function.getName() + "': the " + stage +
            " stage is not supported; compute, vertex and pixel are");
  SmallVector<Metadata *, 3> sizes;
  IRBuilder<> builder(function.getContext());
  for (StringRef text : split(
           function.getFnAttribute("hlsl.numthreads").getValueAsString(), ','))
    if (int32_t size = 0; to_integer(text.trim(), size) && size > 0)
      sizes.push_back(ConstantAsMetadata::get(builder.getInt32(size)));
  if (sizes.size() != 3)
    return mlir::emitError(
        sources.locate(function),
        "in function '" + function.getName() +
            "': hlsl.numthreads must be three positive numbers");
  function.setCallingConv(CallingConv::SPIR_KERNEL);
  function.setMetadata("reqd_work_group_size",
                       MDNode::get(function.getContext(), sizes));
  return success();
}

/// clang keeps the helpers that it has inlined, which may use buffers in ways
/// that only their callers could resolve.
static void eraseUncalledHelpers(Module &module) {
  if (none_of(module, std::mem_fn(&Function::hasKernelCallingConv)))
    return;
  SetVector<Function *> pending(from_range, make_pointer_range(module));
  while (!pending.empty()) {
    Function *function = pending.pop_back_val();
    bool isExported = function->hasExternalLinkage() &&
                      function->hasDefaultVisibility() &&
                      !spv::holdsReference(function->getFunctionType());
    if (!function->use_empty() || function->hasKernelCallingConv() ||
        isExported)
      continue;
    for (Instruction &instruction : instructions(function))
      for (Value *operand : instruction.operand_values())
        if (auto *callee = dyn_cast<Function>(operand))
          pending.insert(callee);
    function->eraseFromParent();
  }
}

/// clang guards a static local as if for threads, but it is one invocation's.
static void lowerStaticGuards(Module &module) {
  for (StringRef name : {"__cxa_guard_acquire", "__cxa_guard_release"}) {
    Function *guard = module.getFunction(name);
    if (!guard || !guard->isDeclaration())
      continue;
    for (User *user : make_early_inc_range(guard->users())) {
      auto *call = dyn_cast<CallInst>(user);
      if (!call || call->arg_size() != 1 ||
          !call->getArgOperand(0)->getType()->isPointerTy())
        continue;
      IRBuilder<> builder(call);
      Value *isDone = call->getArgOperand(0);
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
static LogicalResult prepareShader(Module &module, const SourceMap &sources,
                                   FunctionAnalysisManager &analyses) {
  eraseUncalledHelpers(module);
  lowerStaticGuards(module);
  // An entry point fills these in itself. The handle of a constant buffer is
  // listed in metadata, and stays for `lowerResources`.
  SmallPtrSet<Value *, 8> holders;
  for (GlobalVariable &variable : module.globals()) {
    Type *type = variable.getValueType();
    if (!spv::isInterface(variable) &&
        (!spv::holdsReference(type) || !variable.hasInitializer() ||
         !isa<UndefValue>(variable.getInitializer()) ||
         variable.getAddressSpace() == spv::Workgroup ||
         variable.isUsedByMetadata()))
      continue;
    convertUsersOfConstantsToInstructions(&variable);
    holders.insert(&variable);
  }
  if (failed(spv::inlineForShader(module, holders, sources, analyses)) ||
      failed(spv::lowerInterface(module, sources)))
    return failure();
  for (GlobalVariable &variable : module.globals())
    if (holders.contains(&variable) && !spv::isInterface(variable))
      spv::localize(variable, /*source=*/nullptr);
  spv::promoteVariables(module, analyses);
  size_t numFunctions = module.size();
  if (failed(spv::lowerResources(module, sources)))
    return failure();
  // Accesses to texels have brought new calls, and new variables.
  if (module.size() > numFunctions)
    spv::promoteVariables(module, analyses);
  spv::keepConvergence(module);
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    variable.removeDeadConstantUsers();
    if (variable.use_empty() && !variable.getName().starts_with("llvm."))
      variable.eraseFromParent();
  }
  return success();
}

/// Gives the format of a `printf` the address space that OpenCL.std wants.
static Value *getFormat(Value *format, Module &module) {
  format = format->stripPointerCasts();
  StringRef text;
  if (format->getType()->getPointerAddressSpace() == spv::UniformConstant ||
      !getConstantStringInfo(format, text))
    return format;
  return IRBuilder<>(module.getContext())
      .CreateGlobalString(text, "format", spv::UniformConstant, &module);
}

/// Gives each call of a built-in a callee with the types of its arguments.
static void fixArguments(Module &module) {
  for (Function *callee : to_vector(make_pointer_range(module))) {
    StringRef name = callee->getName();
    bool prints = name == "printf" || name.starts_with("_Z6printf") ||
                  name.contains("__spirv_ocl_printf");
    if (!callee->isDeclaration() || !(prints || name.contains("__spirv_")))
      continue;
    for (User *user : to_vector(callee->users())) {
      auto *call = dyn_cast<CallInst>(user);
      if (!call || call->getCalledOperand() != callee || call->arg_empty() ||
          (!prints && !callee->isVarArg() &&
           call->getFunctionType() == callee->getFunctionType()))
        continue;
      SmallVector<Value *> arguments(call->args());
      if (prints && arguments.front()->getType()->isPointerTy())
        arguments.front() = getFormat(arguments.front(), module);
      IRBuilder<> builder(call);
      call->replaceAllUsesWith(
          spv::callNew(builder, prints ? "__spirv_ocl_printf" : name,
                       call->getType(), arguments));
      call->eraseFromParent();
    }
  }
}

static bool holdsHandle(Type *type) {
  return type->isTargetExtTy() || any_of(type->subtypes(), holdsHandle);
}

/// Drivers want to see which argument an image is, also at -O0.
static LogicalResult prepareKernels(Module &module, const SourceMap &sources,
                                    FunctionAnalysisManager &analyses) {
  bool promotes = any_of(module.globals(), spv::isInterface) ||
                  any_of(module, [](Function &function) {
                    return holdsHandle(function.getFunctionType());
                  });
  fixArguments(module);
  if (failed(spv::lowerInterface(module, sources)))
    return failure();
  if (promotes)
    spv::promoteVariables(module, analyses);
  if (failed(spv::inlineForKernels(module, sources, analyses)))
    return failure();
  spv::adaptKernels(module, sources);
  return success();
}

/// Only a phi can choose between handles.
static void branchOnHandles(Function &function) {
  SmallVector<SelectInst *> choices;
  for (Instruction &instruction : instructions(function))
    if (isa<SelectInst>(instruction) && instruction.getType()->isTargetExtTy())
      choices.push_back(cast<SelectInst>(&instruction));
  for (SelectInst *choice : choices) {
    BasicBlock *before = choice->getParent();
    Instruction *taken = SplitBlockAndInsertIfThen(
        choice->getCondition(), choice->getIterator(), /*Unreachable=*/false);
    PHINode *phi = IRBuilder<>(choice).CreatePHI(choice->getType(), 2);
    phi->addIncoming(choice->getTrueValue(), taken->getParent());
    phi->addIncoming(choice->getFalseValue(), before);
    choice->replaceAllUsesWith(phi);
    choice->eraseFromParent();
  }
}

static void expandPredication(Function &function) {
  TargetTransformInfo costs(function.getDataLayout());
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (auto *call = dyn_cast<VPIntrinsic>(&instruction))
      expandVectorPredicationIntrinsic(*call, costs);
}

/// Nothing unwinds, and no later pass will know more about a value.
static void answerCompileTimeQuestions(Function &function,
                                       FunctionAnalysisManager &analyses) {
  bool unwinds = function.hasPersonalityFn();
  for (BasicBlock &block : function)
    if (auto *invoke = dyn_cast<InvokeInst>(block.getTerminator()))
      changeToCall(invoke);
  if (unwinds) {
    removeUnreachableBlocks(function);
    function.setPersonalityFn(nullptr);
  }
  lowerConstantIntrinsics(
      function, analyses.getResult<TargetLibraryAnalysis>(function), nullptr);
}

LogicalResult spv::prepareModule(Module &module, const Features &features,
                                 const SourceMap &sources) {
  FunctionAnalysisManager analyses;
  PassBuilder passes;
  passes.registerFunctionAnalyses(analyses);

  bool isShader = features.isShader;
  for_each(module, splitUnevenBitcasts);
  for (llvm::Function &function : module) {
    if (isShader && failed(markEntryPoint(function, sources)))
      return failure();
    if (function.isDeclaration())
      continue;
    answerCompileTimeQuestions(function, analyses);
    lowerStack(function, features.stackBytes);
  }
  if (failed(lowerAnnotations(module, sources)) ||
      failed(isShader ? prepareShader(module, sources, analyses)
                      : prepareKernels(module, sources, analyses)))
    return failure();
  moveGlobals(module);
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    lowerTraps(function);
    expandPredication(function);
    expandWideArithmetic(function);
    expandMemoryOps(function, !isShader && features.int8, analyses);
    branchOnHandles(function);
  }
  return success();
}
