//===- BitKnowledge.cpp - Which bits of a value are known -----------------===//

#include "passes/legalize/BitKnowledge.h"
#include "passes/legalize/Target.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using llvm::KnownBits;

/// Wider values are taken apart by the rules, so little is lost.
constexpr unsigned maxKnownBits = 64;

KnownBits BitKnowledge::ofArtifact(Value value) const {
  constexpr size_t maxSources = 4;
  const BitMap &map = tracer->trace(value);
  KnownBits known(map.size());
  SmallVector<Span, maxSources> sources;
  for (const Span &span : map.getSpans()) {
    if (!span.source && !span.isUndefined)
      known.Zero.setBits(span.start, span.end());
    else if (span.source && sources.size() < maxSources &&
             getSizeInBits(span.source.getType()) <= maxKnownBits)
      sources.push_back(span);
  }
  for (const Span &span : sources)
    known.insertBits(of(span.source).extractBits(span.length, span.offset),
                     span.start);
  return known;
}

/// Asks `this` about the operands.
KnownBits BitKnowledge::ofResult(GenericOp op, unsigned size) const {
  auto operand = [&](unsigned index) { return of(op->getOperand(index)); };
  auto fitting = [&](unsigned bits) {
    KnownBits known(size);
    known.Zero.setBitsFrom(std::min(bits, size));
    return known;
  };
  Opcode opcode = op.getOpcode();
  bool isBitwise = opcode == And || opcode == Or || opcode == Xor;
  if (!isBitwise && !isa<IntegerType>(op->getResult(0).getType()))
    return {size};
  switch (opcode) {
  case And:
    return operand(0) & operand(1);
  case Or:
    return operand(0) | operand(1);
  case Xor:
    return operand(0) ^ operand(1);
  case Add:
  case UAddO:
    return KnownBits::add(operand(0), operand(1));
  case Sub:
  case USubO:
    return KnownBits::sub(operand(0), operand(1));
  case UMulH:
    return KnownBits::mulhu(operand(0), operand(1));
  case UDiv:
    return fitting(operand(0)
                       .getMaxValue()
                       .udiv(llvm::APIntOps::umax(operand(1).getMinValue(),
                                                  APInt(size, 1)))
                       .getActiveBits());
  case URem:
    return KnownBits::urem(operand(0), operand(1));
  case SMin:
    return KnownBits::smin(operand(0), operand(1));
  case SMax:
    return KnownBits::smax(operand(0), operand(1));
  case SExtInReg:
    return operand(0).sextInReg(Key::of(op).immediate);
  case UBfx:
    return fitting(operand(2).getMaxValue().getLimitedValue(size));
  case Mul:
    return KnownBits::mul(operand(0), operand(1));
  case UMin:
    return KnownBits::umin(operand(0), operand(1));
  case UMax:
    return KnownBits::umax(operand(0), operand(1));
  case Shl:
  case LShr:
  case AShr: {
    KnownBits amount = operand(1);
    if (!amount.isConstant() || amount.getConstant().uge(size))
      return opcode == LShr ? fitting(operand(0).countMaxActiveBits())
             : opcode == Shl
                 ? fitting(operand(0).countMaxActiveBits() +
                           amount.getMaxValue().getLimitedValue(size))
                 : size;
    KnownBits known = operand(0);
    unsigned by = amount.getConstant().getZExtValue();
    KnownBits filled =
        opcode == AShr ? known.sext(2 * size) : known.zext(2 * size);
    return opcode == Shl ? known.concat(fitting(0)).extractBits(size, size - by)
                         : filled.extractBits(size, by);
  }
  case Select:
    return operand(1).intersectWith(operand(2));
  case SExt:
    return operand(0).sext(size);
  case AssertZExt:
    return fitting(
        std::min(Key::of(op).immediate, operand(0).countMaxActiveBits()));
  case ZExtLoad:
    return fitting(getSizeInBits(Key::of(op).memoryType));
  case Ctpop:
  case Ctlz:
  case Cttz:
    return fitting(llvm::bit_width(getSizeInBits(op->getOperand(0).getType())));
  case Instr:
  case Intrinsic:
    return target ? fitting(size - target->countLeadingZeros(op, *this)) : size;
  default:
    return {size};
  }
}

KnownBits BitKnowledge::of(Value value) const {
  if (std::optional<APInt> bits = getConstantBits(value))
    return KnownBits::makeConstant(*bits);
  unsigned size = getSizeInBits(value.getType());
  if (size > maxKnownBits || size == 0)
    return {size};
  if (recall && depth == 0)
    return isScalar(value.getType()) ? recall(value) : size;
  auto op = value.getDefiningOp<GenericOp>();
  if (!op)
    return {size};
  BitKnowledge operands = *this;
  --operands.depth;
  if (isArtifact(op))
    return tracer ? (recall ? operands : *this).ofArtifact(value) : size;
  if (depth == 0 || value != op->getResult(0))
    return {size};
  return operands.ofResult(op, size);
}

uint64_t BitKnowledge::getUpperBound(Value value) const {
  uint64_t most = llvm::maxUIntN(std::min(getLaneBits(value.getType()), 64U));
  Operation *op = value.getDefiningOp();
  if (depth == 0 || !isa_and_present<AndOp, AnyExtOp, BuildVectorOp, TruncOp,
                                     UMinOp, URemOp, ZExtOp>(op))
    return isScalar(value.getType()) ? of(value).getMaxValue().getLimitedValue()
                                     : most;
  auto bounds = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    return BitKnowledge(depth - 1).getUpperBound(operand);
  });
  // A greatest bound may stand for more than 64 bits.
  if (isa<URemOp>(op) && bounds[1] && bounds[1] != UINT64_MAX)
    --bounds[1];
  return std::min(most, isa<BuildVectorOp>(op) ? *llvm::max_element(bounds)
                                               : *llvm::min_element(bounds));
}
