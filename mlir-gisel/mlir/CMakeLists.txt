set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name GMIRGPU)
set(LLVM_TARGET_DEFINITIONS Reference.td)
mlir_tablegen(passes.md -gen-pass-doc)
add_public_tablegen_target(GISelGPUPassesIncGen)

gisel_add_library(GISelGPU
  AttachTarget.cpp
  Builtins.cpp
  CompileInPass.cpp
  ExpandOps.cpp
  GPUToGMIR.cpp
  KernelArguments.cpp
  Locations.cpp
  LowerToLLVM.cpp
  Outputs.cpp
  Pipelines.cpp
  PlaceMemory.cpp
  Platform.cpp
  Pointers.cpp
  ROCDLTarget.cpp
  Registration.cpp
  Toolkit.cpp
  LINK MLIRGISel)
add_dependencies(GISelGPU GISelGPUPassesIncGen)
set_source_files_properties(Toolkit.cpp PROPERTIES COMPILE_DEFINITIONS
  "GISEL_LLVM_TOOLS_DIR=\"${LLVM_TOOLS_BINARY_DIR}\";GISEL_SYSTEM_LIBRARY_DIR=\"/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}\"")

add_library(GISelMLIR MODULE Plugin.cpp ../Plugin.cpp)
target_link_libraries(GISelMLIR PRIVATE GISelGPU)
target_precompile_headers(GISelMLIR REUSE_FROM GISelPrecompiled)
set_target_properties(GISelMLIR PROPERTIES DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_ARCHIVE_OUTPUT_DIRECTORY})
set_source_files_properties(Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS GISEL_VERSION="${PROJECT_VERSION}")
set_source_files_properties(../Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS GISEL_SELECTS_GLOBAL_ISEL)
