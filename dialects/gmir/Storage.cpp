//===- Storage.cpp - How a type lies in memory ----------------------------===//

#include "dialects/gmir/Storage.h"

using namespace mlir;
using namespace mlir::gmir;

uint64_t gmir::getStoredBytes(Type type) {
  if (auto padding = dyn_cast<PaddingType>(type))
    return padding.getBytes();
  if (auto array = dyn_cast<ArrayType>(type))
    return llvm::SaturatingMultiply<uint64_t>(
        array.getLength(), getStoredBytes(array.getElementType()));
  auto structure = dyn_cast<StructType>(type);
  if (!structure)
    return llvm::divideCeil(getSizeInBits(type), 8);
  uint64_t bytes = 0;
  for (Type member : structure.getMembers())
    bytes = llvm::SaturatingAdd(bytes, getStoredBytes(member));
  return bytes;
}

SmallVector<StoredMember> gmir::getStoredMembers(StructType type) {
  SmallVector<StoredMember> members;
  uint64_t offset = 0;
  for (Type member : type.getMembers()) {
    if (!isa<PaddingType>(member))
      members.push_back({member, offset});
    offset += getStoredBytes(member);
  }
  return members;
}

static void addLeaves(Type type, uint64_t offset,
                      SmallVectorImpl<StoredMember> &leaves) {
  if (getSizeInBits(type) == 0)
    return;
  if (!isAggregate(type))
    return leaves.push_back({type, offset});
  for (unsigned i = 0, count = getNumMembers(type); i < count; ++i) {
    addLeaves(getMemberType(type, i), offset, leaves);
    offset += getStoredBytes(getMemberType(type, i));
  }
}

SmallVector<StoredMember> gmir::getStoredLeaves(Type type) {
  SmallVector<StoredMember> leaves;
  addLeaves(type, 0, leaves);
  return leaves;
}

StructType gmir::getPaddedStruct(MLIRContext *context,
                                 ArrayRef<StoredMember> members,
                                 uint64_t size) {
  SmallVector<Type> types;
  uint64_t end = 0;
  auto padTo = [&](uint64_t offset) {
    if (offset > end)
      types.push_back(PaddingType::get(context, offset - end));
  };
  for (auto [type, offset] : members) {
    padTo(offset);
    types.push_back(type);
    end = offset + getStoredBytes(type);
  }
  padTo(size);
  return StructType::get(context, types);
}
