//===- Interface.cpp - Inputs, outputs and built-in variables -------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "passes/spirv/Grammar.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using mlir::gmir::SourceMap;
namespace spv = mlir::gmir::spv;

constexpr StringLiteral builtInPrefix = "__spirv_BuiltIn";

bool spv::isInterface(const GlobalVariable &variable) {
  return variable.getAddressSpace() == Input ||
         variable.getAddressSpace() == Output ||
         (variable.isDeclaration() &&
          variable.getName().starts_with(builtInPrefix));
}

/// The name of the built-in that `variable` reads; empty if there is none.
static StringRef findBuiltIn(const GlobalVariable &variable) {
  if (variable.getAddressSpace() == spv::Output)
    return "";
  SmallVector<MDNode *> decorations;
  variable.getMetadata(mlir::gmir::GMIRDialect::decorationsAttrName,
                       decorations);
  for (MDNode *node : decorations) {
    auto getNumber = [&](unsigned i) {
      return mdconst::extract<ConstantInt>(node->getOperand(i))
          ->getLimitedValue(UINT32_MAX);
    };
    if (node->getNumOperands() == 2 &&
        getNumber(0) == to_underlying(mlir::spirv::Decoration::BuiltIn))
      if (const spv::EnumerantInfo *info =
              spv::findEnumerant("BuiltIn", getNumber(1)))
        return info->name;
  }
  StringRef name = variable.getName().split('.').first;
  return name.consume_front(builtInPrefix) ? name : "";
}

/// Makes `use` read through `copy`, which is in another address space. Gives an
/// instruction that cannot, or null.
static Instruction *redirect(Use &use, Value *copy) {
  auto *user = cast<Instruction>(use.getUser());
  if (isa<LoadInst>(user) ||
      (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
    use.set(copy);
    return nullptr;
  }
  IRBuilder<> builder(user);
  if (auto *address = dyn_cast<GetElementPtrInst>(user)) {
    copy = builder.CreateGEP(address->getSourceElementType(), copy,
                             SmallVector<Value *>(address->indices()));
  } else if (!isa<AddrSpaceCastInst>(user)) {
    // A shader's accesses are traced through any cast.
    use.set(builder.CreateAddrSpaceCast(copy, use->getType()));
    return use->getType()->getPointerAddressSpace() == spv::Generic ||
                   user->getModule()->getTargetTriple().isSPIRVLogical()
               ? nullptr
               : user;
  }
  for (Use &next : make_early_inc_range(user->uses()))
    if (Instruction *culprit = redirect(next, copy))
      return culprit;
  user->eraseFromParent();
  return nullptr;
}

static Value *createCopy(GlobalVariable &variable, Function &function) {
  Type *type = variable.getValueType();
  IRBuilder<> builder(&function.front().front());
  Value *copy = builder.CreateAlloca(type);
  if (StringRef name = findBuiltIn(variable); !name.empty()) {
    builder.CreateStore(spv::callNew(builder, builtInPrefix + name, type, {}),
                        copy);
  } else if (variable.getAddressSpace() == spv::Input) {
    builder.CreateStore(
        spv::callNew(builder, "llvm.spv.variable.load", type, &variable), copy);
  } else {
    for (BasicBlock &block : function) {
      if (!isa<ReturnInst>(block.back()))
        continue;
      builder.SetInsertPoint(&block.back());
      spv::callNew(builder, "llvm.spv.variable.store", builder.getVoidTy(),
                   {&variable, builder.CreateLoad(type, copy)});
    }
  }
  return copy;
}

LogicalResult spv::lowerInterface(Module &module, const SourceMap &sources) {
  for (GlobalVariable &variable : module.globals()) {
    if (!isInterface(variable))
      continue;
    convertUsersOfConstantsToInstructions(&variable);
    SmallDenseMap<llvm::Function *, llvm::Value *> copies;
    for (Use *use : to_vector(make_pointer_range(variable.uses()))) {
      auto *user = dyn_cast<Instruction>(use->getUser());
      if (!user)
        continue;
      llvm::Value *&copy = copies[user->getFunction()];
      if (!copy)
        copy = createCopy(variable, *user->getFunction());
      if (Instruction *culprit = redirect(*use, copy))
        return sources.emitError(*culprit)
               << "the address of '" << variable.getName()
               << "' can only be read through";
    }
  }
  return success();
}
