//===- Combines.cpp - The combines that a target tries --------------------===//

#include "passes/combine/Combines.h"
#include "passes/legalize/BitMap.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

CombineIndex::CombineIndex(const Target &target)
    : entries(getOpcodeInfos().size()) {
  SmallVector<const CombineSet *> sets = {&sumCombines,      &bitCombines,
                                          &widthCombines,    &choiceCombines,
                                          &quotientCombines, &floatCombines};
  target.addCombines(sets);
  for (const CombineSet *set : sets) {
    for (const Combine &combine : *set) {
      patterns::Tree pattern = combine.getPattern();
      for (Opcode opcode : pattern.opcodes)
        entries[opcode].push_back(
            {combine, pattern, {pattern, commutes(opcode)}});
    }
  }
}

const CombineIndex &Target::getCombines() const {
  if (!combines)
    combines = std::make_shared<CombineIndex>(*this);
  return *combines;
}

unsigned Target::getPrice(GenericOp op, bool isUniform) const {
  if (isa<ConstantOp, FConstantOp, ImplicitDefOp>(op))
    return 0;
  // Of two forms, the one that more combines know is a little cheaper.
  unsigned price = unitPrice + isa<SExtOp, AShrOp, SIToFPOp, SubOp, MulOp>(op);
  Key key = Key::of(op);
  if (isa<CopyOp>(op) || !getAction(key).needsRule())
    return isa<CopyOp>(op) ? 0 : price;
  unsigned bits = 0;
  for (Type type : key.types)
    bits = std::max(bits, type ? getLaneBits(type) : 0);
  uint64_t words = llvm::divideCeil(bits, wordBits);
  Cost cost = getInfo(key.opcode).cost;
  uint64_t count = std::max(1U, key.getLength()) * words *
                   (cost == Cost::Linear ? 1 : words) *
                   (cost == Cost::Quotient ? 20 : 1);
  if (isa<AndOp, OrOp, XorOp, FreezeOp>(op))
    count = llvm::divideCeil(getSizeInBits(key.types[0]), wordBits);
  // A constant divisor will give way to a product, but no remainder does.
  if (cost == Cost::Quotient)
    count = getLaneConstant(op->getOperand(1)) && isa<UDivOp, SDivOp>(op)
                ? count / 2
                : count + isa<SDivOp, SRemOp>(op);
  if (readsFloats(key.opcode))
    count *= isa<FPowIOp>(op) ? 32 : 4;
  return price * std::min<uint64_t>(count, 1U << 20);
}
