set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name GMIR)
add_public_tablegen_target(GMIRPassesIncGen)

gisel_add_library(GMIRLegalize
  combine/Combine.cpp
  combine/Combiner.cpp
  combine/Combines.cpp
  combine/Facts.cpp
  combine/Order.cpp
  combine/Pattern.cpp
  combine/Replacer.cpp
  combine/identities/Bits.cpp
  combine/identities/Choices.cpp
  combine/identities/Floats.cpp
  combine/identities/Quotients.cpp
  combine/identities/Sums.cpp
  combine/identities/Widths.cpp
  legalize/AttributeCache.cpp
  legalize/BitKnowledge.cpp
  legalize/Boundaries.cpp
  legalize/DeadCode.cpp
  legalize/DebugValues.cpp
  legalize/Expander.cpp
  legalize/Explain.cpp
  legalize/Formula.cpp
  legalize/Key.cpp
  legalize/Legalize.cpp
  legalize/Rank.cpp
  legalize/Rule.cpp
  legalize/RuleDriver.cpp
  legalize/RuleFile.cpp
  legalize/Simplify.cpp
  legalize/Sizes.cpp
  legalize/Table.cpp
  legalize/Target.cpp
  legalize/TextFile.cpp
  legalize/WriteOut.cpp
  legalize/rules/Conversions.cpp
  legalize/rules/Floats.cpp
  legalize/rules/Logic.cpp
  legalize/rules/Memory.cpp
  legalize/rules/Products.cpp
  legalize/rules/Shifts.cpp
  legalize/rules/StandardRules.cpp
  legalize/rules/Sums.cpp
  legalize/rules/Vectors.cpp
  legalize/rules/Widths.cpp
  LINK GMIRDialect)

gisel_add_library(GMIRAMDGPU
  amdgpu/AMDGPUTarget.cpp
  amdgpu/Assembler.cpp
  amdgpu/BFloatRules.cpp
  amdgpu/Features.cpp
  amdgpu/FieldCombines.cpp
  amdgpu/FloatCombines.cpp
  amdgpu/FloatRules.cpp
  amdgpu/IntegerRules.cpp
  amdgpu/KnownBits.cpp
  amdgpu/Legality.cpp
  amdgpu/ModeRules.cpp
  amdgpu/Prices.cpp
  amdgpu/ProductCombines.cpp
  amdgpu/UnitCombines.cpp
  LINK GMIRLegalize)

add_subdirectory(spirv)

gisel_add_library(GMIRPasses
  CombinePass.cpp
  ConvertToSPIRVPass.cpp
  LegalizePass.cpp
  Legalizer.cpp
  PassSetup.cpp
  LINK GMIRAMDGPU GMIRToSPIRV)
add_dependencies(GMIRPasses GMIRPassesIncGen)

add_subdirectory(gpu)
