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
  Input = 7,
  Output = 8,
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

  /// The bytes that a function keeps for its allocas of unknown number or size.
  unsigned stackBytes = 16384;

  static llvm::Expected<Features> of(TargetAttr target);

  /// Whether the module may use the extension, such as `SPV_KHR_bfloat16`.
  bool allows(StringRef extension) const;
  bool hasBFloat() const { return int16 && allows("SPV_KHR_bfloat16"); }
  bool hasInteger(unsigned bits) const;
  /// Whether SPIR-V has a scalar or a vector of this type.
  bool hasLanes(Type type) const;
  /// The longest vector of at most `limit` lanes; 1 stands for a scalar.
  unsigned getLongestVector(uint64_t limit) const;

  /// Names of extensions, which may end in `*`, and whether each is allowed.
  /// The last that fits decides.
  std::vector<std::pair<std::string, bool>> extensions;
};

/// The features that stand for the value of llc's `--spirv-ext`.
std::string spellAsFeatures(StringRef extensions);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_FEATURES_H
