gisel_add_library(MLIRGISel
  Compile.cpp
  FileJob.cpp
  Input.cpp
  LINK GISelAMDGPU GISelSPIRV)
gisel_add_plugin(GISelLLVM Plugin.cpp MLIRGISel)

foreach(folder amdgpu backend check execute mlir run spirv support translate)
  add_subdirectory(${folder})
endforeach()
