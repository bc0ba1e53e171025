set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name GMIRGPU)
add_public_tablegen_target(GMIRGPUPassesIncGen)

gisel_add_library(GMIRGPU
  AttachTarget.cpp
  Builtins.cpp
  ExpandOps.cpp
  Groups.cpp
  KernelArguments.cpp
  LowerToLLVM.cpp
  Matrices.cpp
  PlaceMemory.cpp
  Platform.cpp
  SmallFloats.cpp
  LINK GMIRPasses)
add_dependencies(GMIRGPU GMIRGPUPassesIncGen)
