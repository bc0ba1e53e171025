//===- ProofRecord.h - What the prover has found of a rule ------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_CHECK_PROOFRECORD_H
#define GISEL_MLIR_GISEL_CHECK_PROOFRECORD_H

#include "mlir-gisel/check/Claim.h"
#include "mlir-gisel/check/ProveRules.h"

namespace mlir::gmir {

struct ProofRecord {
  unsigned numTests = 0, numReal = 0, numReduced = 0, numTimedOut = 0;
  /// The opcodes in the prover's scope, and whether each has a proof.
  llvm::SmallDenseMap<unsigned, bool> isProved;
  bool hasOtherOps = false;
  std::string obstacle, counterexample;

  StringRef getVerdict() const;
  void print(StringRef name, raw_ostream &os) const;
};

enum class ProofOutcome : uint8_t { Proved, TimedOut, Stopped };

/// Asks Z3 for operands of these types that refute `claim`. If it stops, it
/// sets `record`'s obstacle, or its counterexample to those operands.
ProofOutcome prove(const Claim &claim, TypeRange types, unsigned effort,
                   ProofRecord &record);

/// Gives `visit` each combine of the subjects, or only the one named.
void proveCombines(ArrayRef<ProofSubject> subjects, const ProofOptions &options,
                   function_ref<void(StringRef, const ProofRecord &)> visit);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_CHECK_PROOFRECORD_H
