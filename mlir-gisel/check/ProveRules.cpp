//===- ProveRules.cpp - Whether each rule is right ------------------------===//

#include "mlir-gisel/check/ProveRules.h"
#include "dialects/gmir/BitTracer.h"
#include "mlir-gisel/check/ProofRecord.h"
#include "passes/legalize/Explain.h"
#include "passes/legalize/RuleFile.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DataLayout.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

namespace {
/// One op for one rule, for write-out, or for the folds.
struct Instance {
  const ProofSubject *subject;
  Sample sample;
  Action action;
  /// Its place in its family.
  size_t number;
  bool isFolded = false;
  /// A special case, whose proof says nothing about the opcode.
  bool hasHiddenConstant = false;

  uint64_t getSize() const {
    uint64_t bits = sample.constant && sample.results.empty()
                        ? 8 * sample.constant->getLimitedValue()
                        : 0;
    for (Type type : llvm::concat<const Type>(sample.results, sample.operands))
      bits += getSizeInBits(type);
    return bits;
  }
};

/// The instances of a rule that differ only in their types and targets.
using Group = std::tuple<unsigned, Flags, Attribute, unsigned>;
using Families = llvm::MapVector<Group, std::vector<Instance>>;

class Prover {
public:
  Prover(unsigned effort, ProofRecord &record)
      : effort(effort), record(record) {}
  void run(std::vector<Instance> &family);

private:
  using Outcome = ProofOutcome;

  /// Null, and the end of the rule's trial, if write-out fails.
  std::unique_ptr<Specimen> prepare(const Instance &instance);
  void refute(const Instance &instance, const Claim &claim,
              const Twine &counterexample);
  void test(const Instance &instance);
  Outcome prove(const Instance &instance, unsigned patience = 1);

  unsigned effort;
  ProofRecord &record;
};
} // namespace

/// All but float arithmetic, and ops on the machine's state.
static bool isInScope(const Sample &sample) {
  auto is = [&](std::initializer_list<Opcode> opcodes) {
    return llvm::is_contained(opcodes, sample.opcode);
  };
  if (is({UIToFP, SIToFP}))
    return getLaneType(sample.results.front()).isBF16();
  if (is({FPExt, FPTrunc, FNeg, FAbs, FCopySign, IsFPClass, MemCpy,
          MemCpyInline, MemMove, MemSet}))
    return true;
  return !readsFloats(sample.opcode) && !getInfo(sample.opcode).isMachineOp() &&
         !is({AddrSpaceCast, AtomicFAdd, DynStackAlloc, GroupMove, GroupReduce,
              Lanewise});
}

/// The same rule on words that are `factor` times narrower. Only products and
/// quotients need that, and only their rules are written for any size of word.
static std::optional<Instance> reduce(Instance instance, unsigned factor) {
  Sample &sample = instance.sample;
  if (!llvm::is_contained({Cost::Product, Cost::Quotient},
                          getInfo(sample.opcode).cost) ||
      isVector(sample.operands.back()) ||
      (instance.action.rule && FileRule::find(*instance.action.rule)))
    return std::nullopt;
  for (Type &type : llvm::concat<Type>(sample.results, sample.operands))
    type = withLaneBits(type, llvm::divideCeil(getLaneBits(type), factor));
  if (auto scale = dyn_cast_if_present<IntegerAttr>(sample.payload))
    sample.payload = IntegerAttr::get(scale.getType(),
                                      llvm::divideCeil(scale.getInt(), factor));
  if (sample.constant)
    sample.constant = sample.constant->trunc(
        llvm::divideCeil(sample.constant->getBitWidth(), factor));
  instance.action.size /= factor;
  return instance;
}

void Prover::refute(const Instance &instance, const Claim &claim,
                    const Twine &counterexample) {
  llvm::raw_string_ostream os(record.counterexample);
  os << Key::of(claim.op);
  if (instance.sample.flags != Flags::none)
    os << ' ' << stringifyFlags(instance.sample.flags);
  if (isa_and_present<IntegerAttr, IntPredicateAttr, FloatPredicateAttr>(
          instance.sample.payload))
    os << ' ' << instance.sample.payload;
  os << " for " << instance.subject->name << ": " << counterexample;
}

