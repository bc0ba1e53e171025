//===- Attributes.td - Enums and attributes of gmir --------*- tablegen -*-===//

#ifndef GMIR_ATTRIBUTES_TD
#define GMIR_ATTRIBUTES_TD

include "dialects/gmir/Dialect.td"
include "mlir/IR/EnumAttr.td"

// Stored files hold the positions in the lists below: only append to them.
class KeywordSet<string name, string summary, list<string> keywords>
    : I32BitEnum<name, summary,
        !listconcat([I32BitEnumCaseNone<"none">],
                    !foreach(i, !range(keywords),
                             I32BitEnumCaseBit<keywords[i], i>))> {
  let cppNamespace = "::mlir::gmir";
}

class KeywordChoice<string name, string summary, list<string> keywords>
    : I32Enum<name, summary,
              !foreach(i, !range(keywords), I32EnumCase<keywords[i], i>)> {
  let cppNamespace = "::mlir::gmir";
}

def Flags : KeywordSet<"Flags", "instruction flags", [
  "nuw", "nsw", "exact", "nneg", "disjoint", "nusw", "samesign", "inbounds",
  "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", "nofpexcept",
  "nomerge", "unpredictable", "noconvergent", "frame_setup", "frame_destroy"]>;

def FloatModes : KeywordSet<"FloatModes", "float modes", [
  "flush_f32", "dynamic_denormals", "flush_f16_f64", "no_ieee"]>;

def MemoryFlags : KeywordSet<"MemoryFlags", "memory flags", [
  "load", "store", "is_volatile", "nontemporal", "dereferenceable",
  "invariant", "scope_invocation", "scope_subgroup", "scope_workgroup",
  "scope_system"]>;

def OperandFlags : KeywordSet<"OperandFlags", "register flags", [
  "implicit", "def", "dead", "killed", "undef", "early_clobber", "internal",
  "renamable", "live_in"]>;

def Traits : KeywordSet<"Traits", "instruction traits", [
  "pure", "removable", "convergent", "debug"]>;

def Ordering : KeywordChoice<"Ordering", "atomic ordering", [
  "not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel",
  "seq_cst"]>;

def OperandKind : KeywordChoice<"OperandKind", "operand kind", [
  "value", "imm", "reg", "block", "frame", "global", "symbol", "intrinsic",
  "ref"]>;

def IntPredicate : KeywordChoice<"IntPredicate", "integer predicate", [
  "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"]>;

// Bits 0 to 3 of a case accept equal, greater, less and unordered operands.
def FloatPredicate : KeywordChoice<"FloatPredicate", "float predicate", [
  "never", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq",
  "ugt", "uge", "ult", "ule", "une", "always"]>;

def GroupStep : KeywordChoice<"GroupStep", "step of a reduction", [
  "add", "mul", "all", "any", "parity", "umin", "umax", "smin", "smax", "fadd",
  "fmul", "fmin", "fmax"]>;

def GroupScan : KeywordChoice<"GroupScan", "kind of scan", [
  "total", "inclusive", "exclusive"]>;

def GroupScope : KeywordChoice<"GroupScope", "set of invocations", [
  "active", "subgroup", "workgroup"]>;

def IntPredicateAttr : EnumAttr<GMIRDialect, IntPredicate, "int_predicate">;
def FloatPredicateAttr
    : EnumAttr<GMIRDialect, FloatPredicate, "float_predicate">;

def FlagsProp : DefaultValuedProp<EnumProp<Flags>, "::mlir::gmir::Flags::none">;

class GMIRAttr<string name, string attrMnemonic> : AttrDef<GMIRDialect, name> {
  let mnemonic = attrMnemonic;
}

def TargetAttr : GMIRAttr<"Target", "target"> {
  let summary = "the machine that a function is legalized for";
  let description = [{
    `#gmir.target<"amdgcn-amd-amdhsa", "gfx1100", "-real-true16">` holds llc's
    `-mtriple`, `-mcpu` and `-mattr`.
  }];
  let parameters = (ins StringRefParameter<>:$triple, StringRefParameter<>:$cpu,
                        StringRefParameter<"", "\"\"">:$features);
  let assemblyFormat = "`<` $triple `,` $cpu (`,` $features^)? `>`";
}

def MemoryAttr : GMIRAttr<"Memory", "memory"> {
  let summary = "one memory access";
  let description = [{
    `<load is_volatile i24 align 4 origin 3 offset 16>` gives the kind of
    access, the type in memory (`?` if its size is unknown) and the alignment
    of the address. `atomic` is followed by one ordering, or by two for a
    compare-and-exchange. An atomic access synchronizes with the whole device,
    unless a flag such as `scope_workgroup` names another scope.

    `origin` names the access of the machine state that this one is a piece of,
    and `offset` its distance from there in bytes. The origin supplies the IR
    value, alias metadata, range, sync scope and target flags.
  }];
  let parameters = (ins "MemoryFlags":$flags, "Type":$type, "uint64_t":$align,
                        "Ordering":$ordering, "Ordering":$failureOrdering,
                        "int32_t":$origin, "int64_t":$offset);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    bool isAtomic() const { return getOrdering() != Ordering::not_atomic; }
    bool isVolatile() const {
      return bitEnumContainsAny(getFlags(), MemoryFlags::is_volatile);
    }
    bool isSimple() const { return !isAtomic() && !isVolatile(); }
    /// The access to a `type` that starts `bytes` into this one.
    MemoryAttr getPiece(Type type, uint64_t bytes) const;
  }];
}

