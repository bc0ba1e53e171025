//===- Execute.h - Runs the kernels of an AMDGPU code object ----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_EXECUTE_EXECUTE_H
#define GISEL_MLIR_GISEL_EXECUTE_EXECUTE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace gisel::execute {

struct Argument {
  enum Kind : uint8_t {
    /// A pointer to `bytes`, which the kernel may change.
    Buffer,
    /// The bytes themselves.
    Value,
    /// A pointer to as much local memory as there are `bytes`.
    Local,
  };
  Kind kind = Buffer;
  std::vector<uint8_t> bytes;
};

/// The most local memory that any processor gives a group.
constexpr uint64_t maxLocalSize = 160 << 10;

using Extent = std::array<uint32_t, 3>;

struct Launch {
  /// Each invocation count is a multiple of its group size.
  Extent invocations = {1, 1, 1}, groupSize = {1, 1, 1};
  unsigned dimensions = 1;
  /// The size of the kernel's array of local memory that has no size.
  uint32_t dynamicLocalSize = 0;
  /// Seeds the garbage, and the turns that waves take.
  uint64_t seed = 0;
  /// The most instructions that one kernel may run.
  uint64_t maxSteps = UINT64_MAX;
};

/// Instructions that waves ran, by the unit that issues them.
struct Counts {
  uint64_t scalar = 0, vector = 0;
};

/// Runs `kernels` of the ELF `file` one after another, on the same arguments.
llvm::Expected<Counts>
executeKernels(llvm::StringRef file, llvm::ArrayRef<std::string> kernels,
               const Launch &launch, llvm::MutableArrayRef<Argument> arguments);

} // namespace gisel::execute

#endif // GISEL_MLIR_GISEL_EXECUTE_EXECUTE_H
