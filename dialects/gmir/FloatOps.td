//===- FloatOps.td - Float arithmetic and conversions ------*- tablegen -*-===//

#ifndef GMIR_FLOATOPS_TD
#define GMIR_FLOATOPS_TD

include "dialects/gmir/OpBase.td"

let family = FloatMath in {
class Float1Op<string mnemonic, string doc> : UnaryOp<mnemonic, doc, Floats>;
class Float2Op<string mnemonic, string doc> : BinaryOp<mnemonic, doc, Floats>;

def FAddOp : Float2Op<"fadd", "Sum">;
def FSubOp : Float2Op<"fsub", "Difference">;
def FMulOp : Float2Op<"fmul", "Product">;
def FDivOp : Float2Op<"fdiv", "Quotient">;
def FRemOp : Float2Op<"frem", "Remainder, as C's `fmod`">;
def FMAOp : TernaryOp<"fma", "`a * b + c`, rounded once", Floats>;
def FMADOp : TernaryOp<"fmad", "`a * b + c`, rounded twice", Floats>;
def FSqrtOp : Float1Op<"fsqrt", "Square root">;
def FNegOp : Float1Op<"fneg", "Flips the sign bit">;
def FAbsOp : Float1Op<"fabs", "Clears the sign bit">;
def FCopySignOp : MixedOp<"fcopysign", "`lhs` with the sign bit of `rhs`",
                          Floats, Floats>;
def FCanonicalizeOp : Float1Op<"fcanonicalize",
    "Quiets a NaN, and flushes a denormal if the function does">;

def FMinNumOp : Float2Op<"fminnum", "Minimum that ignores a quiet NaN">;
def FMaxNumOp : Float2Op<"fmaxnum", "Maximum that ignores a quiet NaN">;
def FMinNumIEEEOp : Float2Op<"fminnum_ieee", "minNum of IEEE 754-2008">;
def FMaxNumIEEEOp : Float2Op<"fmaxnum_ieee", "maxNum of IEEE 754-2008">;
def FMinimumOp : Float2Op<"fminimum", "Minimum that passes a NaN on">;
def FMaximumOp : Float2Op<"fmaximum", "Maximum that passes a NaN on">;
def FMinimumNumOp : Float2Op<"fminimumnum", "Minimum that ignores any NaN">;
def FMaximumNumOp : Float2Op<"fmaximumnum", "Maximum that ignores any NaN">;

def FFloorOp : Float1Op<"ffloor", "Rounds down to an integer">;
def FCeilOp : Float1Op<"fceil", "Rounds up to an integer">;
def FTruncOp : Float1Op<"intrinsic_trunc", "Rounds towards zero">;
def FRoundOp : Float1Op<"intrinsic_round", "Rounds ties away from zero">;
def FRoundEvenOp : Float1Op<"intrinsic_roundeven", "Rounds ties to even">;
def FRintOp : Float1Op<"frint", "Rounds in the current mode">;
def FNearbyIntOp : Float1Op<"fnearbyint", "`frint` that raises no exception">;

def FExpOp : Float1Op<"fexp", "e to a power">;
def FExp2Op : Float1Op<"fexp2", "2 to a power">;
def FExp10Op : Float1Op<"fexp10", "10 to a power">;
def FLogOp : Float1Op<"flog", "Natural logarithm">;
def FLog2Op : Float1Op<"flog2", "Logarithm to base 2">;
def FLog10Op : Float1Op<"flog10", "Logarithm to base 10">;
def FPowOp : Float2Op<"fpow", "`lhs` to the power of `rhs`">;
def FPowIOp : MixedOp<"fpowi", "`lhs` to one integer power", Floats,
                      AnySignlessInteger, [Pure]>;
def FSinOp : Float1Op<"fsin", "Sine">;
def FCosOp : Float1Op<"fcos", "Cosine">;
def FTanOp : Float1Op<"ftan", "Tangent">;
def FASinOp : Float1Op<"fasin", "Arc sine">;
def FACosOp : Float1Op<"facos", "Arc cosine">;
def FATanOp : Float1Op<"fatan", "Arc tangent">;
def FATan2Op : Float2Op<"fatan2", "Arc tangent of `lhs / rhs`, by quadrant">;
def FSinhOp : Float1Op<"fsinh", "Hyperbolic sine">;
def FCoshOp : Float1Op<"fcosh", "Hyperbolic cosine">;
def FTanhOp : Float1Op<"ftanh", "Hyperbolic tangent">;

class FloatPairOp<string mnemonic, string doc>
    : GenericOp<mnemonic, doc, "0=0", (outs Floats:$first, Floats:$second),
                (ins Floats:$value),
                [Pure, AllTypesMatch<["value", "first", "second"]>]> {
  let assemblyFormat = flags # "$value attr-dict `:` type($value)";
}

def FSinCosOp : FloatPairOp<"fsincos", "Sine and cosine">;
def FModfOp : FloatPairOp<"fmodf", "Fractional and integral part">;

def FLdexpOp : MixedOp<"fldexp", "`lhs` times 2 to the `rhs`", Floats, Ints>;
def FFrexpOp : GenericOp<"ffrexp", "Fraction in [0.5, 1) and exponent", "01=0",
    (outs Floats:$fraction, Ints:$exponent), (ins Floats:$value),
    [Pure, AllTypesMatch<["value", "fraction"]>,
     SameLanes<["value", "exponent"]>]> {
  let assemblyFormat =
    flags # "$value attr-dict `:` type($value) `,` type($exponent)";
}

// These observe the float environment, so they have side effects.
let family = StrictMath in {
def StrictFAddOp : BinaryOp<"strict_fadd", "Constrained `fadd`", Floats, []>;
def StrictFSubOp : BinaryOp<"strict_fsub", "Constrained `fsub`", Floats, []>;
def StrictFMulOp : BinaryOp<"strict_fmul", "Constrained `fmul`", Floats, []>;
def StrictFDivOp : BinaryOp<"strict_fdiv", "Constrained `fdiv`", Floats, []>;
def StrictFRemOp : BinaryOp<"strict_frem", "Constrained `frem`", Floats, []>;
def StrictFMAOp : TernaryOp<"strict_fma", "Constrained `fma`", Floats, []>;
def StrictFSqrtOp : UnaryOp<"strict_fsqrt", "Constrained `fsqrt`", Floats, []>;
def StrictFLdexpOp : MixedOp<"strict_fldexp", "Constrained `fldexp`", Floats,
                             Ints, [SameLanes<["lhs", "rhs"]>]>;
} // let family = StrictMath

def FCmpOp : CompareOp<"fcmp", "Float comparison", Floats, FloatPredicateAttr>;
def IsFPClassOp : GenericOp<"is_fpclass",
    "Tests for the classes in a mask, as `llvm.is.fpclass`", "0=1",
    (outs Bools:$result), (ins Floats:$value, I64Attr:$mask),
    [Pure, BoolsLike<"value", "result">], "mask"> {
  let assemblyFormat = flags # "$value `,` $mask attr-dict `:` type($value)";
}

def FPExtOp : ExtendOp<"fpext", "Exact conversion to a wider float", Floats>;
def FPTruncOp : TruncateOp<"fptrunc", "Rounds to a narrower float", Floats>;
def FPTruncRoundOp : GenericOp<"intrinsic_fptrunc_round",
    "`fptrunc` in a given `llvm::RoundingMode`", "0=1", (outs Floats:$result),
    (ins Floats:$value, I64Attr:$mode), [Pure, SameLanes<["value", "result"]>],
    "mode"> {
  let assemblyFormat =
    flags # "$value `,` $mode attr-dict `:` type($value) `to` type($result)";
  let check = "verifyWider(op, op.getValue().getType(), op.getType())";
}

let family = IntegerMath in {
def UIToFPOp : CastOp<"uitofp", "Nearest float to an unsigned", Ints, Floats>;
def SIToFPOp : CastOp<"sitofp", "Nearest float to a signed", Ints, Floats>;
} // let family = IntegerMath

class ToIntOp<string mnemonic, string doc> : CastOp<mnemonic, doc, Floats, Ints>;

def FPToUIOp : ToIntOp<"fptoui", "Truncates to unsigned; poison out of range">;
def FPToSIOp : ToIntOp<"fptosi", "Truncates to signed; poison out of range">;
def FPToUISatOp : ToIntOp<"fptoui_sat", "Clamping `fptoui`; 0 for a NaN">;
def FPToSISatOp : ToIntOp<"fptosi_sat", "Clamping `fptosi`; 0 for a NaN">;
def LRoundOp : ToIntOp<"lround", "`intrinsic_round`, then `fptosi`">;
def LLRoundOp : ToIntOp<"llround", "`intrinsic_round`, then `fptosi`">;
def LRintOp : ToIntOp<"intrinsic_lrint", "`frint`, then `fptosi`">;
def LLRintOp : ToIntOp<"intrinsic_llrint", "`frint`, then `fptosi`">;

def VecReduceFAddOp : ReduceOp<"fadd", "Sum in any order", Floats>;
def VecReduceFMulOp : ReduceOp<"fmul", "Product in any order", Floats>;
def VecReduceFMinOp : ReduceOp<"fmin", "`fminnum` of all lanes", Floats>;
def VecReduceFMaxOp : ReduceOp<"fmax", "`fmaxnum` of all lanes", Floats>;
def VecReduceFMinimumOp
    : ReduceOp<"fminimum", "`fminimum` of all lanes", Floats>;
def VecReduceFMaximumOp
    : ReduceOp<"fmaximum", "`fmaximum` of all lanes", Floats>;

class OrderedReduceOp<string mnemonic, string doc>
    : MixedOp<"vecreduce_seq_" # mnemonic, doc, Floats, Floats, [Pure]> {
  let check = "verifyElementOf(op, op.getType(), op.getRhs().getType())";
}

def VecReduceSeqFAddOp
    : OrderedReduceOp<"fadd", "Adds the lanes to `lhs`, in order">;
def VecReduceSeqFMulOp
    : OrderedReduceOp<"fmul", "Multiplies `lhs` by the lanes, in order">;
} // let family = FloatMath

#endif // GMIR_FLOATOPS_TD
