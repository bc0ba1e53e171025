gisel_add_library(MLIRGISel
  Compile.cpp
  FileJob.cpp
  Input.cpp
  LINK GISelAMDGPU GISelSPIRV)

foreach(folder amdgpu backend check execute mlir run spirv support translate)
  add_subdirectory(${folder})
endforeach()
