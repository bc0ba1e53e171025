//===- Results.cpp - What a comparison finds ------------------------------===//

#include "tools/gisel-compare/Results.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include <cmath>

using namespace gisel;
using namespace gisel::compare;

double compare::pool(Pooling pooling, double left, double right) {
  if (pooling == Pooling::Sum)
    return left + right;
  return pooling == Pooling::Maximum ? std::max(left, right)
                                     : std::min(left, right);
}

ArrayRef<MeasureInfo> compare::getMeasures() {
  static constexpr MeasureInfo measures[numMeasures] = {
      {Measure::LegalizerTime, "legalizer_ms", "legalizer ms", Pooling::Sum,
       "User and system time under -time-passes. Ours is the line 'gmir "
       "Legalizer', which covers hooks, import, rewriting and export. LLVM's "
       "is 'Legalizer', or SelectionDAG's type, vector and DAG legalization. "
       "LLVM prints it to 0.1 ms or 0.1% of all passes, whichever is finer."},
      {Measure::TotalTime, "total_ms", "total ms", Pooling::Sum,
       "User and system time of the whole process, start-up included, from "
       "LLVM IR to an object file, in runs without -time-passes."},
      {Measure::WallTime, "wall_ms", "wall ms", Pooling::Sum,
       "Elapsed time of the same runs."},
      {Measure::PeakMemory, "peak_mib", "peak MiB", Pooling::Maximum,
       "The largest resident set of the process that writes the object file."},
      {Measure::Rewrites, "rewrites", "rewrites", Pooling::Sum,
       "Rules that our legalizer applied, counted in a run that is not timed."},
      {Measure::LegalInstructions, "legal_instructions", "legal instructions",
       Pooling::Sum,
       "MIR instructions after the legalizer, without debug instructions. "
       "SelectionDAG has none. For SPIR-V ours are gmir ops, so no ratio is "
       "taken."},
      {Measure::FinalInstructions, "final_instructions", "final instructions",
       Pooling::Sum,
       "For AMDGPU, instructions in the assembly without waits, nops, clauses "
       "and delay hints. For SPIR-V, instructions in function bodies without "
       "parameters, labels and line markers."},
      {Measure::AllInstructions, "all_instructions", "all instructions",
       Pooling::Sum, "The same, with nothing left out."},
      {Measure::VGPRs, "vgprs", "VGPRs", Pooling::Maximum,
       "NumVgprs in the assembly's comments."},
      {Measure::SGPRs, "sgprs", "SGPRs", Pooling::Maximum,
       "TotalNumSgprs in the assembly's comments."},
      {Measure::Spills, "spills", "spills", Pooling::Sum,
       "Stores that the assembly marks as a spill, and v_writelane_b32 to a "
       "constant lane, which is how SGPRs are spilled."},
      {Measure::Occupancy, "occupancy", "occupancy", Pooling::Minimum,
       "Waves for each SIMD, in the assembly's comments on a kernel. This is "
       "the only measure of which more is better."},
      {Measure::ExecutedScalar, "executed_scalar", "executed scalar",
       Pooling::Sum,
       "Scalar instructions, with branches and waits, that gisel-run executed "
       "for kernel k and its callees. Only a right result has them."},
      {Measure::ExecutedVector, "executed_vector", "executed vector",
       Pooling::Sum,
       "The same for vector and memory instructions, each counted once for "
       "its wave."}};
  return measures;
}

