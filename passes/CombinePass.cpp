//===- CombinePass.cpp - The gmir-combine pass ----------------------------===//

#include "passes/Legalizer.h"
#include "passes/PassSetup.h"
#include "passes/Passes.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_GMIRCOMBINE
#include "passes/Passes.h.inc"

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
    if (Legalizer(setup.options).combine(module) != Status::Success)
      signalPassFailure();
    setup.report();
  }
};
} // namespace

} // namespace mlir::gmir
