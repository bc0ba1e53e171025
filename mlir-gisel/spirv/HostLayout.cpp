//===- HostLayout.cpp - HLSL's packing of resources -----------------------===//
//
// A vector of three lanes takes only their bytes. In a structured buffer, a
// member is aligned as its scalars are. A constant buffer has rows of 16 bytes,
// which no short vector crosses, and in which each aggregate and each element
// of an array starts a new one.
//
//===----------------------------------------------------------------------===//

#include "dialects/gmir/Storage.h"
#include "mlir-gisel/spirv/Prepare.h"
#include "mlir-gisel/translate/Types.h"

using namespace mlir;
using namespace mlir::gmir;
using spv::isPadding;

constexpr uint64_t rowBytes = 16;

namespace {
/// The same members, as LLVM's addresses count them and as the host does.
struct Layouts {
  Type own, host;
  /// That of the widest scalar.
  uint64_t align = 1;
};

class Packer {
public:
  Packer(const llvm::DataLayout &layout, const SourceMap &sources,
         unsigned addressSpace)
      : context(sources.locateFile().getContext()),
        types(context, layout, sources), layout(layout),
        addressSpace(addressSpace) {}

  Layouts packResource(llvm::Type *type);
  Layouts packElement(llvm::Type *type);

  /// What the IR does not say enough about; empty if nothing.
  StringRef problem;

private:
  Layouts packMatrix(llvm::ArrayType *type);
  Layouts pack(llvm::Type *type);
  Layouts packArray(llvm::ArrayType *type);
  Layouts packStruct(llvm::StructType *type, ArrayRef<uint64_t> stated = {});
  uint64_t place(llvm::StructType *type, llvm::Type *member,
                 const Layouts &packed, uint64_t end) const;
  SmallVector<uint64_t> getStatedOffsets(llvm::StructType *type);
  uint64_t getSize(llvm::Type *type) const {
    return layout.getTypeAllocSize(type).getKnownMinValue();
  }

  MLIRContext *context;
  TypeTranslator types;
  const llvm::DataLayout &layout;
  unsigned addressSpace;
  /// Whether this is a constant buffer of clang's.
  bool hasRows = false;
};
} // namespace

/// Whether clang marks such a struct as packed says nothing of its layout.
static bool isFromHLSL(llvm::StructType *type) {
  return type->hasName() && (type->getName().starts_with("struct.") ||
                             type->getName().starts_with("class."));
}

/// Where `member` of `type` starts, if the members in front reach to `end`.
uint64_t Packer::place(llvm::StructType *type, llvm::Type *member,
                       const Layouts &packed, uint64_t end) const {
  uint64_t start = llvm::alignTo(end, packed.align);
  if (hasRows)
    return member->isAggregateType() ||
                   start % rowBytes + getStoredBytes(packed.host) > rowBytes
               ? llvm::alignTo(end, rowBytes)
               : start;
  if (isFromHLSL(type))
    return start;
  return type->isPacked() ? end
                          : llvm::alignTo(end, layout.getABITypeAlign(member));
}

Layouts Packer::packStruct(llvm::StructType *type, ArrayRef<uint64_t> stated) {
  SmallVector<StoredMember> own, host;
  uint64_t end = 0, align = 1;
  const llvm::StructLayout *offsets = layout.getStructLayout(type);
  for (auto [index, member] : llvm::enumerate(type->elements())) {
    Layouts packed = pack(member);
    if (isa<PaddingType>(packed.own)) {
      end += hasRows ? 0 : getSize(member);
      continue;
    }
    uint64_t start = stated.empty() ? place(type, member, packed, end)
                                    : std::max(stated[index], end);
    own.push_back({packed.own, offsets->getElementOffset(index)});
    host.push_back({packed.host, start});
    auto *vector = dyn_cast<llvm::FixedVectorType>(member);
    bool isTight = member->isAggregateType() ||
                   (vector && (vector->getNumElements() == 3 ||
                               addressSpace == spv::PushConstant));
    end = start + (isTight ? getStoredBytes(packed.host) : getSize(member));
    align = std::max(align, packed.align);
  }
  if (!hasRows && isFromHLSL(type))
    end = llvm::alignTo(end, align);
  else if (!type->isPacked())
    end = llvm::alignTo(end, layout.getABITypeAlign(type));
  return {getPaddedStruct(context, own, getSize(type)),
          getPaddedStruct(context, host, end), align};
}

Layouts Packer::packElement(llvm::Type *type) {
  Layouts each = pack(type);
  uint64_t size = getSize(type), stride = size;
  if (hasRows)
    stride = llvm::alignTo(getStoredBytes(each.host), rowBytes);
  else if (type->isAggregateType() ||
           (isVector(each.host) && getNumLanes(each.host) == 3))
    stride = getStoredBytes(each.host);
  if (isa<PaddingType>(each.own)) {
    each.own = each.host = StructType::get(context, each.own);
  } else if (size != getStoredBytes(each.own) ||
             stride != getStoredBytes(each.host)) {
    each.own = getPaddedStruct(context, {{each.own, 0}}, size);
    each.host = getPaddedStruct(context, {{each.host, 0}}, stride);
  }
  return each;
}

