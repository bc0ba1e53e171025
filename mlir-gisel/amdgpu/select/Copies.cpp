//===- Copies.cpp - Scalars that vector instructions read -----------------===//
//
// Bank selection copies each scalar operand of a vector instruction. This reads
// the scalar in place where that is allowed, and spells the copies of constants
// so that LLVM's operand folding can take them out.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/select/Selected.h"
#include "mlir-gisel/amdgpu/select/Selection.h"

using namespace llvm;
using namespace mlir::gmir;
using namespace mlir::gmir::selection;

namespace {
class CopyShortener : Selected {
public:
  using Selected::Selected;
  void run();

private:
  void copyWordFromScalar(MachineInstr &copy) const;
  /// Null unless the scalar tuple is only put together for this.
  Register buildTuple(MachineInstr &position, const MachineOperand &scalar,
                      const TargetRegisterClass &tuples) const;
  void buildInVectorRegisters(MachineInstr &copy) const;
  void feedPhi(MachineInstr &phi) const;
  void exposeLiterals(MachineInstr &fused) const;
  /// Whether an instruction can name `pair` without a register.
  bool isSmallNumber(Register pair) const;
  void readInPlace(MachineOperand &source) const;
  void readScalarsInPlace(MachineInstr &instr) const;
};
} // namespace

/// A word of a vector copy of a scalar tuple is a copy of the scalar word.
void CopyShortener::copyWordFromScalar(MachineInstr &copy) const {
  MachineOperand &source = copy.getOperand(1);
  Place origin = trace(source);
  if (isVector(origin.Reg))
    return;
  setPlace(source, origin.SubReg ? buildCopy(copy, origin, getScalars(32))
                                 : origin.Reg);
}

Register CopyShortener::buildTuple(MachineInstr &position,
                                   const MachineOperand &scalar,
                                   const TargetRegisterClass &tuples) const {
  const MachineInstr *sequence = findDef(scalar, TargetOpcode::REG_SEQUENCE);
  if (!sequence || isVector(sequence->getOperand(0).getReg()))
    return {};
  SmallVector<std::pair<Register, int64_t>> parts;
  for (unsigned i = 1; i < sequence->getNumOperands(); i += 2) {
    const MachineOperand &part = sequence->getOperand(i);
    int64_t index = sequence->getOperand(i + 1).getImm();
    unsigned bits = registerInfo.getSubRegIdxSize(index);
    std::optional<int64_t> known = getConstant(part);
    parts.emplace_back(known && bits == 32
                           ? buildConstant(position, *known)
                           : buildCopy(position, getPlace(part),
                                       names::findVectorClass(subtarget, bits)),
                       index);
  }
  auto tuple = build(position, TargetOpcode::REG_SEQUENCE, tuples);
  for (auto [part, index] : parts)
    tuple.addReg(part).addImm(index);
  return tuple.getReg(0);
}

/// A matrix instruction may yet take a splat of an inline constant, or have a
/// tuple copied straight to its accumulators.
void CopyShortener::buildInVectorRegisters(MachineInstr &copy) const {
  Register result = copy.getOperand(0).getReg();
  const MachineInstr *sequence =
      findDef(copy.getOperand(1), TargetOpcode::REG_SEQUENCE);
  std::optional<int64_t> first =
      sequence ? getConstant(sequence->getOperand(1)) : std::nullopt;
  if ((!first || isInline(*first)) &&
      any_of(registers.use_nodbg_instructions(result),
             [](const MachineInstr &user) {
               return !user.mayLoadOrStore() && !user.isTransient();
             }))
    return;
  if (Register tuple =
          buildTuple(copy, copy.getOperand(1), *registers.getRegClass(result)))
    setPlace(copy.getOperand(1), tuple);
}

void CopyShortener::feedPhi(MachineInstr &phi) const {
  Register result = phi.getOperand(0).getReg();
  if (!isVector(result) || getBits(result) < 32)
    return;
  for (unsigned i = 1; i < phi.getNumOperands(); i += 2) {
    MachineOperand &input = phi.getOperand(i);
    if (isVector(input.getReg()))
      continue;
    MachineBasicBlock &from = *phi.getOperand(i + 1).getMBB();
    const TargetRegisterClass &own = *registers.getRegClass(result);
    MachineInstr &copy = *BuildMI(from, from.getFirstTerminator(), DebugLoc(),
                                  instrInfo.get(TargetOpcode::COPY),
                                  registers.createVirtualRegister(&own))
                              .addReg(input.getReg(), {}, input.getSubReg());
    setPlace(input, copy.getOperand(0).getReg());
    if (std::optional<int64_t> known = getConstant(copy.getOperand(1));
        known && getBits(result) == 32)
      setPlace(copy.getOperand(1), buildConstant(copy, *known));
    else
      buildInVectorRegisters(copy);
  }
}

