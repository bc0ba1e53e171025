//===- BFloatInstrs.cpp - Selects the intrinsics on bfloat ----------------===//
//
// MIR's types cannot tell a bfloat from a half, so LLVM's selector has none of
// the patterns that mention one.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/names/Names.h"
#include "mlir-gisel/amdgpu/typed/MachineTranslator.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Support/GlobPattern.h"

using namespace mlir;
using namespace mlir::gmir;
using llvm::LLT;
using llvm::Register;

namespace {
/// One operand of an instruction: a number, an argument of the intrinsic, or
/// modifiers that each of the two low bits of an argument may add to.
struct Source {
  constexpr Source(int base, int argument = -1, int ifBit0 = 0, int ifBit1 = 0)
      : base(base), argument(argument), ifBit0(ifBit0), ifBit1(ifBit1) {}

  int base, argument, ifBit0, ifBit1;
};

struct Selection {
  /// The intrinsics, without `llvm.amdgcn.`.
  StringLiteral glob;
  StringLiteral feature;
  /// In the opcode, `*` stands for the name of the intrinsic, and `%` for the
  /// way in which the processor holds halves.
  StringLiteral opcode;
  /// Those that are left out at the end are zero.
  SmallVector<Source, 8> sources;
};
} // namespace

static const Selection *findSelection(StringRef intrinsic) {
  constexpr Source a0(0, 0), a1(0, 1), a2(0, 2), a3(0, 3), a4(0, 4), a5(0, 5),
      a6(0, 6), a7(0, 7);
  // The bits of a source's modifiers.
  constexpr int neg = 1, negHigh = 2, abs = 2, high = 4, packed = 8, toHigh = 8;
  auto bits = [](int argument, int ifBit0, int ifBit1 = 0) {
    return Source(0, argument, ifBit0, ifBit1);
  };
  auto sign = [](int argument) {
    return Source(packed, argument, neg | negHigh);
  };

  // The first row that matches counts.
  // clang-format off
  static const Selection selections[] = {
    {"exp2",                          "bf16-trans-insts",    "EXP_BF16_%_e64", {0, a0}},
    {"{cos,log,rcp,rsq,sin,sqrt,tanh}", "bf16-trans-insts",  "*_BF16_%_e64",   {0, a0}},
    {"fdot2.bf16.bf16",               "dot9-insts",          "DOT2_BF16_BF16_%_e64", {0, a0, 0, a1, 0, a2}},
    {"fdot2.f32.bf16",                "dot12-insts",         "DOT2_F32_BF16",  {packed, a0, packed, a1, packed, a2, a3}},

    {"mfma.f32.16x16x32.bf16",        "gfx950-insts",        "*_vgprcd_e64",     {a0, a1, a2, a3, a4, a5}},
    {"mfma.f32.32x32x16.bf16",        "gfx950-insts",        "*_mac_vgprcd_e64", {a0, a1, a2, a3, a4, a5}},
    {"smfmac.f32.*.bf16",             "gfx950-insts",        "*_e64",            {a0, a1, a3, a4, a5, a2}},
    {"wmma.*.16x16x32.bf16",          "gfx1250-insts",       "*_w32_twoaddr",    {sign(0), a1, sign(2), a3, {packed, 4, neg, abs}, a5, a6, a7}},
    {"swmmac.*.16x16x64.bf16",        "gfx1250-insts",       "*_w32_twoaddr",    {sign(0), a1, sign(2), a3, a4, a5, 0, a6, a7}},

    {"cvt.sr.bf16.f32",               "f32-to-f16bf16-cvt-sr-insts", "*_e64", {bits(3, toHigh), a1, 0, a2, a0}},
    {"cvt.sr.pk.bf16.f32",            "gfx1250-insts",       "*_e64", {0, a0, 0, a1, 0, a2}},
    {"cvt.scale*.pk{8,16}.*",         "gfx1250-insts",       "*_e64", {a0, a1, a2}},
    {"cvt.scalef32*.pk32.*",          "fp6bf6-cvt-scale-insts", "*_e64", {a0, a1, a2}},
    {"cvt.scalef32.pk.bf16.*",        "gfx950-insts",        "*_e64", {bits(2, high), a0, bits(2, 0, high), a1}},
    {"cvt.scalef32.pk.fp4.bf16",      "gfx950-insts",        "*_e64", {bits(3, 0, toHigh), a1, 0, a2, bits(3, high), a0}},
    {"cvt.scalef32.pk.*.bf16",        "gfx950-insts",        "*_e64", {bits(3, toHigh), a1, 0, a2, a0}},
    {"cvt.scalef32.sr.*.bf16",        "gfx950-insts",        "*_e64", {bits(4, 0, toHigh), a1, 0, a2, bits(4, high), a3, a0}},
  };
  // clang-format on
  static const auto patterns =
      llvm::map_to_vector<0>(selections, [](const Selection &row) {
        return llvm::cantFail(
            llvm::GlobPattern::create(row.glob, /*MaxSubPatterns=*/8));
      });
  intrinsic.consume_front("llvm.amdgcn.");
  for (auto [pattern, selection] : llvm::zip_equal(patterns, selections))
    if (pattern.match(intrinsic))
      return &selection;
  return nullptr;
}

