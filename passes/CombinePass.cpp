//===- CombinePass.cpp - The gmir-combine pass ----------------------------===//

#include "passes/Legalizer.h"
#include "passes/PassSetup.h"
#include "passes/Passes.h"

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
    PassSetup setup;
    if (failed(setup.read(module, rules, explain, explainFunctions,
                          explainLines, explainOpcodes)))
      return signalPassFailure();
    Legalizer legalizer(setup.options);
    WalkResult result = module.walk<WalkOrder::PreOrder>([&](FuncOp func) {
      return combineInItsPhase(func, legalizer) == Status::Success
                 ? WalkResult::skip()
                 : WalkResult::interrupt();
    });
    if (result.wasInterrupted())
      signalPassFailure();
    setup.report();
  }
};
} // namespace

} // namespace mlir::gmir
