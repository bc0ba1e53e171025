//===- Addressing.cpp - Where an access goes ------------------------------===//

#include "mlir-gisel/execute/Addressing.h"

using namespace llvm;
using namespace gisel::execute;

/// Calls `access` on each run of `bytes` that is contiguous and within limits.
template <typename Bytes, typename Access>
static void forEachRun(const Address &address, Bytes bytes, Access access) {
  if (!address.stride && address.limit == Address::unlimited)
    return access(address.base + address.offset, bytes);
  for (u64 offset = address.offset; !bytes.empty();) {
    u64 size = std::min<u64>(bytes.size(), address.stride ? 4 - offset % 4 : 4);
    if (address.stride)
      access(address.base + offset / 4 * address.stride + offset % 4,
             bytes.take_front(size));
    else if (offset + size <= address.limit)
      access(address.base + offset, bytes.take_front(size));
    offset += size;
    bytes = bytes.drop_front(size);
  }
}

void Address::load(Wave &wave, MutableArrayRef<u8> bytes) const {
  fill(bytes, 0);
  forEachRun(*this, bytes, [&](u64 address, MutableArrayRef<u8> run) {
    wave.check(wave.memory.load(address, run));
  });
}

void Address::store(Wave &wave, ArrayRef<u8> bytes) const {
  forEachRun(*this, bytes, [&](u64 address, ArrayRef<u8> run) {
    wave.check(wave.memory.store(address, run));
  });
}

static Address inScratch(const Wave &wave, u64 waveBase, u32 offset,
                         unsigned lane) {
  return {waveBase + 4 * lane, offset, 4 * wave.size};
}

static u64 getScratchBase(Wave &wave) {
  // gfx8 holds an offset in units of 256 bytes.
  return wave.processor.generation == 8
             ? scratchBase + 256 * u64(wave.getScalar(FlatScratch + 1))
             : wave.read(Operand::makeScalar(FlatScratch, 2));
}

/// The scalar base of a global or scratch access is its last operand.
static u64 sumAddress(Wave &wave, const Instruction &instr, unsigned first,
                      unsigned lane) {
  return wave.read(instr[first], lane) + wave.read(instr.operands.back()) +
         instr.offset;
}

static Address locateGlobal(Wave &wave, const Instruction &instr,
                            unsigned first, unsigned lane) {
  return {sumAddress(wave, instr, first, lane)};
}

static Address locateScratch(Wave &wave, const Instruction &instr,
                             unsigned first, unsigned lane) {
  return inScratch(wave, getScratchBase(wave),
                   sumAddress(wave, instr, first, lane), lane);
}

static Address locateLocal(Wave &wave, const Instruction &instr, unsigned first,
                           unsigned lane) {
  return {localAperture, Lo_32(wave.read(instr[first], lane) + instr.offset)};
}

static Address locateFlat(Wave &wave, const Instruction &instr, unsigned first,
                          unsigned lane) {
  // The register alone chooses the aperture.
  u64 pointer = wave.read(instr[first], lane);
  if (Hi_32(pointer) == Hi_32(privateAperture))
    return inScratch(wave, getScratchBase(wave), pointer + instr.offset, lane);
  return {pointer + instr.offset};
}

namespace {
/// The four words that describe a buffer.
struct Resource {
  Resource(Wave &wave, const Operand &operand)
      : base(wave.read(operand) & maskTrailingOnes<u64>(48)),
        stride(wave.getWord(operand, 1, 0) >> 16 & 0x3fff),
        records(wave.getWord(operand, 2, 0)),
        isSwizzled(wave.getWord(operand, 1, 0) >> 30),
        addsLane(wave.getWord(operand, 3, 0) >> 23 & 1) {}

  u64 base, stride, records;
  bool isSwizzled, addsLane;
};
} // namespace

static Address locateInBuffer(Wave &wave, const Instruction &instr,
                              unsigned first, unsigned lane) {
  Resource resource(wave, instr[first + 1]);
  u64 base = resource.base + Lo_32(wave.read(instr[first + 2]));
  u32 offset = instr.offset;
  if (instr.hasOffsetRegister)
    offset += wave.getWord(instr[first], instr.hasIndexRegister, lane);
  if (resource.isSwizzled != resource.addsLane)
    wave.fail("only scratch memory may be swizzled");
  if (resource.isSwizzled)
    return inScratch(wave, base, offset, lane);
  if (!instr.hasIndexRegister || !resource.stride)
    return {base, offset, 0,
            resource.records * std::max<u64>(resource.stride, 1)};
  u32 index = wave.getWord(instr[first], 0, lane);
  return {base + index * resource.stride, offset, 0,
          index < resource.records ? Address::unlimited : 0};
}

static i64 getScalarOffset(Wave &wave, const Instruction &instr,
                           unsigned first) {
  return wave.read(instr[first + 1]) + instr.offset;
}

static Address locateScalar(Wave &wave, const Instruction &instr,
                            unsigned first, unsigned) {
  return {0, wave.read(instr[first]) + getScalarOffset(wave, instr, first)};
}

static Address locateInScalarBuffer(Wave &wave, const Instruction &instr,
                                    unsigned first, unsigned) {
  Resource resource(wave, instr[first]);
  return {resource.base, Lo_32(getScalarOffset(wave, instr, first)), 0,
          resource.records * std::max<u64>(resource.stride, 1)};
}

namespace gisel::execute {
const Segment globalSegment = {"global_", locateGlobal},
              flatSegment = {"flat_", locateFlat},
              scratchSegment = {"scratch_", locateScratch},
              bufferSegment = {"buffer_", locateInBuffer, true},
              localSegment = {"ds_", locateLocal},
              scalarSegment = {"s_", locateScalar},
              scalarBufferSegment = {"s_buffer_", locateInScalarBuffer};
} // namespace gisel::execute
