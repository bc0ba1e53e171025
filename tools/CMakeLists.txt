gisel_add_tool(gisel-opt gisel-opt.cpp LINK GISelGPU)
gisel_add_tool(gisel-run gisel-run.cpp LINK MLIRGISel)

add_subdirectory(${PROJECT_SOURCE_DIR}/mlir-gisel/compare
                 ${PROJECT_BINARY_DIR}/mlir-gisel/compare)
add_executable(gisel-compare gisel-compare.cpp)
target_link_libraries(gisel-compare PRIVATE GISelCompare)
