gisel_add_tool(gisel-test-faults tools/gisel-test-faults.cpp LINK MLIRGISel)
gisel_add_tool(gisel-test-rules tools/gisel-test-rules.cpp LINK MLIRGISel)
gisel_add_tool(gisel-test-table tools/gisel-test-table.cpp LINK MLIRGISel)
set_target_properties(gisel-test-faults gisel-test-rules gisel-test-table PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)

add_subdirectory(runners)

configure_file(lit.site.cfg.in lit.site.cfg @ONLY)
