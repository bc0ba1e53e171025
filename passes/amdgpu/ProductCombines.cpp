//===- ProductCombines.cpp - Products of pairs, and short ones ------------===//

#include "passes/amdgpu/Combines.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::amdgpu;
using namespace mlir::gmir::opcodes;

CombineSet amdgpu::productCombines;
static CombineSet &ownCombines = productCombines;

constexpr StringLiteral unsignedMul24 = "llvm.amdgcn.mul.u24",
                        signedMul24 = "llvm.amdgcn.mul.i24";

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
  // The selector would fuse each product with its sum into a pair, whose low
  // word must then be moved on these processors.
  auto apart = [&](Term product) {
    const Features &features = getFeatures(target);
    return features.alignedTuples || features.madKeepsSources
               ? intOp(Freeze, product)
               : product;
  };
  Term sum = mad(isSigned, word, low, addend), top = apart(word * high);
  if (rank(left) == 2)
    top = top + apart(getHigh(left) * low);
  return concat({getLow(sum), getHigh(sum) + top});
}

GMIR_COMBINE(
    multiplyPairs, ofBits(pairBits, op(Mul, x, y)),
    (!isa_and_present<AddOp, PtrAddOp, LShrOp, AShrOp>(getOnlyReader())) &&
        !isOnlyLowWordRead()) {
  return ProductMatch{*this}.multiplyAdd(x, y, 0);
}
GMIR_COMBINE(addProduct,
             ofBits(pairBits,
                    oneOf({Add, PtrAdd}, {z, ofBits(pairBits, op(Mul, x, y))})),
             !isOnlyLowWordRead()) {
  return ProductMatch{*this}.multiplyAdd(x, y, z);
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

GMIR_COMBINE(multiplyShort, ofBits(wordBits, op(Mul, x, y)),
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
