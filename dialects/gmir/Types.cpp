//===- Types.cpp - The types of gmir --------------------------------------===//

#include "dialects/gmir/Dialect.h"
#include "dialects/gmir/Limits.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::gmir;

/// Keeps where each member starts, so that no access costs a pass over them.
struct gmir::detail::StructTypeStorage : TypeStorage {
  using KeyTy = ArrayRef<Type>;

  KeyTy getAsKey() const { return members; }
  bool operator==(KeyTy key) const { return key == members; }

  static StructTypeStorage *construct(TypeStorageAllocator &allocator,
                                      KeyTy key) {
    SmallVector<uint64_t> starts = {0};
    for (Type member : key)
      starts.push_back(
          llvm::SaturatingAdd(starts.back(), getSizeInBits(member)));
    auto *storage =
        new (allocator.allocate<StructTypeStorage>()) StructTypeStorage();
    storage->members = allocator.copyInto(key);
    storage->starts = allocator.copyInto(ArrayRef(starts));
    return storage;
  }

  ArrayRef<Type> members;
  /// In bits. The last is the size of the struct.
  ArrayRef<uint64_t> starts;
};

static ArrayRef<uint64_t> getStarts(Type structure) {
  return static_cast<gmir::detail::StructTypeStorage *>(structure.getImpl())
      ->starts;
}

ArrayRef<Type> StructType::getMembers() const { return getImpl()->members; }

#define GET_TYPEDEF_CLASSES
#include "dialects/gmir/Types.cpp.inc"

void GMIRDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "dialects/gmir/Types.cpp.inc"
      >();
}

LogicalResult PointerType::verify(function_ref<InFlightDiagnostic()> emitError,
                                  unsigned addressSpace, unsigned width) {
  // The limits of LLVM's low-level types.
  if (width == 0 || !llvm::isUInt<16>(width) || !llvm::isUInt<24>(addressSpace))
    return emitError() << "pointer width or address space is out of range";
  return success();
}

LogicalResult HandleType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 StringRef, unsigned width,
                                 ArrayRef<Type> types, ArrayRef<unsigned>) {
  if (width != 32 && width != 64)
    return emitError() << "a handle has 32 or 64 bits";
  for (Type type : types)
    if (!isScalar(type) && !isa<NoneType>(type))
      return emitError() << type << " cannot be a parameter of a handle";
  return success();
}

LogicalResult StructType::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ArrayRef<Type> members) {
  Extent extent;
  for (Type member : members) {
    if (!isData(member) && !isa<PaddingType>(member))
      return emitError() << member << " cannot be a member of an aggregate";
    // All that walks a type relies on these limits.
    extent.addMembers(getExtent(member), 1);
    if (std::string problem = extent.checkObject(); !problem.empty())
      return emitError() << problem;
  }
  return success();
}

LogicalResult ArrayType::verify(function_ref<InFlightDiagnostic()> emitError,
                                unsigned, Type elementType) {
  return StructType::verify(emitError, elementType);
}

bool gmir::isScalar(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.isSignless() && integer.getWidth() != 0;
  return isa<PointerType, Float16Type, BFloat16Type, Float32Type, Float64Type>(
      type);
}

bool gmir::isVector(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getRank() == 1 && !vector.isScalable() &&
         llvm::isUInt<32>(vector.getDimSize(0)) &&
         isScalar(vector.getElementType());
}

bool gmir::isAggregate(Type type) { return isa<StructType, ArrayType>(type); }

bool gmir::isData(Type type) {
  return isScalar(type) || isVector(type) || isAggregate(type) ||
         isa<HandleType>(type);
}

static bool hasLanes(Type type) { return isScalar(type) || isVector(type); }

bool gmir::isIntLike(Type type) {
  return hasLanes(type) && isa<IntegerType>(getLaneType(type));
}

bool gmir::isBoolLike(Type type) {
  return hasLanes(type) && getLaneType(type).isInteger(1);
}

bool gmir::isPointerLike(Type type) {
  return hasLanes(type) && isa<PointerType>(getLaneType(type));
}

bool gmir::isFloatLike(Type type) {
  return hasLanes(type) && !isPointerLike(type) &&
         getIEEEType(type.getContext(), getLaneBits(type));
}

uint64_t gmir::getSizeInBits(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.getWidth();
  if (auto pointer = dyn_cast<PointerType>(type))
    return pointer.getWidth();
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getShape().front() * getSizeInBits(vector.getElementType());
  if (isa<Float32Type>(type))
    return 32;
  if (auto number = dyn_cast<FloatType>(type))
    return number.getWidth();
  if (auto array = dyn_cast<ArrayType>(type))
    return llvm::SaturatingMultiply<uint64_t>(
        array.getLength(), getSizeInBits(array.getElementType()));
  if (auto handle = dyn_cast<HandleType>(type))
    return handle.getWidth();
  return isa<StructType>(type) ? getStarts(type).back() : 0;
}

Type gmir::getLanesOf(Type lane, unsigned lanes) {
  return lanes == 1 ? lane : VectorType::get(lanes, lane);
}

Type gmir::withLaneType(Type type, Type lane) {
  unsigned length = getVectorLength(type);
  return length ? VectorType::get(length, lane) : lane;
}

Type gmir::withLaneBits(Type type, unsigned bits) {
  return withLaneType(type, IntegerType::get(type.getContext(), bits));
}

FloatType gmir::getIEEEType(MLIRContext *context, unsigned bits) {
  switch (bits) {
  case 16:
    return Float16Type::get(context);
  case 32:
    return Float32Type::get(context);
  case 64:
    return Float64Type::get(context);
  default:
    return {};
  }
}

const llvm::fltSemantics &gmir::getFloatSemantics(Type type) {
  if (auto number = dyn_cast<FloatType>(getLaneType(type)))
    return number.getFloatSemantics();
  return getIEEEType(type.getContext(), getLaneBits(type)).getFloatSemantics();
}

unsigned gmir::getNumMembers(Type aggregate) {
  if (auto array = dyn_cast<ArrayType>(aggregate))
    return array.getLength();
  return cast<StructType>(aggregate).getMembers().size();
}

Type gmir::getMemberType(Type aggregate, unsigned index) {
  if (auto array = dyn_cast<ArrayType>(aggregate))
    return array.getElementType();
  return cast<StructType>(aggregate).getMembers()[index];
}

std::pair<Type, uint64_t> gmir::findMember(Type aggregate,
                                           ArrayRef<int64_t> path) {
  Type type = aggregate;
  uint64_t offset = 0;
  for (int64_t index : path) {
    if (!isAggregate(type) || index < 0 || index >= getNumMembers(type))
      return {};
    if (auto array = dyn_cast<ArrayType>(type))
      offset += index * getSizeInBits(array.getElementType());
    else
      offset += getStarts(type)[index];
    type = getMemberType(type, index);
  }
  return {type, offset};
}
