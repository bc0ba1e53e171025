//===- Features.cpp - What a SPIR-V environment offers --------------------===//

#include "passes/spirv/Features.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;
using namespace mlir::gmir;
using spv::Features;

std::string spv::spellAsFeatures(StringRef extensions) {
  SmallVector<std::string> items;
  for (StringRef item : llvm::split(extensions, ','))
    items.push_back(item.equals_insensitive("all")   ? "+SPV_*"
                    : item.equals_insensitive("khr") ? "+SPV_KHR_*"
                                                     : item.str());
  return llvm::join(items, ",");
}

bool Features::allows(StringRef extension) const {
  for (const auto &[pattern, isAllowed] : llvm::reverse(extensions))
    if (StringRef prefix = pattern; prefix.consume_back("*")
                                        ? extension.starts_with(prefix)
                                        : extension == prefix)
      return isAllowed;
  return false;
}

/// The grammar does not name the extensions of KHR and EXT that only permit
/// something, and may be older than a vendor's.
static bool looksLikeExtension(StringRef name) {
  return name.consume_front("SPV_") &&
         (name == "*" || !name.split('_').second.empty());
}

static llvm::Error applyAttributes(StringRef list, Features &features) {
  for (StringRef item : llvm::split(list, ',')) {
    if (item.empty())
      continue;
    StringRef name = item.drop_front(item[0] == '+' || item[0] == '-');
    if (looksLikeExtension(name)) {
      features.extensions.emplace_back(name, item[0] != '-');
      continue;
    }
    if (StringRef size = name;
        size.consume_front("stack-bytes=") &&
        llvm::to_integer(size, features.stackBytes, 10) &&
        llvm::isUInt<30>(features.stackBytes))
      continue;
    bool *feature = llvm::StringSwitch<bool *>(name)
                        .Case("int8", &features.int8)
                        .Case("int16", &features.int16)
                        .Case("int64", &features.int64)
                        .Case("half", &features.half)
                        .Case("long-vectors", &features.longVectors)
                        .Case("carry", &features.carry)
                        .Case("extended-multiply", &features.extendedMultiply)
                        .Default(nullptr);
    if (!feature)
      return llvm::createStringError(
          "'" + item +
          "' is not a SPIR-V feature; those are int8, int16, "
          "int64, half, long-vectors, carry, extended-multiply, stack-bytes=N, "
          "and "
          "extensions such as SPV_KHR_bfloat16");
    *feature = item[0] != '-';
  }
  return llvm::Error::success();
}

llvm::Expected<Features> Features::of(TargetAttr target) {
  llvm::Triple triple(target.getTriple());
  if (!triple.isSPIRV())
    return llvm::createStringError("the target '" + triple.str() +
                                   "' is not SPIR-V");
  if (!target.getCpu().empty() && target.getCpu() != "generic")
    return llvm::createStringError("SPIR-V has no processor '" +
                                   target.getCpu() + "'");

  Features features;
  features.isShader = triple.isSPIRVLogical();
  features.pointerBits = triple.getArchPointerBitWidth();
  features.longVectors = !features.isShader;
  // PoCL cannot link these.
  features.carry = features.extendedMultiply = features.isShader;
  if (features.isShader) {
    llvm::VersionTuple version = triple.getOSVersion();
    if (!version.empty() && version < llvm::VersionTuple(1, 2))
      return llvm::createStringError("a shader needs Vulkan 1.2 or later");
    features.minorVersion = version >= llvm::VersionTuple(1, 3) ? 6 : 5;
  }
  if (triple.getSubArch() != llvm::Triple::NoSubArch)
    features.minorVersion =
        triple.getSubArch() - llvm::Triple::SPIRVSubArch_v10;
  if (features.isShader && features.minorVersion < 5)
    return llvm::createStringError("a shader needs SPIR-V 1.5 or later");
  if (triple.isShaderStageEnvironment() &&
      !llvm::is_contained({llvm::Triple::Compute, llvm::Triple::Library,
                           llvm::Triple::Vertex, llvm::Triple::Pixel},
                          triple.getEnvironment()))
    return llvm::createStringError(
        "the " + triple.getEnvironmentName() +
        " stage is not supported; compute, vertex and pixel are");

  if (llvm::Error error = applyAttributes(target.getFeatures(), features))
    return error;
  if (!features.int64 && !features.isShader && features.pointerBits == 64)
    return llvm::createStringError(
        "the addresses of spirv64 need int64; use spirv32");
  if (features.isShader && features.longVectors)
    return llvm::createStringError("a shader cannot have long-vectors");
  // The bits of a half can be reached only through an i16.
  features.half &= features.int16;
  return features;
}

bool Features::hasInteger(unsigned bits) const {
  return bits == 32 || (bits == 8 && int8) || (bits == 16 && int16) ||
         (bits == 64 && int64);
}

bool Features::hasLanes(Type type) const {
  unsigned length = getVectorLength(type);
  if (length && (length == 1 || getLongestVector(length) != length))
    return false;
  Type lane = getLaneType(type);
  if (auto pointer = dyn_cast<PointerType>(lane))
    return !isShader && !length && pointer.getWidth() == pointerBits;
  if (auto integer = dyn_cast<IntegerType>(lane))
    return integer.getWidth() == 1 || hasInteger(integer.getWidth());
  return lane.isF32() || lane.isF64() || (lane.isF16() && half) ||
         (lane.isBF16() && hasBFloat());
}

unsigned Features::getLongestVector(uint64_t limit) const {
  if (limit <= 4)
    return limit;
  return longVectors ? std::min<uint64_t>(llvm::bit_floor(limit), 16) : 4;
}
