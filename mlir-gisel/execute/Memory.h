//===- Memory.h - The address space of a dispatch ---------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_EXECUTE_MEMORY_H
#define GISEL_MLIR_GISEL_EXECUTE_MEMORY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <random>

namespace gisel::execute {

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;

/// Where things lie. Nothing is below 4 GiB, so a truncated address is seen.
constexpr u64 codeBase = 0x1000'0000'0000, bufferBase = 0x2000'0000'0000,
              runtimeBase = 0x3000'0000'0000, scratchBase = 0x4000'0000'0000,
              localAperture = u64(1) << 48, privateAperture = u64(2) << 48;

/// What uninitialized registers and memory hold.
class Garbage {
public:
  explicit Garbage(u64 seed) : engine(seed) {}
  u64 next() { return engine(); }
  std::vector<u8> makeBytes(size_t size);

private:
  std::mt19937_64 engine;
};

/// Regions with gaps between them, so that an access outside one is seen.
class Memory {
public:
  struct Region {
    /// For messages, as in "buffer 1".
    std::string name;
    std::vector<u8> bytes;
    bool isWritable = true;
  };

  /// Replaces any region that starts at `address`.
  Region &map(u64 address, Region region) {
    return regions[address] = std::move(region);
  }
  Region &getRegion(u64 address) { return regions.at(address); }

  /// A load that starts in a region may run on to the end of a cache line,
  /// because compilers widen aligned loads.
  llvm::Error load(u64 address, llvm::MutableArrayRef<u8> bytes);
  llvm::Error store(u64 address, llvm::ArrayRef<u8> bytes);

  /// The bytes from `address` to the end of its region.
  llvm::Expected<llvm::MutableArrayRef<u8>> view(u64 address, u64 leastSize);

private:
  std::map<u64, Region> regions;
};

} // namespace gisel::execute

#endif // GISEL_MLIR_GISEL_EXECUTE_MEMORY_H