std::unique_ptr<Specimen> Prover::prepare(const Instance &instance) {
  if (!record.counterexample.empty())
    return nullptr;
  auto specimen =
      std::make_unique<Specimen>(instance.subject->target, instance.sample);
  if (instance.isFolded) {
    specimen->fold();
  } else if (instance.action.rule) {
    specimen->applyRule(instance.action);
  } else if (specimen->legalize() != Status::Success) {
    refute(instance, specimen->getClaim(), "it is not written out");
    return nullptr;
  }
  return specimen;
}

void Prover::test(const Instance &instance) {
  // A rule from a file has few instances, and no other test.
  const Rule *rule = instance.action.rule;
  unsigned numInputs = rule && FileRule::find(*rule) ? 1024 : 12;
  std::unique_ptr<Specimen> specimen = prepare(instance);
  if (!specimen)
    return;
  TestResult result =
      gmir::test(specimen->getClaim(), numInputs, record.numTests);
  record.numTests += result.numCompared;
  if (!result.obstacle.empty())
    record.obstacle = result.obstacle;
  if (!result.counterexample.empty())
    refute(instance, specimen->getClaim(), result.counterexample);
}

auto Prover::prove(const Instance &instance, unsigned patience) -> Outcome {
  std::unique_ptr<Specimen> specimen = prepare(instance);
  if (!specimen)
    return Outcome::Stopped;
  Outcome outcome = gmir::prove(specimen->getClaim(), instance.sample.operands,
                                effort * patience, record);
  if (!record.counterexample.empty())
    refute(instance, specimen->getClaim(),
           std::exchange(record.counterexample, {}));
  return outcome;
}

/// At most `count` instances, from the smallest to the largest.
static SmallVector<const Instance *> spread(ArrayRef<Instance> sorted,
                                            size_t count) {
  count = std::min(count, sorted.size());
  SmallVector<const Instance *> chosen;
  for (size_t i = 0; i < count; ++i)
    chosen.push_back(
        &sorted[i * (sorted.size() - 1) / std::max<size_t>(count - 1, 1)]);
  return chosen;
}

void Prover::run(std::vector<Instance> &family) {
  llvm::sort(family, [](const Instance &a, const Instance &b) {
    return std::pair(a.getSize(), a.number) < std::pair(b.getSize(), b.number);
  });
  const Instance &first = family.front();
  // Write-out and accesses have the most cases, and the easiest.
  bool splitsMemory = llvm::is_contained({Load, ZExtLoad, SExtLoad, Store},
                                         first.sample.opcode);
  size_t count = effort * (!first.action.rule ? 40 : splitsMemory ? 20 : 3);
  if (isInScope(first.sample) && first.hasHiddenConstant) {
    prove(family[family.size() / 3]);
  } else if (isInScope(first.sample)) {
    bool &isProved = record.isProved[first.sample.opcode];
    bool isTooHard = false;
    for (const Instance *instance : spread(family, count)) {
      // What is larger than an op that timed out would do so too.
      Outcome outcome = isTooHard ? Outcome::TimedOut : prove(*instance);
      isTooHard = outcome == Outcome::TimedOut;
      record.numReal += outcome == Outcome::Proved;
      for (unsigned factor : {8, 16}) {
        std::optional<Instance> reduced = outcome == Outcome::TimedOut
                                              ? reduce(*instance, factor)
                                              : std::nullopt;
        if (!reduced)
          continue;
        outcome = prove(*reduced);
        record.numReduced += outcome == Outcome::Proved;
      }
      // One proof of each opcode is worth a longer wait.
      constexpr unsigned longWait = 20;
      if (outcome == Outcome::TimedOut && !isProved && instance == &first) {
        outcome = prove(first, longWait);
        record.numReal += outcome == Outcome::Proved;
      }
      record.numTimedOut += outcome == Outcome::TimedOut;
      isProved |= outcome == Outcome::Proved;
    }
  } else {
    record.hasOtherOps = true;
  }
  for (const Instance *instance : spread(family, 4 * count))
    test(*instance);
}

