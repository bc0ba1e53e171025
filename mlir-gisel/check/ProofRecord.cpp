//===- ProofRecord.cpp - What the prover has found of a rule --------------===//

#include "mlir-gisel/check/ProofRecord.h"
#include "mlir-gisel/check/Solver.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::gmir;

StringRef ProofRecord::getVerdict() const {
  if (!counterexample.empty())
    return "refuted";
  if (!isProved.empty() &&
      llvm::all_of(llvm::make_second_range(isProved), llvm::identity()))
    return numReal ? "proved" : "reduced only";
  return numTimedOut ? "timed out" : "tested only";
}

void ProofRecord::print(StringRef name, raw_ostream &os) const {
  os << llvm::formatv("{0,-26} {1,-12} ", name, getVerdict());
  if (!counterexample.empty()) {
    os << counterexample << '\n';
    return;
  }
  if (!isProved.empty())
    os << numReal << " proofs at real widths, " << numReduced << " reduced, "
       << numTimedOut << " timed out; ";
  os << numTests << " tests";
  if (!isProved.empty() && hasOtherOps)
    os << "; only tested on float arithmetic";
  if (!obstacle.empty())
    os << (numTests ? "; " : ", so only its ops and ranks are checked: ")
       << obstacle;
  os << '\n';
  os.flush();
}

ProofOutcome gmir::prove(const Claim &claim, TypeRange types, unsigned effort,
                         ProofRecord &record) {
  constexpr unsigned stepsPerEffort = 1'000'000;
  bool accesses = !claim.root && isa_and_present<MemoryAttr, InstrAttr>(
                                     GenericOp(claim.op).getPayload());

  // Two questions are easier than one: without poison, and with some.
  Solver solver;
  auto draw = [&](unsigned bits) { return solver.createVariable(bits); };
  for (unsigned round = 0; round < (accesses ? 4 : 2); ++round) {
    Trial trial(claim, draw);
    trial.poisonsMemory = round == 1;
    Number hasPoison = Number::getBool(round != 1 || accesses);
    BitsList operands;
    for (Type type : types) {
      Bits &bits = operands.emplace_back(draw(getSizeInBits(type)));
      if (round == 1)
        bits.poison = draw(bits.size());
      hasPoison = hasPoison | bits.poison.any();
    }
    if (accesses)
      Trial::placeAccesses(claim.op, operands, std::max(1U, round));
    std::optional<Number> isWrong = trial.findViolation(operands);
    if (!isWrong) {
      record.obstacle = "Z3 has no theory for one of its ops";
      return ProofOutcome::Stopped;
    }
    std::optional<bool> answer = solver.canHold(
        *isWrong & hasPoison, llvm::SaturatingMultiply(effort, stepsPerEffort));
    if (!answer)
      return ProofOutcome::TimedOut;
    if (*answer) {
      llvm::raw_string_ostream os(record.counterexample);
      trial.print(os,
                  [&](const Number &number) { return solver.resolve(number); });
      return ProofOutcome::Stopped;
    }
  }
  return ProofOutcome::Proved;
}
