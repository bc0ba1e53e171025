//===- Passes.h - The passes of gmir ----------------------------*- C++ -*-===//

#ifndef GISEL_PASSES_PASSES_H
#define GISEL_PASSES_PASSES_H

#include "mlir/Pass/Pass.h"
#include "passes/legalize/Legalize.h"

namespace mlir::gmir {

enum class ExplanationFormat : uint8_t { None, Text, JSON };

class Explanation;

/// Shows what a pass on `module` has found, and `postscript` behind that.
void report(ModuleOp module, const Explanation &explanation,
            ExplanationFormat format, StringRef postscript = "");

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "passes/Passes.h.inc"

} // namespace mlir::gmir

#endif // GISEL_PASSES_PASSES_H
