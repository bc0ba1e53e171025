find_package(SPIRV-Tools REQUIRED CONFIG)
# By its file, because a user's search may find another SPIRV-Tools.
get_target_property(spirv_tools SPIRV-Tools-static LOCATION)
get_target_property(spirv_includes SPIRV-Tools-static INTERFACE_INCLUDE_DIRECTORIES)
find_library(Z3_LIBRARY z3 REQUIRED)

execute_process(
  COMMAND ${LLVM_TABLEGEN_EXE} -I${LLVM_INCLUDE_DIR} -gen-global-isel-combiner
          -combiners=Numbering ${CMAKE_CURRENT_SOURCE_DIR}/guards/CombineRules.td
  OUTPUT_VARIABLE combiner COMMAND_ERROR_IS_FATAL ANY)
if(NOT combiner MATCHES "Rule #([0-9]+): combine_use_vector_truncate")
  message(FATAL_ERROR "LLVM has no combine_use_vector_truncate rule")
endif()
set_source_files_properties(guards/Guards.cpp PROPERTIES
  COMPILE_DEFINITIONS GISEL_VECTOR_TRUNCATE_RULE="${CMAKE_MATCH_1}")

# gisel-compare shares these, and uses no MLIR.
add_library(GISelTool STATIC CommandLine.cpp Output.cpp)
target_link_libraries(GISelTool PUBLIC LLVM)
target_compile_definitions(GISelTool PRIVATE GISEL_VERSION="${PROJECT_VERSION}")

gisel_add_library(MLIRGISel
  CodeGen.cpp
  Compile.cpp
  Input.cpp
  InputLimits.cpp
  Job.cpp
  check/Accuracy.cpp
  check/CheckRules.cpp
  check/Claim.cpp
  check/Commands.cpp
  check/ProveRules.cpp
  check/Samples.cpp
  check/SeededMachine.cpp
  check/Solver.cpp
  check/Universe.cpp
  check/Validator.cpp
  guards/Arithmetic.cpp
  guards/BackEnd.cpp
  guards/Banks.cpp
  guards/ControlFlow.cpp
  guards/DebugValues.cpp
  guards/Divergence.cpp
  guards/Guards.cpp
  guards/Liveness.cpp
  guards/LocalMemory.cpp
  guards/MissedFolds.cpp
  guards/Operands.cpp
  guards/Resume.cpp
  guards/Spills.cpp
  guards/Vectors.cpp
  guards/WaveFlow.cpp
  guards/Waves.cpp
  guards/WrapFlags.cpp
  mir/Export.cpp
  mir/Fragments.cpp
  mir/Hooks.cpp
  mir/Import.cpp
  mir/MachineLegalizer.cpp
  mir/MachineRefs.cpp
  mir/Passes.cpp
  mir/TypedOps.cpp
  mir/Vocabulary.cpp
  run/AMDGPUEffects.cpp
  run/AMDGPUInstrs.cpp
  run/AMDGPUMachine.cpp
  run/AMDGPUOps.cpp
  run/Interpreter.cpp
  run/MachineState.cpp
  run/Memory.cpp
  run/Run.cpp
  spirv/Annotations.cpp
  spirv/Binary.cpp
  spirv/Calls.cpp
  spirv/Globals.cpp
  spirv/HostLayout.cpp
  spirv/Inlining.cpp
  spirv/MemberLoads.cpp
  spirv/MemoryOps.cpp
  spirv/Pipeline.cpp
  spirv/Prepare.cpp
  spirv/Resources.cpp
  spirv/WideArithmetic.cpp
  translate/FunctionTranslator.cpp
  translate/Instructions.cpp
  translate/Intrinsics.cpp
  translate/MachineCalls.cpp
  translate/MachineIntrinsics.cpp
  translate/MachineTranslator.cpp
  translate/Raise.cpp
  translate/SourceMap.cpp
  translate/Symbols.cpp
  translate/Types.cpp
  translate/Values.cpp
  translate/Vectors.cpp
  LINK GMIRPasses GISelTool ${spirv_tools} ${Z3_LIBRARY})
target_include_directories(MLIRGISel SYSTEM PRIVATE ${spirv_includes})

add_library(GISelLLVM MODULE Plugin.cpp)
target_link_libraries(GISelLLVM PRIVATE MLIRGISel)
target_precompile_headers(GISelLLVM REUSE_FROM GISelPrecompiled)
set_target_properties(GISelLLVM PROPERTIES DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_ARCHIVE_OUTPUT_DIRECTORY})
