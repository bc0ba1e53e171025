//===- Triples.cpp - Instructions with three sources ----------------------===//

#include "mlir-gisel/amdgpu/select/Selected.h"
#include "mlir-gisel/amdgpu/select/Selection.h"

using namespace llvm;
using namespace mlir::gmir;
using namespace mlir::gmir::selection;

namespace {
class TripleFusion : Selected {
public:
  using Selected::Selected;
  void visit(MachineInstr &instr) const;

private:
  /// The instruction of this block that gives `operand` and nothing else.
  MachineInstr *findInner(const MachineOperand &operand, unsigned opcode) const;
  bool fuseExtremes(MachineInstr &outer, unsigned fused) const;
  bool clampFromZero(MachineInstr &minimum) const;
  bool packHalves(MachineInstr &join) const;
  bool insertField(MachineInstr &join) const;
  bool extractField(MachineInstr &mask) const;
  bool multiplyBySum(MachineInstr &product) const;
  bool fuseSum(MachineInstr &sum) const;

  bool shiftsAndAdds = subtarget.checkFeatures("+gfx9-insts");
};
} // namespace

MachineInstr *TripleFusion::findInner(const MachineOperand &operand,
                                      unsigned opcode) const {
  if (!operand.isReg() || !operand.getReg().isVirtual() ||
      operand.getSubReg() || !registers.hasOneNonDBGUse(operand.getReg()))
    return nullptr;
  MachineInstr *inner = registers.getVRegDef(operand.getReg());
  if (!inner || inner->getParent() != operand.getParent()->getParent())
    return nullptr;
  // A freeze has become a copy.
  if (inner->isFullCopy() && inner->getNumOperands() == 2)
    return findInner(inner->getOperand(1), opcode);
  return inner->getOpcode() == opcode ? inner : nullptr;
}

/// On floats, each source follows its modifiers, and two more come last.
bool TripleFusion::fuseExtremes(MachineInstr &outer, unsigned fused) const {
  unsigned width = outer.getNumExplicitOperands() == 3 ? 1 : 2;
  auto getSource = [&](MachineInstr &instr, unsigned side) {
    return ArrayRef(&instr.getOperand(1 + side * width), width);
  };
  auto getTail = [&](MachineInstr &instr) {
    return drop_begin(instr.explicit_operands(), 1 + 2 * width);
  };
  for (unsigned side : {0, 1}) {
    ArrayRef<MachineOperand> link = getSource(outer, side);
    MachineInstr *inner = findInner(link.back(), outer.getOpcode());
    if (!inner || (width == 2 && link.front().getImm()) ||
        any_of(getTail(*inner), std::mem_fn(&MachineOperand::getImm)))
      continue;
    auto triple = build(outer, fused, outer.getOperand(0).getReg())
                      .add(getSource(*inner, 0))
                      .add(getSource(*inner, 1))
                      .add(getSource(outer, 1 - side))
                      .setMIFlags(outer.mergeFlagsWith(*inner));
    for (const MachineOperand &modifier : getTail(outer))
      triple.add(modifier);
    return true;
  }
  return false;
}

/// LLVM's IR passes make the upper bound of such a clamp unsigned.
bool TripleFusion::clampFromZero(MachineInstr &minimum) const {
  static const unsigned signedMaximum = findOpcode("V_MAX_I32_e64"),
                        median = findOpcode("V_MED3_I32_e64");
  MachineInstr *maximum = findInner(minimum.getOperand(1), signedMaximum);
  if (!maximum)
    return false;
  std::optional<int64_t> low = getConstant(maximum->getOperand(2)),
                         high = getConstant(minimum.getOperand(2));
  if (!low || !high || *low < 0 || *low > *high || !isInt<32>(*high))
    return false;
  build(minimum, median, minimum.getOperand(0).getReg())
      .add(maximum->getOperand(1))
      .add(maximum->getOperand(2))
      .add(minimum.getOperand(2));
  return true;
}

