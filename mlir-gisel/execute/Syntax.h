//===- Syntax.h - Reads operands and modifiers ------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_EXECUTE_SYNTAX_H
#define GISEL_MLIR_GISEL_EXECUTE_SYNTAX_H

#include "mlir-gisel/execute/Instruction.h"

namespace gisel::execute {

/// Fills in `instr`, which has its name, from what follows the mnemonic.
llvm::Error parseArguments(llvm::StringRef text, Instruction &instr);

} // namespace gisel::execute

#endif // GISEL_MLIR_GISEL_EXECUTE_SYNTAX_H
