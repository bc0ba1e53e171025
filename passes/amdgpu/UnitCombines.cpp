//===- UnitCombines.cpp - What suits the scalar or the vector unit --------===//

#include "dialects/gmir/BitTracer.h"
#include "passes/amdgpu/Combines.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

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

/// Whether `memory` fills all of `type`, and may be read in part.
static bool isPlainAndWhole(MemoryAttr memory, Type type) {
  return memory.isSimple() &&
         getSizeInBits(memory.getType()) == getSizeInBits(type);
}

/// The part of `whole`, from `bytes` behind `address` on, that has `type`.
static Term loadPart(MemoryAttr whole, Term address, uint64_t bytes,
                     Type type) {
  return address.getExpander().create(
      Load, type, rules::offsetBy(address, bytes), whole.getPiece(type, bytes));
}

GMIR_COMBINE(loadLowWord, ofBits(wordBits, trunc(op(Load, x))),
             isPlainAndWhole(getPayload<MemoryAttr>(), getValue(1).getType())) {
  buildAt(1);
  return loadPart(getPayload<MemoryAttr>(), x, 0, root.getType());
}
GMIR_COMBINE(loadKnownLane, op(ExtractVectorElt, op(Load, x), a),
             !isLegalized() && bits % wordBits == 0 &&
                 a.ult(getNumLanes(getValue(1).getType())) &&
                 isPlainAndWhole(getPayload<MemoryAttr>(),
                                 getValue(1).getType())) {
  buildAt(1);
  return loadPart(getPayload<MemoryAttr>(), x, a.getZExtValue() * bits / 8,
                  root.getType());
}
/// The lane lies anywhere in the vector, so the access has no origin.
GMIR_COMBINE(loadOneLane, op(ExtractVectorElt, op(Load, x), y),
             !isLegalized() && !isConstant(y) && bits >= 8 &&
                 llvm::isPowerOf2_32(bits) && y.bits() == wordBits &&
                 isJustBehind(1)) {
  auto whole = getPayload<MemoryAttr>();
  Type vector = getValue(1).getType();
  // Two words are better shifted.
  if (!isPlainAndWhole(whole, vector) || getSizeInBits(vector) <= pairBits)
    return {};
  unsigned bytes = bits / 8;
  Term offset = shl(umin(intOp(Freeze, y), getNumLanes(vector) - 1),
                    llvm::Log2_32(bytes));
  return expander.create(
      Load, root.getType(), advance(x, zext(offset, x.bits())),
      MemoryAttr::get(expander.getContext(), whole.getFlags(), root.getType(),
                      std::min<uint64_t>(whole.getAlign(), bytes),
                      Ordering::not_atomic, Ordering::not_atomic, /*origin=*/-1,
                      /*offset=*/0));
}

/// Registers can be indexed by a scalar, if their number is a power of two.
/// Null if `vector` has such a number, or cannot have.
static Term padToTuple(Term vector) {
  Type lane = getLaneType(vector.getType());
  unsigned size = getSizeInBits(vector.getType()),
           padded = llvm::bit_ceil(size);
  if (!isa<IntegerType, FloatType>(lane) || vector.bits() % wordBits ||
      padded == size || padded % vector.bits() || !isRegisterSize(padded))
    return {};
  return vector.getExpander().repack(
      VectorType::get(padded / vector.bits(), lane), vector,
      {{0, 0, size}, {Run::undef, 0, padded - size}});
}

GMIR_COMBINE(indexLongerTuple, op(ExtractVectorElt, x, y),
             !isLegalized() && isUniform(y) && !isConstant(y) &&
                 !target.isHoldable(x.getType())) {
  Term longer = padToTuple(x);
  return longer ? rebuild(ExtractVectorElt, {longer, y}) : Replacement();
}
GMIR_COMBINE(changeLongerTuple, op(InsertVectorElt, x, z, y),
             !isLegalized() && isUniform(y) && !isConstant(y)) {
  Term longer = padToTuple(x);
  if (!longer)
    return {};
  return getLanes(
      expander.create(InsertVectorElt, longer.getType(), {longer, z, y}), 0,
      getNumLanes(x.getType()));
}

/// Before gfx10, an instruction reads only one scalar.
GMIR_COMBINE(addScalarsFirst, ofBits(wordBits, (x + y) + z),
             isUniform(x) && isUniform(z) && !isUniform(y) && !isConstant(z) &&
                 !getFeatures(target).wideLiterals) {
  return (x + z) + y;
}
/// Accesses at far offsets then share a base, and each holds the rest.
GMIR_COMBINE(splitFarOffset, ofBits(pairBits, ptrAdd(x, a)),
             isLegalized() && !isUniform(x) && isOnlyAccessed() &&
                 cast<PointerType>(x.getType()).getAddressSpace() ==
                     llvm::AMDGPUAS::GLOBAL_ADDRESS &&
                 getFeatures(target).wideFlat) {
  APInt near = a.trunc(getFeatures(target).offsetBits).sext(bits);
  return near == a ? Replacement() : advance(advance(x, a - near), near);
}
/// Only a sum of pointers can become the base and the offset of an access.
GMIR_COMBINE(advancePointer, ofBits(pairBits, op(IntToPtr, x + y)),
             x.bits() == bits && !isConstant(x) &&
                 (isConstant(y) || isUniform(x) || !isUniform(y))) {
  return advance(rebuild(IntToPtr, {x}), y);
}

GMIR_COMBINE(chooseSigns, ofBits(wordBits, sext(ofBits(1, p))),
             isLegalized() && isUniform(p)) {
  return rebuild(Select, {p, -1, 0});
}
/// A literal has one word, so a wider one would first take two moves.
GMIR_COMBINE(maskOneWord, ofBits(pairBits, op(And, x, a)),
             isLegalized() && isUniform(x) && a.countr_zero() >= wordBits) {
  return concat({expander.constant(expander.getIntType(wordBits), 0),
                 getHigh(x) & a.extractBits(wordBits, wordBits)});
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
