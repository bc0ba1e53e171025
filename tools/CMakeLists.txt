gisel_add_tool(gisel-opt gisel-opt.cpp LINK GISelGPU GISelCheck GISelTool)
set_target_properties(gisel-opt PROPERTIES GISEL_STATIC_MLIR ON)
# Otherwise the loader relocates all of MLIR at each start.
target_link_options(gisel-opt PRIVATE -no-pie LINKER:--gc-sections)
if(GISEL_STATIC_LLVM)
  # Loading libLLVM.so takes half the time of a small compile. MLIR's libraries
  # name it last, so the archives in front leave it unneeded.
  foreach(library IN LISTS LLVM_AVAILABLE_LIBS)
    if(library MATCHES "^LLVM." AND TARGET ${library})
      list(APPEND archives $<TARGET_FILE:${library}>)
    endif()
  endforeach()
  # Only lld takes archives in any order.
  target_link_options(gisel-opt PRIVATE -fuse-ld=lld LINKER:--as-needed ${archives})
  set_target_properties(gisel-opt PROPERTIES LINK_DEPENDS "${archives}")
  # A third of a start would go to relocating references to the C++ runtime, of
  # which Z3 keeps its own, and to faulting in scattered constructors.
  target_link_options(gisel-opt PRIVATE -static-libstdc++
    LINKER:--exclude-libs,libstdc++.a LINKER:-z,keep-text-section-prefix)
  # One of Debian's archives has debug info, which valgrind cannot read.
  target_link_options(gisel-opt PRIVATE $<$<CONFIG:Release>:LINKER:--strip-debug>)
  # This brings the system libraries that the archives need.
  target_link_libraries(gisel-opt PRIVATE LLVMSupport)
endif()
gisel_add_tool(gisel-run gisel-run.cpp LINK GISelRun GISelExecute GISelTool)

add_subdirectory(gisel-compare)
