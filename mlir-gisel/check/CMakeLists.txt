find_library(Z3_LIBRARY z3 REQUIRED)

gisel_add_library(GISelCheck
  Accuracy.cpp
  CheckRules.cpp
  Claim.cpp
  Commands.cpp
  PatternSampler.cpp
  ProofRecord.cpp
  ProveCombines.cpp
  ProveRules.cpp
  Samples.cpp
  SeededMachine.cpp
  Solver.cpp
  Universe.cpp
  Validator.cpp
  LINK GISelRun ${Z3_LIBRARY})
