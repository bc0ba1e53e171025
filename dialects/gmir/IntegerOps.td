//===- IntegerOps.td - Integer and pointer arithmetic ------*- tablegen -*-===//

#ifndef GMIR_INTEGEROPS_TD
#define GMIR_INTEGEROPS_TD

include "dialects/gmir/OpBase.td"

let family = IntegerMath in {
class IntOp<string mnemonic, string doc> : BinaryOp<mnemonic, doc, Ints>;
class DivideOp<string mnemonic, string doc>
    : BinaryOp<mnemonic, doc, Ints, [NoMemoryEffect]> {
  let cost = Quotient;
}

def AddOp : IntOp<"add", "Wrapping sum">;
def SubOp : IntOp<"sub", "Wrapping difference">;
let cost = Product in {
def MulOp : IntOp<"mul", "Low half of the product">;
def UMulHOp : IntOp<"umulh", "High half of the unsigned product">;
def SMulHOp : IntOp<"smulh", "High half of the signed product">;
} // let cost = Product
def UDivOp : DivideOp<"udiv", "Unsigned quotient">;
def SDivOp : DivideOp<"sdiv", "Signed quotient, rounded towards zero">;
def URemOp : DivideOp<"urem", "Unsigned remainder">;
def SRemOp : DivideOp<"srem", "Remainder with the sign of the dividend">;
def AndOp : IntOp<"and", "Bitwise and">;
def OrOp : IntOp<"or", "Bitwise or">;
def XorOp : IntOp<"xor", "Bitwise exclusive or">;
def UMinOp : IntOp<"umin", "Unsigned minimum">;
def UMaxOp : IntOp<"umax", "Unsigned maximum">;
def SMinOp : IntOp<"smin", "Signed minimum">;
def SMaxOp : IntOp<"smax", "Signed maximum">;
def AbdUOp : IntOp<"abdu", "Distance between unsigned numbers">;
def AbdSOp : IntOp<"abds", "Distance between signed numbers">;
def UAvgFloorOp : IntOp<"uavgfloor", "Unsigned mean, rounded down">;
def UAvgCeilOp : IntOp<"uavgceil", "Unsigned mean, rounded up">;
def SAvgFloorOp : IntOp<"savgfloor", "Signed mean, rounded down">;
def SAvgCeilOp : IntOp<"savgceil", "Signed mean, rounded up">;
def UAddSatOp : IntOp<"uaddsat", "Sum clamped to the unsigned range">;
def SAddSatOp : IntOp<"saddsat", "Sum clamped to the signed range">;
def USubSatOp : IntOp<"usubsat", "Difference clamped to the unsigned range">;
def SSubSatOp : IntOp<"ssubsat", "Difference clamped to the signed range">;
def AbsOp : UnaryOp<"abs", "Magnitude; the least number maps to itself", Ints>;

class DivRemOp<string mnemonic, string doc>
    : GenericOp<mnemonic, doc, "0=0", (outs Ints:$quotient, Ints:$remainder),
                (ins Ints:$lhs, Ints:$rhs),
                [NoMemoryEffect,
                 AllTypesMatch<["lhs", "rhs", "quotient", "remainder"]>]> {
  let cost = Quotient;
  let assemblyFormat = flags # "$lhs `,` $rhs attr-dict `:` type($lhs)";
}

def UDivRemOp : DivRemOp<"udivrem", "Both `udiv` and `urem`">;
def SDivRemOp : DivRemOp<"sdivrem", "Both `sdiv` and `srem`">;

class OverflowOp<string mnemonic, string doc, dag carry = (ins),
                 list<Trait> traits = []>
    : GenericOp<mnemonic, doc, !if(!empty(carry), "01=00", "01=001"),
                (outs Ints:$result, Bools:$overflow),
                !con((ins Ints:$lhs, Ints:$rhs), carry),
                traits # [Pure, AllTypesMatch<["lhs", "rhs", "result"]>,
                          BoolsLike<"lhs", "overflow">]> {
  let assemblyFormat = flags # "$lhs `,` $rhs" #
    !if(!empty(carry), "", " `,` $carry") # " attr-dict `:` type($lhs)";
}

class CarryOp<string mnemonic, string doc>
    : OverflowOp<mnemonic, doc, (ins Bools:$carry),
                 [BoolsLike<"lhs", "carry">]>;