/// The forms with a literal are chosen by the move that defines an operand.
void CopyShortener::exposeLiterals(MachineInstr &fused) const {
  // Each source follows its modifiers.
  MachineOperand &factor = fused.getOperand(4), &addend = fused.getOperand(6);
  std::optional<int64_t> known = getConstant(addend);
  if (known && addend.isReg())
    setPlace(addend, buildConstant(fused, *known));
  auto isLanes = [&](const MachineOperand &source) {
    return source.isReg() && isVector(trace(source).Reg);
  };
  if (factor.isReg() && getConstant(factor) && isLanes(fused.getOperand(2)) &&
      isLanes(addend))
    setPlace(factor, trace(factor));
}

/// Lets `source` read the scalar that it is a copy of, if its instruction can.
void CopyShortener::readInPlace(MachineOperand &source) const {
  MachineInstr &instr = *source.getParent();
  const TargetRegisterClass &own = getScalars(getBits(source)),
                            *allowed = instrInfo.getRegClass(
                                instr.getDesc(), source.getOperandNo());
  if (!allowed || !registerInfo.getCommonSubClass(allowed, &own))
    return;
  Place vector = getPlace(source);
  // The verifier takes all parts of one register for one scalar.
  Register scalar = buildCopy(instr, trace(vector), own);
  setPlace(source, scalar);
  if (StringRef problem; instrInfo.verifyInstruction(instr, problem))
    return;
  setPlace(source, vector);
  registers.getVRegDef(scalar)->eraseFromParent();
}

bool CopyShortener::isSmallNumber(Register pair) const {
  std::optional<int64_t> low = getConstant({pair, sub0});
  return low && isInlineInteger(*low) &&
         getConstant({pair, sub1}) == (*low < 0 ? -1 : 0);
}

/// Folding would rather copy a pair word by word, and gives up on a word of
/// one. It puts a constant into a vector register if no short form takes it.
void CopyShortener::readScalarsInPlace(MachineInstr &instr) const {
  static const unsigned wideSum = findOpcode("V_LSHL_ADD_U64_e64");
  StringRef name = names::getName(instr);
  if (!name.consume_front("V_") || instr.isConvergent() ||
      !(name.ends_with("_e64") || name.starts_with("PK_")))
    return;
  SmallVector<MachineOperand *, 4> pairs, words, literals;
  for (MachineOperand &source : instr.explicit_uses()) {
    if (!source.isReg() || !source.getReg().isVirtual() || source.isTied())
      continue;
    Place origin = trace(source);
    if (origin.Reg == source.getReg() || isVector(origin.Reg) ||
        !isVector(source.getReg()))
      continue;
    std::optional<int64_t> known = getConstant(source);
    bool isPair = getBits(source) == 64,
         isSmall =
             isPair && !source.getSubReg() && isSmallNumber(source.getReg());
    if (isSmall && instr.getOpcode() == wideSum)
      source.ChangeToImmediate(*getConstant({source.getReg(), sub0}));
    else if (isPair && !isSmall)
      pairs.push_back(&source);
    else if (getBits(source) == 32 && !(known && isInline(*known)))
      (known ? literals : words).push_back(&source);
  }
  if (literals.empty() || name.contains("16") ||
      none_of(ArrayRef<StringLiteral>{"MAD_U64", "MAD_I64", "LSHL_ADD_U",
                                      "FMA_F32_", "MUL_LO_U32", "MUL_HI_",
                                      "PERM_B32", "BFI_B32", "AND_OR_B32",
                                      "CMP_"},
              [&](StringRef prefix) { return name.starts_with(prefix); }))
    literals.clear();
  for (MachineOperand *source :
       concat<MachineOperand *>(pairs, words, literals))
    readInPlace(*source);
}

void CopyShortener::run() {
  static const unsigned fusedSums[] = {findOpcode("V_FMAC_F32_e64"),
                                       findOpcode("V_MAC_F32_e64")};
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : block) {
      if (is_contained(fusedSums, instr.getOpcode()))
        exposeLiterals(instr);
      if (!instr.isTransient() && !instr.mayLoadOrStore())
        readScalarsInPlace(instr);
    }
  }
  // What is still copied is needed in vector registers.
  for (MachineBasicBlock &block : function) {
    for (MachineInstr &instr : block) {
      if (instr.isPHI())
        feedPhi(instr);
      if (!instr.isCopy() || instr.getNumOperands() != 2)
        continue;
      Register result = instr.getOperand(0).getReg();
      const MachineOperand &source = instr.getOperand(1);
      if (!result.isVirtual() || !source.getReg().isVirtual() ||
          (!source.getSubReg() && getBits(result) <= 32) || !isVector(result))
        continue;
      if (getBits(result) == 32)
        copyWordFromScalar(instr);
      else if (getBits(result) > 32)
        buildInVectorRegisters(instr);
    }
  }
}

bool selection::shortenCopies(MachineFunction &function) {
  CopyShortener(function).run();
  return true;
}
