//===- Variables.cpp - Chooses the types of a shader's variables ----------===//

#include "passes/spirv/addressing/Variables.h"
#include "dialects/gmir/Storage.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

/// The width of a constant buffer's rows, which no short vector may cross.
constexpr uint64_t rowBytes = 16;

ObjectAttr spv::getObjectOf(Operation *variable) {
  auto global = dyn_cast<GlobalOp>(variable);
  return global ? global.getObject() : cast<AllocaOp>(variable).getObject();
}

unsigned spv::getSpaceOf(Operation *variable) {
  auto global = dyn_cast<GlobalOp>(variable);
  return global ? global.getAddressSpace() : Function;
}

Value spv::takeAddress(GlobalOp global, FuncOp func) {
  auto builder = OpBuilder::atBlockBegin(&func.front());
  Operation *op = createOp(
      *cast<GMIRDialect>(func->getDialect()), global.getLoc(),
      Opcode::AddressOf,
      builder.getType<PointerType>(global.getAddressSpace(), 2 * wordBits), {},
      FlatSymbolRefAttr::get(global));
  return builder.insert(op)->getResult(0);
}

uint64_t Access::getAlign() const {
  return std::max(getMemory().getAlign(),
                  llvm::MinAlign(address.bytes.getStride(),
                                 address.bytes.constant | rowBytes));
}

bool spv::staysWithin(const Offset &offset, uint64_t size) {
  std::optional<int64_t> reach = offset.getReach();
  return reach && offset.constant >= 0 &&
         static_cast<uint64_t>(offset.constant + *reach) < size;
}

/// Whether `memory` is that of an atomic that computes on floats.
static bool updatesFloat(MemoryAttr memory) {
  return isa<FloatType>(memory.getType()) &&
         bitEnumContainsAll(memory.getFlags(),
                            MemoryFlags::load | MemoryFlags::store);
}

/// The largest element of at most `limit` bytes that starts at `offset`.
static std::optional<Element> findElement(Type type, Offset offset,
                                          uint64_t limit) {
  Element element;
  auto isAtStart = [&] { return offset.constant == 0 && offset.steps.empty(); };
  while (isAggregate(type) || !isAtStart() || getStoredBytes(type) > limit) {
    if (auto structure = dyn_cast<StructType>(type)) {
      SmallVector<StoredMember> members = getStoredMembers(structure);
      int64_t index =
          llvm::partition_point(members,
                                [&](const StoredMember &member) {
                                  return static_cast<int64_t>(member.offset) <=
                                         offset.constant;
                                }) -
          members.begin() - 1;
      if (index < 0)
        return std::nullopt;
      element.path.push_back({index});
      offset.constant -= static_cast<int64_t>(members[index].offset);
      type = members[index].type;
    } else if (isScalar(type)) {
      return std::nullopt;
    } else {
      bool isLane = isVector(type);
      unsigned length = getNumLanes(type);
      type = isLane ? getLaneType(type) : getMemberType(type, 0);
      element.path.push_back(
          offset.takeMultiples(static_cast<int64_t>(getStoredBytes(type))));
      if (isLane && !staysWithin(element.path.back(), length))
        return std::nullopt;
    }
    if (!staysWithin(offset, getStoredBytes(type)))
      return std::nullopt;
  }
  element.type = type;
  return element;
}

SmallVector<Element> spv::findElements(Type type, const Offset &offset,
                                       MemoryAttr memory) {
  SmallVector<Element> elements;
  for (uint64_t done = 0, size = getStoredBytes(memory.getType());
       done < size;) {
    std::optional<Element> element =
        findElement(type, offset + done, size - done);
    // An array of bytes is raw memory, which words serve better.
    if (!element ||
        (getLaneBits(element->type) == 8 && getLaneBits(memory.getType()) > 8))
      return {};
    done += getStoredBytes(element->type);
    elements.push_back(std::move(*element));
  }
  if (memory.isAtomic() &&
      (elements.size() != 1 ||
       !(elements.front().type.isInteger() ||
         (updatesFloat(memory) && elements.front().type == memory.getType()))))
    return {};
  return elements;
}

/// The scalar that stands for `lane` in memory, or null.
static Type getStorableLane(Type lane, const Features &features) {
  unsigned bits = getSizeInBits(lane);
  if (bits != 1 && features.hasLanes(lane))
    return lane;
  return features.hasInteger(bits) ? IntegerType::get(lane.getContext(), bits)
                                   : Type();
}

