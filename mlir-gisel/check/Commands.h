//===- Commands.h - The checks, for targets given by name -------*- C++ -*-===//

#ifndef GISEL_CHECK_COMMANDS_H
#define GISEL_CHECK_COMMANDS_H

#include "mlir-gisel/backend/Options.h"
#include "mlir-gisel/check/ProveRules.h"
#include "llvm/Support/Error.h"

namespace mlir::gmir {

/// Each of these fails for a target that has no table. `rules` is the text of a
/// file of rules, or null.
llvm::Expected<Status> checkRules(const TargetFlags &flags,
                                  const llvm::MemoryBuffer *rules,
                                  raw_ostream &os);
/// Without a triple, takes enough targets to reach each rule. With a file and
/// no name, proves what the file adds.
llvm::Expected<Status> proveRules(const TargetFlags &flags,
                                  const llvm::MemoryBuffer *rules,
                                  ProofOptions options, raw_ostream &os);
llvm::Expected<Status> printTable(const TargetFlags &flags,
                                  const llvm::MemoryBuffer *rules,
                                  StringRef opcode, raw_ostream &os);

} // namespace mlir::gmir

#endif // GISEL_CHECK_COMMANDS_H
