//===- OpBase.td - What all generic ops share --------------*- tablegen -*-===//

#ifndef GMIR_OPBASE_TD
#define GMIR_OPBASE_TD

include "dialects/gmir/Attributes.td"
include "dialects/gmir/Interfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class GMIROp<string mnemonic, list<Trait> traits = []>
    : Op<GMIRDialect, mnemonic, traits> {
  string functionType = " attr-dict `:` functional-type(operands, results)";
}

// What kind of thing an op does.
class Family;
def Move : Family;          // It only moves bits.
def Choice : Family;        // It makes, chooses or indexes values of any kind.
def IntegerMath : Family;
def FloatMath : Family;     // Its first operand stands for floats.
def StrictMath : Family;    // The same, and it observes the float environment.
def Access : Family;
def Atomic : Family;
def Machine : Family;

// How many ops it becomes, on L lanes of W words.
class Cost;
def Linear : Cost;          // L W
def Product : Cost;         // L W W
def Quotient : Cost;        // A multiple of that.
def LanePairs : Cost;       // L L W

// `typeIndices` numbers the types that may vary, as GlobalISel's type indices
// do: one digit for each result, `=`, one for each operand. The last digit of
// either side also covers the rest of a variadic list.
class GenericOp<string mnemonic, string doc, string typeIndices, dag outputs,
                dag inputs, list<Trait> traits, string payload = "">
    : GMIROp<mnemonic, traits # [GenericOpInterface]> {
  string Name = !substr(NAME, 0, !sub(!size(NAME), 2));
  Op Kind = !cast<Op>(NAME);
  string Mnemonic = mnemonic;
  string TypeIndices = typeIndices;
  // An op without a family does not build. Tiers.td ranks it.
  Family family;
  Cost cost = Linear;
  // An expression of type LogicalResult over `op`.
  string check = "";
  code declarations = "";
  code definitions = "";

  let summary = doc;
  let results = outputs;
  let arguments = !con(inputs, (ins FlagsProp:$flags));
  let hasVerifier = !not(!empty(check));
  let extraClassDeclaration =
    "static Opcode getOpcode() { return Opcode::" # Name # "; }\n" #
    !if(!empty(payload),
        "static Attribute getPayload() { return {}; }\n"
        "static void setPayload(Attribute) {}\n",
        "Attribute getPayload() { return getProperties()." # payload # "; }\n"
        "void setPayload(Attribute payload) {\n"
        "  auto &stored = getProperties()." # payload # ";\n"
        "  stored = llvm::cast<std::decay_t<decltype(stored)>>(payload);\n"
        "}\n") # declarations;
  let extraClassDefinition = definitions # !if(!empty(check), "",
    "LogicalResult $cppClass::verify() {\n"
    "  $cppClass op = *this;\n"
    "  return " # check # ";\n"
    "}\n");
}

defvar flags = "`` custom<Flags>($flags) ";

class SameLanes<list<string> names>
    : AllMatchSameOperatorTrait<names,
        "::mlir::gmir::getVectorLength($_self.getType())", "vector length">;

class BoolsLike<string value, string bools>
    : TypesMatchWith<bools # " has one i1 for each lane of " # value, value,
                     bools, "::mlir::gmir::getBoolsLike($_self)">;

class UniformOp<string mnemonic, string doc, Type type, dag inputs,
                string operandFormat, list<Trait> traits, string payload = "">
    : GenericOp<mnemonic, doc, "0=0", (outs type:$result), inputs,
                traits # [SameOperandsAndResultType], payload> {
  let assemblyFormat = flags # operandFormat # " attr-dict `:` type($result)";
}

class UnaryOp<string mnemonic, string doc, Type type,
              list<Trait> traits = [Pure]>
    : UniformOp<mnemonic, doc, type, (ins type:$value), "$value", traits>;

class BinaryOp<string mnemonic, string doc, Type type,
               list<Trait> traits = [Pure]>
    : UniformOp<mnemonic, doc, type, (ins type:$lhs, type:$rhs),
                "$lhs `,` $rhs", traits>;

class TernaryOp<string mnemonic, string doc, Type type,
                list<Trait> traits = [Pure]>
    : UniformOp<mnemonic, doc, type, (ins type:$a, type:$b, type:$c),
                "$a `,` $b `,` $c", traits>;

// A value and an immediate give a value of the same type.
class ImmediateOp<string mnemonic, string doc, Type type>
    : UniformOp<mnemonic, doc, type, (ins type:$value, I64Attr:$imm),
                "$value `,` $imm", [Pure], "imm">;

// The second operand has a type of its own.
class MixedOp<string mnemonic, string doc, Type type, Type other,
              list<Trait> traits = [Pure, SameLanes<["lhs", "rhs"]>]>
    : GenericOp<mnemonic, doc, "0=01", (outs type:$result),
                (ins type:$lhs, other:$rhs),
                traits # [AllTypesMatch<["lhs", "result"]>]> {
  let assemblyFormat =
    flags # "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs)";
}

class CastOp<string mnemonic, string doc, Type from, Type to,
             list<Trait> traits = [SameLanes<["value", "result"]>]>
    : GenericOp<mnemonic, doc, "0=1", (outs to:$result), (ins from:$value),
                traits # [Pure]> {
  let assemblyFormat =
    flags # "$value attr-dict `:` type($value) `to` type($result)";
}

class ExtendOp<string mnemonic, string doc, Type type>
    : CastOp<mnemonic, doc, type, type> {
  let check = "verifyWider(op, op.getType(), op.getValue().getType())";
}

class TruncateOp<string mnemonic, string doc, Type type>
    : CastOp<mnemonic, doc, type, type> {
  let check = "verifyWider(op, op.getValue().getType(), op.getType())";
}

class CompareOp<string mnemonic, string doc, Type type, Attr predicate>
    : GenericOp<mnemonic, doc, "0=1", (outs Bools:$result),
                (ins predicate:$predicate, type:$lhs, type:$rhs),
                [Pure, SameTypeOperands, BoolsLike<"lhs", "result">],
                "predicate"> {
  let assemblyFormat =
    flags # "`` $predicate $lhs `,` $rhs attr-dict `:` type($lhs)";
}

class ReduceOp<string mnemonic, string doc, Type type>
    : CastOp<"vecreduce_" # mnemonic, doc, type, Scalar, []> {
  let check = "verifyElementOf(op, op.getType(), op.getValue().getType())";
}

#endif // GMIR_OPBASE_TD
