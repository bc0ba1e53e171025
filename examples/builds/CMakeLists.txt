cmake_minimum_required(VERSION 3.25)
project(triple CXX)

find_library(GISEL_PLUGIN GISelLLVM REQUIRED)

add_library(triple SHARED triple.hip)
set_source_files_properties(triple.hip PROPERTIES
  LANGUAGE CXX COMPILE_OPTIONS -xhip OBJECT_DEPENDS ${GISEL_PLUGIN})
target_compile_options(triple PRIVATE -fgpu-rdc -fpass-plugin=${GISEL_PLUGIN})
target_link_options(triple PRIVATE --hip-link -fgpu-rdc
  "SHELL:-Xoffload-linker --load-pass-plugin=${GISEL_PLUGIN}")
set_target_properties(triple PROPERTIES LINK_DEPENDS ${GISEL_PLUGIN})
