//===- Requirements.cpp - Capabilities and extensions ---------------------===//

#include "mlir/Target/SPIRV/SPIRVBinaryUtils.h"
#include "passes/spirv/convert/Emitter.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

static SmallVector<StringRef, 3> getWords(StringRef list) {
  SmallVector<StringRef, 3> words;
  list.split(words, ' ', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return words;
}

void Emitter::refuse(const Twine &message) {
  if (!std::exchange(hasFailed, true))
    emitError(message);
}

void Emitter::requireExtension(StringRef name, const Twine &user) {
  if (features.allows(name))
    extensions.emplace(name);
  else
    refuse(user + " needs the extension " + name +
           "; allow it with --spirv-ext=+" + name);
}

/// Whether a capability with these needs suits the environment.
bool Emitter::isAvailable(const Needs &needs, bool mayExtend) const {
  if (needs.minorVersion > features.minorVersion && !mayExtend &&
      llvm::none_of(getWords(needs.extensions),
                    [this](StringRef name) { return features.allows(name); }))
    return false;
  return llvm::all_of(getWords(needs.capabilities), [&](StringRef implied) {
    return implied != (features.isShader ? "Kernel" : "Shader") &&
           isAvailable(findEnumerant("Capability", implied)->needs, mayExtend);
  });
}

void Emitter::requireCapability(const EnumerantInfo &capability) {
  if (!capabilities.insert(capability.value).second)
    return;
  require({"", capability.needs.extensions, capability.needs.minorVersion},
          "the capability " + capability.name);
}

void Emitter::require(const Needs &needs, const Twine &user) {
  if (needs.minorVersion > features.minorVersion) {
    SmallVector<StringRef, 3> names = getWords(needs.extensions);
    const StringRef *allowed = llvm::find_if(
        names, [this](StringRef name) { return features.allows(name); });
    if (!names.empty())
      requireExtension(allowed == names.end() ? names.front() : *allowed, user);
    // A capability may bring it along with an extension.
    else if (needs.isEverCore() &&
             (needs.capabilities.empty() ||
              !isAvailable({needs.capabilities, "", 0}, false)))
      refuse(user + " needs SPIR-V 1." + Twine(needs.minorVersion));
  }

  SmallVector<const EnumerantInfo *, 3> choices;
  for (StringRef name : getWords(needs.capabilities)) {
    const EnumerantInfo *capability = findEnumerant("Capability", name);
    if (capabilities.count(capability->value))
      return;
    if (name != "Kernel" && name != "Shader")
      choices.push_back(capability);
  }
  for (bool mayExtend : {false, true})
    for (const EnumerantInfo *capability : choices)
      if (isAvailable(capability->needs, mayExtend))
        return requireCapability(*capability);
  if (!needs.capabilities.empty())
    refuse(user + " is not supported for " +
           (features.isShader ? "Vulkan" : "OpenCL"));
}

SmallVector<StringRef> Emitter::requireEnumerant(StringRef kind,
                                                 uint32_t value) {
  SmallVector<StringRef> operands;
  bool isSet = getEnumerants(kind).front().isBit;
  for (uint32_t rest = value; rest || !isSet;) {
    uint32_t own = isSet ? rest & -rest : rest;
    const EnumerantInfo *info = findEnumerant(kind, own);
    if (!info) {
      refuse("SPIR-V has no " + kind + " " + Twine(own));
      break;
    }
    require(info->needs, "the " + kind + " " + info->name);
    operands.append(getWords(info->operands));
    if (!isSet)
      break;
    rest -= own;
  }
  return operands;
}

void Emitter::declareRequirements() {
  SmallVector<spirv::Capability> knownCapabilities;
  SmallVector<spirv::Extension> knownExtensions;
  for (uint32_t number : capabilities) {
    if (std::optional<spirv::Capability> known =
            spirv::symbolizeCapability(number))
      knownCapabilities.push_back(*known);
    else
      escape("Capability", {}, {}, number);
  }
  for (const std::string &name : extensions) {
    if (std::optional<spirv::Extension> known =
            spirv::symbolizeExtension(name)) {
      knownExtensions.push_back(*known);
      continue;
    }
    SmallVector<uint32_t> words;
    spirv::encodeStringLiteralInto(words, name);
    escape("Extension", {}, {}, words);
  }
  module.setVceTripleAttr(spirv::VerCapExtAttr::get(
      spirv::Version{features.minorVersion}, knownCapabilities, knownExtensions,
      getContext()));
}