/// `high << 16 | low & 0xffff` is one permute, which can also take high halves.
bool TripleFusion::packHalves(MachineInstr &join) const {
  static const unsigned bitAnd = findOpcode("V_AND_B32_e32"),
                        longAnd = findOpcode("V_AND_B32_e64"),
                        shiftRight = findOpcode("V_LSHRREV_B32_e64"),
                        move = findOpcode("S_MOV_B32"),
                        permute = findOpcode("V_PERM_B32_e64");
  MachineInstr *mask = findInner(join.getOperand(3), bitAnd);
  if (!mask)
    mask = findInner(join.getOperand(3), longAnd);
  if (!mask || getConstant(join.getOperand(2)) != 16 ||
      getConstant(mask->getOperand(1)) != 0xffff)
    return false;
  MachineOperand *halves[] = {&mask->getOperand(2), &join.getOperand(1)};
  int64_t selector = 0x05040100;
  for (auto [index, half] : enumerate(halves)) {
    if (!half->isReg() || !isVector(half->getReg()))
      return false;
    if (MachineInstr *shift = findDef(*half, shiftRight);
        shift && getConstant(shift->getOperand(1)) == 16 &&
        shift->getOperand(2).isReg() &&
        isVector(shift->getOperand(2).getReg())) {
      half = &shift->getOperand(2);
      selector += 0x0202 << 16 * index;
    }
  }
  Register bytes = build(join, move, getScalars(32)).addImm(selector).getReg(0);
  build(join, permute, join.getOperand(0).getReg())
      .add(*halves[1])
      .add(*halves[0])
      .addReg(bytes);
  return true;
}

/// `x & mask | y & ~mask` with a constant mask, as in a copy of a sign.
bool TripleFusion::insertField(MachineInstr &join) const {
  static const unsigned bitAnd = findOpcode("V_AND_B32_e64"),
                        insert = findOpcode("V_BFI_B32_e64");
  // The first `and` may be part of the join already.
  bool isFused = join.getNumExplicitOperands() == 4;
  MachineInstr *first = isFused ? &join : findInner(join.getOperand(1), bitAnd),
               *second = findInner(join.getOperand(isFused ? 3 : 2), bitAnd);
  if (!first || !second)
    return false;
  std::optional<int64_t> mask = getConstant(first->getOperand(2)),
                         rest = getConstant(second->getOperand(2));
  if (!mask || !rest || static_cast<int32_t>(*mask ^ *rest) != -1)
    return false;
  build(join, insert, join.getOperand(0).getReg())
      .add(first->getOperand(2))
      .add(first->getOperand(1))
      .add(second->getOperand(1));
  return true;
}

/// `x >> y & mask`. The combiner cannot form this, because in gmir a field must
/// lie inside its word.
bool TripleFusion::extractField(MachineInstr &mask) const {
  static const unsigned shiftRight = findOpcode("V_LSHRREV_B32_e64"),
                        extract = findOpcode("V_BFE_U32_e64");
  MachineInstr *shift = findInner(mask.getOperand(1), shiftRight);
  std::optional<int64_t> ones = getConstant(mask.getOperand(2));
  if (!shift || !ones || *ones <= 0 || !isMask_64(*ones) || !isInt<32>(*ones))
    return false;
  build(mask, extract, mask.getOperand(0).getReg())
      .add(shift->getOperand(2))
      .add(shift->getOperand(1))
      .addImm(countr_one<uint64_t>(*ones));
  return true;
}

/// `x * (2^n + 1)` is `(x << n) + x`, which is four times as fast.
bool TripleFusion::multiplyBySum(MachineInstr &product) const {
  static const unsigned shiftAndAdd = findOpcode("V_LSHL_ADD_U32_e64");
  int64_t factor = getConstant(product.getOperand(2)).value_or(0);
  if (factor < 3 || !isPowerOf2_64(factor - 1))
    return false;
  build(product, shiftAndAdd, product.getOperand(0).getReg())
      .add(product.getOperand(1))
      .addImm(Log2_64(factor - 1))
      .add(product.getOperand(1));
  return true;
}

