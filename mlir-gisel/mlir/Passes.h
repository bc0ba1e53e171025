//===- Passes.h - The passes that compile a gpu.module ----------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_MLIR_PASSES_H
#define GISEL_MLIR_GISEL_MLIR_PASSES_H

#include "mlir/Pass/PassManager.h"
#include "passes/Passes.h"
#include "passes/gpu/Passes.h"

namespace mlir::gmir {

enum class OutputFormat : uint8_t { Binary, Assembly, SPIRVModule };

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "mlir-gisel/mlir/Passes.h.inc"

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_MLIR_PASSES_H
