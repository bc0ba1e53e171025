//===- Registration.cpp - Adds gmir to a tool like mlir-opt ---------------===//

#include "mlir-gisel/mlir/Registration.h"
#include "mlir-gisel/mlir/CompileInPass.h"
#include "mlir-gisel/mlir/Pipelines.h"

using namespace mlir;

void gmir::registerEverything(DialectRegistry &registry) {
  registerPassesAndPipelines();
  // The first model of an interface wins, so ours goes in front of MLIR's.
  DialectRegistry reordered;
  reordered.insert<GMIRDialect>();
  registerROCDLTargetModel(reordered);
  registry.appendTo(reordered);
  registry = std::move(reordered);
}

void gmir::registerPassesAndPipelines() {
  static const bool isRegistered [[maybe_unused]] = [] {
    registerGMIRPasses();
    registerGMIRGPUPasses();
    registerGMIRCompilePasses();
    registerGPUPipelines();
    return true;
  }();
}
