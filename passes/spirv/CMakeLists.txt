find_path(SPIRV_GRAMMAR_DIR spirv.core.grammar.json
  PATH_SUFFIXES spirv/unified1 REQUIRED)

# Appends {"PREFIXname", number} to `numbers` for each instruction of a grammar.
function(read_instruction_numbers grammar prefix)
  file(READ ${SPIRV_GRAMMAR_DIR}/${grammar}.grammar.json text)
  set(pattern "\"opname\" *: *\"(Op)?([A-Za-z0-9_]+)\"[^{]*\"opcode\" *: *([0-9]+)")
  string(REGEX REPLACE "[][;]" "" text "${text}")
  string(REGEX MATCHALL "${pattern}" entries "${text}")
  foreach(entry IN LISTS entries)
    string(REGEX MATCH "${pattern}" entry "${entry}")
    string(APPEND numbers "{\"${prefix}${CMAKE_MATCH_2}\", ${CMAKE_MATCH_3}},\n")
  endforeach()
  set(numbers "${numbers}" PARENT_SCOPE)
endfunction()

read_instruction_numbers(spirv.core "")
read_instruction_numbers(extinst.glsl.std.450 GL.)
read_instruction_numbers(extinst.opencl.std.100 CL.)
file(CONFIGURE OUTPUT InstructionNumbers.inc CONTENT "${numbers}")

gisel_add_library(GMIRSPIRV
  Assembler.cpp
  Branches.cpp
  Features.cpp
  Legality.cpp
  Rules.cpp
  SPIRVTarget.cpp
  Selection.cpp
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
  builtins/Memory.cpp
  builtins/OpenCL.cpp
  builtins/Shader.cpp
  builtins/Signatures.cpp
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
  convert/LoopForest.cpp
  convert/Memory.cpp
  convert/Pointers.cpp
  convert/Structure.cpp
  convert/Types.cpp
  LINK GMIRSPIRV)
