//===- Combines.cpp - AMDGPU's own identities -----------------------------===//

#include "passes/combine/Combines.h"
#include "dialects/gmir/BitTracer.h"
#include "passes/amdgpu/Rules.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::amdgpu;
using namespace mlir::gmir::opcodes;

static CombineSet ownCombines;

void AMDGPUTarget::addCombines(
    SmallVectorImpl<const CombineSet *> &sets) const {
  sets.push_back(&ownCombines);
}

static const Features &getFeatures(const Target &target) {
  return static_cast<const AMDGPUTarget &>(target).getFeatures();
}

constexpr unsigned pairBits = 2 * wordBits;

static Term getLow(Term pair) { return trunc(pair, wordBits); }
static Term getHigh(Term pair) { return field(pair, wordBits, wordBits); }

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

constexpr StringLiteral unsignedMad = "G_AMDGPU_MAD_U64_U32",
                        signedMad = "G_AMDGPU_MAD_I64_I32",
                        unsignedMul24 = "llvm.amdgcn.mul.u24",
                        signedMul24 = "llvm.amdgcn.mul.i24";

/// The product of two words, and a pair.
static Term mad(bool isSigned, Term x, const Arg &y, const Arg &addend) {
  Expander &expander = x.getExpander();
  Type types[] = {expander.getIntType(pairBits), expander.getIntType(1)};
  return expander
      .call({Instr, isSigned ? signedMad : unsignedMad}, types,
            {x, y.as(x), addend.as(expander, types[0])})
      .front();
}

namespace {
struct ProductMatch : Match {
  /// `left * right + addend`, with as few products as their ranges allow.
  Term multiplyAdd(Term left, Term right, const Arg &addend) const;
};
} // namespace

Term ProductMatch::multiplyAdd(Term left, Term right, const Arg &addend) const {
  for (bool isSigned : {false, true})
    if (fits(left, wordBits, isSigned) && fits(right, wordBits, isSigned))
      return mad(isSigned, getLow(left), getLow(right), addend);
  auto rank = [&](Term factor) {
    return fits(factor, wordBits, /*isSigned=*/false)
               ? 0
               : 2 - fits(factor, wordBits, /*isSigned=*/true);
  };
  if (rank(right) < rank(left))
    std::swap(left, right);
  Term word = getLow(left), low = getLow(right), high = getHigh(right);
  bool isSigned = rank(left) == 1;
  // Read as signed, a low word with its top bit set borrows from the high one.
  if (isSigned)
    high = high + lshr(low, wordBits - 1);
  // The selector would fuse each product with its sum into a pair, which an odd
  // register cannot start.
  auto apart = [&](Term product) {
    return getFeatures(target).alignedTuples ? intOp(Freeze, product) : product;
  };
  Term sum = mad(isSigned, word, low, addend), top = apart(word * high);
  if (rank(left) == 2)
    top = top + apart(getHigh(left) * low);
  return concat({getLow(sum), getHigh(sum) + top});
}

static Term multiplyAdd(const Match &match, Term left, Term right,
                        const Arg &addend) {
  return ProductMatch{match}.multiplyAdd(left, right, addend);
}

GMIR_COMBINE(
    multiplyPairs, ofBits(pairBits, x *y),
    (!isa_and_present<AddOp, PtrAddOp, LShrOp, AShrOp>(getOnlyReader())) &&
        !isOnlyLowWordRead()) {
  return multiplyAdd(*this, x, y, 0);
}
GMIR_COMBINE(addProduct,
             ofBits(pairBits,
                    oneOf({Add, PtrAdd}, {z, ofBits(pairBits, x *y)})),
             !isOnlyLowWordRead()) {
  return multiplyAdd(*this, x, y, z);
}
/// A base in scalar registers and an offset of one word need no sum at all.
GMIR_COMBINE(addScaledWord,
             ofBits(pairBits,
                    oneOf({Add, PtrAdd}, {z, ofBits(pairBits, shl(x, a))})),
             !isUniform(x) && !isOnlyLowWordRead() && a.ult(wordBits - 1)) {
  for (bool isSigned : {false, true})
    if (fits(x, wordBits, isSigned))
      return mad(isSigned, getLow(x), 1 << a.getZExtValue(), z);
  return {};
}
GMIR_COMBINE(addSignedWord,
             ofBits(pairBits,
                    oneOf({Add, PtrAdd},
                          {z, ofBits(pairBits, sext(ofBits(wordBits, x)))})),
             !isUniform(x) && !isOnlyLowWordRead()) {
  return mad(/*isSigned=*/true, x, 1, z);
}

