//===- AMDGPUOps.h - What AMDGPU's instructions do --------------*- C++ -*-===//

#ifndef GISEL_RUN_AMDGPUOPS_H
#define GISEL_RUN_AMDGPUOPS_H

#include "mlir-gisel/run/Interpreter.h"

namespace mlir::gmir {

/// An entry for each value, immediate and explicit register that `instr` reads.
BitsList getInputs(InstrAttr instr, ArrayRef<Bits> operands,
                   function_ref<Bits(StringRef)> readRegister);

/// Runs the named `instr`, if it needs no registers and no machine state:
/// arithmetic, atomics, the denormal mode, and the control-flow pseudos as one
/// lane sees them.
std::optional<FailureOr<Effect>> runAMDGPUInstr(Evaluator &evaluator,
                                                Operation *op, InstrAttr instr,
                                                ArrayRef<Bits> inputs);

/// The results of `name`, if it is arithmetic and known. `bits` is the size of
/// the first one.
std::optional<BitsList> evaluateAMDGPUOp(MLIRContext *context, StringRef name,
                                         ArrayRef<Bits> inputs, unsigned bits,
                                         FloatModes modes);

} // namespace mlir::gmir

#endif // GISEL_RUN_AMDGPUOPS_H
