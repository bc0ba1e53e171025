//===- Convert.h - From legal gmir to the spirv dialect ---------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_CONVERT_CONVERT_H
#define GISEL_PASSES_SPIRV_CONVERT_CONVERT_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::gmir::spv {

/// A function whose linkage name is this prefix, the name of an instruction and
/// perhaps some literals, each after a space, stands for that instruction: a
/// call gives its result and its other operands. `Variable` takes a global and
/// its initializer. The function with just the prefix holds such calls for the
/// module's own instructions.
///
/// If some of the literals are `%`, the operands stand in their places. One
/// that starts with `@` is the last, and names a function, whose place `&`
/// marks.
///
/// A struct whose name is this prefix, a type's instruction and its literals,
/// each after a dot, stands for that type. Its member is the first operand.
constexpr StringLiteral rawPrefix = "gmir.raw";

/// Loads the dialects that `convertToSPIRV` creates ops of.
void registerConversionDialects(DialectRegistry &registry);

/// Replaces the functions and globals of `module`, which must be legal for its
/// target, with one `spirv.module`. Leaves `module` as it was on failure.
LogicalResult convertToSPIRV(ModuleOp module);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_CONVERT_CONVERT_H
