//===- Reference.td - All passes, for docs/mlir.md ---------*- tablegen -*-===//

include "mlir-gisel/mlir/Passes.td"
include "passes/Passes.td"
include "passes/gpu/Passes.td"
