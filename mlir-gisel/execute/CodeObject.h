//===- CodeObject.h - Loads an AMDGPU ELF file ------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_EXECUTE_CODEOBJECT_H
#define GISEL_MLIR_GISEL_EXECUTE_CODEOBJECT_H

#include "mlir-gisel/execute/Memory.h"
#include "mlir-gisel/execute/Processor.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/AMDHSAKernelDescriptor.h"

namespace gisel::execute {

struct Parameter {
  /// The metadata's `.value_kind`, as in "global_buffer".
  std::string kind;
  u64 offset = 0, size = 0;

  bool isHidden() const { return llvm::StringRef(kind).starts_with("hidden"); }
};

struct Kernel {
  llvm::amdhsa::kernel_descriptor_t descriptor = {};
  u64 entry = 0;
  u64 maxGroupSize = 0;
  /// Empty if any size will do.
  std::vector<u32> requiredGroupSize;
  std::vector<Parameter> parameters;
};

struct CodeObject {
  /// Maps the sections of a relocatable or linked `file`, and relocates them.
  static llvm::Expected<CodeObject> load(llvm::StringRef file, Memory &memory);

  /// The function and offset of `address`, as in "k+0x40".
  std::string describe(u64 address) const;

  Processor processor;
  llvm::StringMap<Kernel> kernels;
  std::map<u64, std::string> functions;
};

} // namespace gisel::execute

#endif // GISEL_MLIR_GISEL_EXECUTE_CODEOBJECT_H
