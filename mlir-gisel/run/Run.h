//===- Run.h - Runs a kernel in the reference interpreter -------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_RUN_RUN_H
#define GISEL_MLIR_GISEL_RUN_RUN_H

#include "mlir-gisel/Compile.h"

namespace mlir::gmir {

struct RunOptions {
  InputKind inputKind = InputKind::MLIR;
  /// For input that is not gmir yet.
  TargetFlags target;
  /// Kernels, which run in this order.
  std::vector<std::string> entries;
  uint32_t invocations = 1;
  uint32_t groupSize = 1;
  /// Seeds the garbage in undefined bits.
  uint64_t seed = 0;
  uint64_t maxSteps = UINT64_MAX;
};

/// Runs kernels in the main file of `sources` on `buffers`, which they may
/// change. Diagnostics go to standard error.
LogicalResult runKernel(llvm::SourceMgr &sources, const RunOptions &options,
                        MutableArrayRef<std::vector<uint8_t>> buffers);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_RUN_RUN_H
