//===- Types.cpp - The SPIR-V types of values and objects -----------------===//

#include "dialects/gmir/Storage.h"
#include "passes/spirv/convert/Emitter.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;
using spirv::Capability;
using spirv::StorageClass;

std::optional<StorageClass>
Emitter::getStorageClass(unsigned addressSpace) const {
  auto onlyIf = [](bool exists, StorageClass storage) {
    return exists ? std::optional(storage) : std::nullopt;
  };
  switch (addressSpace) {
  case Function:
    return StorageClass::Function;
  case Workgroup:
    return StorageClass::Workgroup;
  case CrossWorkgroup:
    return onlyIf(!features.isShader, StorageClass::CrossWorkgroup);
  case UniformConstant:
    return StorageClass::UniformConstant;
  case Input:
    return StorageClass::Input;
  case Output:
    return onlyIf(features.isShader, StorageClass::Output);
  case Generic:
    return onlyIf(!features.isShader, StorageClass::Generic);
  case Private:
    return onlyIf(features.isShader, StorageClass::Private);
  case StorageBuffer:
    return onlyIf(features.isShader, StorageClass::StorageBuffer);
  case Uniform:
    return onlyIf(features.isShader, StorageClass::Uniform);
  case PushConstant:
    return onlyIf(features.isShader, StorageClass::PushConstant);
  default:
    return std::nullopt;
  }
}

spirv::PointerType Emitter::getPointerType(Type pointee,
                                           unsigned addressSpace) {
  if (addressSpace == Generic)
    require(Capability::GenericPointer);
  // The conversion has refused any other address space before.
  return spirv::PointerType::get(
      pointee, getStorageClass(addressSpace).value_or(StorageClass::Function));
}

Type Emitter::convertType(Type type) {
  if (auto pointer = dyn_cast<PointerType>(type))
    return getPointerType(convertType(getIntegerType(features.int8 ? 8 : 32)),
                          pointer.getAddressSpace());
  if (isAggregate(type))
    return convertObjectType(type, Function);

  if (auto handle = dyn_cast<HandleType>(type))
    return convertHandle(handle);
  if (getVectorLength(type) > 4)
    require(Capability::Vector16);
  if (getLaneType(type).isBF16()) {
    require(Capability::BFloat16TypeKHR);
    return type;
  }
  bool isFloat = isa<FloatType>(getLaneType(type));
  unsigned bits = getLaneBits(type);
  if (isFloat)
    floatWidths.insert(bits);
  if (bits == 8)
    require(Capability::Int8);
  if (bits == 16)
    require(isFloat ? Capability::Float16 : Capability::Int16);
  if (bits == 64)
    require(isFloat ? Capability::Float64 : Capability::Int64);
  return type;
}

Type Emitter::convertObjectType(Type type, unsigned addressSpace) {
  bool isBlock = spv::isBlock(addressSpace);
  if (auto array = dyn_cast<ArrayType>(type)) {
    Type element = convertObjectType(array.getElementType(), addressSpace);
    unsigned stride = isBlock ? getStoredBytes(array.getElementType()) : 0;
    if (array.getLength() == 0 && addressSpace == StorageBuffer)
      return spirv::RuntimeArrayType::get(element, stride);
    return spirv::ArrayType::get(element, std::max(1U, array.getLength()),
                                 stride);
  }
  if (auto structure = dyn_cast<StructType>(type)) {
    SmallVector<Type> members;
    SmallVector<uint32_t> offsets;
    for (auto [member, offset] : getStoredMembers(structure)) {
      members.push_back(convertObjectType(member, addressSpace));
      if (isBlock)
        offsets.push_back(offset);
    }
    return spirv::StructType::get(members, offsets);
  }

  if (unsigned bits = getLaneBits(type); isBlock && bits < 32) {
    constexpr Capability bySpace[][2] = {
        {Capability::StorageBuffer8BitAccess,
         Capability::StorageBuffer16BitAccess},
        {Capability::UniformAndStorageBuffer8BitAccess,
         Capability::StorageUniform16},
        {Capability::StoragePushConstant8, Capability::StoragePushConstant16}};
    require(bySpace[addressSpace - StorageBuffer][bits == 16]);
  }
  return convertType(type);
}

namespace {
struct Extent {
  uint64_t size = 0;
  uint64_t align = 1;
};
} // namespace

/// The size and alignment that OpenCL gives `type`, if it has all its scalars
/// and vectors and puts them at their offsets.
static std::optional<Extent> measure(Type type, const Features &features) {
  if (auto array = dyn_cast<ArrayType>(type)) {
    std::optional<Extent> each = measure(array.getElementType(), features);
    if (!each || !array.getLength() ||
        each->size != getStoredBytes(array.getElementType()))
      return std::nullopt;
    return Extent{each->size * array.getLength(), each->align};
  }
  auto structure = dyn_cast<StructType>(type);
  if (!structure) {
    uint64_t size = llvm::bit_ceil(getStoredBytes(type));
    bool exists =
        isa<HandleType>(type) ||
        (features.hasLanes(type) && !isBoolLike(type) && !isPointerLike(type));
    return exists ? std::optional(Extent{size, size}) : std::nullopt;
  }
  Extent whole;
  for (auto [member, offset] : getStoredMembers(structure)) {
    std::optional<Extent> own = measure(member, features);
    if (!own || offset != llvm::alignTo(whole.size, own->align))
      return std::nullopt;
    whole = {offset + own->size, std::max(whole.align, own->align)};
  }
  whole.size = llvm::alignTo(whole.size, whole.align);
  return whole.size ? std::optional(whole) : std::nullopt;
}

Type Emitter::getObjectType(Type type) const {
  uint64_t size = getStoredBytes(type);
  if (std::optional<Extent> extent = measure(type, features);
      features.isShader || (extent && extent->size == size))
    return type;
  // The size of a kernel's argument must stay exact.
  unsigned unit = size % 4 && features.int8 ? 1 : 4;
  Type units = ArrayType::get(getContext(), llvm::divideCeil(size, unit),
                              IntegerType::get(getContext(), 8 * unit));
  return StructType::get(getContext(), units);
}
