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
Type FunctionConverter::getPointee(GenericOp access) const {
  auto memory = cast<MemoryAttr>(access.getPayload());
  Type type = Key::of(access).types[0];
  bool goesByLanes =
      !features.isShader && isVector(type) &&
      (memory.getAlign() < llvm::bit_ceil(getStoredBytes(type)) ||
       (isa<StoreOp>(access) && getNumLanes(type) == 3));
  return goesByLanes ? getLaneType(type) : type;
}

namespace {
/// An offset of `index * scale` bytes, where the index is signed.
struct ScaledIndex {
  explicit ScaledIndex(Value offset);

  Value index;
  uint64_t scale = 1;
  bool mayOverflow = false;
};
} // namespace

ScaledIndex::ScaledIndex(Value offset) : index(offset) {
  auto op = offset.getDefiningOp<GenericOp>();
  if (!isa_and_present<MulOp, ShlOp>(op))
    return;
  std::optional<APInt> number = getConstantBits(op->getOperand(1));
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
  Type pointee;
  for (OpOperand &use : op->getUses()) {
    auto access = dyn_cast<GenericOp>(use.getOwner());
    if (!isa_and_present<LoadOp, StoreOp>(access) ||
        &getAddressOperand(access) != &use)
      continue;
    Type own = getPointee(access);
    bool fits = bytes ? bytes->urem(getStride(own)) == 0
                      : scaled.scale == getStride(own);
    if (fits && (!pointee || getPreference(own) > getPreference(pointee)))
      pointee = own;
  }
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
  return step(pointer, get(skipSignExtension(scaled.index)));
}
