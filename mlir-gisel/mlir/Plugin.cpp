//===- Plugin.cpp - The entry points for stock mlir-opt -------------------===//

#include "mlir-gisel/mlir/Registration.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {
      MLIR_PLUGIN_API_VERSION, "mlir-gisel", GISEL_VERSION,
      [](DialectRegistry *registry) { gmir::registerEverything(*registry); }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "mlir-gisel", GISEL_VERSION,
          gmir::registerPassesAndPipelines};
}
