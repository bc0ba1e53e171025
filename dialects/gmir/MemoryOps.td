//===- MemoryOps.td - Loads, stores and atomics ------------*- tablegen -*-===//

#ifndef GMIR_MEMORYOPS_TD
#define GMIR_MEMORYOPS_TD

include "dialects/gmir/OpBase.td"

class AccessOp<string mnemonic, string doc, string typeIndices, dag outputs,
               dag inputs, list<Trait> traits = []>
    : GenericOp<mnemonic, doc, typeIndices, outputs,
                !con(inputs, (ins MemoryAttr:$memory)),
                traits # [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>],
                "memory"> {
  let definitions = [{
    void $cppClass::getEffects(
        SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
      addEffects(getMemory(), effects);
    }
  }];
  let check = "verifyAccess(op, op.getMemory(), op.getValue().getType())";
}

let family = Access in {
class LoadingOp<string mnemonic, string doc, Type type>
    : AccessOp<mnemonic, doc, "0=1", (outs type:$value),
               (ins PointerType:$address)> {
  let assemblyFormat = flags #
    "$address $memory attr-dict `:` qualified(type($address)) `to` type($value)";
}

def LoadOp : LoadingOp<"load", "Load", Data> {
  let description = [{
    If the type in memory is narrower, the other bits of each lane are
    undefined. Lanes lie in memory with no padding between them. For an aggregate,
    the type in memory has the same scalars and vectors, and spells out padding.
  }];
}
def ZExtLoadOp : LoadingOp<"zextload", "Load and zero-extend", Lanes>;
def SExtLoadOp : LoadingOp<"sextload", "Load and sign-extend", Lanes>;

def StoreOp : AccessOp<"store", "Store", "=01", (outs),
                       (ins Data:$value, PointerType:$address)> {
  let description = [{
    If the type in memory is narrower, each lane is truncated. The last byte is
    filled up with zeros.
  }];
  let assemblyFormat = flags # "$value `,` $address $memory attr-dict `:` "
                               "type($value) `,` qualified(type($address))";
}
} // let family = Access

let family = Atomic in {
class AtomicRMWOp<string mnemonic, string update, Type type = Ints>
    : AccessOp<"atomicrmw_" # mnemonic,
               "Atomically stores " # update # ", and gives `old`", "0=10",
               (outs type:$old), (ins PointerType:$address, type:$value),
               [AllTypesMatch<["value", "old"]>]> {
  let assemblyFormat = flags # "$address `,` $value $memory attr-dict `:` "
                               "qualified(type($address)) `,` type($value)";
}

def AtomicXchgOp : AtomicRMWOp<"xchg", "`value`", Lanes>;
def AtomicAddOp : AtomicRMWOp<"add", "`old + value`">;
def AtomicSubOp : AtomicRMWOp<"sub", "`old - value`">;
def AtomicAndOp : AtomicRMWOp<"and", "`old & value`">;
def AtomicNandOp : AtomicRMWOp<"nand", "`~(old & value)`">;
def AtomicOrOp : AtomicRMWOp<"or", "`old | value`">;
def AtomicXorOp : AtomicRMWOp<"xor", "`old ^ value`">;
def AtomicMaxOp : AtomicRMWOp<"max", "the signed maximum">;
def AtomicMinOp : AtomicRMWOp<"min", "the signed minimum">;
def AtomicUMaxOp : AtomicRMWOp<"umax", "the unsigned maximum">;
def AtomicUMinOp : AtomicRMWOp<"umin", "the unsigned minimum">;
def AtomicUIncWrapOp : AtomicRMWOp<"uinc_wrap", "`old >= value ? 0 : old + 1`">;
def AtomicUDecWrapOp
    : AtomicRMWOp<"udec_wrap", "`old - 1 >= value ? value : old - 1`">;
def AtomicUSubCondOp
    : AtomicRMWOp<"usub_cond", "`old >= value ? old - value : old`">;
def AtomicUSubSatOp : AtomicRMWOp<"usub_sat", "the clamped difference">;
def AtomicFAddOp : AtomicRMWOp<"fadd", "the float sum", Floats>;
def AtomicFSubOp : AtomicRMWOp<"fsub", "the float difference", Floats>;
def AtomicFMaxOp : AtomicRMWOp<"fmax", "`fmaxnum`", Floats>;
def AtomicFMinOp : AtomicRMWOp<"fmin", "`fminnum`", Floats>;
def AtomicFMaximumOp : AtomicRMWOp<"fmaximum", "`fmaximum`", Floats>;
def AtomicFMinimumOp : AtomicRMWOp<"fminimum", "`fminimum`", Floats>;

class ExchangeOp<string mnemonic, string doc, string typeIndices, dag outputs>
    : AccessOp<mnemonic, doc, typeIndices, outputs,
               (ins PointerType:$address, Scalar:$expected, Scalar:$value),
               [AllTypesMatch<["value", "expected", "old"]>]> {
  let assemblyFormat = flags # "$address `,` $expected `,` $value $memory "
    "attr-dict `:` qualified(type($address)) `,` type($value)";
}

def AtomicCmpXchgOp : ExchangeOp<"atomic_cmpxchg",
    "Atomically stores `value` if `old` equals `expected`", "0=100",
    (outs Scalar:$old)>;
def AtomicCmpXchgWithSuccessOp : ExchangeOp<"atomic_cmpxchg_with_success",
    "`atomic_cmpxchg` that also tells whether it stored", "02=100",
    (outs Scalar:$old, I1:$success)>;
} // let family = Atomic

def DynStackAllocOp : GenericOp<"dyn_stackalloc",
    "Allocates aligned bytes on the stack", "0=1", (outs PointerType:$result),
    (ins AnySignlessInteger:$size, I64Attr:$align), [], "align"> {
  let family = Machine;
  let assemblyFormat = flags # "$size `,` $align" # functionType;
}

#endif // GMIR_MEMORYOPS_TD