/// `type` made of legal scalars and vectors at the same offsets, or null.
static Type getStorableType(Type type, bool keepsVectors,
                            const Features &features) {
  MLIRContext *context = type.getContext();
  if (auto structure = dyn_cast<StructType>(type)) {
    SmallVector<StoredMember> members = getStoredMembers(structure);
    for (StoredMember &member : members) {
      member.type = getStorableType(member.type, keepsVectors, features);
      if (!member.type || getStoredBytes(member.type) == 0)
        return {};
    }
    return members.empty()
               ? Type()
               : getPaddedStruct(context, members, getStoredBytes(type));
  }
  if (auto array = dyn_cast<ArrayType>(type)) {
    Type element =
        getStorableType(array.getElementType(), keepsVectors, features);
    return element && getStoredBytes(element)
               ? ArrayType::get(context, array.getLength(), element)
               : Type();
  }
  Type lane = getStorableLane(getLaneType(type), features);
  if (!lane)
    return {};
  Type same = getLanesOf(lane, getNumLanes(type));
  if (isScalar(same) || (keepsVectors && features.hasLanes(same)))
    return same;
  return ArrayType::get(context, getNumLanes(type), lane);
}

/// The alignment of `type` by Vulkan's rules for a block, in which aggregates
/// are aligned to at least `least`. Zero if the type breaks them.
static uint64_t getBlockAlign(Type type, uint64_t least) {
  if (!isAggregate(type))
    return llvm::bit_ceil(getStoredBytes(type));
  if (auto array = dyn_cast<ArrayType>(type)) {
    uint64_t own = getBlockAlign(array.getElementType(), least),
             align = std::max(own, least);
    return own && getStoredBytes(array.getElementType()) % align == 0 ? align
                                                                      : 0;
  }
  uint64_t align = least, free = 0;
  for (auto [member, offset] : getStoredMembers(cast<StructType>(type))) {
    uint64_t own = getBlockAlign(member, least), size = getStoredBytes(member);
    if (!own || offset < free)
      return 0;
    if (offset % own) {
      // A vector may lie anywhere within a row.
      if (!isVector(member) || 8 * offset % getLaneBits(member) ||
          offset % rowBytes + size > rowBytes)
        return 0;
      own = rowBytes;
    }
    align = std::max(align, own);
    free =
        isAggregate(member) ? llvm::alignTo(offset + size, own) : offset + size;
  }
  return align;
}

/// The one scalar that all accesses are aligned runs of, or null.
static Type getCommonLane(ArrayRef<Access> accesses, const Features &features) {
  Type common;
  for (const Access &access : accesses) {
    Type stored = access.getMemory().getType();
    if (access.getMemory().isAtomic() && !updatesFloat(access.getMemory()))
      stored = IntegerType::get(stored.getContext(), getSizeInBits(stored));
    Type lane = getStorableLane(getLaneType(stored), features);
    if (!lane || (common && common != lane) ||
        access.getAlign() < getStoredBytes(lane))
      return {};
    common = lane;
  }
  return common;
}

Type spv::chooseVariableType(Type declared, unsigned addressSpace,
                             ArrayRef<Access> accesses,
                             const Features &features) {
  for (bool keepsVectors : {true, false}) {
    Type type = getStorableType(declared, keepsVectors, features);
    if (!type || (isBlock(addressSpace) &&
                  !getBlockAlign(type, addressSpace == Uniform ? rowBytes : 1)))
      continue;
    if (llvm::all_of(accesses, [&](const Access &access) {
          return !findElements(type, access.address.bytes, access.getMemory())
                      .empty();
        }))
      return type;
  }

  Type unit = getCommonLane(accesses, features);
  if (!unit || addressSpace == Uniform)
    unit = IntegerType::get(declared.getContext(), wordBits);
  if (addressSpace == Uniform)
    unit = VectorType::get(4, unit);
  // Only the host knows where a storage buffer ends.
  uint64_t size = addressSpace == StorageBuffer ? 0 : getStoredBytes(declared);
  return ArrayType::get(declared.getContext(),
                        llvm::divideCeil(size, getStoredBytes(unit)), unit);
}
