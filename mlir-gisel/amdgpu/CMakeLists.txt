execute_process(
  COMMAND ${LLVM_TABLEGEN_EXE} -I${LLVM_INCLUDE_DIR} -gen-global-isel-combiner
          -combiners=Numbering ${CMAKE_CURRENT_SOURCE_DIR}/guards/CombineRules.td
  OUTPUT_VARIABLE combiner COMMAND_ERROR_IS_FATAL ANY)
if(NOT combiner MATCHES "Rule #([0-9]+): combine_use_vector_truncate")
  message(FATAL_ERROR "LLVM has no combine_use_vector_truncate rule")
endif()
set_source_files_properties(guards/Guards.cpp PROPERTIES
  COMPILE_DEFINITIONS GISEL_VECTOR_TRUNCATE_RULE="${CMAKE_MATCH_1}")

gisel_add_library(GISelAMDGPU
  BackEnd.cpp
  CodeGen.cpp
  HostPipeline.cpp
  Machine.cpp
  MachineLegalizer.cpp
  Passes.cpp
  guards/Arithmetic.cpp
  guards/Banks.cpp
  guards/ControlFlow.cpp
  guards/Conventions.cpp
  guards/DebugValues.cpp
  guards/Divergence.cpp
  guards/Guards.cpp
  guards/InlineAssembly.cpp
  guards/Intrinsics.cpp
  guards/Liveness.cpp
  guards/LocalMemory.cpp
  guards/MissedFolds.cpp
  guards/Names.cpp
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
  mir/ImportBlocks.cpp
  mir/ImportOperands.cpp
  mir/MachineRefs.cpp
  mir/OddOperands.cpp
  mir/TypedOps.cpp
  mir/Vocabulary.cpp
  rocdl/Serializer.cpp
  rocdl/Toolkit.cpp
  typed/BFloatInstrs.cpp
  typed/MachineCalls.cpp
  typed/MachineIntrinsics.cpp
  typed/MachineTranslator.cpp
  typed/Raise.cpp
  typed/RaiseAccesses.cpp
  typed/RaiseFunctions.cpp
  LINK GISelBackEnd)
set_source_files_properties(rocdl/Toolkit.cpp PROPERTIES COMPILE_DEFINITIONS
  "GISEL_LLVM_TOOLS_DIR=\"${LLVM_TOOLS_BINARY_DIR}\";GISEL_SYSTEM_LIBRARY_DIR=\"/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}\"")
