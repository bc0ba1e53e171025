//===- Pairs.cpp - Operands of arithmetic on two floats -------------------===//
//
// Such an instruction can take either word of a register pair for either lane,
// and negate it. The selector uses neither, and builds each operand in full.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/select/Selected.h"
#include "mlir-gisel/amdgpu/select/Selection.h"

using namespace llvm;
using namespace mlir::gmir;
using namespace mlir::gmir::selection;

namespace {
/// The bits of the operand in front of each source.
enum Modifier : uint8_t {
  NegatesLow = 1,
  NegatesHigh = 2,
  LowTakesHigh = 4,
  HighTakesHigh = 8
};

class PairSelector : Selected {
public:
  using Selected::Selected;
  void visit(MachineInstr &instr) const;

private:
  /// The value that `word` negates; or none.
  Place findNegated(Place word) const;
  /// Without a high word if `high` is none.
  Register gather(MachineInstr &position, Place low, Place high) const;
  void select(MachineInstr &instr, unsigned source) const;
};
} // namespace

Place PairSelector::findNegated(Place word) const {
  static const unsigned flips[] = {findOpcode("V_XOR_B32_e64"),
                                   findOpcode("S_XOR_B32")};
  for (unsigned opcode : flips)
    if (MachineInstr *flip = findDef(word, opcode))
      for (unsigned side : {1, 2})
        if (static_cast<int32_t>(
                getConstant(flip->getOperand(side)).value_or(0)) == INT32_MIN &&
            flip->getOperand(3 - side).isReg())
          return trace(flip->getOperand(3 - side));
  return {};
}

Register PairSelector::gather(MachineInstr &position, Place low,
                              Place high) const {
  bool isScalar = !isVector(low.Reg) && (!high.Reg || !isVector(high.Reg));
  const TargetRegisterClass &words = isScalar ? getScalars(32) : getVectors(32);
  Register first = buildCopy(position, low, words);
  return buildPair(
      position, first,
      high.Reg ? buildCopy(position, high, words)
               : build(position, TargetOpcode::IMPLICIT_DEF, words).getReg(0));
}

void PairSelector::select(MachineInstr &instr, unsigned source) const {
  MachineOperand &modifiers = instr.getOperand(source - 1),
                 &operand = instr.getOperand(source);
  if (!operand.isReg() || operand.getSubReg() ||
      modifiers.getImm() != HighTakesHigh)
    return;
  Place low = trace({operand.getReg(), sub0}),
        high = trace({operand.getReg(), sub1});
  int64_t bits = 0;
  for (auto [word, bit] : {std::pair(&low, NegatesLow), {&high, NegatesHigh}}) {
    if (Place plain = findNegated(*word); plain.Reg.isVirtual()) {
      *word = plain;
      bits |= bit;
    }
  }
  std::optional<int64_t> known = getConstant(low);
  bool isSplat = low == high || (known && known == getConstant(high));
  if (isSplat && known && isInline(*known)) {
    modifiers.setImm(bits);
    operand.ChangeToImmediate(Lo_32(*known));
    return;
  }

  auto [pair, isLowOnTop] = findPair(low);
  auto [otherPair, isHighOnTop] = findPair(high);
  if (pair.Reg && pair == otherPair) {
    bits |= (isLowOnTop ? LowTakesHigh : 0) | (isHighOnTop ? HighTakesHigh : 0);
    if (bits == HighTakesHigh)
      return;
  } else if (isSplat || bits) {
    pair = {gather(instr, low, isSplat ? Place() : high)};
    bits |= isSplat ? 0 : HighTakesHigh;
  } else {
    return;
  }
  modifiers.setImm(bits);
  // Only one source may be scalar.
  bool staysScalar =
      !isVector(pair.Reg) && none_of(instr.explicit_uses(), [&](auto &other) {
        return other.isReg() && !isVector(other.getReg());
      });
  operand.setReg(
      buildCopy(instr, pair, staysScalar ? getScalars(64) : getVectors(64)));
}

void PairSelector::visit(MachineInstr &instr) const {
  static const unsigned fused = findOpcode("V_PK_FMA_F32"),
                        binary[] = {findOpcode("V_PK_ADD_F32"),
                                    findOpcode("V_PK_MUL_F32")};
  if (instr.getOpcode() == fused || is_contained(binary, instr.getOpcode()))
    for (unsigned source : seq(instr.getOpcode() == fused ? 3U : 2U))
      select(instr, 2 + 2 * source);
}

bool selection::selectPairLanes(MachineFunction &function) {
  // Later processors read only one word of a scalar pair.
  return function.getSubtarget().checkFeatures(
             "+packed-fp32-ops,-gfx12-insts") &&
         visitAll<PairSelector>(function);
}