/// Each column starts a row.
Layouts Packer::packMatrix(llvm::ArrayType *type) {
  Layouts lane = pack(type->getElementType());
  unsigned length = type->getNumElements(), side = length == 9 ? 3 : 4;
  if (length != side * side)
    problem = "the shape of a matrix, unless it is 3x3 or 4x4";
  Type column = ArrayType::get(context, side, lane.own);
  uint64_t size = getStoredBytes(column);
  auto join = [&](uint64_t stride) {
    Type padded = getPaddedStruct(context, {{column, 0}}, stride);
    return StructType::get(context,
                           {ArrayType::get(context, side - 1, padded), column});
  };
  if (size % rowBytes == 0 || length != side * side) {
    Type whole = ArrayType::get(context, length, lane.own);
    return {whole, whole, lane.align};
  }
  return {join(size), join(llvm::alignTo(size, rowBytes)), lane.align};
}

Layouts Packer::packArray(llvm::ArrayType *type) {
  llvm::Type *element = type->getElementType();
  unsigned length = type->getNumElements();
  // clang pads any other array of scalars.
  if (hasRows && length > 1 && !element->isAggregateType() &&
      !element->isVectorTy())
    return packMatrix(type);
  Layouts each = packElement(element);
  auto repeat = [&](Type own, unsigned count) {
    return ArrayType::get(context, count, own);
  };
  // clang puts the last element of an array that it has padded behind that.
  bool isPadded = llvm::any_of(element->subtypes().take_back(), isPadding);
  Layouts last = hasRows && length && !isPadded ? pack(element) : each;
  if (getStoredBytes(last.host) == getStoredBytes(each.host))
    return {repeat(each.own, length), repeat(each.host, length), each.align};
  if (length == 1)
    return last;
  // What follows may share the row of the last element.
  return {StructType::get(context, {repeat(each.own, length - 1), last.own}),
          StructType::get(context, {repeat(each.host, length - 1), last.host}),
          each.align};
}

Layouts Packer::pack(llvm::Type *type) {
  if (auto *structure = dyn_cast<llvm::StructType>(type);
      structure && structure->isSized())
    return packStruct(structure);
  if (auto *array = dyn_cast<llvm::ArrayType>(type);
      array && array->isSized() && llvm::isUInt<32>(array->getNumElements()))
    return packArray(array);
  Type stored = types.getStoredType(type);
  return {
      stored, stored,
      std::max<uint64_t>(llvm::bit_floor(type->getScalarSizeInBits() / 8), 1)};
}

/// clang pads a constant buffer by rules of its own. Other padding shows
/// `packoffset`, and then clang's offsets are those that the source states.
SmallVector<uint64_t> Packer::getStatedOffsets(llvm::StructType *type) {
  SmallVector<uint64_t> offsets;
  uint64_t end = 0, next = 0;
  bool isStated = false, isOversized = false, hasOverlap = false;
  for (llvm::Type *member : type->elements()) {
    offsets.push_back(next);
    uint64_t size = layout.getTypeStoreSize(member).getKnownMinValue();
    if (!isPadding(member)) {
      isStated |=
          next != (member->isAggregateType()
                       ? llvm::alignTo(end, rowBytes)
                       : llvm::alignTo(end, layout.getABITypeAlign(member)));
      // clang cannot go back into the room that it has given an aggregate.
      hasOverlap |= isOversized && next == end;
      isOversized =
          member->isAggregateType() && getStoredBytes(pack(member).host) < size;
      end = next + size;
    }
    next += size;
  }
  if (isStated && hasOverlap)
    problem = "a packoffset right behind an aggregate that has three lanes";
  return isStated ? offsets : SmallVector<uint64_t>();
}

Layouts Packer::packResource(llvm::Type *type) {
  auto *structure = dyn_cast<llvm::StructType>(type);
  hasRows = structure && structure->hasName() && structure->isSized() &&
            structure->getName().contains("__cblayout_");
  return hasRows ? packStruct(structure, getStatedOffsets(structure))
                 : pack(type);
}

uint64_t spv::getHostStride(llvm::Type *element, const llvm::DataLayout &layout,
                            const SourceMap &sources) {
  return getStoredBytes(
      Packer(layout, sources, StorageBuffer).packElement(element).host);
}

LogicalResult spv::setHostTypes(const llvm::Module &module, ModuleOp translated,
                                const SourceMap &sources) {
  for (GlobalOp global : translated.getOps<GlobalOp>()) {
    if (!isBlock(global.getAddressSpace()))
      continue;
    Packer packer(module.getDataLayout(), sources, global.getAddressSpace());
    Layouts layouts = packer.packResource(
        module.getNamedGlobal(global.getName())->getValueType());
    if (!packer.problem.empty())
      return emitError(global.getLoc(), "cannot lay out the constant buffer '" +
                                            global.getName() +
                                            "', because clang's IR loses " +
                                            packer.problem);
    if (layouts.own == layouts.host)
      continue;
    global.setObjectAttr(ObjectAttr::get(global.getContext(), layouts.own,
                                         global.getObject().getAlign()));
    global->setAttr(GMIRDialect::hostTypeAttrName, TypeAttr::get(layouts.host));
  }
  return success();
}
