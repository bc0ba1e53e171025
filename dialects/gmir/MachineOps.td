//===- MachineOps.td - Ops that keep MIR's operand list ----*- tablegen -*-===//

#ifndef GMIR_MACHINEOPS_TD
#define GMIR_MACHINEOPS_TD

include "dialects/gmir/OpBase.td"

// `shape` has a letter for each operand that the opcode requires: `d` for a
// result, `u` for a value that is read and `x` for anything else.
let family = Machine in {
class MachineOp<string mnemonic, string doc, string shape = "*">
    : GenericOp<mnemonic, doc, "*", (outs Variadic<DataOrRegister>:$results),
                (ins), [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>],
                "instr"> {
  let arguments = (ins Variadic<DataOrRegister>:$uses, InstrAttr:$instr);
  let hasCustomAssemblyFormat = 1;
  let check = "verifyInstr(op, op.getInstr(), \"" # shape # "\")";
  let declarations = [{
    Flags getFlags() { return getInstr().getFlags(); }
    void setFlags(Flags flags) { setInstrAttr(withFlags(getInstr(), flags)); }
  }];
  let definitions = [{
    void $cppClass::getEffects(
        SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
      addEffects(getInstr(), effects);
    }
    void $cppClass::print(OpAsmPrinter &printer) {
      printMachineOp(printer, *this, getInstr());
    }
    ParseResult $cppClass::parse(OpAsmParser &parser, OperationState &result) {
      return parseMachineOp(parser, result,
                            result.getOrAddProperties<Properties>().instr);
    }
  }];
}

def InstrOp : MachineOp<"instr", "Any instruction that has no op of its own"> {
  let description = [{
    Target instructions, copies to and from physical registers, inline assembly
    and debug values. The legalizer leaves the types of their operands alone.
    Plain results at the start of the operand list are not spelt out.

    A `DBG_VALUE` may end in three more immediates. It then describes only the
    bits of its variable with that offset and length, which start at that bit of
    its operand.

    ```mlir
    %id = gmir.instr removable "COPY"(reg<VGPR0>) : () -> i32
    gmir.instr "COPY"(def reg<VGPR1>, %id) : (i32) -> ()
    ```
  }];
}

def IntrinsicOp : MachineOp<"intrinsic", "A call of a target intrinsic"> {
  let description = [{
    Stands for the four `G_INTRINSIC` opcodes, which the traits tell apart.

    ```mlir
    %r = gmir.intrinsic pure "llvm.amdgcn.rcp"(%x) : (f32) -> f32
    ```
  }];
}

def LanewiseOp : GenericOp<"lanewise",
    "A function of the target that treats each lane alike", "0=12",
    (outs Lanes:$result), (ins Variadic<Lanes>:$operands, StrAttr:$function),
    [Pure], "function"> {
  let description = [{
    Unlike an intrinsic, it may have vectors of any length, and floats that the
    target computes in a wider type.

    ```mlir
    %r = gmir.lanewise "GL.Fract"(%x) : (vector<9xf32>) -> vector<9xf32>
    ```
  }];
  let assemblyFormat = flags # "$function `(` $operands `)`" # functionType;
  let hasVerifier = 1;
}

def FrameIndexOp : MachineOp<"frame_index", "Address of a stack object", "dx">;
def GlobalValueOp : MachineOp<"global_value", "Address of a global", "dx">;
def BlockAddrOp : MachineOp<"block_addr", "Address of an IR block", "dx">;
def StackRestoreOp : MachineOp<"stackrestore", "Sets the stack pointer", "u">;
def FenceOp : MachineOp<"fence", "Fence with an ordering and a scope", "xx">;
def PrefetchOp : MachineOp<"prefetch", "Hint of a coming access", "uxxx">;
def MemCpyOp : MachineOp<"memcpy", "Copies disjoint bytes", "uuux">;
def MemCpyInlineOp
    : MachineOp<"memcpy_inline", "`memcpy` that is never a call", "uuu">;
def MemMoveOp : MachineOp<"memmove", "Copies bytes that may overlap", "uuux">;
def MemSetOp : MachineOp<"memset", "Fills memory with one byte", "uuux">;
def ReadCycleCounterOp : MachineOp<"readcyclecounter", "Clock cycles", "d">;
def ReadSteadyCounterOp : MachineOp<"readsteadycounter", "Steady time", "d">;
def ReadRegisterOp : MachineOp<"read_register", "Reads a named register", "dx">;
def WriteRegisterOp
    : MachineOp<"write_register", "Writes a named register", "xu">;
def GetFPEnvOp : MachineOp<"get_fpenv", "Reads the float environment", "d">;
def SetFPEnvOp : MachineOp<"set_fpenv", "Sets the float environment", "u">;
def GetFPModeOp : MachineOp<"get_fpmode", "Reads the float modes", "d">;
def SetFPModeOp : MachineOp<"set_fpmode", "Sets the float modes", "u">;
def GetRoundingOp : MachineOp<"get_rounding", "Reads the rounding mode", "d">;
def SetRoundingOp : MachineOp<"set_rounding", "Sets the rounding mode", "u">;

def ConstrainOp : UniformOp<"constrain",
    "The same value, in a register of the given class", Lanes,
    (ins Lanes:$value, StrAttr:$registerClass), "$value `to` $registerClass",
    [Pure], "registerClass">;
} // let family = Machine

#endif // GMIR_MACHINEOPS_TD