std::vector<std::pair<StringRef, StringRef>> compare::getDefinitions() {
  std::vector<std::pair<StringRef, StringRef>> definitions = {
      {"compiled",
       "The process wrote an object file within the limits, and did not fall "
       "back to SelectionDAG. SPIR-V must also pass spirv-val, if that is "
       "among the tools."},
      {"right",
       "Kernel k, given NAME.in and 32 invocations, wrote exactly the bytes of "
       "NAME.expected. For AMDGPU, gisel-run executes the object file. For "
       "SPIR-V, the binary runs on a Vulkan or OpenCL driver."},
      {"ratio",
       "Ours over the peer's, on the files or functions that both compile and "
       "that have the measure on both sides. The geometric mean leaves out "
       "pairs with a zero. The pooled ratio is of the sums; for memory and "
       "registers of the maxima, and for occupancy of the minima. A wrong "
       "result stays in."},
      {"isolated",
       "In a file with several functions, each is also compiled in a module of "
       "its own, where its callees only return. That gives its time and "
       "memory, and its outcome if the file fails. Its code comes from there, "
       "for all sides, unless every side has it in the whole file's output."},
      {"median and spread",
       "A time is the median of the repeats, in which the sides take turns. "
       "Its spread is the largest sample less the smallest."},
      {"interval",
       "Student's 95% confidence interval over the repeats. For a ratio, each "
       "repeat gives one geometric mean, and the interval is taken of their "
       "logarithms. It covers the noise of this machine on these files, and "
       "says nothing of other files."}};
  for (const MeasureInfo &info : getMeasures())
    definitions.emplace_back(info.title, info.definition);
  return definitions;
}

/// The 97.5th percentile of Student's distribution, to within 0.2%.
static double getStudentFactor(size_t freedom) {
  static constexpr double few[] = {12.706, 4.303, 3.182, 2.776};
  if (freedom <= std::size(few))
    return few[freedom - 1];
  double inverse = 1.0 / static_cast<double>(freedom);
  return 1.96 + inverse * (2.372 + inverse * (2.823 + inverse * 2.556));
}

std::optional<Interval> compare::getInterval(ArrayRef<double> samples) {
  if (samples.size() < 2)
    return std::nullopt;
  auto count = static_cast<double>(samples.size());
  double mean = llvm::sum_of(samples) / count, squares = 0;
  for (double sample : samples)
    squares += (sample - mean) * (sample - mean);
  double margin = getStudentFactor(samples.size() - 1) *
                  std::sqrt(squares / (count - 1) / count);
  return Interval{mean - margin, mean + margin};
}

std::optional<double> Figures::getMedian(Measure measure) const {
  std::vector<double> sorted = (*this)[measure];
  if (sorted.empty())
    return std::nullopt;
  llvm::sort(sorted);
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

std::optional<double> Figures::getSpread(Measure measure) const {
  const std::vector<double> &values = (*this)[measure];
  if (values.empty())
    return std::nullopt;
  return *llvm::max_element(values) - *llvm::min_element(values);
}

std::optional<Interval> Figures::getInterval(Measure measure) const {
  std::optional<Interval> interval = compare::getInterval((*this)[measure]);
  if (interval)
    interval->low = std::max(interval->low, 0.0);
  return interval;
}

void Figures::include(const Figures &part) {
  for (const MeasureInfo &info : getMeasures()) {
    std::optional<double> value = part.getMedian(info.measure);
    if (info.isCost() || !value)
      continue;
    std::optional<double> own = getMedian(info.measure);
    (*this)[info.measure] = {own ? pool(info.pooling, *own, *value) : *value};
  }
}

StringRef compare::getName(Outcome outcome) {
  static constexpr StringRef names[] = {"compiled", "error",   "fallback",
                                        "crash",    "timeout", "out-of-memory",
                                        "invalid"};
  return names[llvm::to_underlying(outcome)];
}

StringRef compare::getName(Stage stage) {
  static constexpr StringRef names[] = {
      "unknown",    "parser",          "before-legalizer",
      "translator", "legalizer",       "register-banks",
      "selector",   "after-legalizer", "validation"};
  return names[llvm::to_underlying(stage)];
}

StringRef compare::getName(Verdict verdict) {
  static constexpr StringRef names[] = {"unchecked", "right", "wrong",
                                        "did-not-run"};
  return names[llvm::to_underlying(verdict)];
}

std::string compare::makePrintable(StringRef text) {
  std::string result;
  while (!text.empty()) {
    const llvm::UTF8 *bytes = text.bytes_begin();
    unsigned length = llvm::getUTF8SequenceSize(bytes, text.bytes_end());
    if (length > 1 || llvm::isPrint(text.front())) {
      result += text.take_front(length);
    } else {
      result += "\\" + llvm::toHex(text.take_front());
      length = 1;
    }
    text = text.drop_front(length);
  }
  return result;
}
