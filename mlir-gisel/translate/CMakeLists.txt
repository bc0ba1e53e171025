gisel_add_library(GISelTranslate
  FunctionTranslator.cpp
  Instructions.cpp
  Intrinsics.cpp
  SourceMap.cpp
  Symbols.cpp
  Types.cpp
  UnevenBitcasts.cpp
  Values.cpp
  Vectors.cpp
  LINK GMIRLegalize)
