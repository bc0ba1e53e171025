//===- SPIRVTarget.cpp - How SPIR-V holds and stores values ---------------===//

#include "passes/spirv/SPIRVTarget.h"

using namespace mlir;
using namespace mlir::gmir;
using spv::SPIRVTarget;

SPIRVTarget::SPIRVTarget(MLIRContext *context, const Features &features,
                         FloatModes modes)
    : Target(context, modes), features(features) {
  addMoveClauses();
  addIntegerClauses();
  addFloatClauses();
  addMemoryClauses();
  addGroupClauses();
  addExcuses();
}

bool SPIRVTarget::isHoldable(Type type) const {
  if (!isAggregate(type))
    return isa<HandleType>(type) || features.hasLanes(type);
  if (getNumMembers(type) == 0 || getNumMembers(type) > maxMembers)
    return false;
  if (auto array = dyn_cast<ArrayType>(type))
    return isHoldable(array.getElementType());
  return llvm::all_of(cast<StructType>(type).getMembers(),
                      [this](Type member) { return isHoldable(member); });
}

bool SPIRVTarget::canPin(Type type) const {
  // ArrayLength reads the address of a buffer.
  return isHoldable(type) || (features.isShader && isa<PointerType>(type));
}

Type SPIRVTarget::getLaneHolder(Type lane) const {
  if (isHoldable(lane))
    return lane;
  unsigned bits = getSizeInBits(lane);
  if (bits > getWidestInteger() || (isa<PointerType>(lane) && bits > wordBits))
    return {};
  return IntegerType::get(getContext(), features.hasInteger(bits)
                                            ? bits
                                            : llvm::alignTo(bits, wordBits));
}

void SPIRVTarget::addPieces(Type type, unsigned offset, Layout &pieces) const {
  Type lane = getLaneType(type), holder = getLaneHolder(lane);
  unsigned bits = getSizeInBits(lane);
  for (unsigned left = getNumLanes(type); left;) {
    unsigned count = 1;
    if (holder) {
      if (!isa<PointerType>(holder))
        count = features.getLongestVector(left);
      pieces.push_back(
          {getLanesOf(holder, count), offset, count * bits, /*isSpread=*/true});
    } else {
      // A shader that only passes pointers around should not need i64.
      unsigned step = isa<PointerType>(lane) ? wordBits : getWidestInteger();
      for (unsigned done = 0; done < bits; done += step) {
        unsigned length = std::min(step, bits - done);
        pieces.push_back(
            {IntegerType::get(getContext(), llvm::alignTo(length, wordBits)),
             offset + done, length});
      }
    }
    offset += count * bits;
    left -= count;
  }
}

unsigned SPIRVTarget::getLanesPerOp(const Key &key) const {
  using namespace opcodes;
  bool converts = llvm::is_contained(
      {FPExt, FPTrunc, UIToFP, SIToFP, FPToUI, FPToSI}, key.opcode);
  // OpenCL's reductions take only scalars.
  if (key.opcode == GroupReduce && !features.isShader)
    return 1;
  for (Type type : key.types) {
    if (!type)
      continue;
    Type holder = getLaneHolder(getLaneType(type));
    // PoCL cannot link a conversion of a vector of halves.
    if (!holder || isPointerLike(type) ||
        (converts && holder.isF16() && !features.isShader))
      return 1;
  }
  return features.getLongestVector(key.getLength());
}

bool SPIRVTarget::isNative(const Key &key) const {
  return llvm::all_of(
             key.types,
             [this](Type type) { return !type || isHoldable(type); }) &&
         (key.getLength() == 0 || getLanesPerOp(key) > 1);
}

Type SPIRVTarget::getAccessType(const Key &key, uint64_t bytes,
                                uint64_t align) const {
  uint64_t most = std::min(llvm::bit_floor(bytes), align);
  Type unit = getLaneType(key.memoryType);
  uint64_t bits = getSizeInBits(unit);
  if (!isHoldable(unit) || bits == 1 || bits > 8 * most || key.isAtomic) {
    if (!features.hasInteger(bits) || bits > 8 * most)
      bits = std::min<uint64_t>(8 * most, getWidestInteger());
    unit = IntegerType::get(getContext(), bits);
  }
  if (!isHoldable(unit) || isa<PointerType, HandleType>(unit) || key.isAtomic)
    return unit;
  return getLanesOf(unit, features.getLongestVector(8 * bytes / bits));
}

Type SPIRVTarget::getAccessRegister(Type stored) const {
  return isHoldable(stored) ? stored : Target::getAccessRegister(stored);
}
