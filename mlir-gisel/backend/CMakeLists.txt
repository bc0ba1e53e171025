gisel_add_library(GISelBackEnd
  BackEnd.cpp
  HostErrors.cpp
  InputLimits.cpp
  Job.cpp
  Reader.cpp
  LINK GISelTranslate GMIRPasses)
