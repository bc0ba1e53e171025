//===- Claim.h - Whether some ops refine one op -----------------*- C++ -*-===//

#ifndef GISEL_CHECK_CLAIM_H
#define GISEL_CHECK_CLAIM_H

#include "dialects/gmir/Semantics.h"
#include "mlir-gisel/check/Samples.h"
#include "passes/legalize/Legalize.h"
#include <map>

namespace mlir::gmir {

/// That `ops`, given the operands of `op` as `inputs`, do what `op` does.
struct Claim {
  const Target &target;
  GenericOp op;
  SmallVector<GenericOp, 0> ops = {};
  SmallVector<Value, 3> inputs = {};
  SmallVector<Value, 2> outputs = {};
  /// Is shown each of `ops` as it runs. May be null.
  std::function<void(Operation *, ArrayRef<Bits>)> observe = {};
  /// For a combine: the ops that lead from `inputs` to `root`, a result of
  /// `op`.
  SmallVector<GenericOp, 0> original = {};
  Value root = {};
};

/// A sample, and what the legalizer makes of it.
class Specimen {
public:
  Specimen(const Target &target, const Sample &sample);

  /// Claims the output of one rule.
  void applyRule(const Action &action);
  /// Claims the output of all the steps. A failure comes with a diagnostic.
  Status legalize();
  /// Claims what canonicalization makes of an artifact among others.
  void fold();

  const Claim &getClaim() const { return claim; }

private:
  Block &buildFunction();

  const Sample &sample;
  Block block;
  OwningOpRef<FuncOp> func;
  Claim claim;
};

/// Runs both sides of a claim once, on known or symbolic bits.
class Trial {
public:
  /// `draw` gives bits about which nothing is promised.
  Trial(const Claim &claim, function_ref<Number(unsigned)> draw)
      : claim(claim), draw(draw) {}

  /// Whether the claim is false on `operands`, whose constants are filled in.
  /// None if the interpreter has no meaning for one of the ops.
  std::optional<Number> findViolation(ArrayRef<Bits> operands);
  /// Gives each access a known address: the `number`th with its alignment.
  static void placeAccesses(GenericOp op, MutableArrayRef<Bits> operands,
                            unsigned number);

  /// Prints the operands, and what differs, given the value of each number.
  void print(raw_ostream &os,
             function_ref<APInt(const Number &)> resolve) const;

  /// Whether memory holds poison at the start.
  bool poisonsMemory = false;
  /// Whether `op` was defined on the operands, so that there was a comparison.
  bool hasCompared = false;
  /// Why there was no answer.
  std::string obstacle;

private:
  class Side;
  struct Difference {
    std::string place;
    Number isWrong;
    Bits wanted = {}, got = {};
  };

  const Bits &getInitialByte(uint64_t address);
  /// `low` and `high` are `op`'s bits if its garbage is zeros, and ones.
  Number compare(const Bits &low, const Bits &high, const Bits &got,
                 Type floats);

  const Claim &claim;
  function_ref<Number(unsigned)> draw;
  BitsList operands;
  std::map<uint64_t, Bits> initialMemory;
  std::vector<Difference> differences;
};

struct TestResult {
  unsigned numCompared = 0;
  /// Why it could not be tried, and the operands that refute it.
  std::string obstacle;
  std::string counterexample;
};

/// Tries a claim on these operands, or on seeded ones.
TestResult test(const Claim &claim, ArrayRef<BitsList> inputs, uint64_t seed);
TestResult test(const Claim &claim, unsigned numInputs, uint64_t seed);

} // namespace mlir::gmir

#endif // GISEL_CHECK_CLAIM_H
