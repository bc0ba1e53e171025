# gisel-compare shares these, and uses no MLIR.
add_library(GISelTool STATIC CommandLine.cpp Output.cpp)
target_link_libraries(GISelTool PUBLIC LLVM)
target_compile_definitions(GISelTool PRIVATE GISEL_VERSION="${PROJECT_VERSION}")
