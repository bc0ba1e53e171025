# It uses no MLIR, and so not the precompiled header either.
add_library(GISelExecute STATIC
  Accesses.cpp
  Addressing.cpp
  CodeObject.cpp
  Control.cpp
  Conversions.cpp
  CrossLane.cpp
  Decoder.cpp
  Dispatch.cpp
  Execute.cpp
  FloatArithmetic.cpp
  InstructionSet.cpp
  IntegerArithmetic.cpp
  Meaning.cpp
  Memory.cpp
  Processor.cpp
  Syntax.cpp
  Units.cpp
  Wave.cpp)
target_link_libraries(GISelExecute PUBLIC LLVM)
# A product and a sum that an instruction rounds apart must stay apart.
target_compile_options(GISelExecute PRIVATE -ffp-contract=off)