static patterns::Tree madOf(StringRef name, patterns::Tree addend) {
  using namespace patterns;
  return ofBits(pairBits, instr(name, {ofBits(wordBits, x), ofBits(wordBits, y),
                                       ofBits(pairBits, std::move(addend))}));
}

/// An offset that is a word lets an access keep its base in scalar registers.
GMIR_COMBINE(multiplyInWord, madOf(unsignedMad, 0),
             getKnownBits(x).countMaxActiveBits() +
                     getKnownBits(y).countMaxActiveBits() <=
                 wordBits) {
  return zext(x * y, pairBits);
}
GMIR_COMBINE(dropZeroProduct, madOf(unsignedMad, z),
             getKnownBits(x).isZero() || getKnownBits(y).isZero()) {
  return z;
}
GMIR_COMBINE(takeLowProduct, ofBits(wordBits, trunc(madOf(unsignedMad, z))),
             always) {
  return x * y + getLow(z);
}
GMIR_COMBINE(takeHighUnsignedProduct, highHalf(madOf(unsignedMad, 0)), always) {
  return umulh(x, y);
}
GMIR_COMBINE(takeHighSignedProduct, highHalf(madOf(signedMad, 0)), always) {
  return intOp(SMulH, x, y);
}

constexpr unsigned factorBits = 24;

static patterns::Tree shortProduct(StringRef name) {
  using namespace patterns;
  return ofBits(wordBits,
                intrinsic(name, {ofBits(wordBits, x), ofBits(wordBits, y)}));
}

GMIR_COMBINE(multiplyShort, ofBits(wordBits, x *y),
             isLegalized() && !isUniform(root)) {
  for (bool isSigned : {false, true})
    if (fits(x, factorBits, isSigned) && fits(y, factorBits, isSigned))
      return callIntrinsic(isSigned ? signedMul24 : unsignedMul24, {x, y});
  return {};
}
GMIR_COMBINE(peelUnsignedFactors, shortProduct(unsignedMul24),
             canPeel(x, lowBits(factorBits)) ||
                 canPeel(y, lowBits(factorBits))) {
  return rebuild(Intrinsic,
                 {peel(x, lowBits(factorBits)), peel(y, lowBits(factorBits))});
}
GMIR_COMBINE(peelSignedFactors, shortProduct(signedMul24),
             canPeel(x, lowBits(factorBits)) ||
                 canPeel(y, lowBits(factorBits))) {
  return rebuild(Intrinsic,
                 {peel(x, lowBits(factorBits)), peel(y, lowBits(factorBits))});
}

//===----------------------------------------------------------------------===//
// Shifts, fields and carries
//===----------------------------------------------------------------------===//

GMIR_COMBINE(shiftAcrossWords,
             ofBits(pairBits, oneOf({Shl, LShr, AShr}, {x, a})),
             isLegalized() && a.uge(wordBits) && a.ult(pairBits)) {
  unsigned rest = a.getZExtValue() - wordBits;
  if (getOpcode() == Shl)
    return concat({expander.constant(expander.getIntType(wordBits), 0),
                   shl(getLow(x), rest)});
  Term word = shift(getOpcode(), getHigh(x), rest);
  return extend(word, pairBits, getOpcode() == AShr);
}

static Term extractField(Opcode opcode, Term source, unsigned offset,
                         unsigned length) {
  return source.getExpander().create(
      opcode, source.getType(),
      {source, Arg(offset).as(source), Arg(length).as(source)});
}

