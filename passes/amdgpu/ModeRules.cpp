//===- ModeRules.cpp - The float environment ------------------------------===//

#include "passes/amdgpu/Rules.h"

namespace mlir::gmir::amdgpu {

Term readField(Expander &expander, int64_t field) {
  return expander
      .call({Opcode::Intrinsic, "llvm.amdgcn.s.getreg", Traits::none, field},
            expander.getIntType(32), {})
      .front();
}

void writeField(int64_t field, Term value) {
  // Only this instruction takes its field as a signed number.
  field = llvm::SignExtend64<16>(field);
  value.getExpander().call({Opcode::Intrinsic, "llvm.amdgcn.s.setreg",
                            Traits::none, field, /*immediatesFirst=*/true},
                           {}, value);
}

constexpr int64_t environmentField = getModeField(0, 23);
constexpr int64_t trapStatusField = getField(3, 0, 5);

GMIR_RULE(expandGetFPEnv) {
  Term mode = readField(op.expander, environmentField);
  return zext(concat({mode, readField(op.expander, trapStatusField)}),
              op.bits());
}

GMIR_RULE(expandSetFPEnv) {
  Terms words = split(zext(op[0], 64));
  writeField(environmentField, words[0]);
  writeField(trapStatusField, words[1]);
  return {};
}

/// The offsets and widths of what concerns floats in the mode register.
static ArrayRef<std::pair<int, int>> getFloatModeBits(const Root &op) {
  static constexpr std::pair<int, int> runs[] = {{0, 10}, {12, 7}, {23, 1}};
  return ArrayRef(runs).drop_back(!getFeatures(op.getTarget()).overflowMode);
}

GMIR_RULE(expandGetFPMode) {
  APInt mask(wordBits, 0);
  for (auto [offset, width] : getFloatModeBits(op))
    mask.setBits(offset, offset + width);
  Term mode = readField(op.expander, getModeField(0, mask.getActiveBits()));
  return zext(mode & mask, op.bits());
}

GMIR_RULE(expandSetFPMode) {
  for (auto [offset, width] : getFloatModeBits(op))
    writeField(getModeField(offset, width),
               lshr(zext(op[0], wordBits), offset));
  return {};
}

/// Two bits for f32, then two for f16 and f64.
constexpr int64_t roundingField = getModeField(0, 4);

/// LLVM numbers the modes as C does if both halves of the field agree, and from
/// 8 on if they do not. A code is that number, without the gap from 4 to 7.
static uint64_t getRoundingCode(uint64_t field) {
  uint64_t single = field & 3, other = field >> 2;
  return single == other ? (single + 1) & 3
                         : 4 + 3 * single + other - (other > single);
}

/// Entry `index` of sixteen nibbles, with the later ones above it.
static Term lookUp(uint64_t nibbles, Term index) {
  Expander &expander = index.getExpander();
  Term table = expander.constant(expander.getIntType(64), APInt(64, nibbles));
  return trunc(lshr(table, shl(index, 2)), wordBits);
}

GMIR_RULE(expandGetRounding) {
  uint64_t codes = 0;
  for (uint64_t field = 0; field < 16; ++field)
    codes |= getRoundingCode(field) << 4 * field;
  Term code = lookUp(codes, readField(op.expander, roundingField)) & 15;
  return zext(select(ult(code, 4), code, code + 4), op.bits());
}

GMIR_RULE(expandSetRounding) {
  uint64_t fields = 0;
  for (uint64_t field = 0; field < 16; ++field)
    fields |= field << 4 * getRoundingCode(field);
  Term number = zext(op[0], wordBits);
  writeField(roundingField, lookUp(fields, umin(number, number - 4)));
  return {};
}

} // namespace mlir::gmir::amdgpu
