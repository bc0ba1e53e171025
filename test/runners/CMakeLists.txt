# The hosts are optional, and must not link LLVM: each driver loads its own.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
add_library(GISelRunnerJob OBJECT Job.cpp)

foreach(api Vulkan OpenCL)
  string(TOLOWER gisel-run-${api} host)
  find_package(${api})
  if(${api}_FOUND)
    add_executable(${host} ${host}.cpp)
    target_link_libraries(${host} PRIVATE GISelRunnerJob ${api}::${api})
  endif()
endforeach()
