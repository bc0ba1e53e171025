set(shards 4)

set(LLVM_TARGET_DEFINITIONS Attributes.td)
mlir_tablegen(Dialect.h.inc -gen-dialect-decls -dialect=gmir)
mlir_tablegen(Dialect.cpp.inc -gen-dialect-defs -dialect=gmir)
mlir_tablegen(Types.h.inc -gen-typedef-decls -typedefs-dialect=gmir)
mlir_tablegen(Types.cpp.inc -gen-typedef-defs -typedefs-dialect=gmir)
mlir_tablegen(Enums.h.inc -gen-enum-decls)
mlir_tablegen(Enums.cpp.inc -gen-enum-defs)
mlir_tablegen(Attributes.h.inc -gen-attrdef-decls -attrdefs-dialect=gmir)
mlir_tablegen(Attributes.cpp.inc -gen-attrdef-defs -attrdefs-dialect=gmir)

set(LLVM_TARGET_DEFINITIONS Interfaces.td)
mlir_tablegen(Interfaces.h.inc -gen-op-interface-decls)
mlir_tablegen(Interfaces.cpp.inc -gen-op-interface-defs)

set(LLVM_TARGET_DEFINITIONS Ops.td)
mlir_tablegen(Ops.h.inc -gen-op-decls -op-shard-count=${shards})
mlir_tablegen(Ops.cpp.inc -gen-op-defs -op-shard-count=${shards})
mlir_tablegen(dialect.md -gen-dialect-doc -dialect=gmir)

set(LLVM_TARGET_DEFINITIONS Opcodes.td)
tablegen(LLVM Opcodes.inc -gen-searchable-tables)

add_public_tablegen_target(GMIRDialectIncGen)

math(EXPR last_shard "${shards} - 1")
foreach(shard RANGE ${last_shard})
  configure_file(OpShard.cpp.in OpShard${shard}.cpp @ONLY)
  list(APPEND shard_sources ${CMAKE_CURRENT_BINARY_DIR}/OpShard${shard}.cpp)
endforeach()

gisel_add_library(GMIRDialect
  Attributes.cpp
  BitTracer.cpp
  ControlOps.cpp
  Dialect.cpp
  FloatSemantics.cpp
  Folds.cpp
  IntegerSemantics.cpp
  Limits.cpp
  MemorySemantics.cpp
  Number.cpp
  Opcodes.cpp
  Runs.cpp
  Semantics.cpp
  Storage.cpp
  Syntax.cpp
  Types.cpp
  VariableOps.cpp
  Verifiers.cpp
  ${shard_sources}
  LINK ${GISEL_MLIR} LLVM)
