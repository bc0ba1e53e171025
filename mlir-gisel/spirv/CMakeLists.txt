find_package(SPIRV-Tools REQUIRED CONFIG)
# By its file, because a user's search may find another SPIRV-Tools.
get_target_property(spirv_tools SPIRV-Tools-static LOCATION)
get_target_property(spirv_includes SPIRV-Tools-static INTERFACE_INCLUDE_DIRECTORIES)

gisel_add_library(GISelSPIRV
  Annotations.cpp
  BackEnd.cpp
  Binary.cpp
  Calls.cpp
  Convergence.cpp
  Descriptors.cpp
  Globals.cpp
  HostLayout.cpp
  Images.cpp
  Inlining.cpp
  Interface.cpp
  Kernels.cpp
  Lines.cpp
  MemberLoads.cpp
  MemoryOps.cpp
  PointerHandles.cpp
  Prepare.cpp
  Promotion.cpp
  Resources.cpp
  Sections.cpp
  Stack.cpp
  WideArithmetic.cpp
  LINK GISelBackEnd ${spirv_tools})
target_include_directories(GISelSPIRV SYSTEM PRIVATE ${spirv_includes})