static std::string getOpcodeName(const Selection &selection, StringRef name,
                                 const llvm::MCSubtargetInfo &subtarget) {
  std::string own = name.drop_front(strlen("llvm.amdgcn.")).upper();
  llvm::replace(own, '.', '_');
  StringRef halves = subtarget.checkFeatures("+real-true16") ? "t16" : "fake16";
  std::string opcode = "V_";
  for (char letter : selection.opcode)
    opcode += letter == '*'   ? StringRef(own)
              : letter == '%' ? halves
                              : StringRef(&letter, 1);
  return opcode;
}

std::optional<Value>
MachineTranslator::selectOnBFloat(llvm::IntrinsicInst &call, Type type) {
  StringRef name = llvm::Intrinsic::getBaseName(call.getIntrinsicID());
  const Selection *selection =
      holdsBFloat(call.getFunctionType()) ? findSelection(name) : nullptr;
  if (!selection)
    return std::nullopt;
  const llvm::TargetSubtargetInfo &subtarget = machine.getSubtarget();
  std::optional<unsigned> opcode = vocabulary.instrs.find(
      builder.getStringAttr(getOpcodeName(*selection, name, subtarget)));
  if (!opcode || !subtarget.checkFeatures(("+" + selection->feature).str()))
    return refuse(name + " on bfloat, on this processor,", type);

  const llvm::TargetInstrInfo &info = *subtarget.getInstrInfo();
  const llvm::MCInstrDesc &description = info.get(*opcode);
  llvm::MachineInstrBuilder instr = mir.buildInstrNoInsert(*opcode);
  bool fits = true;
  // Only vector registers are used, so no limit on scalar operands applies.
  auto createRegister = [&](unsigned index, LLT held) {
    unsigned bits = subtarget.getRegisterInfo()->getRegSizeInBits(
        *info.getRegClass(description, index));
    fits &= held.getSizeInBits() == bits ||
            (held.isScalar() && bits == 32 && held.getSizeInBits() < bits);
    Register reg = mir.getMRI()->createVirtualRegister(
        &names::findVectorClass(subtarget, bits));
    return std::pair(reg, held.isScalar() ? LLT::scalar(bits) : held);
  };

  Register result = createLeaves(type).front();
  auto [defined, definedType] =
      createRegister(0, mir.getMRI()->getType(result));
  instr.addDef(defined);
  for (unsigned index = 1; index < description.getNumOperands(); ++index) {
    Source source =
        index <= selection->sources.size() ? selection->sources[index - 1] : 0;
    if (source.argument < 0) {
      instr.addImm(source.base);
    } else if (call.paramHasAttr(source.argument, llvm::Attribute::ImmArg)) {
      uint64_t number =
          cast<llvm::ConstantInt>(call.getArgOperand(source.argument))
              ->getZExtValue();
      instr.addImm(source.ifBit0 || source.ifBit1
                       ? source.base | (number & 1 ? source.ifBit0 : 0) |
                             (number & 2 ? source.ifBit1 : 0)
                       : number);
    } else {
      Register value = getRegister(call.getArgOperand(source.argument));
      auto [reg, wide] = createRegister(index, mir.getMRI()->getType(value));
      mir.buildCopy(reg, mir.buildAnyExtOrTrunc(wide, value));
      instr.addUse(reg);
    }
  }
  if (!fits)
    return refuse(call.getCalledFunction()->getName(), type);
  instr->setFlag(llvm::MachineInstr::NoFPExcept);
  mir.insertInstr(instr);
  mir.buildAnyExtOrTrunc(result, mir.buildCopy(definedType, defined));
  return join(type, result);
}
