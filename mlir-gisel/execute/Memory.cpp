//===- Memory.cpp - The address space of a dispatch -----------------------===//

#include "mlir-gisel/execute/Memory.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace gisel::execute;

std::vector<u8> Garbage::makeBytes(size_t size) {
  std::vector<u8> bytes(alignTo(size, sizeof(u64)));
  for (size_t at = 0; at < size; at += sizeof(u64))
    support::endian::write64le(&bytes[at], next());
  bytes.resize(size);
  return bytes;
}

Expected<MutableArrayRef<u8>> Memory::view(u64 address, u64 leastSize) {
  constexpr u64 nearby = 1 << 20;
  auto above = regions.upper_bound(address);
  if (above != regions.begin()) {
    auto &[base, region] = *std::prev(above);
    u64 offset = address - base, size = region.bytes.size();
    if (offset <= size && leastSize <= size - offset)
      return MutableArrayRef(region.bytes).drop_front(offset);
    if (offset < size + nearby)
      return createStringError(
          formatv("an access at offset {0} leaves {1}, which has {2} bytes",
                  offset, region.name, size));
  }
  return createStringError(
      formatv("the address {0:x} lies outside every buffer", address));
}

Error Memory::load(u64 address, MutableArrayRef<u8> bytes) {
  constexpr u64 lineSize = 64;
  u64 lastLine = alignDown(address + bytes.size() - 1, lineSize);
  Expected<MutableArrayRef<u8>> rest =
      view(address, lastLine > address ? lastLine - address + 1 : 1);
  if (!rest)
    return rest.takeError();
  std::fill(copy(rest->take_front(bytes.size()), bytes.begin()), bytes.end(),
            0xA5);
  return Error::success();
}

Error Memory::store(u64 address, ArrayRef<u8> bytes) {
  Expected<MutableArrayRef<u8>> rest = view(address, bytes.size());
  if (!rest)
    return rest.takeError();
  const Region &region = std::prev(regions.upper_bound(address))->second;
  if (!region.isWritable)
    return createStringError(region.name + " is read-only");
  copy(bytes, rest->begin());
  return Error::success();
}
