//===- Pointers.cpp - Typed pointers for a kernel -------------------------===//
//
// gmir's pointers are untyped and step through bytes, but an access needs a
// pointer to its type. Stepping through that type saves a product and a cast.
//
//===----------------------------------------------------------------------===//

#include "dialects/gmir/Storage.h"
#include "passes/spirv/addressing/Accesses.h"
#include "passes/spirv/convert/Functions.h"

using namespace mlir;
using namespace mlir::gmir;
using spv::FunctionConverter;

Value FunctionConverter::castPointer(Value pointer, Type type) {
  if (auto cast = pointer.getDefiningOp<spirv::BitcastOp>();
      cast && pointer.getType() != type)
    pointer = cast.getOperand();
  if (pointer.getType() == type)
    return pointer;
  Value &known = pointerCasts[{pointer, type}];
  if (!known) {
    OpBuilder::InsertionGuard guard(emitter);
    emitter.setInsertionPointAfterValue(pointer);
    known = spirv::BitcastOp::create(emitter, type, pointer);
  }
  return known;
}

/// OpenCL's plain accesses need a vector's whole alignment, and may write a
/// fourth lane after three.
Type spv::getPointee(GenericOp access, const Features &features) {
  auto memory = cast<MemoryAttr>(access.getPayload());
  Type type = Key::of(access).types[0];
  bool goesByLanes =
      !features.isShader && isVector(type) &&
      (memory.getAlign() < llvm::bit_ceil(getStoredBytes(type)) ||
       (isa<StoreOp>(access) && getNumLanes(type) == 3));
  return goesByLanes ? getLaneType(type) : type;
}

/// OpenCL.std has no volatile access, and PoCL cannot link one to halves.
bool spv::isWholeVector(GenericOp access) {
  auto memory = cast<MemoryAttr>(access.getPayload());
  return !getLaneType(memory.getType()).isF16() && !memory.isVolatile();
}

namespace {
/// An offset of `index * scale` bytes, where the index is signed.
struct ScaledIndex {
  explicit ScaledIndex(Value offset);

  Value index;
  uint64_t scale = 1;
  bool mayOverflow = false;
  /// Whether only the low word of `index` counts.
  bool isWord = false;
};
} // namespace

ScaledIndex::ScaledIndex(Value offset) : index(offset) {
  auto op = offset.getDefiningOp<GenericOp>();
  if (!isa_and_present<MulOp, ShlOp, AShrOp>(op))
    return;
  std::optional<APInt> number = getConstantBits(op->getOperand(1));
  if (isa<AShrOp>(op)) {
    // LLVM spells an `int` that it extends and scales as two shifts.
    auto raise = op->getOperand(0).getDefiningOp<ShlOp>();
    isWord = raise && offset.getType().isInteger(64) && number &&
             number->ule(32) && getConstantBits(raise->getOperand(1)) == 32;
    if (isWord) {
      index = raise->getOperand(0);
      scale = uint64_t{1} << (32 - number->getZExtValue());
    }
    return;
  }
  if (!number || (isa<ShlOp>(op) && number->uge(number->getBitWidth())))
    return;
  index = op->getOperand(0);
  scale = isa<MulOp>(op) ? number->getZExtValue()
                         : uint64_t{1} << number->getZExtValue();
  mayOverflow = !has(op.getFlags(), Flags::nsw);
}

/// An access chain extends its index by itself.
static Value skipSignExtension(Value index) {
  auto extension = index.getDefiningOp<SExtOp>();
  return extension && !isBoolLike(extension.getValue().getType())
             ? extension.getValue()
             : index;
}

static uint64_t getStride(Type pointee) {
  return llvm::bit_ceil(getStoredBytes(pointee));
}

/// Tells all pointees apart, so that the order of a use list decides nothing.
static auto getPreference(Type pointee) {
  auto pointer = dyn_cast<PointerType>(pointee);
  return std::tuple(getStride(pointee), getNumLanes(pointee),
                    isa<FloatType>(getLaneType(pointee)),
                    pointer ? 1 + pointer.getAddressSpace() : 0);
}

/// Either may be null.
static Type choosePreferred(Type first, Type second) {
  return second && (!first || getPreference(second) > getPreference(first))
             ? second
             : first;
}

