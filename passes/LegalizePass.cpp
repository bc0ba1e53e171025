//===- LegalizePass.cpp - The gmir-legalize pass --------------------------===//

#include "passes/Legalizer.h"
#include "passes/Passes.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_GMIRLEGALIZE
#include "passes/Passes.h.inc"

namespace {
struct GMIRLegalizePass : impl::GMIRLegalizeBase<GMIRLegalizePass> {
  using GMIRLegalizeBase::GMIRLegalizeBase;

  void runOnOperation() override {
    overrideTarget(getOperation(), triple, cpu, features);
    Legalizer legalizer;
    if (legalizer.run(getOperation()) != Status::Success)
      signalPassFailure();
    numRewrites += legalizer.getNumRewrites();
  }
};
} // namespace

} // namespace mlir::gmir
