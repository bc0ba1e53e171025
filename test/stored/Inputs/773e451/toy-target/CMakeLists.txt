cmake_minimum_required(VERSION 3.25)
project(toy-target LANGUAGES CXX)

set(GISEL_GIT_URL "" CACHE STRING "Fetch mlir-gisel from here, in place of an installed one")
set(GISEL_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")

if(GISEL_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(mlir-gisel
    GIT_REPOSITORY ${GISEL_GIT_URL} GIT_TAG ${GISEL_GIT_TAG})
  FetchContent_MakeAvailable(mlir-gisel)
elseif(NOT TARGET mlir-gisel::mlir-gisel)
  find_package(mlir-gisel 0.1 REQUIRED)
endif()

add_executable(toy-opt toy-opt.cpp)
target_link_libraries(toy-opt PRIVATE mlir-gisel::mlir-gisel)
