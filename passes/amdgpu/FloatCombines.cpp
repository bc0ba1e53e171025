//===- FloatCombines.cpp - Fused sums, scales and conversions -------------===//

#include "passes/amdgpu/Combines.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::amdgpu;
using namespace mlir::gmir::opcodes;

CombineSet amdgpu::floatInstrCombines;
static CombineSet &ownCombines = floatInstrCombines;

namespace {
struct FusionMatch : Match {
  /// `x * y` and `z`, each negated if asked, and their sum, in one op. One that
  /// rounds twice needs no leave.
  Replacement fuse(bool negatesProduct, bool negatesAddend) const {
    bool roundsTwice = target.isLegal({FMAD, {root.getType()}});
    if (!roundsTwice &&
        !(allHave(Flags::contract) && target.isLegal({FMA, {root.getType()}})))
      return {};
    return rebuild(
        roundsTwice ? FMAD : FMA,
        {negatesProduct ? fneg(x) : x, y, negatesAddend ? fneg(z) : z},
        getSharedFlags());
  }
};
} // namespace

GMIR_COMBINE(fuseSum, fadd(fmul(x, y), z), isLegalized()) {
  return FusionMatch{*this}.fuse(false, false);
}
GMIR_COMBINE(fuseDifference, fsub(fmul(x, y), z), isLegalized()) {
  return FusionMatch{*this}.fuse(false, true);
}
GMIR_COMBINE(fuseSubtrahend, fsub(z, fmul(x, y)), isLegalized()) {
  return FusionMatch{*this}.fuse(true, false);
}
GMIR_COMBINE(fuseNegatedSum, fadd(fneg(fmul(x, y)), z), isLegalized()) {
  return FusionMatch{*this}.fuse(true, false);
}
GMIR_COMBINE(fuseNegatedDifference, fsub(fneg(fmul(x, y)), z), isLegalized()) {
  return FusionMatch{*this}.fuse(true, true);
}

/// An op on two floats needs its operands in pairs of registers.
GMIR_COMBINE(computeOneLane,
             ofBits(wordBits,
                    op(ExtractVectorElt, oneOf({FAdd, FSub, FMul}, {x, y}), a)),
             !isLegalized() && a.ult(getNumLanes(x.getType()))) {
  Term lane = expander.constant(expander.getIntType(a.getBitWidth()), a);
  auto take = [&](Term vector) {
    return rebuild(ExtractVectorElt, {vector, lane});
  };
  return rebuild(getOpcode(1), {take(x), take(y)}, getFlags(1));
}

/// Small integers are inline constants, and most powers of two are not.
GMIR_COMBINE(scaleByExponent, fmul(x, select(p, a, b)),
             isLegalized() && isScalar(x.getType()) && bits >= wordBits) {
  const llvm::fltSemantics &format = getFloatSemantics(root.getType());
  APFloat first(format, a), second(format, b);
  int ifTrue = first.getExactLog2(), ifFalse = second.getExactLog2();
  if (ifTrue == INT_MIN || ifFalse == INT_MIN || !first.isNormal() ||
      !second.isNormal())
    return {};
  Type word = expander.getIntType(wordBits);
  return ldexp(x, select(p, expander.constant(word, ifTrue), ifFalse));
}

GMIR_COMBINE(invertRoot,
             ofBits(wordBits,
                    intrinsic("llvm.amdgcn.rcp",
                              {ofBits(wordBits,
                                      intrinsic("llvm.amdgcn.sqrt", {x}))})),
             allHave(Flags::contract)) {
  return callIntrinsic("llvm.amdgcn.rsq", x);
}

GMIR_COMBINE(invertHalfRoot, ofBits(16, fdiv(1.0, op(FSqrt, x))),
             allHave(Flags::contract) && !root.getType().isBF16()) {
  return callIntrinsic("llvm.amdgcn.rsq", x);
}

/// No half is denormal as an f32.
GMIR_COMBINE(takeLogarithmOfHalf,
             ofBits(wordBits, op(FLog2, op(FPExt, ofBits(16, x)))),
             !x.getType().isBF16()) {
  return callIntrinsic("llvm.amdgcn.log", getValue(1));
}

/// The hardware's reciprocal is within one unit, and flushes denormals.
GMIR_COMBINE(invertConstant,
             ofBits(wordBits,
                    intrinsic("llvm.amdgcn.rcp", {ofBits(wordBits, a)})),
             always) {
  APFloat divisor(APFloat::IEEEsingle(), a), inverse = APFloat(1.0F) / divisor;
  if (!divisor.isNormal() || !inverse.isNormal())
    return {};
  return inverse.bitcastToAPInt();
}

static Term convertByte(Term source, unsigned index, Type type) {
  constexpr StringLiteral names[] = {
      "G_AMDGPU_CVT_F32_UBYTE0", "G_AMDGPU_CVT_F32_UBYTE1",
      "G_AMDGPU_CVT_F32_UBYTE2", "G_AMDGPU_CVT_F32_UBYTE3"};
  return callInstr(names[index], type, source);
}

static bool startsByte(const APInt &offset) {
  return offset.ult(wordBits) && offset.urem(8) == 0;
}

GMIR_COMBINE(convertInnerByte,
             ofBits(wordBits, op(UIToFP, ofBits(wordBits, op(UBfx, x, a, 8)))),
             startsByte(a)) {
  return convertByte(x, a.getZExtValue() / 8, root.getType());
}
GMIR_COMBINE(convertTopByte,
             ofBits(wordBits, op(UIToFP, ofBits(wordBits, lshr(x, 24)))),
             isLegalized()) {
  return convertByte(x, 3, root.getType());
}
GMIR_COMBINE(convertLowByte, ofBits(wordBits, op(UIToFP, ofBits(wordBits, x))),
             isLegalized() && fits(x, 8, /*isSigned=*/false) &&
                 canPeel(x, lowBits(8))) {
  return convertByte(peel(x, lowBits(8)), 0, root.getType());
}
