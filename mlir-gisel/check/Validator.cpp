//===- Validator.cpp - Checks the legalization of a function --------------===//

#include "mlir-gisel/check/Validator.h"
#include "mlir-gisel/check/Accuracy.h"
#include "mlir-gisel/check/Claim.h"
#include "mlir-gisel/check/SeededMachine.h"
#include "passes/legalize/Steps.h"
#include "passes/legalize/rules/Rules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::gmir;

constexpr unsigned numSeeds = 8;

void Validator::remember(Operation *op, ArrayRef<Bits> operands) {
  auto generic = dyn_cast<GenericOp>(op);
  if (!generic || !target->getAction(Key::of(generic)).needsRule())
    return;
  SmallVector<BitsList, 0> &seen = operandsSeen[op];
  BitsList values = llvm::map_to_vector<2>(
      operands, [](const Bits &bits) { return Bits(bits.value); });
  if (seen.size() < 2 * numSeeds)
    seen.push_back(std::move(values));
  else
    seen[random() % seen.size()] = std::move(values);
}

static bool canHold(Value operand, const Bits &bits) {
  std::optional<APInt> known = getConstantBits(operand);
  return bits.value->getBitWidth() == getSizeInBits(operand.getType()) &&
         (!known || *known == *bits.value);
}

LogicalResult Validator::notifyRewrite(const Rewrite &rewrite) {
  GenericOp op = rewrite.op;
  SmallVector<BitsList, 0> inputs = std::move(operandsSeen[op]);
  operandsSeen.erase(op);
  // An op that was erased unseen may have had this address.
  llvm::erase_if(inputs, [&](const BitsList &seen) {
    return !llvm::equal(op->getOperands(), seen, canHold);
  });
  // The runs may not have reached the op, or its edge cases.
  while (inputs.size() < 3 * numSeeds)
    inputs.push_back(pickOperands(op, random));

  Claim claim = {*target,
                 op,
                 SmallVector<GenericOp, 0>(rewrite.created),
                 op->getOperands(),
                 SmallVector<Value, 2>(rewrite.results),
                 [this](Operation *created, ArrayRef<Bits> operands) {
                   remember(created, operands);
                 }};
  TestResult result = test(claim, inputs, random());
  ++numRewrites;
  numUnchecked += result.numCompared == 0;
  // Only an aligned address leads to the right word.
  bool goesThroughWords = isa<LoadOp, ZExtLoadOp, SExtLoadOp, StoreOp>(op) &&
                          !target->canPin(IntegerType::get(op.getContext(), 8));
  bool isSplit = &rewrite.rule == &rules::splitLanes;
  isExact &= result.obstacle.empty() && !goesThroughWords &&
             (isSplit || !readsFloats(op.getOpcode()));
  if (result.counterexample.empty())
    return success();
  return emitErrorAbout(
      op, "rule '" + rewrite.rule.name + "' changes the result of " +
              llvm::to_string(Key::of(op)) + ": " + result.counterexample);
}

LogicalResult Validator::notifyCombine(const Combination &combination,
                                       const Target &) {
  // It may round otherwise, or give another NaN.
  isExact &= llvm::none_of(combination.matched, [](GenericOp op) {
    return readsFloats(op.getOpcode()) || isa<IntrinsicOp>(op);
  });
  return success();
}

namespace {
/// What a function may do on one seed, whatever its undefined bits are.
class Expectation {
public:
  explicit Expectation(Behaviour first) : wanted(std::move(first)) {}

  /// Stops caring about the bits in which another run differs.
  void allow(const std::optional<Behaviour> &other);
  /// Where `got` differs, and how; none if it does not.
  std::optional<std::pair<Location, std::string>>
  findDifference(const std::optional<Behaviour> &got, Location fallback) const;

private:
  Behaviour wanted;
  /// Whether a branch or an address depends on undefined bits.
  bool isOpen = false;
};
} // namespace

static bool haveSameShape(const Behaviour &a, const Behaviour &b) {
  return llvm::equal(llvm::make_first_range(a.memory),
                     llvm::make_first_range(b.memory)) &&
         llvm::all_of_zip(a.outputs, b.outputs,
                          [](const auto &x, const auto &y) {
                            return x.bits.size() == y.bits.size();
                          });
}

