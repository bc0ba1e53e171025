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

add_library(GISelMLIR MODULE Plugin.cpp ../amdgpu/Plugin.cpp)
target_link_libraries(GISelMLIR PRIVATE GISelGPU)
target_precompile_headers(GISelMLIR REUSE_FROM GISelPrecompiled)
set_target_properties(GISelMLIR PROPERTIES DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_ARCHIVE_OUTPUT_DIRECTORY})
set_source_files_properties(Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS GISEL_VERSION="${PROJECT_VERSION}")
set_source_files_properties(../amdgpu/Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS GISEL_SELECTS_GLOBAL_ISEL)
