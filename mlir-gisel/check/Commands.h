//===- Commands.h - The checks, for targets given by name -------*- C++ -*-===//

#ifndef GISEL_CHECK_COMMANDS_H
#define GISEL_CHECK_COMMANDS_H

#include "mlir-gisel/backend/Options.h"
#include "mlir-gisel/check/ProveRules.h"
#include "llvm/Support/Error.h"

namespace mlir::gmir {

/// Each of these fails for a target that has no table.
llvm::Expected<Status> checkRules(const TargetFlags &flags, raw_ostream &os);
/// Without a triple, takes enough targets to reach each rule.
llvm::Expected<Status> proveRules(const TargetFlags &flags,
                                  ProofOptions options, raw_ostream &os);
llvm::Expected<Status> printTable(const TargetFlags &flags, StringRef opcode,
                                  raw_ostream &os);

} // namespace mlir::gmir

#endif // GISEL_CHECK_COMMANDS_H
