//===- Grammar.cpp - What SPIR-V's grammar says ---------------------------===//

#include "passes/spirv/Grammar.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace mlir::gmir::spv {

// Sorted by name, and by kind.
#include "passes/spirv/Grammar.inc"

const InstructionInfo *findInstruction(StringRef name) {
  const InstructionInfo *found =
      llvm::partition_point(instructions, [&](const InstructionInfo &info) {
        return info.name < name;
      });
  return found != std::end(instructions) && found->name == name ? found
                                                                : nullptr;
}

ArrayRef<EnumerantInfo> getEnumerants(StringRef kind) {
  return {llvm::partition_point(
              enumerants,
              [&](const EnumerantInfo &info) { return info.kind < kind; }),
          llvm::partition_point(enumerants, [&](const EnumerantInfo &info) {
            return info.kind <= kind;
          })};
}

const EnumerantInfo *findEnumerant(StringRef kind, StringRef name) {
  for (const EnumerantInfo &info : getEnumerants(kind))
    if (info.name == name)
      return &info;
  return nullptr;
}

const EnumerantInfo *findEnumerant(StringRef kind, uint32_t value) {
  for (const EnumerantInfo &info : getEnumerants(kind))
    if (info.value == value)
      return &info;
  return nullptr;
}

} // namespace mlir::gmir::spv
