//===- Passes.h - The passes of gmir ----------------------------*- C++ -*-===//

#ifndef GISEL_PASSES_PASSES_H
#define GISEL_PASSES_PASSES_H

#include "mlir/Pass/Pass.h"
#include "passes/legalize/Legalize.h"

namespace mlir::gmir {

enum class ExplanationFormat : uint8_t { None, Text, JSON, Summary };

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/Passes.h.inc"

} // namespace mlir::gmir

#endif // GISEL_PASSES_PASSES_H
