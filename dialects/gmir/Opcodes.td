//===- Opcodes.td - An enum and a table of the generic ops -*- tablegen -*-===//

include "dialects/gmir/Tiers.td"
include "llvm/TableGen/SearchableTable.td"

def Opcode : GenericEnum {
  let FilterClass = "GenericOp";
  let NameField = "Name";
}

class Has<list<GenericOp> ops, GenericOp op> {
  bit holds = !not(!empty(!filter(other, ops, !eq(other, op))));
}

class OpcodeEntry<GenericOp op> {
  defvar found = !filter(i, !range(tiers), Has<tiers[i], op>.holds);
  defvar own = !if(!empty(found), [op]<GenericOp>, tiers[!head(!listconcat(found, [0]))]);
  assert !or(!not(!empty(found)), !eq(op.family, Move), Has<unranked, op>.holds),
         op # " is missing from Tiers.td";

  GenericOp Kind = op;
  string Mnemonic = op.Mnemonic;
  string TypeIndices = op.TypeIndices;
  code FamilyName = "Family::" # op.family;
  code CostName = "Cost::" # op.cost;
  bits<16> Tier = !head(!listconcat(!foreach(i, found, !add(i, 1)), [0]));
  bits<8> Place = !if(!isa<LoadingOp>(op), 0,
                      !head(!filter(i, !range(own), !eq(own[i], op))));
}

foreach op = !instances<GenericOp>() in
  def op # Entry : OpcodeEntry<op>;

def OpcodeTable : GenericTable {
  let FilterClass = "OpcodeEntry";
  let CppTypeName = "OpcodeInfo";
  let Fields = ["Kind", "Mnemonic", "TypeIndices", "FamilyName", "CostName",
                "Tier", "Place"];
  string TypeOf_Kind = "Opcode";
  string TypeOf_FamilyName = "code";
  string TypeOf_CostName = "code";
}
