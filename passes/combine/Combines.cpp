//===- Combines.cpp - The combines that a target tries --------------------===//

#include "passes/combine/Combines.h"
#include "passes/legalize/BitMap.h"
#include "passes/legalize/RuleFile.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

bool CombineSet::add(const Combine &combine) {
  push_back(combine);
  registerCombineName(combine.name);
  return true;
}

CombineIndex::CombineIndex(const Target &target)
    : entries(getOpcodeInfos().size()) {
  SmallVector<const CombineSet *> sets = {&sumCombines,      &bitCombines,
                                          &widthCombines,    &choiceCombines,
                                          &quotientCombines, &floatCombines};
  target.addCombines(sets);
  const RuleFile *file = target.getRuleFile();
  if (file) {
    for (const FileRule &rule : file->getCombines()) {
      patterns::Tree pattern =
          patterns::like(FuncOp(rule.pattern).front().back().getOperand(0));
      Opcode opcode = pattern.opcodes.front();
      entries[opcode].push_back({{rule.name, nullptr, nullptr},
                                 pattern,
                                 {pattern, commutes(opcode)},
                                 &rule});
    }
  }
  for (const CombineSet *set : sets) {
    for (const Combine &combine : *set) {
      if (file && file->isDisabled(combine.name))
        continue;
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
  uint64_t words = llvm::divideCeil(bits, bitsPerWord);
  Cost cost = getInfo(key.opcode).cost;
  uint64_t count = std::max(1U, key.getLength()) * words *
                   (cost == Cost::Linear ? 1 : words) *
                   (cost == Cost::Quotient ? 20 : 1);
  if (isa<AndOp, OrOp, XorOp, FreezeOp>(op))
    count = llvm::divideCeil(getSizeInBits(key.types[0]), bitsPerWord);
  // A constant divisor will give way to a product, but no remainder does.
  if (cost == Cost::Quotient)
    count = getLaneConstant(op->getOperand(1)) && isa<UDivOp, SDivOp>(op)
                ? count / 2
                : count + isa<SDivOp, SRemOp>(op);
  if (readsFloats(key.opcode))
    count *= isa<FPowIOp>(op) ? 32 : 4;
  return price * std::min<uint64_t>(count, 1U << 20);
}
