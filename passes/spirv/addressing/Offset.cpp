//===- Offset.cpp - Offsets as sums of scaled indices ---------------------===//

#include "passes/spirv/addressing/Offset.h"
#include "passes/legalize/BitKnowledge.h"

#include <numeric>

using namespace mlir;
using namespace mlir::gmir;
using spv::Offset;

/// Adds `scale` times `value`. The arithmetic wraps, as an address does.
static void addScaled(Offset &offset, Value value, uint64_t scale,
                      unsigned depth) {
  if (std::optional<APInt> known = getConstantBits(value)) {
    offset.constant = static_cast<int64_t>(
        offset.constant + scale * known->sextOrTrunc(64).getZExtValue());
    return;
  }
  Operation *op = value.getDefiningOp();
  if (op && depth && value.getType().isInteger(64)) {
    if (isa<AddOp>(op)) {
      for (Value operand : op->getOperands())
        addScaled(offset, operand, scale, depth - 1);
      return;
    }
    if (std::optional<APInt> by = isa<MulOp, ShlOp>(op)
                                      ? getConstantBits(op->getOperand(1))
                                      : std::nullopt) {
      scale = isa<MulOp>(op) ? scale * by->getZExtValue()
                             : scale << by->getLimitedValue(63);
      return addScaled(offset, op->getOperand(0), scale, depth - 1);
    }
    // Only the low word of an index counts.
    if (isa<SExtOp, ZExtOp>(op) &&
        op->getOperand(0).getType().isInteger(wordBits))
      value = op->getOperand(0);
  }
  if (scale)
    offset.steps.push_back({value, static_cast<int64_t>(scale)});
}

Offset Offset::of(Value value) {
  Offset offset;
  addScaled(offset, value, /*scale=*/1, /*depth=*/3);
  return offset;
}

Offset &Offset::operator+=(const Offset &other) {
  constant += other.constant;
  llvm::append_range(steps, other.steps);
  return *this;
}

int64_t Offset::getStride() const {
  int64_t stride = 0;
  for (const Step &step : steps)
    stride = std::gcd(stride, step.scale);
  return stride;
}

std::optional<int64_t> Offset::getReach() const {
  int64_t reach = 0;
  for (const Step &step : steps) {
    // An index is signed, and only its low word counts.
    unsigned bits = std::min(getLaneBits(step.index.getType()), wordBits);
    uint64_t bound = BitKnowledge().getUpperBound(step.index);
    if (!llvm::isUIntN(bits - 1, bound) || !llvm::isUInt<24>(step.scale))
      return std::nullopt;
    reach += static_cast<int64_t>(bound) * step.scale;
  }
  return reach;
}

Offset Offset::takeMultiples(int64_t unit) {
  Offset count = {llvm::divideFloorSigned(constant, unit)};
  constant -= count.constant * unit;
  llvm::erase_if(steps, [&](const Step &step) {
    if (step.scale % unit)
      return false;
    count.steps.emplace_back(step).scale /= unit;
    return true;
  });
  return count;
}

Term Offset::build(Expander &expander) const {
  Term sum;
  for (const Step &step : steps) {
    // The low word of a pointer is its offset.
    Term term = sext(Term(expander, step.index), wordBits);
    if (step.bias)
      term = term - step.bias;
    if (step.divisor != 1)
      term = intOp(Opcode::SDiv, term, step.divisor);
    if (step.scale != 1)
      term = term * step.scale;
    sum = sum ? sum + term : term;
  }
  if (!sum)
    return expander.constant(expander.getIntType(wordBits), constant);
  return constant ? sum + constant : sum;
}