static std::map<StringRef, Families> collect(ArrayRef<ProofSubject> subjects,
                                             const ProofOptions &options) {
  StringRef only = options.only;
  constexpr StringLiteral folds = "folds";
  std::map<StringRef, Families> rules;
  for (const ProofSubject &subject : subjects) {
    for (const OpcodeInfo &info : getOpcodeInfos()) {
      if (options.isOnlyForFile &&
          llvm::none_of(subject.universe.examples, [&](GenericOp op) {
            return op.getOpcode() == info.opcode;
          }))
        continue;
      subject.universe.forEachSample(info.opcode, [&](const Sample &sample) {
        Block block;
        Key key = Key::of(sample.build(subject.target.getContext(), block));
        Action action = subject.target.getAction(key);
        if (options.isOnlyForFile &&
            !(action.rule && FileRule::find(*action.rule)))
          return;
        // The folds know no target.
        if (&subject == &subjects.front() && (only.empty() || only == folds) &&
            movesBits(cast<GenericOp>(block.back()))) {
          std::vector<Instance> &own =
              rules[folds][{sample.opcode, Flags::none, {}, 0}];
          own.push_back({&subject, sample, {}, own.size(), /*isFolded=*/true});
        }
        if ((!action.rule && action.kind != Action::WriteOut) ||
            (!only.empty() && describe(action) != only))
          return;
        // Splitting into lanes is blind to flags and predicates.
        Attribute predicate =
            dyn_cast_if_present<IntPredicateAttr>(sample.payload);
        bool varies = key.getLength() == 0;
        Group family = {sample.opcode, varies ? sample.flags : Flags::none,
                        varies ? predicate : Attribute(),
                        2 * key.hasConstant + isInScope(sample)};
        // A constant that the key does not show has a family for each place,
        // and a float for each value.
        bool isHidden = sample.constant && !key.hasConstant;
        if (isHidden) {
          Operation &constant = block.front();
          family = {sample.opcode, Flags::none,
                    isa<FConstantOp>(constant)
                        ? cast<GenericOp>(constant).getPayload()
                        : Attribute(),
                    4 + 2 * sample.constantPlace + isInScope(sample)};
        }
        std::vector<Instance> &instances = rules[describe(action)][family];
        instances.push_back({&subject, sample, action, instances.size(),
                             /*isFolded=*/false, isHidden});
      });
    }
  }
  return rules;
}

Status gmir::proveRules(ArrayRef<ProofSubject> subjects,
                        const ProofOptions &options, raw_ostream &os) {
  std::map<StringRef, Families> rules;
  if (options.only != "combines")
    rules = collect(subjects, options);
  llvm::StringMap<unsigned> inScope;
  unsigned numRules = 0, numInScope = 0, numRefuted = 0, numMissing = 0;
  auto report = [&](StringRef name, const ProofRecord &record) {
    record.print(name, os);
    ++numRules;
    numRefuted += !record.counterexample.empty();
    numInScope += !record.isProved.empty();
    inScope[record.getVerdict()] += !record.isProved.empty();
  };
  for (auto &[name, families] : rules) {
    ProofRecord record;
    for (auto &[family, instances] : families)
      Prover(options.effort, record).run(instances);
    report(name, record);
  }
  proveCombines(subjects, options,
                [&](StringRef name, const ProofRecord &record) {
                  if (record.numTests || !record.counterexample.empty())
                    return report(name, record);
                  if (!options.expectsAllRules && !options.isOnlyForFile)
                    return;
                  os << "error: the combine " << name
                     << " is missing: it applies to no sample\n";
                  ++numMissing;
                });
  for (const Rule *rule : getAllRules()) {
    if (!options.expectsAllRules || !options.only.empty() ||
        rules.count(rule->name))
      continue;
    os << "error: the rule " << rule->name
       << " is missing: no op of the universe leads to it\n";
    ++numMissing;
  }
  os << numInScope << " rules in scope: " << inScope["proved"] << " proved, "
     << inScope["reduced only"] << " reduced only, " << inScope["tested only"]
     << " tested only, " << inScope["timed out"] << " timed out\n"
     << numRules - numInScope
     << " rules for floats and machine state: tested only\n"
     << numRefuted << " refuted, " << numMissing << " missing\n";
  return numRefuted || numMissing || !numRules ? Status::FaultyRule
                                               : Status::Success;
}

Status gmir::proveRules(const Target &target, const ProofOptions &options,
                        raw_ostream &os) {
  ProofSubject subject = {
      target, Universe::getSmall(target.getContext(), llvm::DataLayout()),
      "the target"};
  subject.universe.addExamples(target);
  return proveRules(subject, options, os);
}
