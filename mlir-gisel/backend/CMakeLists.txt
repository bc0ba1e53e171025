gisel_add_library(GISelBackEnd
  BackEnd.cpp
  HostErrors.cpp
  HostOptions.cpp
  InputLimits.cpp
  Job.cpp
  Reader.cpp
  LINK GISelTranslate GMIRPasses)
