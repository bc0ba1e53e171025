find_path(SPIRV_GRAMMAR_DIR spirv.core.grammar.json
  PATH_SUFFIXES spirv/unified1 REQUIRED)

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS grammar.py)
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/grammar.py
          ${SPIRV_GRAMMAR_DIR} ${CMAKE_CURRENT_BINARY_DIR}/Grammar.inc)

gisel_add_library(GMIRSPIRV
  Assembler.cpp
  Branches.cpp
  Features.cpp
  Grammar.cpp
  GroupRules.cpp
  Legality.cpp
  Rules.cpp
  SPIRVTarget.cpp
  Selection.cpp
  Transcendentals.cpp
  addressing/Accesses.cpp
  addressing/Addressing.cpp
  addressing/HostOffsets.cpp
  addressing/Offset.cpp
  addressing/Pointers.cpp
  addressing/Relocate.cpp
  addressing/Uniformity.cpp
  addressing/Variables.cpp
  builtins/Builtins.cpp
  builtins/Conversions.cpp
  builtins/Groups.cpp
  builtins/Images.cpp
  builtins/Instructions.cpp
  builtins/Memory.cpp
  builtins/Objects.cpp
  builtins/OpenCL.cpp
  builtins/Shader.cpp
  builtins/Signatures.cpp
  prepare/Atomics.cpp
  prepare/Prepare.cpp
  LINK GMIRLegalize)

gisel_add_library(GMIRToSPIRV
  convert/Arithmetic.cpp
  convert/Atomics.cpp
  convert/Convert.cpp
  convert/Emitter.cpp
  convert/EntryPoints.cpp
  convert/Floats.cpp
  convert/Functions.cpp
  convert/Globals.cpp
  convert/Groups.cpp
  convert/Handles.cpp
  convert/Initializers.cpp
  convert/Instructions.cpp
  convert/LoopForest.cpp
  convert/Memory.cpp
  convert/Pointers.cpp
  convert/Requirements.cpp
  convert/Structure.cpp
  convert/Types.cpp
  LINK GMIRSPIRV)
