//===- GroupRules.cpp - Ops across invocations, on any type ---------------===//

#include "mlir/Dialect/SPIRV/IR/SPIRVEnums.h"
#include "passes/spirv/Rules.h"
#include "passes/spirv/SPIRVTarget.h"

namespace mlir::gmir::spv {

bool holdsHandle(Type type) {
  return type.walk([](HandleType) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

Term getSubgroupScope(Expander &expander) {
  return expander.constant(expander.getIntType(wordBits),
                           llvm::to_underlying(spirv::Scope::Subgroup));
}

Term moveInGroup(StringRef instruction, Term value, ArrayRef<Value> selectors) {
  Expander &expander = value.getExpander();
  SmallVector<Value> operands = {value};
  llvm::append_range(operands, selectors);
  return expander.create(Opcode::GroupMove, value.getType(), operands,
                         StringAttr::get(expander.getContext(), instruction));
}

/// Narrow lanes and members share their words.
GMIR_RULE(moveByWords) {
  bool isShader =
      static_cast<const SPIRVTarget &>(op.getTarget()).getFeatures().isShader;
  unsigned size = getSizeInBits(op.getType()),
           step = (isShader ? 4 : 1) * wordBits;
  Layout layout;
  SmallVector<Value> moved;
  for (unsigned offset = 0; offset < size; offset += step) {
    unsigned length = std::min(step, size - offset);
    Type words = getLanesOf(op.expander.getIntType(wordBits),
                            llvm::divideCeil(length, wordBits));
    Part part = layout.emplace_back(Part{words, offset, length});
    moved.push_back(op.retype(0, words, [&](Term value) {
                        return op.expander.getPart(value, part);
                      }).front());
  }
  return op.expander.joinParts(op.getType(), layout, moved);
}

/// At the top of the wide type, the extremes are those of the narrow one, as an
/// exclusive scan needs them.
GMIR_RULE(widenAtTop) {
  unsigned padding = op.action.size - op.bits();
  Type wide = withLaneBits(op.getType(), op.action.size);
  Term result = op.retype(0, wide, [&](Term x) {
                    return appendZeros(x, padding);
                  }).front();
  return field(result, padding, op.bits());
}

/// A word holds the sum of a half word from each of 65,536 invocations. The
/// sums of every other digit do not overlap.
GMIR_RULE(sumByDigits) {
  constexpr unsigned digitBits = wordBits / 2;
  Terms sums[2];
  for (auto [index, digit] : llvm::enumerate(split(op[0], digitBits))) {
    Term word = zext(digit, wordBits);
    sums[index % 2].push_back(
        op.expander.create(op.opcode, word.getType(), word, op.getPayload()));
  }
  return concat(sums[0]) + shl(concat(sums[1]), digitBits);
}

/// The op of a step that chooses or multiplies, and its neutral element.
static std::pair<Opcode, APInt> describe(GroupStep step, unsigned bits) {
  switch (step) {
  case GroupStep::umin:
    return {Opcode::UMin, APInt::getMaxValue(bits)};
  case GroupStep::umax:
    return {Opcode::UMax, APInt::getMinValue(bits)};
  case GroupStep::smin:
    return {Opcode::SMin, APInt::getSignedMaxValue(bits)};
  case GroupStep::smax:
    return {Opcode::SMax, APInt::getSignedMinValue(bits)};
  default:
    return {Opcode::Mul, APInt(bits, 1)};
  }
}

/// Each invocation points to the active one below it. In each round it takes in
/// what that one has, and where that one points, which doubles its reach.
GMIR_RULE(scanByShuffles) {
  constexpr unsigned widestSubgroup = 128;
  Expander &expander = op.expander;
  auto group = op.getPayload<GroupAttr>();
  auto [step, neutral] = describe(group.getStep(), op.bits());
  unsigned span = std::min(group.getCluster() - 1, widestSubgroup - 1) + 1;

  Type word = expander.getIntType(wordBits);
  Term scope = getSubgroupScope(expander);
  Term self =
      expander
          .call({Opcode::Intrinsic, "BuiltIn.SubgroupLocalInvocationId"}, word,
                {})
          .front();
  Term ballot = expander
                    .call({Opcode::Intrinsic, "GroupNonUniformBallot",
                           Traits::pure | Traits::convergent},
                          VectorType::get(widestSubgroup / wordBits, word),
                          {scope, expander.constant(expander.getIntType(1), 1)})
                    .front();
  Term active = bitcast(ballot, expander.getIntType(widestSubgroup));
  if (span < widestSubgroup)
    active =
        active & shl(Arg(APInt::getLowBitsSet(widestSubgroup, span)).as(active),
                     self & ~(span - 1));
  auto findLast = [](Term set) {
    return (widestSubgroup - 1) - count(Opcode::Ctlz, set);
  };
  auto read = [&](Term value, Term from) {
    return moveInGroup("GroupNonUniformShuffle", value,
                       {scope, select(slt(from, 0), self, from)});
  };

  Term below = findLast(active & (shl(Arg(1).as(active), self) - 1));
  Term x = op[0], link = below;
  for (unsigned reach = 1; reach < span; reach *= 2) {
    x = select(slt(link, 0), x, intOp(step, read(x, link), x));
    link = read(link, link);
  }
  if (group.getScan() == GroupScan::total)
    return read(x, findLast(active));
  if (group.getScan() == GroupScan::inclusive)
    return x;
  return select(slt(below, 0), neutral, read(x, below));
}

} // namespace mlir::gmir::spv
