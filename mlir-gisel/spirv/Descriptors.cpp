//===- Descriptors.cpp - Frees pointers from memref descriptors -----------===//

#include "mlir-gisel/spirv/Inlining.h"
#include "mlir-gisel/spirv/Prepare.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h"

using namespace llvm;

static bool holdsPointer(Type *type) {
  return type->isPointerTy() || any_of(type->subtypes(), holdsPointer);
}

/// The phi or select of one member, in front of that of the whole struct.
static Value *chooseMember(Instruction &choice, unsigned member) {
  IRBuilder<> builder(&choice);
  auto *phi = dyn_cast<PHINode>(&choice);
  if (!phi) {
    Value *ifTrue = builder.CreateExtractValue(choice.getOperand(1), member);
    return builder.CreateSelect(
        choice.getOperand(0), ifTrue,
        builder.CreateExtractValue(choice.getOperand(2), member));
  }
  PHINode *own = builder.CreatePHI(phi->getType()->getStructElementType(member),
                                   phi->getNumOperands());
  for (auto [input, block] : zip_equal(phi->incoming_values(), phi->blocks())) {
    builder.SetInsertPoint(block->getTerminator());
    own->addIncoming(own->getBasicBlockIndex(block) < 0
                         ? builder.CreateExtractValue(input, member)
                         : own->getIncomingValueForBlock(block),
                     block);
  }
  return own;
}

static void splitChoices(llvm::Function &function) {
  for (Instruction *choice :
       to_vector(make_pointer_range(instructions(function)))) {
    Type *type = choice->getType();
    if (!isa<PHINode, SelectInst>(choice) || !type->isStructTy() ||
        !holdsPointer(type))
      continue;
    IRBuilder<> builder(&**choice->getInsertionPointAfterDef());
    Value *whole = PoisonValue::get(type);
    for (unsigned i = 0; i < type->getStructNumElements(); ++i)
      whole = builder.CreateInsertValue(whole, chooseMember(*choice, i), i);
    choice->replaceAllUsesWith(whole);
    choice->eraseFromParent();
  }
}

/// Gives each lane of an expanded gather or scatter an address of its own.
static void splitAddresses(llvm::Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *lane = dyn_cast<ExtractElementInst>(&instruction);
    auto *all =
        lane ? dyn_cast<GetElementPtrInst>(lane->getVectorOperand()) : nullptr;
    if (!all)
      continue;
    IRBuilder<> builder(lane);
    auto operands = map_to_vector(all->operand_values(), [&](Value *operand) {
      return operand->getType()->isVectorTy()
                 ? builder.CreateExtractElement(operand,
                                                lane->getIndexOperand())
                 : operand;
    });
    lane->replaceAllUsesWith(
        builder.CreateGEP(all->getSourceElementType(), operands.front(),
                          ArrayRef(operands).drop_front()));
  }
}

LogicalResult mlir::gmir::spv::dissolveDescriptors(Module &module,
                                                   const SourceMap &sources) {
  Functions helpers =
      chooseFunctions(module, [](llvm::Function &function, bool) {
        return !function.hasKernelCallingConv() &&
               !function.hasFnAttribute(llvm::Attribute::NoInline) &&
               holdsPointer(function.getFunctionType());
      });
  if (failed(inlineEverywhere(module, helpers, sources)))
    return failure();

  FunctionAnalysisManager analyses;
  PassBuilder builder;
  builder.registerFunctionAnalyses(analyses);
  auto definitions = make_filter_range(module, [](llvm::Function &function) {
    return !function.isDeclaration();
  });
  for (llvm::Function &function : definitions) {
    ScalarizeMaskedMemIntrinPass().run(function, analyses);
    splitAddresses(function);
    splitChoices(function);
    analyses.clear();
    InstSimplifyPass().run(function, analyses);
  }
  promoteVariables(module, analyses);
  analyses.clear();
  FunctionPassManager passes;
  passes.addPass(EarlyCSEPass());
  if (!module.getTargetTriple().isSPIRVLogical())
    passes.addPass(InferAddressSpacesPass(Generic));
  passes.addPass(ADCEPass());
  for (llvm::Function &function : definitions)
    passes.run(function, analyses);
  return success();
}