/// The type that the accesses through `address` prefer, of those that `fits`.
static Type findPointee(Value address, const spv::Features &features,
                        function_ref<bool(Type)> fits) {
  Type pointee;
  for (OpOperand &use : address.getUses()) {
    auto access = dyn_cast<GenericOp>(use.getOwner());
    if (!isa_and_present<LoadOp, StoreOp>(access) ||
        &spv::getAddressOperand(access) != &use)
      continue;
    if (Type own = getPointee(access, features); fits(own))
      pointee = choosePreferred(pointee, own);
  }
  return pointee;
}

/// The type that `sum` steps through; null for bytes. If nothing is accessed
/// there, it is that of the sums that go on from it, up to `depth` further.
static Type findStep(PtrAddOp sum, const spv::Features &features,
                     unsigned depth = 1) {
  std::optional<APInt> bytes = getConstantBits(sum->getOperand(1));
  ScaledIndex scaled(sum->getOperand(1));
  auto fits = [&](Type own) {
    return bytes ? bytes->urem(getStride(own)) == 0
                 : scaled.scale == getStride(own);
  };
  Type pointee = findPointee(sum, features, fits);
  if (pointee || !depth)
    return pointee;
  for (Operation *user : sum->getUsers())
    if (auto next = dyn_cast<PtrAddOp>(user))
      if (Type own = findStep(next, features, depth - 1); own && fits(own))
        pointee = choosePreferred(pointee, own);
  return pointee;
}

Value spv::findVectorIndex(GenericOp access, const Features &features) {
  Type type = Key::of(access).types[0];
  auto sum = getAddressOperand(access).get().getDefiningOp<PtrAddOp>();
  if (!sum || getPointee(access, features) == type || !isWholeVector(access))
    return {};
  ScaledIndex scaled(sum->getOperand(1));
  return scaled.scale == getStoredBytes(type) && !scaled.isWord &&
                 scaled.index.getType().isInteger(features.pointerBits)
             ? scaled.index
             : Value();
}

/// The lane that accesses by an index from `sum`'s base go by; or null.
static Type findIndexedLane(PtrAddOp sum, const spv::Features &features) {
  auto access =
      sum->hasOneUse() ? dyn_cast<GenericOp>(*sum->user_begin()) : GenericOp();
  return isa_and_present<LoadOp, StoreOp>(access) &&
                 spv::getAddressOperand(access).get() == sum &&
                 findVectorIndex(access, features)
             ? getPointee(access, features)
             : Type();
}

Type spv::choosePointee(BlockArgument parameter, const Features &features) {
  Type pointee = findPointee(parameter, features, [](Type) { return true; });
  for (Operation *user : parameter.getUsers())
    if (auto sum = dyn_cast<PtrAddOp>(user))
      for (Type own : {findStep(sum, features), findIndexedLane(sum, features)})
        pointee = choosePreferred(pointee, own);
  // OpenCL 1.2 lets no kernel take a pointer to a pointer.
  return pointee && !isPointerLike(pointee) ? pointee : Type();
}

Value FunctionConverter::convertPtrAdd(PtrAddOp op) {
  Value base = get(op->getOperand(0)), offset = op->getOperand(1);
  bool isInBounds = has(op.getFlags(), Flags::inbounds);
  auto step = [&](Type pointer, Value index) {
    return castPointer(
        emitter.emit(isInBounds ? "InBoundsPtrAccessChain" : "PtrAccessChain",
                     pointer, {castPointer(base, pointer), index}),
        getResultType(op));
  };

  std::optional<APInt> bytes = getConstantBits(offset);
  ScaledIndex scaled(offset);
  Type pointee = findStep(op, features);
  if (!pointee)
    return step(base.getType(), get(skipSignExtension(offset)));

  Type pointer =
      emitter.getPointerType(emitter.convertType(pointee),
                             cast<PointerType>(op.getType()).getAddressSpace());
  if (bytes)
    return step(pointer, emitter.constant(
                             offset.getType(),
                             bytes->ashr(llvm::Log2_64(getStride(pointee)))));
  isInBounds &= !scaled.mayOverflow;
  return step(pointer, scaled.isWord
                           ? emitter.emit("UConvert", emitter.getI32Type(),
                                          get(scaled.index))
                           : get(skipSignExtension(scaled.index)));
}
