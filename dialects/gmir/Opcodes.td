//===- Opcodes.td - An enum and a table of the generic ops -*- tablegen -*-===//

include "dialects/gmir/Ops.td"
include "llvm/TableGen/SearchableTable.td"

def Opcode : GenericEnum {
  let FilterClass = "GenericOp";
  let NameField = "Name";
}

def OpcodeTable : GenericTable {
  let FilterClass = "GenericOp";
  let CppTypeName = "OpcodeInfo";
  let Fields = ["Kind", "Mnemonic", "TypeIndices"];
  string TypeOf_Kind = "Opcode";
}