GMIR_COMBINE(extractMaskedField, ofBits(wordBits, lshr(x, a) & b),
             isLegalized() && b.isMask() && a.ult(bits - b.countr_one())) {
  return extractField(UBfx, x, a.getZExtValue(), b.countr_one());
}
GMIR_COMBINE(extractShiftedField, ofBits(wordBits, lshr(x &a, b)),
             isLegalized() && b.ult(bits) && !b.isZero() && !a.isNegative() &&
                 a.lshr(b.getZExtValue()).isMask()) {
  return extractField(UBfx, x, b.getZExtValue(),
                      a.lshr(b.getZExtValue()).countr_one());
}
GMIR_COMBINE(extractExtendedField,
             ofBits(wordBits, sextInReg(oneOf({LShr, AShr}, {x, a}))),
             isLegalized() && a.ult(bits - getImmediate())) {
  return extractField(SBfx, x, a.getZExtValue(), getImmediate());
}
GMIR_COMBINE(extractFieldByShifts,
             ofBits(wordBits, oneOf({LShr, AShr}, {shl(x, a), b})),
             isLegalized() && b.ult(bits) && a.ult(b.getZExtValue())) {
  return extractField(getOpcode() == AShr ? SBfx : UBfx, x,
                      b.getZExtValue() - a.getZExtValue(),
                      bits - b.getZExtValue());
}
GMIR_COMBINE(funnel, ofBits(wordBits, shl(x, a) | lshr(y, b)),
             isLegalized() && !isUniform(root) && a.ult(bits) && !a.isZero() &&
                 b == bits - a.getZExtValue()) {
  return rebuild(FShr, {x, y, b.getZExtValue()});
}

/// The scalar unit compares no halves.
GMIR_COMBINE(compareInScalarUnit, icmp(ofBits(16, x), y),
             isLegalized() && isUniform(root)) {
  bool readsSigned = isSigned(getPredicate());
  return icmp(getPredicate(), extend(x, wordBits, readsSigned),
              extend(y, wordBits, readsSigned));
}

namespace {
/// Which byte of which word; a zero if there is no word.
using Byte = std::pair<Value, unsigned>;
} // namespace

static Byte findByte(Value word, unsigned index, unsigned depth) {
  auto op = word.getDefiningOp<GenericOp>();
  if (!depth || !isa_and_present<OrOp, AndOp, ShlOp, LShrOp, UBfxOp>(op))
    return Byte(word, index);
  auto inner = [&](unsigned operand, int64_t byte) {
    return byte < 0 || byte >= 4
               ? Byte()
               : findByte(op->getOperand(operand), byte, depth - 1);
  };
  if (isa<OrOp>(op)) {
    Byte left = inner(0, index), right = inner(1, index);
    return !left.first ? right : !right.first ? left : Byte(word, index);
  }
  std::optional<APInt> known = getConstantBits(op->getOperand(1));
  if (known && isa<AndOp>(op)) {
    APInt mask = known->extractBits(8, 8 * index);
    return mask.isZero()      ? Byte()
           : mask.isAllOnes() ? inner(0, index)
                              : Byte(word, index);
  }
  if (!known || known->uge(wordBits) || known->urem(8))
    return Byte(word, index);
  int64_t bytes = known->getSExtValue() / 8;
  if (!isa<UBfxOp>(op))
    return inner(0, isa<ShlOp>(op) ? index - bytes : index + bytes);
  std::optional<APInt> length = getConstantBits(op->getOperand(2));
  if (!length || length->urem(8))
    return Byte(word, index);
  return length->ule(8 * index) ? Byte() : inner(0, index + bytes);
}

GMIR_COMBINE(permuteBytes, ofBits(wordBits, x | y),
             isLegalized() && !isUniform(root)) {
  constexpr uint32_t zeroByte = 0x0c;
  llvm::SmallSetVector<Value, 4> words;
  uint32_t selector = 0;
  for (unsigned index = 0; index < 4; ++index) {
    auto [word, byte] = findByte(root, index, /*depth=*/4);
    if (word == root)
      return {};
    if (word)
      words.insert(word);
    selector |= (!word ? zeroByte : byte + (word == words[0] ? 0 : 4))
                << 8 * index;
  }
  if (words.empty() || words.size() > 2)
    return {};
  return callIntrinsic("llvm.amdgcn.perm",
                       {Term(expander, words.back()), Term(expander, words[0]),
                        constant(selector)});
}

