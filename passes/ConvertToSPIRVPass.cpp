//===- ConvertToSPIRVPass.cpp - The convert-gmir-to-spirv pass ------------===//

#include "passes/Passes.h"
#include "passes/spirv/convert/Convert.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_CONVERTGMIRTOSPIRV
#include "passes/Passes.h.inc"

namespace {
struct ConvertGMIRToSPIRVPass
    : impl::ConvertGMIRToSPIRVBase<ConvertGMIRToSPIRVPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    spv::registerConversionDialects(registry);
  }

  void runOnOperation() override {
    if (failed(spv::convertToSPIRV(getOperation())))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::gmir
