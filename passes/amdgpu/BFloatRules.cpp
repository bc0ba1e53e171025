//===- BFloatRules.cpp - AMDGPU's instructions for bf16 -------------------===//
//
// LLVM's selector has no float kinds, so it cannot choose these instructions.
// The rules here emit them already selected.
//
//===----------------------------------------------------------------------===//

#include "passes/amdgpu/Rules.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mlir::gmir::amdgpu {

namespace {
/// Builds one selected instruction, which gives a word in a vector register.
class SelectedInstr {
public:
  explicit SelectedInstr(Expander &expander)
      : expander(expander), operands({define("VGPR_32")}) {}

  SelectedInstr &addUse(Term value, StringRef registerClass = "VGPR_32") {
    uses.push_back(expander.create(
        Opcode::Instr, value.getType(), value,
        describe("COPY", Traits::pure,
                 {define(registerClass), get(OperandKind::value)})));
    operands.push_back(get(OperandKind::value));
    return *this;
  }

  SelectedInstr &addImms(ArrayRef<int64_t> numbers) {
    for (int64_t number : numbers)
      operands.push_back(get(OperandKind::imm, OperandFlags::none, {}, number));
    return *this;
  }

  SelectedInstr &addImplicit(StringRef reg) {
    operands.push_back(get(OperandKind::reg, OperandFlags::implicit, reg));
    return *this;
  }

  Term build(StringRef name, ArrayRef<MemoryAttr> memory = {}) {
    Type word = expander.getIntType(wordBits);
    Traits traits = memory.empty() ? Traits::removable : Traits::none;
    Term result = expander.create(Opcode::Instr, word, uses,
                                  describe(name, traits, operands, memory));
    return callInstr("COPY", word, result);
  }

private:
  OperandAttr get(OperandKind kind, OperandFlags flags = OperandFlags::none,
                  StringRef name = {}, int64_t number = 0) const {
    MLIRContext *context = expander.getContext();
    return OperandAttr::get(
        context, kind, flags,
        name.empty() ? nullptr : StringAttr::get(context, name), number);
  }

  OperandAttr define(StringRef registerClass) const {
    return get(OperandKind::value, OperandFlags::def, registerClass);
  }

  InstrAttr describe(StringRef name, Traits traits, ArrayRef<OperandAttr> list,
                     ArrayRef<MemoryAttr> memory = {}) const {
    MLIRContext *context = expander.getContext();
    return InstrAttr::get(context, traits, Flags::none,
                          StringAttr::get(context, name), list, memory);
  }

  Expander &expander;
  SmallVector<OperandAttr, 16> operands;
  SmallVector<Value> uses;
};
} // namespace

/// A pair, or one number twice.
static Term pack(Term x) {
  Terms lanes(isVector(x.getType()) ? 1 : 2, x);
  return join(x.getExpander().getIntType(wordBits), lanes);
}

static Term unpack(Term word, const Root &op) {
  return trunc(word, getSizeInBits(op.getType()));
}

GMIR_RULE(roundToPackedBFloats) {
  Term low = getLanes(op[0], 0),
       high = getLanes(op[0], getNumLanes(op.getType()) - 1);
  // Each source follows its modifiers; the clamp and the output scale are last.
  SelectedInstr instr(op.expander);
  instr.addImms(0).addUse(low).addImms(0).addUse(high).addImms({0, 0});
  return unpack(instr.addImplicit("EXEC").build("V_CVT_PK_BF16_F32_e64"), op);
}

GMIR_RULE(computePackedBFloats) {
  constexpr int64_t highFromHigh = 8;
  SelectedInstr instr(op.expander);
  for (unsigned i = 0; i < op.getNumOperands(); ++i)
    instr.addImms(highFromHigh).addUse(pack(op[i]));
  instr.addImms({0, 0, 0, 0, 0}).addImplicit("MODE").addImplicit("EXEC");
  return unpack(instr.build(op.is(Opcode::FAdd)   ? "V_PK_ADD_BF16"
                            : op.is(Opcode::FMul) ? "V_PK_MUL_BF16"
                                                  : "V_PK_FMA_BF16"),
                op);
}

GMIR_RULE(addBFloatsAtomically) {
  constexpr int64_t returnOld = 1;
  auto memory = op.getPayload<MemoryAttr>();
  unsigned space = op.key.getAddressSpace();
  SelectedInstr instr(op.expander);
  if (space == llvm::AMDGPUAS::LOCAL_ADDRESS)
    return instr.addUse(op[0])
        .addUse(pack(op[1]))
        .addImms({0, 0})
        .addImplicit("EXEC")
        .build("DS_PK_ADD_RTN_BF16", memory);

  instr.addUse(op[0], getFeatures(op.getTarget()).alignedTuples
                          ? "VReg_64_Align2"
                          : "VReg_64");
  instr.addUse(pack(op[1])).addImms({0, returnOld}).addImplicit("EXEC");
  if (space == llvm::AMDGPUAS::GLOBAL_ADDRESS)
    return instr.build("GLOBAL_ATOMIC_PK_ADD_BF16_RTN", memory);
  return instr.addImplicit("FLAT_SCR")
      .build("FLAT_ATOMIC_PK_ADD_BF16_RTN", memory);
}

} // namespace mlir::gmir::amdgpu
