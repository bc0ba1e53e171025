//===- Units.cpp - Applies a meaning to registers -------------------------===//

#include "mlir-gisel/execute/InstructionSet.h"

#include <cfenv>
#include <cmath>

using namespace llvm;
using namespace gisel::execute;

namespace {
/// Evaluates a meaning under the wave's float modes, and under the modifiers
/// that concern its result.
class Evaluator {
public:
  Evaluator(Wave &wave, const Instruction &instr)
      : meaning(*instr.definition->meaning), instr(instr), mode(wave.mode) {
    if (instr.clamps && !meaning.canClamp)
      wave.fail("'clamp' is not supported here");
    constexpr int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD,
                                 FE_TOWARDZERO};
    if (meaning.result.isFloat())
      rounding = roundings[getField(RoundingShift, meaning.result)];
    if (rounding != FE_TONEAREST)
      std::fesetround(rounding);
  }
  ~Evaluator() {
    if (rounding != FE_TONEAREST)
      std::fesetround(FE_TONEAREST);
  }

  Outcome operator()(Meaning::Sources sources) const {
    for (auto [bits, format] : zip(sources, meaning.sources))
      if (format.kind == Format::Float)
        bits = prepare(bits, format);
    Outcome outcome = meaning.evaluate(sources, instr.clamps);
    outcome.bits &= maskTrailingOnes<u64>(meaning.result.bits);
    if (meaning.result.isFloat())
      outcome.bits = finish(outcome.bits, meaning.result);
    return outcome;
  }

  const Meaning &meaning;

private:
  unsigned getField(ModeBit shift, Format format) const {
    return mode >> (shift + (format.bits == 32 ? 0 : 2)) & 3;
  }
  unsigned getKeptDenormals(Format format) const {
    return meaning.alwaysFlushes && format.bits == 32
               ? 0
               : getField(DenormalShift, format);
  }

  u64 prepare(u64 bits, Format format) const {
    // Outside IEEE mode, no NaN signals.
    if (!(mode >> IEEEShift & 1) && format.isNaN(bits))
      return bits | format.getQuietBit();
    return getKeptDenormals(format) & 1 ? bits : format.flush(bits);
  }

  u64 finish(u64 bits, Format format) const {
    if (instr.outputFactor != 1)
      bits = format.fromDouble(format.toDouble(bits) * instr.outputFactor);
    if (instr.clamps && (mode >> ClampsNaNShift & 1 || !format.isNaN(bits))) {
      double value = format.toDouble(bits);
      bits = format.fromDouble(value > 0 ? std::min(value, 1.0) : 0.0);
    }
    if (format.isNaN(bits))
      return bits | format.getQuietBit();
    return getKeptDenormals(format) & 2 ? bits : format.flush(bits);
  }

  const Instruction &instr;
  u32 mode;
  int rounding = FE_TONEAREST;
};

/// What a vector instruction has computed and not yet written.
struct PendingResult {
  Lanes values;
  u64 flags = 0;
  u64 writtenLanes = 0;
};
} // namespace

/// The sources from operand `first` on, with those that go without saying.
static SmallVector<Operand, Meaning::maxSources>
getSources(const Instruction &instr, unsigned first, const Operand &condition) {
  SmallVector<Operand, Meaning::maxSources> sources;
  for (Format format : instr.definition->meaning->sources) {
    size_t index = first + sources.size();
    sources.push_back(index < instr.operands.size() ? instr[index]
                      : format.kind == Format::Bool ? condition
                                                    : instr[0]);
  }
  return sources;
}

void gisel::execute::runScalar(Wave &wave, const Instruction &instr) {
  Evaluator evaluate(wave, instr);
  const Meaning &meaning = evaluate.meaning;
  bool isTest = meaning.result.kind == Format::Bool;
  Meaning::Sources bits = {};
  for (auto [value, operand, format] :
       zip(bits, getSources(instr, !isTest, {Operand::Condition}),
           meaning.sources))
    value = wave.read(operand, format, /*lane=*/0);
  Outcome outcome = evaluate(bits);
  if (isTest)
    wave.scc = outcome.bits;
  else
    wave.write(instr[0], outcome.bits);
  if (meaning.hasFlag)
    wave.scc = outcome.flag;
}

/// Adds the index in M0 to the operand at `position`, if that is turned on.
static Operand applyIndex(Wave &wave, Operand operand, unsigned position) {
  u32 m0 = wave.getScalar(M0);
  if (!wave.isIndexing || operand.kind != Operand::Vector ||
      !(m0 >> (12 + position) & 1))
    return operand;
  operand.index += m0 & 0xff;
  return wave.hasRegisters(operand) ? operand : Operand();
}

