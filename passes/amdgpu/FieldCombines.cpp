//===- FieldCombines.cpp - Shifts, bit fields and bytes -------------------===//

#include "passes/amdgpu/Combines.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::amdgpu;
using namespace mlir::gmir::opcodes;

CombineSet amdgpu::fieldCombines;
static CombineSet &ownCombines = fieldCombines;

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
GMIR_COMBINE(extractShiftedField, ofBits(wordBits, lshr(op(And, x, a), b)),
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
GMIR_COMBINE(extractTopOfHalf,
             ofBits(wordBits, oneOf({ZExt, SExt},
                                    {ofBits(16, oneOf({LShr, AShr}, {x, a}))})),
             isLegalized() && a.ult(x.bits()) &&
                 (getOpcode() == SExt) == (getOpcode(1) == AShr)) {
  return extractField(getOpcode() == SExt ? SBfx : UBfx, anyext(x, bits),
                      a.getZExtValue(), x.bits() - a.getZExtValue());
}

/// Where a field of a word ends; behind the word if it does not fit.
static uint64_t getEnd(const APInt &offset, const APInt &length) {
  return offset.getLimitedValue(pairBits) + length.getLimitedValue(pairBits);
}

GMIR_COMBINE(extractFromUnshifted,
             ofBits(wordBits,
                    oneOf({UBfx, SBfx}, {oneOf({LShr, AShr}, {x, c}), a, b})),
             c.ult(bits) && getEnd(a, b) + c.getZExtValue() <= bits) {
  unsigned offset = a.getZExtValue() + c.getZExtValue();
  return extractField(getOpcode(), x, offset, b.getZExtValue());
}
GMIR_COMBINE(peelField, ofBits(wordBits, oneOf({UBfx, SBfx}, {x, a, b})),
             getEnd(a, b) <= bits && canPeel(x, lowBits(getEnd(a, b)))) {
  return rebuild(getOpcode(), {peel(x, lowBits(getEnd(a, b))), a, b});
}
GMIR_COMBINE(funnel, ofBits(wordBits, shl(x, a) | lshr(y, b)),
             isLegalized() && !isUniform(root) && a.ult(bits) && !a.isZero() &&
                 b == bits - a.getZExtValue()) {
  return rebuild(FShr, {x, y, b.getZExtValue()});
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

GMIR_COMBINE(extractTestedBit,
             ofBits(wordBits,
                    oneOf({ZExt, SExt},
                          {icmp(ofBits(wordBits, op(And, x, a)), 0)})),
             isLegalized() && a.isPowerOf2() &&
                 (getPredicate() == IntPredicate::ne ||
                  getPredicate() == IntPredicate::ugt)) {
  return extractField(getOpcode() == SExt ? SBfx : UBfx, x, a.logBase2(), 1);
}
