set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name GMIRCompile)
set(LLVM_TARGET_DEFINITIONS Reference.td)
mlir_tablegen(passes.md -gen-pass-doc)
add_public_tablegen_target(GISelGPUPassesIncGen)

gisel_add_library(GISelGPU
  CompileInPass.cpp
  GPUToGMIR.cpp
  Locations.cpp
  Outputs.cpp
  Pipelines.cpp
  ROCDLTarget.cpp
  Registration.cpp
  LINK MLIRGISel GMIRGPU)
add_dependencies(GISelGPU GISelGPUPassesIncGen)

gisel_add_plugin(GISelMLIR Plugin.cpp GISelGPU)
