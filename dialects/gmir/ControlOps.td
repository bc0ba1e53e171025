//===- ControlOps.td - Functions, calls and terminators ----*- tablegen -*-===//

#ifndef GMIR_CONTROLOPS_TD
#define GMIR_CONTROLOPS_TD

include "dialects/gmir/OpBase.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"

def FuncOp : GMIROp<"func", [FunctionOpInterface, IsolatedFromAbove]> {
  let summary = "A function";
  let description = [{
    A function imported from MIR has no arguments or results: its calling
    convention is already spelt out as copies of physical registers.

    `target` overrides the module's `gmir.target`. `modes` lists how floats
    depart from IEEE: `flush_f32` and `flush_f16_f64` flush denormals,
    `dynamic_denormals` promises nothing about them, and under `no_ieee` the
    minimum and maximum instructions treat a signalling NaN as a quiet one.

    `gmir.kernel` marks an entry point, `gmir.workgroup_size` gives its three
    dimensions, and `gmir.noinline` asks to keep calls. Each array in
    `gmir.execution_modes` is the number of a SPIR-V execution mode, and its
    literals. An argument with
    `gmir.byval = #gmir.object<...>` points to the callee's own copy of that
    object. `gmir.signext` and `gmir.zeroext` are LLVM's attributes.

    `gmir.stage` is `"vertex"` or `"fragment"` for such an entry point. With
    `gmir.link_once`, other modules may define the function alike. A declaration
    with `gmir.indirect` stands for the function that its first argument points
    to, which takes the other arguments.

    ```mlir
    gmir.func @twice(%x: i48) -> i48 attributes {modes = "flush_f32"} {
      %r = gmir.add %x, %x : i48
      gmir.return %r : i48
    }
    ```
  }];
  let arguments = (ins SymbolNameAttr:$sym_name,
                       TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<StrAttr>:$sym_visibility,
                       OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs,
                       OptionalAttr<TargetAttr>:$target,
                       OptionalAttr<StrAttr>:$modes);
  let regions = (region AnyRegion:$body);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    Region *getCallableRegion() { return isExternal() ? nullptr : &getBody(); }
    ArrayRef<Type> getArgumentTypes() { return getFunctionType().getInputs(); }
    ArrayRef<Type> getResultTypes() { return getFunctionType().getResults(); }

    /// The function's own target, else its module's, else null.
    TargetAttr lookupTarget();
    FloatModes getFloatModes();
  }];
}

def CallOp : GMIROp<"call", [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Calls a function by name";
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<Data>:$arguments);
  let results = (outs Variadic<Data>:$results);
  let assemblyFormat = "$callee `(` $arguments `)`" # functionType;
}

def ReturnOp : GMIROp<"return", [Pure, Terminator, ReturnLike,
                                 HasParent<"FuncOp">]> {
  let summary = "Returns values to the caller";
  let arguments = (ins Variadic<Data>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
  let hasVerifier = 1;
}

// `origin` names the block of the machine state that this op ends. That block
// supplies the live-ins, the alignment and the probabilities of the edges.
class BranchingOp<string mnemonic, dag inputs, list<Trait> traits>
    : GMIROp<mnemonic, traits # [Terminator, HasParent<"FuncOp">,
                                 DeclareOpInterfaceMethods<BranchOpInterface>]> {
  let arguments = !con(inputs, (ins DefaultValuedProp<I32Prop, "-1">:$origin));
  string blockSuffix = " (`origin` $origin^)? attr-dict";
}

def BrOp : BranchingOp<"br",
    (ins Variadic<DataOrRegister>:$arguments, UnitProp:$fallthrough), [Pure]> {
  let summary = "Jumps to a block";
  let description = [{
    With `fallthrough`, export emits no `G_BR` if that block comes next.
  }];
  let successors = (successor AnySuccessor:$dest);
  let assemblyFormat = "(`fallthrough` $fallthrough^)? $dest "
    "(`(` $arguments^ `:` type($arguments) `)`)?" # blockSuffix;
}

def BrCondOp : BranchingOp<"brcond",
    (ins I1:$condition, Variadic<DataOrRegister>:$trueArguments,
         Variadic<DataOrRegister>:$falseArguments, UnitProp:$fallthrough,
         FlagsProp:$flags),
    [Pure, AttrSizedOperandSegments]> {
  let summary = "Jumps to one of two blocks";
  let description = [{
    Stands for a `G_BRCOND` and the `G_BR` or fall-through after it.
  }];
  let successors = (successor AnySuccessor:$trueDest, AnySuccessor:$falseDest);
  let assemblyFormat = flags # "$condition `,` "
    "$trueDest (`(` $trueArguments^ `:` type($trueArguments) `)`)? `,` "
    "(`fallthrough` $fallthrough^)? "
    "$falseDest (`(` $falseArguments^ `:` type($falseArguments) `)`)?" # blockSuffix;
}

def TerminatorOp : BranchingOp<"terminator",
    (ins Variadic<DataOrRegister>:$uses,
         VariadicOfVariadic<DataOrRegister, "argumentCounts">:$arguments,
         DenseI32ArrayAttr:$argumentCounts,
         TypedArrayAttrBase<InstrAttr, "instructions">:$instrs),
    [AttrSizedOperandSegments]> {
  let summary = "Any other sequence of terminators";
  let description = [{
    Holds all the instructions that end a block, and all its successors. The
    operands and results are those of the instructions, in order. With no
    instructions and no successors, the end of the block is unreachable.

    ```mlir
    %saved = gmir.terminator ["SI_IF"(def, %c, block<1>), "G_BR"(block<0>)]
        : (i1) -> i32 to [^then, ^join(%x : i32)]
    ```
  }];
  let results = (outs Variadic<DataOrRegister>:$results);
  let successors = (successor VariadicSuccessor<AnySuccessor>:$dests);
  let assemblyFormat = "custom<Instrs>($instrs, $uses) `:` "
    "functional-type($uses, $results) "
    "`` custom<Edges>($dests, $arguments, type($arguments))" # blockSuffix;
  let hasVerifier = 1;
}

def TerminatorResultOp : GenericOp<"terminator_result",
    "Stands for a result of this block's terminator", "0=",
    (outs DataOrRegister:$result), (ins I64Attr:$number), [], "number"> {
  let family = Machine;
  let description = [{
    An op cannot read its own result, so a terminator passes this value to a
    successor instead. It has no other users.
  }];
  let assemblyFormat = flags # "$number attr-dict `:` type($result)";
  let hasVerifier = 1;
}

#endif // GMIR_CONTROLOPS_TD
