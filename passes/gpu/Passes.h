//===- Passes.h - The passes that prepare a gpu.module ----------*- C++ -*-===//

#ifndef GISEL_PASSES_GPU_PASSES_H
#define GISEL_PASSES_GPU_PASSES_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Pass/Pass.h"

namespace mlir::gmir {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/gpu/Passes.h.inc"

} // namespace mlir::gmir

#endif // GISEL_PASSES_GPU_PASSES_H
