//===- ProveRules.h - Whether each rule is right ----------------*- C++ -*-===//

#ifndef GISEL_CHECK_PROVERULES_H
#define GISEL_CHECK_PROVERULES_H

#include "mlir-gisel/check/Samples.h"
#include "passes/legalize/Legalize.h"

namespace mlir::gmir {

struct ProofSubject {
  const Target &target;
  Universe universe;
  /// For counterexamples.
  std::string name;
};

struct ProofOptions {
  /// Scales the number of ops for each rule, and Z3's limit for each op.
  unsigned effort = 1;
  /// Whether a rule of the program that no subject uses is an error.
  bool expectsAllRules = false;
  /// If not empty, only the rule with this name.
  std::string only = {};
  /// Whether to leave out each rule and combine that is built in.
  bool isOnlyForFile = false;
};

/// Tests each rule that a subject uses, and write-out, on seeded operands. For
/// those in the prover's scope, has Z3 show that the output refines the op.
/// Prints a line for each rule, and fails if one is refuted or missing.
Status proveRules(ArrayRef<ProofSubject> subjects, const ProofOptions &options,
                  raw_ostream &os);

/// The same for one target, on a small universe. Pointers have 64 bits.
Status proveRules(const Target &target, const ProofOptions &options,
                  raw_ostream &os);

} // namespace mlir::gmir

#endif // GISEL_CHECK_PROVERULES_H
