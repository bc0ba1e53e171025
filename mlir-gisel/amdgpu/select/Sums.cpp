//===- Sums.cpp - One instruction for a 64-bit sum ------------------------===//
//
// The selector adds pointers word by word, and the legalizer splits a sum
// unless both units have such an instruction. It is fused only now, when the
// sums that an access can hold are gone, and each other one has its unit.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/select/Selected.h"
#include "mlir-gisel/amdgpu/select/Selection.h"

using namespace llvm;
using namespace mlir::gmir;
using namespace mlir::gmir::selection;

namespace {
class SumFusion : Selected {
public:
  using Selected::Selected;
  void visit(MachineInstr &instr) const;

private:
  struct Words {
    const MachineOperand &low, &high;
  };
  /// The pair that has just these words; or none.
  Place findWhole(Words words) const;
  bool isScalar(Words words) const {
    return !isVector(trace(words.low).Reg) && !isVector(trace(words.high).Reg);
  }
  Register copyPair(MachineInstr &position, Words words,
                    const TargetRegisterClass &pairs) const;
  void replace(MachineInstr &low, MachineInstr &high, Register sum) const;
  void fuseVector(MachineInstr &high) const;
  void fuseScalar(MachineInstr &high) const;

  bool fusesVectors = subtarget.checkFeatures("+lshl-add-u64-inst"),
       fusesScalars = subtarget.checkFeatures("+gfx12-insts");
};
} // namespace

Place SumFusion::findWhole(Words words) const {
  // The nearest copy is tried first, so that a sequence is not built again.
  const MachineInstr *low = registers.getVRegDef(words.low.getReg());
  while (low && low->isCopy() && low->getOperand(1).getReg().isVirtual()) {
    const MachineOperand &source = low->getOperand(1);
    if (source.getSubReg() == sub0 && getBits(source.getReg()) == 64 &&
        trace({source.getReg(), sub1}) == trace(words.high))
      return {source.getReg()};
    low = source.getSubReg() ? nullptr : registers.getVRegDef(source.getReg());
  }
  auto [pair, isTop] = findPair(trace(words.low));
  return !isTop && findPair(trace(words.high)) == std::pair(pair, true)
             ? pair
             : Place();
}

Register SumFusion::copyPair(MachineInstr &position, Words words,
                             const TargetRegisterClass &pairs) const {
  Place pair = findWhole(words);
  if (!pair.Reg)
    pair = isScalar(words)
               ? buildPair(position, trace(words.low), trace(words.high))
               : buildPair(position, getPlace(words.low), getPlace(words.high));
  return buildCopy(position, pair, pairs);
}

void SumFusion::replace(MachineInstr &low, MachineInstr &high,
                        Register sum) const {
  build(high, TargetOpcode::COPY, low.getOperand(0).getReg())
      .addReg(sum, {}, sub0);
  build(high, TargetOpcode::COPY, high.getOperand(0).getReg())
      .addReg(sum, {}, sub1);
  low.eraseFromParent();
  high.eraseFromParent();
}

/// Whether `low` is a little in front of `high`, and its sum not read between.
static bool canSink(const MachineInstr &low, const MachineInstr &high) {
  constexpr unsigned maxDistance = 16;
  unsigned distance = 0;
  for (const MachineInstr *instr = high.getPrevNode();
       instr && distance < maxDistance; instr = instr->getPrevNode()) {
    if (instr == &low)
      return true;
    if (instr->isDebugInstr())
      continue;
    if (instr->readsVirtualRegister(low.getOperand(0).getReg()))
      return false;
    ++distance;
  }
  return false;
}

void SumFusion::fuseVector(MachineInstr &high) const {
  static const unsigned addLow = findOpcode("V_ADD_CO_U32_e64"),
                        shift = findOpcode("V_LSHLREV_B64_e64"),
                        shiftAndAdd = findOpcode("V_LSHL_ADD_U64_e64");
  // Two results, two sources, the carry into the high word, and a clamp.
  Register carry = high.getOperand(4).getReg();
  MachineInstr *low = carry.isVirtual() ? registers.getVRegDef(carry) : nullptr;
  if (!low || low->getOpcode() != addLow || low->getOperand(4).getImm() ||
      high.getOperand(5).getImm() || !registers.hasOneNonDBGUse(carry) ||
      !registers.use_nodbg_empty(high.getOperand(1).getReg()) ||
      !canSink(*low, high))
    return;
  for (unsigned source : {2, 3})
    if (!low->getOperand(source).isReg() || !high.getOperand(source).isReg())
      return;

  // The high words may be in either order.
  auto getWords = [&](unsigned side, bool isCrossed) {
    return Words{low->getOperand(2 + side),
                 high.getOperand(2 + (side ^ isCrossed))};
  };
  auto countReady = [&](bool isCrossed) {
    return count_if(seq(2U), [&](unsigned side) {
      Words words = getWords(side, isCrossed);
      return findWhole(words).Reg || isScalar(words);
    });
  };
  bool isCrossed = countReady(true) > countReady(false);
  if (!countReady(isCrossed))
    return;
  Register pairs[] = {copyPair(high, getWords(0, isCrossed), getVectors(64)),
                      copyPair(high, getWords(1, isCrossed), getVectors(64))};
  constexpr int64_t maxShift = 4;
  int64_t amount = 0;
  for (unsigned side : {0, 1}) {
    const MachineInstr *scaled = findDef(pairs[side], shift);
    std::optional<int64_t> own =
        scaled ? getConstant(scaled->getOperand(1)) : std::nullopt;
    if (!own || *own < 0 || *own > maxShift)
      continue;
    amount = *own;
    pairs[1] = pairs[1 - side];
    pairs[0] = scaled->getOperand(2).getReg();
    break;
  }
  replace(*low, high,
          build(high, shiftAndAdd, getVectors(64))
              .addReg(pairs[0])
              .addImm(amount)
              .addReg(pairs[1])
              .getReg(0));
}

void SumFusion::fuseScalar(MachineInstr &high) const {
  static const unsigned addLow = findOpcode("S_ADD_U32"),
                        add = findOpcode("S_ADD_U64");
  MachineInstr *low = high.getPrevNode();
  while (low && low->isDebugInstr())
    low = low->getPrevNode();
  if (!low || low->getOpcode() != addLow || !high.getOperand(3).isDead())
    return;
  for (unsigned source : {1, 2})
    if (!low->getOperand(source).isReg() || !high.getOperand(source).isReg())
      return;
  Register left = copyPair(high, {low->getOperand(1), high.getOperand(1)},
                           getScalars(64)),
           right = copyPair(high, {low->getOperand(2), high.getOperand(2)},
                            getScalars(64));
  replace(
      *low, high,
      build(high, add, getScalars(64)).addReg(left).addReg(right).getReg(0));
}

void SumFusion::visit(MachineInstr &instr) const {
  static const unsigned vectorHigh = findOpcode("V_ADDC_U32_e64"),
                        scalarHigh = findOpcode("S_ADDC_U32");
  if (fusesVectors && instr.getOpcode() == vectorHigh)
    fuseVector(instr);
  else if (fusesScalars && instr.getOpcode() == scalarHigh)
    fuseScalar(instr);
}

bool selection::fuseSums(MachineFunction &function) {
  return visitAll<SumFusion>(function);
}
