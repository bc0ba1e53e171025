//===- ProveCombines.cpp - Whether each combine is right ------------------===//
//
// A combine's condition and replacement are code, so they are run, on samples
// of its pattern. Z3 then proves the replacement for all values of the
// variables.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/check/Accuracy.h"
#include "mlir-gisel/check/PatternSampler.h"
#include "mlir-gisel/check/ProofRecord.h"
#include "mlir/IR/Verifier.h"
#include "passes/combine/Combines.h"
#include "passes/legalize/RuleFile.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::gmir;

namespace {
class CombineProver {
public:
  CombineProver(unsigned effort, ProofRecord &record)
      : effort(effort), record(record), random(effort) {}
  void run(const CombineIndex::Entry &entry, const Target &target);

private:
  /// Returns whether the combine applies to `func`.
  bool check(FuncOp func, const CombineIndex::Entry &entry,
             const Target &target, bool wantsProof);
  void test(const Claim &claim, bool roundsOtherwise, bool isFromFile);

  unsigned effort;
  ProofRecord &record;
  std::mt19937_64 random;
};
} // namespace

static bool isFloatArithmetic(GenericOp op) {
  auto instr = dyn_cast_if_present<InstrAttr>(op.getPayload());
  if (instr)
    return llvm::is_contained({"llvm.amdgcn.rcp", "llvm.amdgcn.sqrt"},
                              instr.getName());
  return (readsFloats(op.getOpcode()) &&
          !isa<FNegOp, FAbsOp, FCopySignOp>(op)) ||
         isa<UIToFPOp, SIToFPOp>(op);
}

/// Where flags allow another rounding, the operands are small powers of four,
/// on which nothing is rounded.
void CombineProver::test(const Claim &claim, bool roundsOtherwise,
                         bool isFromFile) {
  bool hasFloats = llvm::any_of(claim.original, isFloatArithmetic);
  SmallVector<BitsList> inputs(isFromFile ? 4096 : 16);
  for (BitsList &operands : inputs)
    for (Value input : claim.inputs)
      operands.push_back(fillLanes(input.getType(), [&](Type lane) {
        bool isFloat = hasFloats && isFloatLike(lane);
        if (!isFloat || !roundsOtherwise)
          return pickLane(lane, isFloat, random);
        if (isa<UIToFPOp>(*input.user_begin()))
          return APInt(getSizeInBits(lane), 4);
        APFloat number(static_cast<double>(1 << random() % 3 * 2));
        return encodeFloat(isFromFile && random() % 2 ? -number : number, lane,
                           FloatModes::none);
      }));
  if (isFromFile && claim.inputs.size() > 1 &&
      claim.inputs[0].getType() == claim.inputs[1].getType())
    for (size_t i = 0; i < inputs.size(); i += 16)
      inputs[i][1] = inputs[i][0];
  TestResult result = gmir::test(claim, inputs, random());
  record.numTests += result.numCompared;
  record.counterexample = result.counterexample;
  if (!result.obstacle.empty())
    record.obstacle = result.obstacle;
}

bool CombineProver::check(FuncOp func, const CombineIndex::Entry &entry,
                          const Target &target, bool wantsProof) {
  constexpr unsigned maxTimeouts = 4;
  Block &body = func.front();
  Value root = body.back().getOperand(0);
  Claim claim = {target, root.getDefiningOp<GenericOp>()};
  claim.root = root;
  llvm::append_range(claim.inputs, body.getArguments());
  llvm::append_range(claim.original, body.getOps<GenericOp>());
  // The flags of this op say which results are near enough.
  if (auto negated = claim.op->getOperand(0).getDefiningOp<GenericOp>();
      isa<FNegOp>(claim.op) && negated && has(negated.getFlags(), Flags::nsz))
    claim.op = negated;
  Phase phase =
      random() % 2 ? Phase::AfterLegalization : Phase::BeforeLegalization;
  Value replacement = tryCombine(entry, root, target, phase,
                                 /*uniform=*/random());
  if (!replacement)
    return false;
  claim.outputs = {replacement};
  llvm::append_range(claim.ops, body.getOps<GenericOp>());

  ScopedDiagnosticHandler handler(func.getContext(), [&](Diagnostic &error) {
    record.counterexample = "it builds an invalid op: " + error.str();
  });
  // In a file, `contract` excuses only a replacement that fuses.
  Flags freedoms =
      entry.source && llvm::none_of(claim.ops, llvm::IsaPred<FMAOp, FMADOp>)
          ? Flags::reassoc
          : Flags::reassoc | Flags::contract;
  bool roundsOtherwise = llvm::any_of(claim.original, [&](GenericOp op) {
    return bitEnumContainsAny(op.getFlags(), freedoms) || isa<FPowIOp>(op);
  });
  if (succeeded(verify(func)))
    test(claim, roundsOtherwise, /*isFromFile=*/entry.source);
  if (llvm::any_of(claim.original, isFloatArithmetic)) {
    record.hasOtherOps = true;
  } else if (wantsProof && record.numTimedOut < maxTimeouts &&
             record.counterexample.empty()) {
    ProofOutcome outcome =
        prove(claim, body.getArgumentTypes(), effort, record);
    record.numTimedOut += outcome == ProofOutcome::TimedOut;
    record.numReal += outcome == ProofOutcome::Proved;
    record.isProved[0] |= outcome == ProofOutcome::Proved;
  }
  if (!record.counterexample.empty()) {
    body.back().setOperands({root, replacement});
    llvm::raw_string_ostream os(record.counterexample);
    os << ", where the root and its replacement are the results of\n";
    func.print(os, OpPrintingFlags().assumeVerified());
  }
  return true;
}

void CombineProver::run(const CombineIndex::Entry &entry,
                        const Target &target) {
  constexpr unsigned maxSamples = 600, testsPerProof = 6;
  if (entry.source) {
    // Its pattern has types, and so is its own one sample.
    OwningOpRef<FuncOp> func = FuncOp(entry.source->pattern).clone();
    check(*func, entry, target, /*wantsProof=*/true);
    return;
  }
  PatternSampler sampler(target.getContext(), random());
  for (unsigned bits : {8, 16, 32, 64}) {
    unsigned applied = 0;
    for (unsigned i = 0;
         i < maxSamples * effort && applied < 2 * testsPerProof * effort &&
         record.counterexample.empty();
         ++i)
      if (OwningOpRef<FuncOp> func = sampler.sample(entry.pattern, bits))
        applied += check(*func, entry, target, applied % testsPerProof == 0);
  }
}

void gmir::proveCombines(
    ArrayRef<ProofSubject> subjects, const ProofOptions &options,
    function_ref<void(StringRef, const ProofRecord &)> visit) {
  std::map<StringRef,
           llvm::SmallMapVector<const Target *, const CombineIndex::Entry *, 4>>
      uses;
  for (const ProofSubject &subject : subjects)
    for (const OpcodeInfo &info : getOpcodeInfos())
      for (const CombineIndex::Entry &entry :
           subject.target.getCombines().get(info.opcode))
        if (llvm::is_contained<StringRef>({"", "combines", entry.combine.name},
                                          options.only) &&
            (entry.source || !options.isOnlyForFile))
          uses[entry.combine.name][&subject.target] = &entry;
  for (auto &[name, targets] : uses) {
    ProofRecord record;
    CombineProver prover(options.effort, record);
    // Few ask anything of their target, so two are enough once it applies.
    unsigned numTargets = 0;
    for (auto [target, entry] : targets) {
      prover.run(*entry, *target);
      if (record.numTests && ++numTargets == 2)
        break;
    }
    visit(name, record);
  }
}
