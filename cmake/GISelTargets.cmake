# Compiler options, the precompiled header, and functions that apply them.

set(LLVM_TABLEGEN_EXE ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include_directories(${PROJECT_SOURCE_DIR})
# Generated code is held to its generator's standards, not to our warnings.
include_directories(SYSTEM
  ${PROJECT_BINARY_DIR} ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})

# The layout of LLVM's LegalizeRuleSet depends on NDEBUG, so every build type
# must match the LLVM that it links. So must the users of our headers.
set(GISEL_ABI_OPTIONS "")
if(NOT LLVM_ENABLE_ASSERTIONS)
  add_compile_definitions(NDEBUG)
  list(APPEND GISEL_ABI_OPTIONS -DNDEBUG)
endif()
add_compile_options(-Wall -Wextra -Wno-unused-parameter -fno-exceptions
                    -fvisibility-inlines-hidden -fno-semantic-interposition)
if(NOT LLVM_ENABLE_RTTI)
  add_compile_options(-fno-rtti)
  list(APPEND GISEL_ABI_OPTIONS -fno-rtti)
endif()
if(GISEL_SANITIZE)
  # Debian's LLVM has type information for only some of its classes.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr,function)
  add_compile_options(${sanitizers} -fno-sanitize-recover=all)
  add_link_options(${sanitizers})
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Lets ccache reuse the precompiled header.
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()

# Loading libMLIR.so takes as long as a small compile, so a tool may set the
# property GISEL_STATIC_MLIR. A plugin must share the library with its host.
string(CONCAT GISEL_MLIR
  "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:GISEL_STATIC_MLIR>>>:MLIR>;"
  "$<BUILD_INTERFACE:$<$<BOOL:$<TARGET_PROPERTY:GISEL_STATIC_MLIR>>:GISelStaticMLIR>>")
add_library(GISelStaticMLIR INTERFACE)
target_link_libraries(GISelStaticMLIR INTERFACE MLIROptLib MLIRRegisterAllDialects
  MLIRRegisterAllExtensions MLIRRegisterAllPasses MLIRToLLVMIRTranslationRegistration)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(GISelPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_precompile_headers(GISelPrecompiled PRIVATE
  ${PROJECT_SOURCE_DIR}/dialects/gmir/Ops.h
  <llvm/ADT/TypeSwitch.h> <mlir/IR/BuiltinOps.h> <mlir/IR/PatternMatch.h>)
add_dependencies(GISelPrecompiled GMIRDialectIncGen)

# gisel_add_library(NAME SOURCE... [LINK LIBRARY...])
function(gisel_add_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  target_precompile_headers(${name} REUSE_FROM GISelPrecompiled)
endfunction()

function(gisel_add_plugin name source library)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE ${library})
  target_precompile_headers(${name} REUSE_FROM GISelPrecompiled)
  set_target_properties(${name} PROPERTIES DEFINE_SYMBOL ""
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_ARCHIVE_OUTPUT_DIRECTORY})
  set_source_files_properties(${source} PROPERTIES
    COMPILE_DEFINITIONS GISEL_VERSION="${PROJECT_VERSION}")
endfunction()

# gisel_add_tool(NAME SOURCE... [LINK LIBRARY...])
function(gisel_add_tool name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  # An executable is compiled with other flags than the precompiled header.
  add_library(${name}-objects OBJECT ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name}-objects PUBLIC ${ARG_LINK})
  target_precompile_headers(${name}-objects REUSE_FROM GISelPrecompiled)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE ${name}-objects)
endfunction()