def UAddOOp : OverflowOp<"uaddo", "Sum and carry">;
def USubOOp : OverflowOp<"usubo", "Difference and borrow">;
def SAddOOp : OverflowOp<"saddo", "Sum and signed overflow">;
def SSubOOp : OverflowOp<"ssubo", "Difference and signed overflow">;
let cost = Product in {
def UMulOOp : OverflowOp<"umulo", "Product and unsigned overflow">;
def SMulOOp : OverflowOp<"smulo", "Product and signed overflow">;
} // let cost = Product
def UAddEOp : CarryOp<"uadde", "`uaddo` that also adds a carry">;
def USubEOp : CarryOp<"usube", "`usubo` that also subtracts a borrow">;
def SAddEOp : CarryOp<"sadde", "`saddo` that also adds a carry">;
def SSubEOp : CarryOp<"ssube", "`ssubo` that also subtracts a borrow">;

class FixedPointOp<string mnemonic, string doc>
    : UniformOp<mnemonic, doc # " of numbers with `scale` fraction bits", Ints,
                (ins Ints:$lhs, Ints:$rhs, I64Attr:$scale),
                "$lhs `,` $rhs `,` $scale", [NoMemoryEffect], "scale"> {
  let check = "verifyBitCount(op, op.getScale(), 0, op.getType())";
}

let cost = Product in {
def UMulFixOp : FixedPointOp<"umulfix", "Unsigned product">;
def SMulFixOp : FixedPointOp<"smulfix", "Signed product">;
def UMulFixSatOp : FixedPointOp<"umulfixsat", "Clamped unsigned product">;
def SMulFixSatOp : FixedPointOp<"smulfixsat", "Clamped signed product">;
} // let cost = Product
let cost = Quotient in {
def UDivFixOp : FixedPointOp<"udivfix", "Unsigned quotient">;
def SDivFixOp : FixedPointOp<"sdivfix", "Signed quotient">;
def UDivFixSatOp : FixedPointOp<"udivfixsat", "Clamped unsigned quotient">;
def SDivFixSatOp : FixedPointOp<"sdivfixsat", "Clamped signed quotient">;
} // let cost = Quotient

class ShiftOp<string mnemonic, string doc>
    : MixedOp<mnemonic, doc, Ints, Ints> {
  let description = "An amount of the width or more gives poison.";
}

def ShlOp : ShiftOp<"shl", "Left shift">;
def LShrOp : ShiftOp<"lshr", "Right shift that fills with zeros">;
def AShrOp : ShiftOp<"ashr", "Right shift that fills with the sign">;
def UShlSatOp : ShiftOp<"ushlsat", "Left shift clamped to the unsigned range">;
def SShlSatOp : ShiftOp<"sshlsat", "Left shift clamped to the signed range">;
def RotlOp : MixedOp<"rotl", "Left rotation, modulo the width", Ints, Ints>;
def RotrOp : MixedOp<"rotr", "Right rotation, modulo the width", Ints, Ints>;

class FunnelOp<string mnemonic, string doc>
    : GenericOp<mnemonic, doc, "0=001", (outs Ints:$result),
                (ins Ints:$high, Ints:$low, Ints:$amount),
                [Pure, AllTypesMatch<["high", "low", "result"]>,
                 SameLanes<["high", "amount"]>]> {
  let description = "The amount counts modulo the width.";
  let assemblyFormat = flags #
    "$high `,` $low `,` $amount attr-dict `:` type($high) `,` type($amount)";
}

def FShlOp : FunnelOp<"fshl", "High half of a pair shifted left">;
def FShrOp : FunnelOp<"fshr", "Low half of a pair shifted right">;

class BitFieldOp<string mnemonic, string doc>
    : GenericOp<mnemonic, doc, "0=011", (outs AnySignlessInteger:$result),
                (ins AnySignlessInteger:$value, AnySignlessInteger:$position,
                     AnySignlessInteger:$width),
                [Pure, AllTypesMatch<["value", "result"]>,
                 AllTypesMatch<["position", "width"]>]> {
  let assemblyFormat = flags # "$value `,` $position `,` $width attr-dict `:` "
                               "type($value) `,` type($position)";
}

