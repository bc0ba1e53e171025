//===- Partition.h - Shares a module out ------------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_PARTS_PARTITION_H
#define GISEL_MLIR_GISEL_AMDGPU_PARTS_PARTITION_H

#include "llvm/IR/Module.h"

namespace mlir::gmir {

/// Deals the definitions of a module into parts of about equal size. Those that
/// refer to each other stay together, since a caller's code depends on its
/// callees'.
class Partition {
public:
  Partition(const llvm::Module &module, unsigned maxParts);

  unsigned size() const { return numParts; }
  /// Erases all other definitions from a copy of the module.
  void keepOnly(unsigned part, llvm::Module &copy) const;

private:
  unsigned numParts = 0;
  /// For each global value, in the module's order; none if each part has it.
  std::vector<std::optional<unsigned>> owners;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_PARTS_PARTITION_H
