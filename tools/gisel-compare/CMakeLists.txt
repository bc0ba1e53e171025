# The page's style and script become string literals.
foreach(asset report.css report.js)
  add_custom_command(OUTPUT ${asset}.inc
    COMMAND ${CMAKE_COMMAND} -DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/${asset}
            -DOUTPUT=${asset}.inc -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake
    DEPENDS ${asset} Embed.cmake
    VERBATIM)
endforeach()

# It uses no MLIR, and so not the precompiled header either.
add_executable(gisel-compare
  Bench.cpp
  Cases.cpp
  Compare.cpp
  Inputs.cpp
  Modules.cpp
  Options.cpp
  Parse.cpp
  Process.cpp
  ReadJSON.cpp
  Regressions.cpp
  Results.cpp
  RunLines.cpp
  Statistics.cpp
  Summary.cpp
  Tables.cpp
  Toolchain.cpp
  WriteCSV.cpp
  WriteHTML.cpp
  WriteJSON.cpp
  WriteLaTeX.cpp
  WriteText.cpp
  Writers.cpp
  gisel-compare.cpp
  report.css.inc
  report.js.inc)
target_link_libraries(gisel-compare PRIVATE GISelTool)
set_property(SOURCE Toolchain.cpp PROPERTY COMPILE_DEFINITIONS
  GISEL_LLC="${LLVM_TOOLS_BINARY_DIR}/llc" GISEL_VERSION="${PROJECT_VERSION}")