def ObjectAttr : GMIRAttr<"Object", "object"> {
  let summary = "the type and alignment of something in memory";
  let description = [{
    `<!gmir.array<0 x f32> align 4>` is an array whose length the host decides.
  }];
  let parameters = (ins "Type":$type, "uint64_t":$align);
  let assemblyFormat = "`<` $type `align` $align `>`";
  let genVerifyDecl = 1;
}

def AddressAttr : GMIRAttr<"Address", "address"> {
  let summary = "an address in an initial value";
  let description = [{
    `#gmir.address<16 : !gmir.ptr<1, 64> = @row + 4>` is a pointer, or an
    integer, at byte 16. It leads 4 bytes into a global, or to a function.
  }];
  let parameters = (ins "uint64_t":$place, "Type":$type,
                        "FlatSymbolRefAttr":$symbol, "int64_t":$offset);
  let assemblyFormat = "`<` $place `:` $type `=` $symbol `+` $offset `>`";
}

def GroupAttr : GMIRAttr<"Group", "group"> {
  let summary = "how the values of several invocations are combined";
  let description = [{
    `<add exclusive active>` gives a step, whose values count, and which
    invocations take part. `all`, `any` and `parity` are `and`, `or` and `xor`.
    `fmin` and `fmax` pass over NaNs, and are undefined if they meet no number.

    `active` stands for those of the subgroup that run the op together. The
    other scopes need all their invocations to do so. `cluster 4` keeps each
    four neighbours of a subgroup to themselves.
  }];
  let parameters = (ins EnumParameter<GroupStep>:$step,
                        EnumParameter<GroupScan>:$scan,
                        EnumParameter<GroupScope>:$scope,
                        DefaultValuedParameter<"unsigned", "0">:$cluster);
  let assemblyFormat = "`<` $step $scan $scope (`cluster` $cluster^)? `>`";
  let genVerifyDecl = 1;
}

def OperandAttr : GMIRAttr<"Operand", "operand"> {
  let summary = "one operand of an opaque instruction";
  let description = [{
    | Syntax | Operand |
    |---|---|
    | `%x`, `def` | a virtual register that is read, or defined |
    | `reg<VGPR0>`, `reg<>` | a physical register, or none |
    | `42` | an immediate |
    | `block<1>` | a successor of the terminator |
    | `frame<0>` | a stack object |
    | `global<"g", 4>`, `symbol<"s">` | an address, with an optional offset |
    | `intrinsic<llvm.amdgcn.rcp>` | an intrinsic ID |
    | `ref<3>` | any other operand, kept in the machine state |

    Register flags such as `implicit def` come first. `class<NAME>` (of a
    result), `sub<INDEX>`, `tied<POSITION>` and `target<FLAGS>` may follow.
  }];
  let parameters = (ins "OperandKind":$kind, "OperandFlags":$flags,
                        "StringAttr":$name, "int64_t":$number,
                        "unsigned":$subRegister, "int32_t":$tiedTo,
                        "unsigned":$targetFlags);
  let builders = [
    AttrBuilder<(ins "OperandKind":$kind,
                     CArg<"OperandFlags", "OperandFlags::none">:$flags,
                     CArg<"StringAttr", "{}">:$name,
                     CArg<"int64_t", "0">:$number), [{
      return $_get($_ctxt, kind, flags, name, number, 0, -1, 0);
    }]>
  ];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    bool isDef() const {
      return bitEnumContainsAny(getFlags(), OperandFlags::def);
    }
    bool isResult() const { return getKind() == OperandKind::value && isDef(); }
    bool isUse() const { return getKind() == OperandKind::value && !isDef(); }
  }];
}

def InstrAttr : GMIRAttr<"Instr", "instr"> {
  let summary = "a machine instruction without its virtual registers";
  let description = [{
    Traits and flags, a name, the operands and the memory accesses. An
    instruction has side effects unless it is `pure`, `removable` (it reads
    machine state and writes none) or `debug` (it does not keep its operands
    alive).
  }];
  let parameters = (ins "Traits":$traits, "Flags":$flags, "StringAttr":$name,
                        ArrayRefParameter<"OperandAttr">:$operands,
                        ArrayRefParameter<"MemoryAttr">:$memory);
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    bool is(Traits trait) const {
      return bitEnumContainsAny(getTraits(), trait);
    }
    unsigned getNumResults() const;
    unsigned getNumUses() const;
  }];
}

#endif // GMIR_ATTRIBUTES_TD