/// The selector has these patterns for integers, but not for addresses.
bool TripleFusion::fuseSum(MachineInstr &sum) const {
  struct Fusion {
    unsigned inner, fused;
    bool isReversed = false;
  };
  static const Fusion fusions[] = {
      {findOpcode("V_LSHLREV_B32_e64"), findOpcode("V_LSHL_ADD_U32_e64"), true},
      {findOpcode("V_ADD_U32_e64"), findOpcode("V_ADD3_U32_e64")},
      {findOpcode("V_MUL_U32_U24_e64"), findOpcode("V_MAD_U32_U24_e64")}};
  // A literal may need a register of its own, and an offset may yet be shared.
  auto isPlain = [&](const MachineInstr &instr) {
    return all_of(instr.explicit_uses(), [&](const MachineOperand &source) {
      if (source.getOperandNo() > 2)
        return !source.getImm(); // The clamp.
      std::optional<int64_t> known = getConstant(source);
      return source.isReg() && isVector(source.getReg()) &&
             (!known || isInline(*known));
    });
  };
  for (unsigned side : {1, 2}) {
    for (const Fusion &fusion : fusions) {
      MachineInstr *inner = findInner(sum.getOperand(side), fusion.inner);
      if (!inner || !isPlain(*inner) || !isPlain(sum))
        continue;
      auto triple = build(sum, fusion.fused, sum.getOperand(0).getReg())
                        .add(inner->getOperand(1 + fusion.isReversed))
                        .add(inner->getOperand(2 - fusion.isReversed))
                        .add(sum.getOperand(3 - side));
      if (triple->getDesc().getNumOperands() > 4)
        triple.addImm(0);
      return true;
    }
  }
  return false;
}

void TripleFusion::visit(MachineInstr &instr) const {
  static const SmallDenseMap<unsigned, unsigned, 16> extremes = [&] {
    SmallDenseMap<unsigned, unsigned, 16> all;
    for (StringRef kind : {"V_MIN", "V_MAX"})
      for (StringRef type : {"_F32_e64", "_I32_e64", "_U32_e64"})
        all[findOpcode((kind + type).str())] =
            findOpcode((kind + "3" + type).str());
    for (StringRef kind : {"V_MINIMUM", "V_MAXIMUM"})
      all[findOpcode((kind + "_F32_e64").str())] =
          findOpcode((kind + "3_F32_e64").str());
    return all;
  }();
  static const unsigned unsignedMinimum = findOpcode("V_MIN_U32_e64"),
                        shiftAndOr = findOpcode("V_LSHL_OR_B32_e64"),
                        bitAnd = findOpcode("V_AND_B32_e64"),
                        multiply = findOpcode("V_MUL_LO_U32_e64"),
                        add = findOpcode("V_ADD_U32_e64"),
                        joins[] = {findOpcode("V_OR_B32_e64"),
                                   findOpcode("V_AND_OR_B32_e64")};
  unsigned opcode = instr.getOpcode(), fused = extremes.lookup(opcode);
  if ((fused && fuseExtremes(instr, fused)) ||
      (opcode == unsignedMinimum && clampFromZero(instr)) ||
      (opcode == shiftAndOr && packHalves(instr)) ||
      (opcode == bitAnd && extractField(instr)) ||
      (opcode == multiply && shiftsAndAdds && multiplyBySum(instr)) ||
      (opcode == add && fuseSum(instr)) ||
      (is_contained(joins, opcode) && insertField(instr)))
    instr.eraseFromParent();
}

bool selection::fuseTriples(MachineFunction &function) {
  return visitAll<TripleFusion>(function);
}
