gisel_add_library(GISelRun
  AMDGPUEffects.cpp
  AMDGPUInstrs.cpp
  AMDGPUMachine.cpp
  AMDGPUOps.cpp
  Interpreter.cpp
  MachineState.cpp
  Memory.cpp
  Run.cpp
  LINK MLIRGISel)
