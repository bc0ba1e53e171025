//===- GroupOps.td - Ops across invocations ----------------*- tablegen -*-===//

include "dialects/gmir/OpBase.td"

// Each of these reads the set of invocations that run it.
let family = Machine in {
def GroupMoveOp : GenericOp<"group_move",
    "A function of the target that gives the value of another invocation",
    "0=01", (outs Data:$result),
    (ins Data:$value, Variadic<Scalar>:$selectors, StrAttr:$function),
    [MemoryEffects<[MemRead]>, AllTypesMatch<["value", "result"]>],
    "function"> {
  let description = [{
    The selectors say which invocation. For SPIR-V they are the other operands
    of the instruction, of which the first is its scope.

    ```mlir
    %r = gmir.group_move "GroupNonUniformShuffle"(%x, %subgroup, %lane)
        : (vector<7xi24>, i32, i32) -> vector<7xi24>
    ```
  }];
  let assemblyFormat = flags # "$function `(` operands `)`" # functionType;
}

def GroupReduceOp : UniformOp<"group_reduce",
    "Combines each lane with the same one of other invocations", Lanes,
    (ins Lanes:$value, GroupAttr:$group), "$value $group",
    [MemoryEffects<[MemRead]>], "group"> {
  let description = [{
    ```mlir
    %sum = gmir.group_reduce %x <add inclusive active> : vector<5xi48>
    ```
  }];
  let hasVerifier = 1;
}
} // let family = Machine
