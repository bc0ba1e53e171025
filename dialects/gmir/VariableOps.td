//===- VariableOps.td - Typed variables and their members --*- tablegen -*-===//

#ifndef GMIR_VARIABLEOPS_TD
#define GMIR_VARIABLEOPS_TD

include "dialects/gmir/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"

def GlobalOp : GMIROp<"global", [Symbol]> {
  let summary = "A variable or a constant of the module";
  let description = [{
    `bytes` is the initial value, which zeros fill up; without it the contents
    are undefined. An `external` global is defined elsewhere.

    `binding` makes it a buffer that the host binds, and holds a descriptor
    set, a binding and a number of descriptors (0 if that is open). Buffer N of
    such an array starts N times 2^32 bytes after the first. A buffer with
    `gmir.aliased` may share its memory with another such buffer.
    `gmir.host_type` has the members of the object at the offsets where the host
    puts them, if the program's addresses count otherwise.

    `gmir.addresses` lists the addresses in the initial value, in rising order.
    Each array in `gmir.decorations` is the number of a SPIR-V decoration, and
    its literals. With `gmir.link_once`, other modules may define it alike.

    ```mlir
    gmir.global "private" constant @two <!gmir.array<2 x i16> align 2> in 2
        bytes [1, 0, 2]
    gmir.global external @out <!gmir.array<0 x f32> align 4> in 11
        binding [0, 1, 1]
    ```
  }];
  let arguments = (ins SymbolNameAttr:$sym_name,
                       OptionalAttr<StrAttr>:$sym_visibility,
                       ObjectAttr:$object, I32Attr:$addressSpace,
                       UnitAttr:$constant, UnitAttr:$external,
                       OptionalAttr<DenseI8ArrayAttr>:$bytes,
                       OptionalAttr<DenseI32ArrayAttr>:$binding);
  let assemblyFormat = [{
    ($sym_visibility^)? (`external` $external^)? (`constant` $constant^)?
    $sym_name $object `in` $addressSpace (`bytes` $bytes^)?
    (`binding` $binding^)? attr-dict
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = "SmallVector<AddressAttr> getAddresses();";
}

let family = Machine in {
def AddressOfOp : GenericOp<"address_of", "Address of a `gmir.global`", "0=",
    (outs PointerType:$result), (ins FlatSymbolRefAttr:$global),
    [Pure, DeclareOpInterfaceMethods<SymbolUserOpInterface>], "global"> {
  let assemblyFormat = flags # "$global attr-dict `:` qualified(type($result))";
}

def AllocaOp : GenericOp<"alloca", "A variable that lives until the return",
    "0=", (outs Res<PointerType, "", [MemAlloc]>:$result),
    (ins ObjectAttr:$object), [], "object"> {
  let assemblyFormat = flags # "$object attr-dict `:` qualified(type($result))";
}

def ElementPtrOp : GenericOp<"element_ptr",
    "Address of the member or lane of a variable that indices lead to", "0=01",
    (outs PointerType:$result), (ins PointerType:$base, Variadic<I32>:$indices),
    [Pure, AllTypesMatch<["base", "result"]>]> {
  let description = [{
    `base` is the result of `address_of` or `alloca`. Padding does not count as
    a member. In an array of buffers, the first index picks the buffer.
  }];
  let assemblyFormat =
    flags # "$base `[` $indices `]` attr-dict `:` qualified(type($base))";
}
} // let family = Machine

#endif // GMIR_VARIABLEOPS_TD