def UBfxOp : BitFieldOp<"ubfx", "A field of bits, zero-extended">;
def SBfxOp : BitFieldOp<"sbfx", "A field of bits, sign-extended">;

class CountOp<string mnemonic, string doc> : CastOp<mnemonic, doc, Ints, Ints>;

def CtlzOp : CountOp<"ctlz", "Number of leading zeros">;
def CttzOp : CountOp<"cttz", "Number of trailing zeros">;
def CtlzZeroUndefOp : CountOp<"ctlz_zero_undef", "`ctlz`, undefined for 0">;
def CttzZeroUndefOp : CountOp<"cttz_zero_undef", "`cttz`, undefined for 0">;
def CtpopOp : CountOp<"ctpop", "Number of set bits">;
def BitReverseOp : UnaryOp<"bitreverse", "The bits in reverse order", Ints>;
def BSwapOp : UnaryOp<"bswap", "The bytes in reverse order", Ints> {
  let check = "verifyWholeBytes(op, op.getType())";
}

def SExtOp : ExtendOp<"sext", "Sign extension", Ints>;
def TruncSSatSOp : TruncateOp<"trunc_ssat_s", "Clamp signed to signed", Ints>;
def TruncSSatUOp : TruncateOp<"trunc_ssat_u", "Clamp signed to unsigned", Ints>;
def TruncUSatUOp
    : TruncateOp<"trunc_usat_u", "Clamp unsigned to unsigned", Ints>;

class LowBitsOp<string mnemonic, string doc>
    : ImmediateOp<mnemonic, doc, Ints> {
  let check = "verifyBitCount(op, op.getImm(), 1, op.getType())";
}

def SExtInRegOp : LowBitsOp<"sext_inreg", "Sign extension of the low bits">;
def AssertZExtOp
    : LowBitsOp<"assert_zext", "Hint that the low bits are zero-extended">;
def AssertSExtOp
    : LowBitsOp<"assert_sext", "Hint that the low bits are sign-extended">;
def AssertAlignOp
    : ImmediateOp<"assert_align", "Hint of an alignment", IntsOrPointers>;

def ICmpOp : CompareOp<"icmp", "Integer or pointer comparison", IntsOrPointers,
                       IntPredicateAttr>;

class ThreeWayOp<string mnemonic, string doc>
    : GenericOp<mnemonic, doc, "0=1", (outs Ints:$result),
                (ins Ints:$lhs, Ints:$rhs),
                [Pure, SameTypeOperands, SameLanes<["lhs", "result"]>]> {
  let assemblyFormat =
    flags # "$lhs `,` $rhs attr-dict `:` type($lhs) `to` type($result)";
}

def UCmpOp : ThreeWayOp<"ucmp", "-1, 0 or 1, by unsigned order">;
def SCmpOp : ThreeWayOp<"scmp", "-1, 0 or 1, by signed order">;

def PtrAddOp : MixedOp<"ptr_add", "Pointer plus bytes", Pointers, Ints>;
def PtrMaskOp : MixedOp<"ptrmask", "Pointer with bits cleared", Pointers, Ints> {
  let description = "Bits above the width of the mask are kept.";
}
def AddrSpaceCastOp : CastOp<"addrspace_cast",
    "The same address in another address space", Pointers, Pointers>;

def VecReduceAddOp : ReduceOp<"add", "Sum of all lanes", Ints>;
def VecReduceMulOp : ReduceOp<"mul", "Product of all lanes", Ints> {
  let cost = Product;
}
def VecReduceAndOp : ReduceOp<"and", "`and` of all lanes", Ints>;
def VecReduceOrOp : ReduceOp<"or", "`or` of all lanes", Ints>;
def VecReduceXorOp : ReduceOp<"xor", "`xor` of all lanes", Ints>;
def VecReduceUMinOp : ReduceOp<"umin", "`umin` of all lanes", Ints>;
def VecReduceUMaxOp : ReduceOp<"umax", "`umax` of all lanes", Ints>;
def VecReduceSMinOp : ReduceOp<"smin", "`smin` of all lanes", Ints>;
def VecReduceSMaxOp : ReduceOp<"smax", "`smax` of all lanes", Ints>;
} // let family = IntegerMath

#endif // GMIR_INTEGEROPS_TD
