//===- Interface.cpp - Inputs, outputs and built-in variables -------------===//

#include "mlir-gisel/spirv/Prepare.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "passes/spirv/Grammar.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using mlir::gmir::SourceMap;
using mlir::spirv::Decoration;
namespace spv = mlir::gmir::spv;

constexpr StringLiteral builtInPrefix = "__spirv_BuiltIn";

bool spv::isInterface(const GlobalVariable &variable) {
  return variable.getAddressSpace() == Input ||
         variable.getAddressSpace() == Output ||
         (variable.isDeclaration() &&
          variable.getName().starts_with(builtInPrefix));
}

/// The literal of a decoration that has one.
static std::optional<uint32_t> findDecoration(const GlobalVariable &variable,
                                              Decoration wanted) {
  SmallVector<MDNode *> decorations;
  variable.getMetadata(mlir::gmir::GMIRDialect::decorationsAttrName,
                       decorations);
  for (MDNode *node : decorations) {
    auto getNumber = [&](unsigned i) {
      return mdconst::extract<ConstantInt>(node->getOperand(i))
          ->getLimitedValue(UINT32_MAX);
    };
    if (node->getNumOperands() == 2 && getNumber(0) == to_underlying(wanted))
      return getNumber(1);
  }
  return std::nullopt;
}

/// The name of the built-in that `variable` reads; empty if there is none.
static StringRef findBuiltIn(const GlobalVariable &variable) {
  if (variable.getAddressSpace() == spv::Output)
    return "";
  if (auto number = findDecoration(variable, Decoration::BuiltIn))
    if (const spv::EnumerantInfo *info = spv::findEnumerant("BuiltIn", *number))
      return info->name;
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

static uint64_t countLocations(Type *type) {
  if (type->isArrayTy())
    return type->getArrayNumElements() *
           countLocations(type->getArrayElementType());
  if (type->isStructTy())
    return sum_of(map_range(type->subtypes(), countLocations));
  return type->getPrimitiveSizeInBits() > 128 ? 2 : 1;
}

/// clang gives a vector of three or four doubles only one of its two locations.
static bool overlap(const GlobalVariable &first, const GlobalVariable &second) {
  auto start = findDecoration(first, Decoration::Location),
       other = findDecoration(second, Decoration::Location);
  return start && other &&
         first.getAddressSpace() == second.getAddressSpace() &&
         all_of(ArrayRef{Decoration::Component, Decoration::Index},
                [&](Decoration kind) {
                  return findDecoration(first, kind).value_or(0) ==
                         findDecoration(second, kind).value_or(0);
                }) &&
         *start < *other + countLocations(second.getValueType()) &&
         *other < *start + countLocations(first.getValueType());
}

LogicalResult spv::lowerInterface(Module &module, const SourceMap &sources) {
  DenseMap<llvm::Function *, SmallVector<GlobalVariable *>> interfaces;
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
      if (!copy) {
        SmallVector<GlobalVariable *> &others = interfaces[user->getFunction()];
        for (GlobalVariable *other : others)
          if (overlap(*other, variable))
            return sources.emitError(*user)
                   << "the locations of '" << other->getName() << "' and '"
                   << variable.getName() << "' overlap";
        others.push_back(&variable);
        copy = createCopy(variable, *user->getFunction());
      }
      if (Instruction *culprit = redirect(*use, copy))
        return sources.emitError(*culprit)
               << "the address of '" << variable.getName()
               << "' can only be read through";
    }
  }
  return success();
}
