//===- Syntax.cpp - Reads operands and modifiers --------------------------===//
//
// The syntax is that of LLVM's AMDGPUOperandSyntax and AMDGPUModifierSyntax.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/execute/Instruction.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace gisel::execute;

/// Takes the next word off `text`. Brackets hold a word together.
static StringRef takeWord(StringRef &text) {
  text = text.ltrim(", ");
  size_t end = 0;
  for (int depth = 0; end < text.size(); ++end) {
    depth += StringRef("([").contains(text[end]);
    depth -= StringRef(")]").contains(text[end]);
    if (depth == 0 && StringRef(", ").contains(text[end]))
      break;
  }
  return std::exchange(text, text.drop_front(end)).take_front(end);
}

static bool unwrap(StringRef &word, StringRef open, StringRef close) {
  return word.starts_with(open) && word.ends_with(close) &&
         word.consume_front(open) && word.consume_back(close);
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

static Operand makeInteger(i64 value) {
  Operand operand{Operand::Integer};
  operand.integer = value;
  return operand;
}

static std::optional<Operand> parseName(StringRef word) {
  constexpr u64 apertureSize = u64(1) << 32;
  return StringSwitch<std::optional<Operand>>(word)
      .Cases({"off", "null"}, Operand())
      .Case("vcc", Operand::makeScalar(VCC, 2))
      .Case("vcc_lo", Operand::makeScalar(VCC, 1))
      .Case("vcc_hi", Operand::makeScalar(VCC + 1, 1))
      .Case("exec", Operand::makeScalar(Exec, 2))
      .Case("exec_lo", Operand::makeScalar(Exec, 1))
      .Case("exec_hi", Operand::makeScalar(Exec + 1, 1))
      .Case("flat_scratch", Operand::makeScalar(FlatScratch, 2))
      .Case("flat_scratch_lo", Operand::makeScalar(FlatScratch, 1))
      .Case("flat_scratch_hi", Operand::makeScalar(FlatScratch + 1, 1))
      .Case("m0", Operand::makeScalar(M0, 1))
      .Case("src_scc", Operand{Operand::Condition})
      .Case("src_shared_base", makeInteger(localAperture))
      .Case("src_shared_limit", makeInteger(localAperture + apertureSize - 1))
      .Case("src_private_base", makeInteger(privateAperture))
      .Case("src_private_limit",
            makeInteger(privateAperture + apertureSize - 1))
      .Default(std::nullopt);
}

static std::optional<Operand> parseRegister(StringRef word) {
  Operand operand;
  if (word.consume_front("ttmp"))
    operand = {Operand::Scalar, FirstTrapRegister};
  else if (word.consume_front("s"))
    operand = {Operand::Scalar};
  else if (word.consume_front("v"))
    operand = {Operand::Vector};
  else if (word.consume_front("a"))
    operand = {Operand::Vector, firstAccumulator};
  else
    return std::nullopt;

  if (word.ends_with(".h"))
    operand.shift = 16;
  word = word.split('.').first;
  unwrap(word, "[", "]");
  auto [low, high] = word.split(':');
  unsigned first = 0, last = 0;
  if (!to_integer(low, first) || !to_integer(high.empty() ? low : high, last))
    return std::nullopt;
  operand.index += first;
  operand.words = last - first + 1;
  return operand;
}

static std::optional<Operand> parseOperand(StringRef word) {
  auto modify = [&](bool Operand::*flag) {
    std::optional<Operand> operand = parseOperand(word);
    if (operand)
      (*operand).*flag = true;
    return operand;
  };
  if (unwrap(word, "lit(", ")"))
    return parseOperand(word);
  if (i64 value = 0; to_integer(word, value)) {
    Operand operand = makeInteger(value);
    if (word.starts_with("0x"))
      operand.kind = Operand::Literal;
    return operand;
  }
  if (Operand operand{Operand::Real}; to_float(word, operand.real))
    return operand;
  if (unwrap(word, "neg(", ")") || word.consume_front("-"))
    return modify(&Operand::isNegated);
  if (unwrap(word, "abs(", ")") || unwrap(word, "|", "|"))
    return modify(&Operand::isAbsolute);
  if (unwrap(word, "sext(", ")"))
    return modify(&Operand::isSignExtended);
  std::optional<Operand> named = parseName(word);
  return named ? named : parseRegister(word);
}

//===----------------------------------------------------------------------===//
// Modifiers
//===----------------------------------------------------------------------===//

/// A number, or a list as fields of `width` bits with the first one lowest.
static i64 parseNumber(StringRef text, unsigned width = 1) {
  i64 value = 0;
  if (!unwrap(text, "[", "]"))
    return to_integer(text, value) ? value : 0;
  for (unsigned shift = 0; !text.empty(); shift += width)
    value |= parseNumber(takeWord(text)) << shift;
  return value;
}

/// The lane that `lane` reads under a DPP control; negative if there is none.
static std::optional<int> getSourceLane(StringRef control, StringRef value,
                                        int lane) {
  int n = parseNumber(value), row = lane & ~15, column = lane & 15;
  return StringSwitch<std::optional<int>>(control)
      .Case("quad_perm",
            (lane & ~3) | (parseNumber(value, 2) >> 2 * (lane & 3) & 3))
      .Case("dpp8", (lane & ~7) | (parseNumber(value, 3) >> 3 * (lane & 7) & 7))
      .Case("row_shl", column + n < 16 ? lane + n : -1)
      .Case("row_shr", column >= n ? lane - n : -1)
      .Case("row_ror", row | ((column - n) & 15))
      .Case("row_mirror", lane ^ 15)
      .Case("row_half_mirror", lane ^ 7)
      .Cases({"row_share", "row_newbcast"}, row | n)
      .Case("row_xmask", lane ^ n)
      .Case("row_bcast", n == 15 ? row - 1 : (lane & ~31) - 1)
      .Case("wave_shl", lane < 63 ? lane + 1 : -1)
      .Case("wave_shr", lane - 1)
      .Case("wave_rol", (lane + 1) & 63)
      .Case("wave_ror", (lane - 1) & 63)
      .Default(std::nullopt);
}

static bool parseLanePattern(StringRef key, StringRef value,
                             Instruction &instr) {
  if (getSourceLane(key, value, 0)) {
    LanePattern &pattern = instr.lanePattern.emplace();
    for (auto [lane, source] : enumerate(pattern.sources))
      source = *getSourceLane(key, value, lane);
    pattern.fillsWithZero = key == "dpp8";
    return true;
  }
  if (!instr.lanePattern)
    return false;
  LanePattern &pattern = *instr.lanePattern;
  if (key == "bound_ctrl") {
    pattern.fillsWithZero = true;
  } else if (key == "fi") {
    pattern.readsInactiveLanes = parseNumber(value);
  } else if (key == "row_mask" || key == "bank_mask") {
    for (unsigned lane = 0; lane < 64; ++lane)
      if (!(parseNumber(value) >> lane / (key == "row_mask" ? 16 : 4) % 4 & 1))
        pattern.enabled &= ~(u64(1) << lane);
  } else {
    return false;
  }
  return true;
}

static bool parseSelection(StringRef key, StringRef value, Instruction &instr) {
  if (key == "dst_unused") {
    instr.operands[0].rest = StringSwitch<Operand::Rest>(value)
                                 .Case("UNUSED_PAD", Operand::Zeros)
                                 .Case("UNUSED_SEXT", Operand::Signs)
                                 .Default(Operand::Preserved);
    return true;
  }
  // A carry stands between the destination and the sources.
  unsigned first = StringRef(instr.name).contains("_co_") ? 2 : 1;
  size_t index = StringSwitch<size_t>(key)
                     .Case("dst_sel", 0)
                     .Case("src0_sel", first)
                     .Case("src1_sel", first + 1)
                     .Default(SIZE_MAX);
  if (index >= instr.operands.size())
    return false;
  Operand &operand = instr.operands[index];
  operand.width = value.consume_front("BYTE_")   ? 8
                  : value.consume_front("WORD_") ? 16
                                                 : 32;
  operand.shift = operand.width * parseNumber(value);
  return true;
}

static bool parseModifier(StringRef word, Instruction &instr) {
  auto [key, value] = word.split(':');
  i64 number = parseNumber(value);
  if (key == "offset" || key == "offset0")
    instr.offset = number;
  else if (key == "offset1")
    instr.secondOffset = number;
  else if (key == "offen")
    instr.hasOffsetRegister = true;
  else if (key == "idxen")
    instr.hasIndexRegister = true;
  else if (key == "glc" || key == "sc0" || key == "th")
    instr.returnsValue = key != "th" || value.ends_with("RETURN");
  else if (key == "clamp")
    instr.clamps = true;
  else if (key == "mul" || key == "div")
    instr.outputFactor = key == "mul" ? number : 1.0 / number;
  else if (key == "op_sel")
    instr.selectLow = number;
  else if (key == "op_sel_hi")
    instr.selectHigh = number;
  else if (key == "neg_lo")
    instr.negateLow = number;
  else if (key == "neg_hi")
    instr.negateHigh = number;
  else // There are no caches, so their policies mean nothing.
    return is_contained({"slc", "dlc", "scc", "sc1", "nt", "scope"}, key) ||
           parseSelection(key, value, instr) ||
           parseLanePattern(key, value, instr);
  return true;
}

/// Outside pairs and permutations, `op_sel` picks the half of each source and
/// then of the destination.
static void selectHalves(Instruction &instr) {
  StringRef name = instr.name;
  if (name.starts_with("v_pk_") || name.contains("_mix") ||
      name.starts_with("v_permlane") || name.starts_with("v_dot"))
    return;
  size_t count = instr.operands.size();
  for (size_t bit = 0; bit < count; ++bit)
    if (instr.selectLow >> bit & 1)
      instr.operands[(bit + 1) % count].shift = 16;
}

Error gisel::execute::parseArguments(StringRef text, Instruction &instr) {
  for (StringRef word = takeWord(text); !word.empty(); word = takeWord(text)) {
    // These spell out the immediate.
    if (is_contained({"hwreg", "sendmsg", "gpr_idx", "offset:swizzle"},
                     word.split('(').first))
      instr.operands.push_back(makeInteger(instr.immediate));
    else if (std::optional<Operand> operand = parseOperand(word))
      instr.operands.push_back(*operand);
    else if (instr.operands.empty() || !parseModifier(word, instr))
      return createStringError("'" + word + "' is not supported");
  }
  selectHalves(instr);
  return Error::success();
}
