cmake_minimum_required(VERSION 3.25)
project(mlir-gisel VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "A GlobalISel legalizer built on MLIR, for AMDGPU and SPIR-V")

option(GISEL_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GISEL_SANITIZE "Build with ASan and UBSan" OFF)
option(GISEL_STATIC_LLVM "Link LLVM's archives into gisel-opt; needs lld" OFF)
option(GISEL_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Debian keeps each version of LLVM in a folder of its own.
find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "mlir-gisel needs LLVM 22, not ${LLVM_PACKAGE_VERSION}")
endif()
list(APPEND CMAKE_MODULE_PATH
  ${PROJECT_SOURCE_DIR}/cmake ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include(GISelTargets)

add_subdirectory(dialects/gmir)
add_subdirectory(passes)
add_subdirectory(mlir-gisel)
add_subdirectory(tools)
include(GISelPackage)
if(GISEL_TESTS)
  add_subdirectory(test)
  # For clang-tidy. The tests build it as its users do.
  add_subdirectory(examples/toy-target EXCLUDE_FROM_ALL)
endif()
