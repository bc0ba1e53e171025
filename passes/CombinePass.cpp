//===- CombinePass.cpp - The gmir-combine pass ----------------------------===//

#include "passes/Legalizer.h"
#include "passes/Passes.h"
#include "passes/legalize/Explain.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_GMIRCOMBINE
#include "passes/Passes.h.inc"

static Status combineInItsPhase(FuncOp func, Legalizer &legalizer) {
  const Target *target = legalizer.getTarget(func);
  if (!target)
    return Status::BadInput;
  bool isLegal = llvm::all_of(func.getOps<GenericOp>(), [&](GenericOp op) {
    return target->isLegal(Key::of(op));
  });
  return legalizer.combine(func, isLegal ? Phase::AfterLegalization
                                         : Phase::BeforeLegalization);
}

namespace {
struct GMIRCombinePass : impl::GMIRCombineBase<GMIRCombinePass> {
  using GMIRCombineBase::GMIRCombineBase;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    overrideTarget(module, triple, cpu, features);
    LegalizeOptions options;
    Explanation explanation;
    if (explain != ExplanationFormat::None)
      options.observers.push_back(&explanation);
    Legalizer legalizer(options);
    WalkResult result = module.walk<WalkOrder::PreOrder>([&](FuncOp func) {
      return combineInItsPhase(func, legalizer) == Status::Success
                 ? WalkResult::skip()
                 : WalkResult::interrupt();
    });
    if (result.wasInterrupted())
      signalPassFailure();
    report(module, explanation, explain);
  }
};
} // namespace

} // namespace mlir::gmir
