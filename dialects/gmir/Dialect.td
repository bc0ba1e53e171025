//===- Dialect.td - The gmir dialect and its types ---------*- tablegen -*-===//

#ifndef GMIR_DIALECT_TD
#define GMIR_DIALECT_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinTypeInterfaces.td"
include "mlir/IR/OpBase.td"

def GMIRDialect : Dialect {
  let name = "gmir";
  let cppNamespace = "::mlir::gmir";
  let summary = "LLVM's generic machine IR, with typed floats and aggregates";
  let description = [{
    A generic opcode is an op of the same name: `G_ADD` is `gmir.add`. Phis are
    block arguments. Every other instruction travels in `gmir.instr`.

    Values are signless integers, `f16`, `bf16`, `f32`, `f64`, pointers,
    fixed-length vectors of those, handles, structs and arrays. MIR's types have
    no float kinds, so a float op also takes `i16`, `i32` and `i64`, and reads
    them as IEEE numbers of that width.

    The bits of a value are numbered from its first lane or member, with no
    padding. Poison is per bit through the ops that move bits, `select`,
    `freeze`, logic, shifts and memory. Arithmetic poisons its whole lane.

    Canonicalization makes each op that only moves bits, and reads another such
    op, its source, a constant, or one op on the sources of its bits.

    An op may start with the flags of a MachineInstr, as in
    `gmir.add nuw nsw %a, %b : i32`.
  }];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let hasCanonicalizer = 1;
  let extraClassDeclaration = [{
    /// The module attribute that holds the default target of its functions.
    static constexpr StringLiteral targetAttrName = "gmir.target";
    /// The module attribute that holds what `origin` and `ref` numbers index.
    static constexpr StringLiteral machineStateAttrName = "gmir.machine_state";

    /// Attributes of a function; see `gmir.func`.
    static constexpr StringLiteral kernelAttrName = "gmir.kernel";
    static constexpr StringLiteral noInlineAttrName = "gmir.noinline";
    static constexpr StringLiteral workgroupSizeAttrName = "gmir.workgroup_size";
    static constexpr StringLiteral executionModesAttrName = "gmir.execution_modes";
    static constexpr StringLiteral stageAttrName = "gmir.stage";
    static constexpr StringLiteral indirectAttrName = "gmir.indirect";
    /// Marks a function or a variable that other modules may define alike.
    static constexpr StringLiteral linkOnceAttrName = "gmir.link_once";
    /// The module attribute that lists the files whose lines the code records.
    static constexpr StringLiteral sourceFilesAttrName = "gmir.source_files";
    /// Attributes in a file of rules.
    static constexpr StringLiteral legalAttrName = "gmir.legal";
    static constexpr StringLiteral illegalAttrName = "gmir.illegal";
    static constexpr StringLiteral replacesAttrName = "gmir.replaces";
    static constexpr StringLiteral combinesAttrName = "gmir.combines";
    static constexpr StringLiteral disabledAttrName = "gmir.disabled";
    /// Attributes of a variable; see `gmir.global`.
    static constexpr StringLiteral addressesAttrName = "gmir.addresses";
    static constexpr StringLiteral decorationsAttrName = "gmir.decorations";
    static constexpr StringLiteral aliasedAttrName = "gmir.aliased";
    static constexpr StringLiteral hostTypeAttrName = "gmir.host_type";
    /// Marks a `gpu.func` whose host passes memrefs as descriptors.
    static constexpr StringLiteral descriptorsAttrName = "gmir.descriptors";
    /// Attributes of an argument or a result.
    static constexpr StringLiteral byValAttrName = "gmir.byval";
    static constexpr StringLiteral signExtAttrName = "gmir.signext";
    static constexpr StringLiteral zeroExtAttrName = "gmir.zeroext";

    OperationName getOperationName(Opcode opcode) const {
      return namesByOpcode[static_cast<unsigned>(opcode)];
    }
    DictionaryAttr getNoAttributes() const { return noAttributes; }

  private:
    void registerAttributes();
    void registerTypes();

    SmallVector<OperationName, 0> namesByOpcode;
    DictionaryAttr noAttributes;

  public:
  }];
}

