//===- Features.h - What a SPIR-V environment offers ------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_FEATURES_H
#define GISEL_PASSES_SPIRV_FEATURES_H

#include "dialects/gmir/Dialect.h"
#include "llvm/Support/Error.h"

namespace mlir::gmir::spv {

/// LLVM's numbers for the storage classes.
enum AddressSpace : uint8_t {
  Function = 0,
  CrossWorkgroup = 1,
  UniformConstant = 2,
  Workgroup = 3,
  Generic = 4,
  Private = 10,
  StorageBuffer = 11,
  Uniform = 12,
  PushConstant = 13,
};

/// Limits of the specification.
constexpr unsigned maxParameters = 255, maxMembers = 16383, maxNesting = 1023;

/// Whether the host lays such memory out, in a block with explicit offsets.
inline bool isBlock(unsigned addressSpace) {
  return addressSpace == StorageBuffer || addressSpace == Uniform ||
         addressSpace == PushConstant;
}

struct Features {
  /// Vulkan, with logical addressing; else OpenCL.
  bool isShader = false;
  unsigned pointerBits = 64;
  /// The x of SPIR-V 1.x.
  unsigned minorVersion = 4;

  bool int8 = true;
  bool int16 = true;
  bool int64 = true;
  bool half = true;
  /// Vectors of 8 and 16 lanes.
  bool longVectors = false;
  /// OpIAddCarry and OpISubBorrow.
  bool carry = false;
  /// OpUMulExtended and OpSMulExtended.
  bool extendedMultiply = false;

  static llvm::Expected<Features> of(TargetAttr target);

  bool hasInteger(unsigned bits) const;
  /// Whether SPIR-V has a scalar or a vector of this type.
  bool hasLanes(Type type) const;
  /// The longest vector of at most `limit` lanes; 1 stands for a scalar.
  unsigned getLongestVector(uint64_t limit) const;
};

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_FEATURES_H
