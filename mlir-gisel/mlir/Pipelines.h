//===- Pipelines.h - From a gpu.module to each target -----------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_MLIR_PIPELINES_H
#define GISEL_MLIR_GISEL_MLIR_PIPELINES_H

#include "mlir-gisel/mlir/Passes.h"

namespace mlir::gmir {

struct GPUPipeline {
  GMIRAttachTargetOptions target;
  GMIRLowerKernelArgumentsOptions arguments;
  GMIRLegalizeOptions legalize;
  OutputFormat format = OutputFormat::Binary;
  std::string toolkit;
  /// Whether a kernel that the module launches takes descriptors in any case.
  bool followsLaunches = true;
};

/// Adds all the stages to `passes`, which runs on a `builtin.module`.
void buildGPUPipeline(OpPassManager &passes, const GPUPipeline &pipeline);

void registerGPUPipelines();

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_MLIR_PIPELINES_H