class GMIRType<string name, string typeMnemonic, list<Trait> traits = []>
    : TypeDef<GMIRDialect, name, traits> {
  let mnemonic = typeMnemonic;
}

def PointerType : GMIRType<"Pointer", "ptr", [VectorElementTypeInterface]> {
  let summary = "pointer";
  let description = [{
    `!gmir.ptr<1, 64>` points into address space 1 and is 64 bits wide.
  }];
  let parameters = (ins "unsigned":$addressSpace, "unsigned":$width);
  let assemblyFormat = "`<` $addressSpace `,` $width `>`";
  let genVerifyDecl = 1;
}

def HandleType : GMIRType<"Handle", "handle"> {
  let summary = "opaque object of the target";
  let description = [{
    `!gmir.handle<"spirv.Image", 64 of [f32] [1, 0, 0, 0, 1, 0]>` is LLVM's
    target type of that name and those parameters, and takes 64 bits in memory.
    `none` stands for `void`. A handle moves only whole, and its one constant is
    zero.
  }];
  let parameters = (ins StringRefParameter<>:$kind, "unsigned":$width,
                        OptionalArrayRefParameter<"Type">:$types,
                        OptionalArrayRefParameter<"unsigned">:$numbers);
  let assemblyFormat = "`<` $kind `,` $width (`of` ` ` `[` $types^ `]`)? "
                       "(` ` `[` $numbers^ `]`)? `>`";
  let genVerifyDecl = 1;
}

def StructType : GMIRType<"Struct", "struct"> {
  let summary = "struct";
  let description = [{
    `!gmir.struct<i16, vector<3xf32>>` holds its members in order.
  }];
  let parameters = (ins OptionalArrayRefParameter<"Type">:$members);
  let assemblyFormat = "`<` (`>`) : ($members^ `>`)?";
  let genStorageClass = 0;
  let genVerifyDecl = 1;
}

def ArrayType : GMIRType<"Array", "array"> {
  let summary = "array";
  let description = [{
    `!gmir.array<2 x i24>` holds two members of one type.
  }];
  let parameters = (ins "unsigned":$length, "Type":$elementType);
  let assemblyFormat = "`<` $length `x` $elementType `>`";
  let genVerifyDecl = 1;
}

def PaddingType : GMIRType<"Padding", "padding"> {
  let summary = "gap between members in memory";
  let description = [{
    `!gmir.struct<i8, !gmir.padding<3>, i32>` takes eight bytes in memory, where
    members follow each other with no other gaps. Padding has no bits.
  }];
  let parameters = (ins "uint64_t":$bytes);
  let assemblyFormat = "`<` $bytes `>`";
}

def RegisterType : GMIRType<"Register", "reg"> {
  let summary = "register that has a class and no type";
  let description = [{
    `!gmir.reg<"SGPR_32">` passes only between opaque instructions and blocks.
  }];
  let parameters = (ins "StringAttr":$registerClass);
  let assemblyFormat = "`<` $registerClass `>`";
}

class TypeWhere<string predicate, string summary>
    : Type<CPred<"::mlir::gmir::" # predicate # "($_self)">, summary>;

def Ints : TypeWhere<"isIntLike", "integer or vector of integers">;
def Bools : TypeWhere<"isBoolLike", "i1 or vector of i1">;
def Floats : TypeWhere<"isFloatLike",
                         "float, i16, i32, i64 or vector of those">;
def Pointers : TypeWhere<"isPointerLike", "pointer or vector of pointers">;
def IntsOrPointers : AnyTypeOf<[Ints, Pointers]>;
def Scalar : TypeWhere<"isScalar", "integer, float or pointer">;
def Vector : TypeWhere<"isVector", "fixed-length vector">;
def Lanes : AnyTypeOf<[Scalar, Vector], "scalar or vector">;
def Aggregate : AnyTypeOf<[StructType, ArrayType]>;
def Data : TypeWhere<"isData", "scalar, vector, handle or aggregate">;
def DataOrRegister : AnyTypeOf<[Data, RegisterType]>;

#endif // GMIR_DIALECT_TD
