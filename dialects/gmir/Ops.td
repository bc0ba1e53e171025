//===- Ops.td - All ops of gmir ----------------------------*- tablegen -*-===//

include "mlir/IR/BuiltinAttributes.td"

include "dialects/gmir/ControlOps.td"
include "dialects/gmir/FloatOps.td"
include "dialects/gmir/GroupOps.td"
include "dialects/gmir/IntegerOps.td"
include "dialects/gmir/MachineOps.td"
include "dialects/gmir/MemoryOps.td"
include "dialects/gmir/MoveOps.td"
include "dialects/gmir/VariableOps.td"
