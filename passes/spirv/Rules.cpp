//===- Rules.cpp - SPIR-V's own expansions --------------------------------===//

#include "passes/spirv/Rules.h"
#include "passes/spirv/Features.h"

#include <cmath>

namespace mlir::gmir::spv {

Term callLanewise(StringRef function, ArrayRef<Term> operands, Flags flags) {
  Expander &expander = operands.front().getExpander();
  return expander.create(Opcode::Lanewise, operands.front().getType(),
                         SmallVector<Value>(operands),
                         StringAttr::get(expander.getContext(), function),
                         flags);
}

/// GLSL's Pow is defined only for a positive base.
GMIR_RULE(expandPow) {
  Term x = op[0], y = op[1];
  bool isDouble = op.bits() == 64;
  if (op.has(Flags::afn) && !isDouble)
    return callLanewise("GL.Pow", {x, y}, op.getFlags());
  Term base = fabs(x);
  Term result =
      isDouble ? powOfDoubles(base, y) : callLanewise("GL.Pow", {base, y});
  Term isExtreme =
      oeq(base, 0.0) | oeq(base, HUGE_VAL) | oeq(fabs(y), HUGE_VAL);
  Term grows = ~(ogt(base, 1.0) ^ ogt(y, 0.0));
  result = select(isExtreme, selectNumber(grows, HUGE_VAL, 0.0, x), result);
  result = select(oeq(base, 1.0), 1.0, result);

  Term half = fmul(y, 0.5), isWhole = oeq(ftrunc(y), y);
  result =
      select(isWhole & ~oeq(ftrunc(half), half), copysign(result, x), result);
  Term isUndefined = unordered(x, y) | (olt(x, 0.0) & ~isExtreme & ~isWhole);
  return select(oeq(x, 1.0) | oeq(y, 0.0), 1.0,
                select(isUndefined, std::nan(""), result));
}

/// GLSL's Atan2 is undefined at the origin, and drivers miss the infinities.
GMIR_RULE(expandATan2) {
  Term y = op[0], x = op[1];
  bool isDouble = op.bits() == 64;
  if (op.has(Flags::afn) && !isDouble)
    return callLanewise("GL.Atan2", {y, x}, op.getFlags());
  Term one = Arg(1.0).as(x),
       isInfinite = oeq(fabs(x), HUGE_VAL) & oeq(fabs(y), HUGE_VAL);
  Term rise = select(isInfinite, one, fabs(y)),
       run = select(isInfinite, copysign(one, x), x);
  Term angle = isDouble ? atan2OfDoubles(rise, run)
                        : callLanewise("GL.Atan2", {rise, run});
  angle = select(oeq(y, 0.0),
                 selectNumber(slt(x, 0), llvm::numbers::pi, 0.0, x), angle);
  return select(unordered(x, y), std::nan(""), copysign(angle, y));
}

GMIR_RULE(changeBase) {
  constexpr double log2Of10 = llvm::numbers::ln10 / llvm::numbers::ln2;
  if (op.is(Opcode::FExp10))
    return floatOp(Opcode::FExp2, {fmul(op[0], log2Of10)}, op.getFlags());
  return fmul(floatOp(Opcode::FLog2, {op[0]}, op.getFlags()), 1 / log2Of10);
}

MemoryAttr getAccess(MemoryFlags flags, Type type, uint64_t align,
                     Ordering ordering, Ordering onFailure) {
  return MemoryAttr::get(type.getContext(), flags, type, llvm::bit_ceil(align),
                         ordering, onFailure, /*origin=*/-1, /*offset=*/0);
}

MemoryAttr getAlignedAccess(MemoryAttr memory, MemoryFlags kind, Type type) {
  MemoryFlags flags =
      bitEnumClear(memory.getFlags(), MemoryFlags::load | MemoryFlags::store);
  Ordering ordering = memory.getOrdering();
  if (kind == (MemoryFlags::load | MemoryFlags::store) && !memory.isAtomic())
    ordering = Ordering::monotonic;
  return getAccess(flags | kind, type, getLaneBits(type) / 8, ordering,
                   memory.getFailureOrdering());
}

void storeIntoWord(Term address, MemoryAttr memory, Term value, Term position) {
  Expander &expander = address.getExpander();
  Type word = expander.getIntType(wordBits);
  auto place = [&](Term bits) {
    if (std::optional<APInt> known = getConstantBits(position))
      return zext(appendZeros(bits, known->getZExtValue()), wordBits);
    return shl(zext(bits, wordBits), position);
  };
  Term kept = ~place(expander.constant(value.getType(), -1));
  unsigned space = cast<PointerType>(address.getType()).getAddressSpace();
  if (space == Function || space == Private) {
    Term old =
        expander.create(Opcode::Load, word, address,
                        getAlignedAccess(memory, MemoryFlags::load, word));
    // The word may be uninitialized.
    Term updated = (intOp(Opcode::Freeze, old) & kept) | place(value);
    expander.createAll(Opcode::Store, {}, {updated, address},
                       getAlignedAccess(memory, MemoryFlags::store, word));
    return;
  }
  MemoryAttr atomic =
      getAlignedAccess(memory, MemoryFlags::load | MemoryFlags::store, word);
  expander.create(Opcode::AtomicAnd, word, {address, kept}, atomic);
  expander.create(Opcode::AtomicOr, word, {address, place(value)}, atomic);
}

/// For a byte or a short that the target has no type for.
GMIR_RULE(accessThroughWord) {
  constexpr int byteInWord = wordBits / 8 - 1;
  auto memory = op.getPayload<MemoryAttr>();
  unsigned bits = getSizeInBits(memory.getType());
  Term address = op[op.getNumOperands() - 1];
  Term position = op.expander.constant(op.key.types[0], 0);
  if (memory.getAlign() <= byteInWord) {
    position = shl(trunc(address, wordBits) & byteInWord, 3);
    address = bitcast(address & ~byteInWord, address.getType());
  }
  if (op.is(Opcode::Store)) {
    storeIntoWord(address, memory, trunc(op[0], bits), position);
    return {};
  }
  Term word = op.expander.create(
      Opcode::Load, op.getType(), address,
      getAlignedAccess(memory, MemoryFlags::load, op.getType()));
  return extend(trunc(lshr(word, position), bits), wordBits,
                op.is(Opcode::SExtLoad));
}

} // namespace mlir::gmir::spv
