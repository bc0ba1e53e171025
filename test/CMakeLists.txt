foreach(tool faults intrinsics rules table verifiers)
  gisel_add_tool(gisel-test-${tool} tools/gisel-test-${tool}.cpp LINK GISelCheck)
  set_target_properties(gisel-test-${tool} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
endforeach()
target_sources(gisel-test-intrinsics-objects PRIVATE tools/IntrinsicCalls.cpp)

add_subdirectory(runners)

configure_file(lit.site.cfg.in lit.site.cfg @ONLY)
