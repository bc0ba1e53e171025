//===- Plugin.cpp - The entry points for stock mlir-opt -------------------===//

#include "mlir-gisel/amdgpu/HostPipeline.h"
#include "mlir-gisel/mlir/Registration.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  gmir::amdgpu::takeEveryPipeline();
  return {
      MLIR_PLUGIN_API_VERSION, "mlir-gisel", GISEL_VERSION,
      [](DialectRegistry *registry) { gmir::registerEverything(*registry); }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  gmir::amdgpu::takeEveryPipeline();
  return {MLIR_PLUGIN_API_VERSION, "mlir-gisel", GISEL_VERSION,
          gmir::registerPassesAndPipelines};
}
