//===- Ops.h - The ops of gmir ----------------------------------*- C++ -*-===//

#ifndef GISEL_DIALECTS_GMIR_OPS_H
#define GISEL_DIALECTS_GMIR_OPS_H

#include "dialects/gmir/Dialect.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "dialects/gmir/Interfaces.h.inc"

#define GET_OP_CLASSES
#include "dialects/gmir/Ops.h.inc"

namespace mlir::gmir {

/// Creates an op that is in no block yet.
GenericOp createOp(GMIRDialect &dialect, Location loc, Opcode opcode,
                   TypeRange results, ValueRange operands,
                   Attribute payload = {}, Flags flags = Flags::none);

/// Whether `op` only describes its operands to a debugger.
bool isDebugInstr(Operation *op);

/// The bits of `value` if a `constant` or `fconstant` defines it.
std::optional<APInt> getConstantBits(Value value);

} // namespace mlir::gmir

#endif // GISEL_DIALECTS_GMIR_OPS_H
