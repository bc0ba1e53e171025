//===- UnitCombines.cpp - What suits the scalar or the vector unit --------===//

#include "dialects/gmir/BitTracer.h"
#include "passes/amdgpu/Combines.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::amdgpu;
using namespace mlir::gmir::opcodes;

CombineSet amdgpu::unitCombines;
static CombineSet &ownCombines = unitCombines;

/// The scalar unit compares no halves.
GMIR_COMBINE(compareInScalarUnit, icmp(ofBits(16, x), y),
             isLegalized() && isUniform(root)) {
  bool readsSigned = isSigned(getPredicate());
  return icmp(getPredicate(), extend(x, wordBits, readsSigned),
              extend(y, wordBits, readsSigned));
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
