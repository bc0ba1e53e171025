//===- AMDGPUTarget.cpp - How AMDGPU holds and stores values --------------===//

#include "passes/amdgpu/AMDGPUTarget.h"
#include "passes/amdgpu/Intrinsics.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
using namespace mlir::gmir;
using amdgpu::AMDGPUTarget;

AMDGPUTarget::AMDGPUTarget(MLIRContext *context, const Features &features,
                           FloatModes modes)
    : Target(context, modes), features(features),
      pair(VectorType::get(2, IntegerType::get(context, wordBits / 2))) {
  addMoveClauses();
  addIntegerClauses();
  addFloatClauses();
  addBFloatClauses();
  addMemoryClauses();
}

bool amdgpu::isRegisterSize(uint64_t bits) {
  uint64_t words = bits / wordBits;
  return bits % wordBits == 0 &&
         ((words >= 1 && words <= 12) || words == 16 || words == 32);
}

bool AMDGPUTarget::isHoldable(Type type) const {
  if (isa<RegisterType>(type))
    return true;
  if (isAggregate(type) || isa<HandleType>(type) || getVectorLength(type) == 1)
    return false;
  uint64_t size = getSizeInBits(type), laneBits = getLaneBits(type);
  if (!isa<VectorType>(type))
    return isRegisterSize(size) ||
           (!isa<PointerType>(type) && (size == 1 || size == 16));
  return isRegisterSize(size) && (laneBits == 32 || laneBits == 64 ||
                                  (laneBits == 16 && !isPointerLike(type)));
}

bool AMDGPUTarget::canPin(Type type) const {
  return isHoldable(type) ||
         (isa<IntegerType>(type) && getSizeInBits(type) < wordBits);
}

bool AMDGPUTarget::canSplitIntrinsic(StringRef name) const {
  return treatsWordsAlike(name);
}

void AMDGPUTarget::addPieces(Type type, unsigned offset, Layout &pieces) const {
  Type lane = getLaneType(type);
  Type word = IntegerType::get(getContext(), wordBits);
  unsigned laneBits = getSizeInBits(lane), size = getSizeInBits(type);
  auto cut = [&](Type piece, unsigned start, unsigned length) {
    unsigned step = getSizeInBits(piece);
    for (unsigned done = 0; done < length; done += step)
      pieces.push_back(
          {piece, offset + start + done, std::min(step, length - done)});
  };

  if (laneBits == 16 && isHoldable(lane)) {
    unsigned paired = llvm::alignDown(size, wordBits);
    cut(VectorType::get(2, lane), 0, paired);
    cut(lane, paired, size - paired);
  } else if (laneBits <= 64 && isHoldable(lane)) {
    cut(lane, 0, size);
  } else if (wordBits % laneBits == 0) {
    // Bytes, and smaller lanes that fit likewise, stay packed.
    cut(word, 0, size);
  } else {
    for (unsigned start = 0; start < size; start += laneBits)
      cut(word, start, laneBits);
  }
}

unsigned AMDGPUTarget::getLanesPerOp(const Key &key) const {
  return key.getLength() > 2 && table.lookup(key.withLanes(2)) ? 2 : 1;
}

bool AMDGPUTarget::canAccess(const Key &key, uint64_t bytes,
                             uint64_t align) const {
  if (!llvm::is_contained({1, 2, 4, 8, 12, 16, 32, 64}, bytes))
    return false;
  // LLVM gives these the alignment of an i128.
  bool isCooperative = features.cooperativeAtomics && bytes == 16 &&
                       align >= 8 &&
                       key.getAddressSpace() <= llvm::AMDGPUAS::GLOBAL_ADDRESS;
  if (key.isAtomic && !isCooperative && (bytes > 8 || align < bytes))
    return false;

  bool isWordAligned = align >= std::min<uint64_t>(bytes, 4);
  switch (key.getAddressSpace()) {
  case llvm::AMDGPUAS::LOCAL_ADDRESS:
  case llvm::AMDGPUAS::REGION_ADDRESS: {
    if (bytes > (features.wideLocal ? 16 : 8))
      return false;
    if (align >= llvm::bit_ceil(bytes))
      return true;
    if (features.misalignedLocalBug && bytes > 4)
      return false;
    // One instruction can move two aligned halves.
    return features.unalignedLocal ||
           ((bytes == 8 || bytes == 16) && 2 * align == bytes);
  }
  case llvm::AMDGPUAS::PRIVATE_ADDRESS:
    return bytes <= (features.flatScratch ? 16 : 4) &&
           (isWordAligned || features.unalignedScratch);
  case llvm::AMDGPUAS::FLAT_ADDRESS:
    // The address may turn out to be local.
    if (features.misalignedLocalBug && bytes > 4 &&
        align < llvm::bit_ceil(bytes))
      return false;
    // An atomic one is never private, where a lane's words lie apart.
    return bytes <= (features.wideFlat || key.isAtomic ? 16 : 4) &&
           (isWordAligned || features.unalignedScratch);
  default:
    // Register bank selection splits a wide load that turns out divergent.
    return (bytes <= 16 || key.opcode != Opcode::Store) &&
           (isWordAligned || features.unalignedGlobal);
  }
}

Type AMDGPUTarget::getAccessType(const Key &key, uint64_t bytes,
                                 uint64_t align) const {
  // Only scalar loads are wider than four words.
  uint64_t size = std::min<uint64_t>(
      bytes,
      key.getAddressSpace() == llvm::AMDGPUAS::CONSTANT_ADDRESS ? 64 : 16);
  while (size > 1 && !canAccess(key, size, align))
    --size;
  if (size <= 4 || (size == 8 && key.isAtomic))
    return IntegerType::get(getContext(), 8 * size);
  return VectorType::get(static_cast<int64_t>(size / 4),
                         IntegerType::get(getContext(), wordBits));
}

bool AMDGPUTarget::isLegalAccess(const Key &key) const {
  Type type = key.types[0];
  uint64_t size = getSizeInBits(type), stored = getSizeInBits(key.memoryType);
  if (stored % 8 || !isHoldable(type) || !canAccess(key, stored / 8, key.align))
    return false;
  if (stored != size)
    return type.isInteger(wordBits);
  // The selector has no pattern for a pointer into an unknown address space.
  if (auto pointer = dyn_cast<PointerType>(getLaneType(type));
      pointer && (isVector(type) || pointer.getAddressSpace() >
                                        llvm::AMDGPUAS::MAX_AMDGPU_ADDRESS))
    return false;
  if (key.isAtomic && size <= 64 && (isPointerLike(type) || isVector(type)))
    return false;
  // A load that may turn out scalar cannot fill a 16-bit register.
  if (size == 16)
    return features.true16 && !key.isAtomic &&
           (key.opcode == Opcode::Store ||
            !llvm::AMDGPU::isExtendedGlobalAddrSpace(key.getAddressSpace()) ||
            (key.align < 4 && !features.scalar64));
  // The selector knows only these types for the wider accesses.
  return size <= 64 || (isa<VectorType>(type) && getLaneBits(type) >= wordBits);
}