GMIR_COMBINE(computeInScalarUnit,
             ofBits(16, oneOf({Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr,
                               UMin, UMax, SMin, SMax},
                              {x, y})),
             isLegalized() && isUniform(root)) {
  Opcode opcode = getOpcode();
  auto widen = [&](Term half) {
    if (llvm::is_contained({LShr, UMin, UMax}, opcode))
      return zext(half, wordBits);
    return llvm::is_contained({AShr, SMin, SMax}, opcode)
               ? sext(half, wordBits)
               : anyext(half, wordBits);
  };
  bool shifts = llvm::is_contained({Shl, LShr, AShr}, opcode);
  return trunc(intOp(opcode, widen(x), shifts ? zext(y, wordBits) : widen(y)),
               bits);
}
GMIR_COMBINE(extractTestedBit,
             ofBits(wordBits,
                    oneOf({ZExt, SExt}, {icmp(ofBits(wordBits, x &a), 0)})),
             isLegalized() && a.isPowerOf2() &&
                 (getPredicate() == IntPredicate::ne ||
                  getPredicate() == IntPredicate::ugt)) {
  return extractField(getOpcode() == SExt ? SBfx : UBfx, x, a.logBase2(), 1);
}

/// The lane lies anywhere in the vector, so the access has no origin.
GMIR_COMBINE(loadOneLane, op(ExtractVectorElt, op(Load, x), y),
             !isLegalized() && !isConstant(y) && bits >= 8 &&
                 llvm::isPowerOf2_32(bits) && y.bits() == wordBits &&
                 isJustBehind(1)) {
  auto whole = getPayload<MemoryAttr>();
  Type vector = getValue(1).getType();
  if (whole.isAtomic() ||
      getSizeInBits(whole.getType()) != getSizeInBits(vector) ||
      bitEnumContainsAny(whole.getFlags(), MemoryFlags::is_volatile))
    return {};
  unsigned bytes = bits / 8;
  Term offset = shl(umin(intOp(Freeze, y), getNumLanes(vector) - 1),
                    llvm::Log2_32(bytes));
  Term address =
      expander.create(PtrAdd, x.getType(), {x, zext(offset, x.bits())});
  return expander.create(
      Load, root.getType(), address,
      MemoryAttr::get(expander.getContext(), whole.getFlags(), root.getType(),
                      std::min<uint64_t>(whole.getAlign(), bytes),
                      Ordering::not_atomic, Ordering::not_atomic, /*origin=*/-1,
                      /*offset=*/0));
}

/// Registers can be indexed by a scalar, if there is a tuple of their number.
GMIR_COMBINE(indexLongerTuple, op(ExtractVectorElt, x, y),
             !isLegalized() && isUniform(y) && !isConstant(y) &&
                 isa<IntegerType, FloatType>(root.getType())) {
  unsigned size = getSizeInBits(x.getType()), padded = llvm::bit_ceil(size);
  if (target.isHoldable(x.getType()) || bits % wordBits ||
      !isRegisterSize(padded))
    return {};
  Term longer =
      expander.repack(VectorType::get(padded / bits, root.getType()), x,
                      {{0, 0, size}, {Run::undef, 0, padded - size}});
  return rebuild(ExtractVectorElt, {longer, y});
}

static Term carry(Opcode opcode, Term value, Term condition) {
  return withOverflow(opcode, value, Arg(0).as(value), condition).first;
}

GMIR_COMBINE(addBool,
             ofBits(wordBits, oneOf({Add, Sub},
                                    {x, oneOf({ZExt, SExt}, {ofBits(1, p)})})),
             isLegalized() && !isUniform(p)) {
  return carry((getOpcode() == Add) == (getOpcode(1) == ZExt) ? UAddE : USubE,
               x, p);
}
/// A sum would spread the poison of a single bit, which arithmetic never has.
GMIR_COMBINE(
    incrementIf, ofBits(wordBits, select(p, x + 1, x)),
    isLegalized() && !isUniform(p) &&
        (isa_and_present<AddOp, UAddEOp, UMulHOp>(Value(x).getDefiningOp()))) {
  return carry(UAddE, x, p);
}
GMIR_COMBINE(putConstantLast, select(oneOf({ICmp, FCmp}, {x, y}), a, z),
             isLegalized()) {
  return rebuild(Select, {invertCompare(getValue(1)), z, a});
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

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
  return source.getExpander().call({Instr, names[index]}, type, source).front();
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
