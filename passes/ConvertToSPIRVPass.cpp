//===- ConvertToSPIRVPass.cpp - The convert-gmir-to-spirv pass ------------===//

#include "passes/Legalizer.h"
#include "passes/Passes.h"
#include "passes/legalize/BitMap.h"
#include "passes/spirv/convert/Convert.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_CONVERTGMIRTOSPIRV
#include "passes/Passes.h.inc"

/// Whether `module` is legal but for artifacts, as canonicalization leaves it.
static bool needsWriteOut(ModuleOp module) {
  auto attr = module->getAttrOfType<TargetAttr>(GMIRDialect::targetAttrName);
  std::optional<std::unique_ptr<Target>> target =
      attr ? llvm::expectedToOptional(createTarget(attr, FloatModes::none))
           : std::nullopt;
  bool hasArtifacts = false;
  auto visit = [&](GenericOp op) {
    if ((*target)->isLegal(Key::of(op)))
      return WalkResult::advance();
    hasArtifacts = true;
    return isArtifact(op) ? WalkResult::advance() : WalkResult::interrupt();
  };
  return target && !module.walk(visit).wasInterrupted() && hasArtifacts;
}

namespace {
struct ConvertGMIRToSPIRVPass
    : impl::ConvertGMIRToSPIRVBase<ConvertGMIRToSPIRVPass> {
  void getDependentDialects(DialectRegistry &registry) const override {
    spv::registerConversionDialects(registry);
  }

  void runOnOperation() override {
    if ((needsWriteOut(getOperation()) &&
         Legalizer().run(getOperation()) != Status::Success) ||
        failed(spv::convertToSPIRV(getOperation())))
      signalPassFailure();
  }
};
} // namespace

} // namespace mlir::gmir
