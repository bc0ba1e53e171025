//===- MoveOps.td - Ops that make, move and choose bits ----*- tablegen -*-===//

#ifndef GMIR_MOVEOPS_TD
#define GMIR_MOVEOPS_TD

include "dialects/gmir/OpBase.td"

class ElementOf<string vector, string element>
    : TypesMatchWith<element # " is a lane of " # vector, vector, element,
                     "::mlir::getElementTypeOrSelf($_self)">;

let family = Move in {
let family = Choice in {
def ConstantOp : GenericOp<"constant", "Integer, pointer or null handle", "0=",
    (outs AnyTypeOf<[AnySignlessInteger, PointerType, HandleType]>:$result),
    (ins Builtin_IntegerAttr:$value), [Pure], "value"> {
  let hasCustomAssemblyFormat = 1;
  let check = "verifySameSize(op, op.getValue().getType(), op.getType())";
}

def FConstantOp : GenericOp<"fconstant", "Float constant", "0=",
    (outs Scalar:$result), (ins Builtin_FloatAttr:$value), [Pure], "value"> {
  let assemblyFormat = flags # "$value `as` type($result) attr-dict";
  let check = "verifySameSize(op, op.getValue().getType(), op.getType())";
}
} // let family = Choice

def ImplicitDefOp : GenericOp<"implicit_def",
    "Undefined bits, which may differ at each read", "0=",
    (outs DataOrRegister:$result), (ins), [Pure]> {
  let assemblyFormat = flags # "attr-dict `:` type($result)";
}

def CopyOp : UnaryOp<"copy", "The same value in a new register", Data>;
let family = Choice in {
def FreezeOp : UnaryOp<"freeze", "Fixes undefined and poison bits", Data>;
def ConstantFoldBarrierOp : UnaryOp<"constant_fold_barrier",
    "The same value, hidden from constant folding", Data>;

def SelectOp : GenericOp<"select",
    "Chooses by one condition, or by one for each lane", "0=100",
    (outs Data:$result),
    (ins Bools:$condition, Data:$trueValue, Data:$falseValue),
    [Pure, AllTypesMatch<["trueValue", "falseValue", "result"]>]> {
  let assemblyFormat = flags # "$condition `,` $trueValue `,` $falseValue "
    "attr-dict `:` type($condition) `,` type($result)";
  let hasVerifier = 1;
}
} // let family = Choice

def BitcastOp
    : CastOp<"bitcast", "The same bits as another type", Lanes, Lanes, []> {
  let check = "verifySameSize(op, op.getValue().getType(), op.getType())";
}
def TruncOp : TruncateOp<"trunc", "The low bits of each lane", Ints>;
def AnyExtOp : ExtendOp<"anyext", "Extension with undefined bits", Ints>;
def ZExtOp : ExtendOp<"zext", "Extension with zeros", Ints>;
def PtrToIntOp : CastOp<"ptrtoint", "An address, cut or zero-extended",
                        Pointers, Ints>;
def IntToPtrOp : CastOp<"inttoptr", "The pointer to an address, which is cut "
                                    "or zero-extended", Ints, Pointers>;

class JoinOp<string mnemonic, string doc, Type part, Type whole>
    : GenericOp<mnemonic, doc, "0=1", (outs whole:$result),
                (ins Variadic<part>:$parts), [Pure, SameTypeOperands]> {
  let assemblyFormat = flags # "$parts attr-dict `:` "
    "custom<SharedType>(ref($parts), type($parts)) `to` type($result)";
  let check = "verifyParts(op, op.getParts().getTypes(), op.getType())";
}

def MergeValuesOp : JoinOp<"merge_values",
    "Joins scalars, the first in the low bits", Scalar, Scalar>;
def ConcatVectorsOp : JoinOp<"concat_vectors", "Joins vectors", Vector, Vector>;
def BuildVectorOp : JoinOp<"build_vector", "A vector of lanes", Scalar, Vector>;
def BuildVectorTruncOp : JoinOp<"build_vector_trunc",
    "A vector of the low bits of wider integers", AnySignlessInteger, Vector> {
  let check = "";
  let hasVerifier = 1;
}

def UnmergeValuesOp : GenericOp<"unmerge_values",
    "Splits a value into equal parts, low bits first", "0=1",
    (outs Variadic<Lanes>:$parts), (ins Lanes:$value), [Pure]> {
  let hasCustomAssemblyFormat = 1;
  let check = "verifyParts(op, op.getResultTypes(), op.getValue().getType())";
}

class SliceOp<string mnemonic, string doc, Type type>
    : GenericOp<mnemonic, doc, "0=1", (outs type:$result),
                (ins type:$value, I64Attr:$start), [Pure], "start"> {
  let assemblyFormat = flags #
    "$value `[` $start `]` attr-dict `:` type($value) `to` type($result)";
  let check = "verifyFits(op, op.getType(), op.getStart(), "
              "op.getValue().getType())";
}

class SpliceOp<string mnemonic, string doc, Type type>
    : GenericOp<mnemonic, doc, "0=01", (outs type:$result),
                (ins type:$value, type:$part, I64Attr:$start),
                [Pure, AllTypesMatch<["value", "result"]>], "start"> {
  let assemblyFormat = flags # "$part `,` $value `[` $start `]` attr-dict `:` "
                               "type($part) `into` type($value)";
  let check = "verifyFits(op, op.getPart().getType(), op.getStart(), "
              "op.getType())";
}

def ExtractOp : SliceOp<"extract", "The bits from bit `start` on", Lanes>;
def InsertOp : SpliceOp<"insert", "Replaces bits from `start` on", Lanes>;
def ExtractSubvectorOp
    : SliceOp<"extract_subvector", "The lanes from lane `start` on", Vector>;
def InsertSubvectorOp
    : SpliceOp<"insert_subvector", "Replaces lanes from `start` on", Vector>;

let family = Choice in {
def ExtractVectorEltOp : GenericOp<"extract_vector_elt",
    "One lane; poison if the index is out of range", "0=12",
    (outs Scalar:$result), (ins Vector:$vector, AnySignlessInteger:$index),
    [Pure, ElementOf<"vector", "result">]> {
  let assemblyFormat = flags #
    "$vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)";
}

def InsertVectorEltOp : GenericOp<"insert_vector_elt",
    "Replaces one lane; poison if the index is out of range", "0=012",
    (outs Vector:$result),
    (ins Vector:$vector, Scalar:$element, AnySignlessInteger:$index),
    [Pure, AllTypesMatch<["vector", "result"]>,
     ElementOf<"vector", "element">]> {
  let assemblyFormat = flags # "$element `,` $vector `[` $index `]` attr-dict "
                               "`:` type($vector) `,` type($index)";
}
} // let family = Choice

def ShuffleVectorOp : GenericOp<"shuffle_vector",
    "Picks lanes from two values; -1 picks an undefined lane", "0=1",
    (outs Lanes:$result), (ins Lanes:$lhs, Lanes:$rhs, DenseI32ArrayAttr:$mask),
    [Pure, SameTypeOperands], "mask"> {
  let assemblyFormat =
    flags # "$lhs `,` $rhs $mask attr-dict `:` type($lhs) `to` type($result)";
  let hasVerifier = 1;
}

def VectorCompressOp : GenericOp<"vector_compress",
    "Moves the chosen lanes to the front, and takes the rest from `rest`",
    "0=010", (outs Vector:$result),
    (ins Vector:$vector, Bools:$mask, Vector:$rest),
    [Pure, AllTypesMatch<["vector", "rest", "result"]>,
     BoolsLike<"vector", "mask">]> {
  let family = Choice;
  let cost = LanePairs;
  let assemblyFormat =
    flags # "$vector `,` $mask `,` $rest attr-dict `:` type($vector)";
}

def BuildAggregateOp : GenericOp<"build_aggregate", "An aggregate of members",
    "0=1", (outs Aggregate:$result), (ins Variadic<Data>:$members), [Pure]> {
  let assemblyFormat = flags # "` ` `(` $members `)`" # functionType;
  let hasVerifier = 1;
}

def ExtractValueOp : GenericOp<"extractvalue",
    "The member that a path of indices leads to", "0=1", (outs Data:$result),
    (ins Aggregate:$aggregate, DenseI64ArrayAttr:$path), [Pure], "path"> {
  let assemblyFormat = flags #
    "$aggregate `` $path attr-dict `:` type($aggregate) `to` type($result)";
  let check = "verifyMember(op, op.getType(), op.getPath(), "
              "op.getAggregate().getType())";
}

def InsertValueOp : GenericOp<"insertvalue",
    "Replaces the member that a path of indices leads to", "0=01",
    (outs Aggregate:$result),
    (ins Aggregate:$aggregate, Data:$member, DenseI64ArrayAttr:$path),
    [Pure, AllTypesMatch<["aggregate", "result"]>], "path"> {
  let assemblyFormat = flags # "$member `,` $aggregate `` $path attr-dict `:` "
                               "type($member) `into` type($aggregate)";
  let check = "verifyMember(op, op.getMember().getType(), op.getPath(), "
              "op.getType())";
}

def RepackOp : GenericOp<"repack", "A value made of runs of bits", "0=1",
    (outs Data:$result), (ins Variadic<Data>:$sources, DenseI32ArrayAttr:$runs),
    [Pure], "runs"> {
  let description = [{
    Lists where the result's bits come from, low bits first: `N[OFFSET, LENGTH]`
    takes them from operand `N`; `zero[LENGTH]` and `undef[LENGTH]` need no
    operand. Rules split and join values with this op, and none is left after
    legalization.

    ```mlir
    %r = gmir.repack (%a, %b) [0[8, 16], zero[4], 1[0, 4]] : (i32, i8) -> i24
    ```
  }];
  let assemblyFormat =
    flags # "` ` `(` $sources `)` custom<Runs>($runs)" # functionType;
  let hasVerifier = 1;
}
} // let family = Move

#endif // GMIR_MOVEOPS_TD
