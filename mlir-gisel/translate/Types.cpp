//===- Types.cpp - Translates the types of LLVM IR ------------------------===//

#include "mlir-gisel/translate/Types.h"
#include "dialects/gmir/Storage.h"
#include "passes/legalize/Legalize.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::gmir;

Type TypeTranslator::findHandle(llvm::TargetExtType *type) {
  // The other targets that have such types keep them out of gmir's way.
  if (!type->getName().starts_with("spirv.") ||
      !type->getLayoutType()->isPointerTy())
    return {};
  SmallVector<Type> parameters;
  for (llvm::Type *own : type->type_params()) {
    llvm::Type *culprit = nullptr;
    Type parameter =
        own->isVoidTy() ? NoneType::get(context) : findType(own, culprit);
    if (!parameter || !(own->isVoidTy() || isScalar(parameter)))
      return {};
    parameters.push_back(parameter);
  }
  return HandleType::get(context, type->getName(),
                         layout.getTypeSizeInBits(type), parameters,
                         type->int_params());
}

Type TypeTranslator::findType(llvm::Type *type, llvm::Type *&culprit) {
  if (type->isIntegerTy())
    return IntegerType::get(context, type->getIntegerBitWidth());
  if (type->isBFloatTy())
    return BFloat16Type::get(context);
  if (type->isHalfTy() || type->isFloatTy() || type->isDoubleTy())
    return getIEEEType(context, type->getScalarSizeInBits());
  if (type->isPointerTy())
    return PointerType::get(context, type->getPointerAddressSpace(),
                            layout.getPointerTypeSizeInBits(type));

  if (auto *opaque = dyn_cast<llvm::TargetExtType>(type))
    if (Type handle = findHandle(opaque))
      return handle;

  SmallVector<Type> parts;
  if (isa<llvm::FixedVectorType, llvm::ArrayType, llvm::StructType>(type))
    for (llvm::Type *part : type->subtypes())
      if (!parts.emplace_back(findType(part, culprit)))
        return {};
  if (auto *vector = dyn_cast<llvm::FixedVectorType>(type))
    return VectorType::get(vector->getNumElements(), parts.front());
  if (type->isArrayTy() && llvm::isUInt<32>(type->getArrayNumElements()))
    return ArrayType::get(context, type->getArrayNumElements(), parts.front());
  if (type->isStructTy())
    return StructType::get(context, parts);
  culprit = type;
  return {};
}

Type TypeTranslator::translateType(llvm::Type *type, Location loc) {
  if (Type known = types.lookup(type))
    return known;
  llvm::Type *culprit = nullptr;
  Type own = findType(type, culprit);
  if (!own)
    emitError(loc,
              "the type " + llvm::to_string(*culprit) + " is not supported");
  else if (std::string problem = getExtent(own).checkValue(); !problem.empty())
    emitError(loc, problem);
  else
    return types[type] = own;
  return {};
}

Type TypeTranslator::getStoredType(llvm::Type *type) {
  if (auto *structure = dyn_cast<llvm::StructType>(type);
      structure && structure->isSized()) {
    const llvm::StructLayout *own = layout.getStructLayout(structure);
    SmallVector<StoredMember> members;
    for (auto [member, offset] :
         llvm::zip_equal(structure->elements(), own->getMemberOffsets()))
      if (Type stored = getStoredType(member); !isa<PaddingType>(stored))
        members.push_back({stored, offset.getKnownMinValue()});
    return getPaddedStruct(context, members,
                           own->getSizeInBytes().getKnownMinValue());
  }
  if (type->isArrayTy() && llvm::isUInt<32>(type->getArrayNumElements()))
    return ArrayType::get(context, type->getArrayNumElements(),
                          getAllocatedType(type->getArrayElementType()));
  // What gmir has no type for still takes its bytes.
  llvm::Type *culprit = nullptr;
  if (Type own = findType(type, culprit); own && !type->isStructTy())
    return own;
  return PaddingType::get(
      context,
      type->isSized() ? layout.getTypeAllocSize(type).getKnownMinValue() : 0);
}

Type TypeTranslator::getAllocatedType(llvm::Type *type) {
  Type stored = getStoredType(type);
  if (isa<PaddingType>(stored))
    return StructType::get(context, stored);
  uint64_t size = layout.getTypeAllocSize(type).getKnownMinValue();
  return size == getStoredBytes(stored)
             ? stored
             : getPaddedStruct(context, {{stored, 0}}, size);
}

ObjectAttr TypeTranslator::getObject(llvm::Type *type, llvm::Align align) {
  return ObjectAttr::get(context, getAllocatedType(type), align.value());
}