void Expectation::allow(const std::optional<Behaviour> &other) {
  isOpen |= !other || !haveSameShape(wanted, *other);
  if (isOpen)
    return;
  auto merge = [](Bits &own, const Bits &theirs) {
    own.poison = own.poison | theirs.poison | (own.value ^ theirs.value);
  };
  for (auto [own, theirs] : llvm::zip_equal(wanted.outputs, other->outputs))
    merge(own.bits, theirs.bits);
  for (auto [own, theirs] : llvm::zip_equal(wanted.memory, other->memory))
    merge(own.second.bits, theirs.second.bits);
}

std::optional<std::pair<Location, std::string>>
Expectation::findDifference(const std::optional<Behaviour> &got,
                            Location fallback) const {
  if (isOpen)
    return std::nullopt;
  if (!got || !haveSameShape(wanted, *got))
    return std::pair(fallback,
                     got ? "it takes another path, or stores to other addresses"
                         : "it does something undefined");
  SmallVector<std::tuple<const Behaviour::Output *, const Behaviour::Output *,
                         StringRef>>
      pairs;
  for (auto [own, theirs] : llvm::zip_equal(wanted.outputs, got->outputs))
    pairs.emplace_back(&own, &theirs, "it passes on 0x");
  for (auto [own, theirs] : llvm::zip_equal(wanted.memory, got->memory))
    pairs.emplace_back(&own.second, &theirs.second, "it stores the byte 0x");
  auto hex = [](const Bits &bits) {
    return llvm::toString(*bits.value, 16, /*Signed=*/false);
  };
  for (auto [own, theirs, does] : pairs)
    if (!((own->bits.value ^ theirs->bits.value) & ~own->bits.poison)
             .isKnownZero())
      return std::pair(own->loc, does.str() + hex(theirs->bits) + ", not 0x" +
                                     hex(own->bits));
  return std::nullopt;
}

LogicalResult Validator::compare(FuncOp func, Step step) {
  constexpr unsigned numGarbageRuns = 32;
  auto observe = [&](Operation *op, ArrayRef<Bits> operands) {
    if (step == Boundaries)
      remember(op, operands);
  };
  uint64_t before = numRuns;
  for (uint64_t own = seed * numSeeds; own != (seed + 1) * numSeeds; ++own) {
    auto runReference = [&](uint64_t garbage) {
      return SeededMachine::run(*reference, *target,
                                {own, garbage, /*tracksPoison=*/true});
    };
    std::optional<Behaviour> first = runReference(0);
    if (!first)
      continue;
    ++numRuns;
    Expectation expectation(std::move(*first));
    // Write-out may fill undefined bits from a neighbour that is poison.
    std::optional<Behaviour> got = SeededMachine::run(
        func, *target, {own, numGarbageRuns, /*tracksPoison=*/false, observe});
    auto difference = expectation.findDifference(got, func.getLoc());
    for (uint64_t garbage = 1; difference && garbage < numGarbageRuns;
         ++garbage) {
      expectation.allow(runReference(garbage));
      difference = expectation.findDifference(got, func.getLoc());
    }
    if (!difference)
      continue;
    return emitError(difference->first)
           << "in function '" << func.getName() << "': "
           << (step == Boundaries ? "laying out the boundaries"
               : step == Rules    ? "applying the rules"
               : step == Combined ? "combining"
                                  : "write-out")
           << " changes the result: " << difference->second;
  }
  numUndefined += step == WriteOut && numRuns == before;
  return success();
}

LogicalResult Validator::notifyStep(Step step, FuncOp func, const Target &own) {
  if (step == Combined && !isExact)
    return success();
  if (step == Input || step == Uncombined) {
    numFunctions += step == Input;
    target = &own;
    isExact = true;
    operandsSeen.clear();
  }
  if (step == Input || step == Uncombined || (step == Rules && !isExact)) {
    reference = func.clone();
    return success();
  }
  return compare(func, step);
}

void Validator::printSummary(raw_ostream &os) const {
  os << "no result changed in " << numFunctions << " functions: " << numRuns
     << " runs and " << numRewrites - numUnchecked << " of " << numRewrites
     << " rewrites compared";
  if (numUndefined)
    os << "; " << numUndefined
       << " functions were undefined on each input, so only their rewrites are "
          "compared";
  os << '\n';
}