static PendingResult compute(Wave &wave, const Instruction &instr) {
  Evaluator evaluate(wave, instr);
  const Meaning &meaning = evaluate.meaning;
  auto sources =
      getSources(instr, 1 + meaning.hasFlag, wave.getMaskRegister(VCC));
  for (auto [position, source] : enumerate(sources))
    source = applyIndex(wave, source, position);

  PendingResult result;
  for (unsigned lane : wave.getActiveLanes()) {
    Meaning::Sources bits = {};
    for (auto [value, operand, format] : zip(bits, sources, meaning.sources))
      value = wave.read(operand, format, lane);
    if (const std::optional<LanePattern> &pattern = instr.lanePattern) {
      unsigned from = u8(pattern->sources[lane]);
      bool exists =
          pattern->readsInactiveLanes ? from < wave.size : wave.isActive(from);
      if (!(pattern->enabled >> lane & 1) ||
          (!exists && !pattern->fillsWithZero))
        continue;
      bits[0] = exists ? wave.read(sources[0], meaning.sources[0], from) : 0;
    }
    Outcome outcome = evaluate(bits);
    bool isTest = meaning.result.kind == Format::Bool;
    result.values[lane] = outcome.bits;
    result.flags |= u64(isTest ? outcome.bits : outcome.flag) << lane;
    result.writtenLanes |= u64(1) << lane;
  }
  return result;
}

static void writeSelected(Wave &wave, const Operand &target, u32 value,
                          unsigned lane) {
  u32 &word = wave.getWord(target, 0, lane);
  u32 mask = maskTrailingOnes<u32>(target.width);
  if (target.rest == Operand::Signs)
    word = u32(SignExtend32(value, target.width)) << target.shift;
  else
    word = (value & mask) << target.shift |
           (target.rest == Operand::Zeros ? 0 : word & ~(mask << target.shift));
}

/// Before gfx10, only the instructions that can select the high half of their
/// destination preserve the other one.
static bool preservesOtherHalf(const Wave &wave, const Instruction &instr) {
  StringRef name = instr.name;
  bool hasThreeSources = instr.operands.size() == 4 &&
                         !name.contains("legacy") && !name.contains("k_f16");
  return wave.processor.generation >= 10 ||
         (wave.processor.generation == 9 &&
          (hasThreeSources || name == "v_add_i16" || name == "v_sub_i16"));
}

static void commit(Wave &wave, const Instruction &instr,
                   const PendingResult &result) {
  const Meaning &meaning = *instr.definition->meaning;
  if (meaning.result.kind == Format::Bool) {
    wave.write(instr[0], result.flags);
    if (instr.writesExec)
      wave.write(wave.getMaskRegister(Exec), result.flags);
    return;
  }
  Operand target = applyIndex(wave, instr[0], /*position=*/3);
  if (meaning.result.bits == 16 && target.width == 32 &&
      target.rest == Operand::Preserved && preservesOtherHalf(wave, instr))
    target.width = 16;
  for (u64 rest = result.writtenLanes; rest; rest &= rest - 1) {
    unsigned lane = countr_zero(rest);
    if (meaning.result.bits == 64)
      wave.write(target, result.values[lane], lane);
    else
      writeSelected(wave, target, result.values[lane], lane);
  }
  if (meaning.hasFlag)
    wave.write(instr[1], result.flags);
}

void gisel::execute::runVector(Wave &wave, const Instruction &instr) {
  PendingResult result = compute(wave, instr);
  if (const Instruction *partner = instr.partner.get())
    commit(wave, *partner, compute(wave, *partner));
  commit(wave, instr, result);
}

void gisel::execute::runPacked(Wave &wave, const Instruction &instr) {
  Evaluator evaluate(wave, instr);
  const Meaning &meaning = evaluate.meaning;
  unsigned width = meaning.result.bits;
  auto sources = getSources(instr, 1, {});
  auto readPair = [&](size_t index, unsigned lane) {
    const Operand &source = sources[index];
    return source.isRegister() || source.kind == Operand::Integer
               ? wave.read(source, lane)
               : wave.readRaw(source, meaning.sources[index], lane);
  };
  for (unsigned lane : wave.getActiveLanes()) {
    auto computeHalf = [&](unsigned selects, unsigned negates) {
      Meaning::Sources bits = {};
      for (auto [index, format] : enumerate(meaning.sources))
        bits[index] = (readPair(index, lane) >> width * (selects >> index & 1) &
                       maskTrailingOnes<u64>(width)) ^
                      (negates >> index & 1 ? format.getSignBit() : 0);
      return evaluate(bits).bits;
    };
    wave.write(instr[0],
               computeHalf(instr.selectLow, instr.negateLow) |
                   computeHalf(instr.selectHigh.value_or(~0U), instr.negateHigh)
                       << width,
               lane);
  }
}

void gisel::execute::runMixed(Wave &wave, const Instruction &instr) {
  Evaluator evaluate(wave, instr);
  Operand target = instr[0];
  target.width = evaluate.meaning.result.bits;
  target.shift = StringRef(instr.name).contains("mixhi") ? 16 : 0;
  for (unsigned lane : wave.getActiveLanes()) {
    Meaning::Sources bits = {};
    for (size_t index : seq(evaluate.meaning.sources.size())) {
      Operand source = instr[1 + index];
      bool isHalf = instr.selectHigh.value_or(0) >> index & 1;
      source.shift = isHalf && instr.selectLow >> index & 1 ? 16 : 0;
      Format format = isHalf ? Codec<f16>::format : Codec<f32>::format;
      bits[index] =
          bit_cast<u32>(f32(format.toDouble(wave.read(source, format, lane))));
    }
    writeSelected(wave, target, evaluate(bits).bits, lane);
  }
}
