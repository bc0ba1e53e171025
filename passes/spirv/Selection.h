//===- Selection.h - The ops that are one instruction -----------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_SELECTION_H
#define GISEL_PASSES_SPIRV_SELECTION_H

#include "passes/spirv/Features.h"

namespace mlir::gmir::spv {

/// The instruction with the operands and the result of a `opcode` op on lanes
/// of type `lane`; empty if there is none. A name is the specification's, with
/// `GL.` or `CL.` before that of an extended instruction.
StringRef selectInstruction(const Features &features, Opcode opcode, Type lane);

/// How the name of a reduction ends, for each `GroupStep`.
constexpr StringLiteral stepNames[] = {"IAdd", "IMul", "And",  "Or",   "Xor",
                                       "UMin", "UMax", "SMin", "SMax", "FAdd",
                                       "FMul", "FMin", "FMax"};

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_SELECTION_H
