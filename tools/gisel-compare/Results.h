//===- Results.h - What a comparison finds ----------------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_RESULTS_H
#define GISEL_TOOLS_GISEL_COMPARE_RESULTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLForwardCompat.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace gisel::compare {
using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::raw_ostream;
using llvm::StringRef;
using llvm::Twine;
using Strings = std::vector<std::string>;

enum class Measure : uint8_t {
  LegalizerTime,
  TotalTime,
  WallTime,
  PeakMemory,
  Rewrites,
  LegalInstructions,
  FinalInstructions,
  AllInstructions,
  VGPRs,
  SGPRs,
  Spills,
  Occupancy,
  ExecutedScalar,
  ExecutedVector
};
constexpr size_t numMeasures = llvm::to_underlying(Measure::ExecutedVector) + 1;

/// How the values of several functions or files become one.
enum class Pooling : uint8_t { Sum, Maximum, Minimum };
double pool(Pooling pooling, double left, double right);

struct MeasureInfo {
  Measure measure;
  StringRef key;
  StringRef title;
  Pooling pooling;
  StringRef definition;

  bool isTime() const { return measure <= Measure::WallTime; }
  /// Whether it belongs to a process, as opposed to the code that comes out.
  bool isCost() const { return measure <= Measure::PeakMemory; }
  bool isWorse(double value, double other) const {
    return measure == Measure::Occupancy ? value < other : value > other;
  }
};
ArrayRef<MeasureInfo> getMeasures();
inline const MeasureInfo &getInfo(Measure measure) {
  return getMeasures()[llvm::to_underlying(measure)];
}

/// Where the true mean lies, with a confidence of 95%.
struct Interval {
  double low, high;
};
/// Student's interval for the mean of `samples`. It needs two.
std::optional<Interval> getInterval(ArrayRef<double> samples);

/// The samples of each measure. Only times have more than one.
class Figures {
public:
  void add(Measure measure, double value) { (*this)[measure].push_back(value); }
  std::vector<double> &operator[](Measure measure) {
    return samples[llvm::to_underlying(measure)];
  }
  const std::vector<double> &operator[](Measure measure) const {
    return samples[llvm::to_underlying(measure)];
  }
  std::optional<double> getMedian(Measure measure) const;
  /// The largest sample less the smallest.
  std::optional<double> getSpread(Measure measure) const;
  /// That of the samples, which are never negative.
  std::optional<Interval> getInterval(Measure measure) const;
  /// Pools the code measures of `part` into these.
  void include(const Figures &part);

private:
  std::array<std::vector<double>, numMeasures> samples;
};

enum class Outcome : uint8_t {
  Compiled,
  Error,
  Fallback,
  Crash,
  Timeout,
  OutOfMemory,
  Invalid
};
StringRef getName(Outcome outcome);

enum class Stage : uint8_t {
  Unknown,
  Parser,
  BeforeLegalizer,
  Translator,
  Legalizer,
  RegisterBanks,
  Selector,
  AfterLegalizer,
  Validation
};
StringRef getName(Stage stage);

/// How a compilation ended. The stage and the message are a failure's.
struct Ending {
  Outcome outcome = Outcome::Compiled;
  Stage stage = Stage::Unknown;
  std::string message = {};

  bool compiled() const { return outcome == Outcome::Compiled; }
};

enum class Verdict : uint8_t { Unchecked, Right, Wrong, DidNotRun };
StringRef getName(Verdict verdict);

struct Check {
  Verdict verdict = Verdict::Unchecked;
  /// What was run, or why nothing was.
  std::string detail = {};
  /// The instructions that ran.
  Figures figures = {};
};

/// What one side made of one file or function.
struct Result {
  Ending ending;
  Check check;
  Figures figures;
  std::string code;

  /// Whether it does not compile, or is not right where it was run.
  bool fails() const {
    return !ending.compiled() || check.verdict > Verdict::Right;
  }
  /// The outcome of a failure, or else the verdict.
  StringRef getStatus() const {
    return ending.compiled() ? getName(check.verdict) : getName(ending.outcome);
  }
};

struct Subject {
  std::string name;
  /// In LLVM IR instructions.
  uint64_t size = 0;
  /// One for each side of the group, ours first.
  std::vector<Result> results;
};

/// A cell of the heat map. A scalar has no lanes.
struct Operation {
  std::string opcode;
  std::string element;
  unsigned lanes = 0;

  bool operator<(const Operation &other) const {
    return std::tie(opcode, element, lanes) <
           std::tie(other.opcode, other.element, other.lanes);
  }
};

struct FunctionRecord : Subject {
  /// Whether its code comes from a module that holds only this function.
  bool isIsolated = false;
  std::set<Operation> operations;
};

struct FileRecord : Subject {
  std::string family;
  std::vector<FunctionRecord> functions;
};

/// The functions that ours and one peer both compile, linked into one module.
struct Batch {
  size_t peer = 0;
  size_t numFiles = 0;
  Result ours, theirs;
};

struct SideRecord {
  std::string name;
  std::string command;
  /// Whether it is gisel-opt: the first side, or a variant.
  bool isOurs = false;
};

/// The files of one folder that are for one target.
struct Group {
  std::string folder;
  std::string target;
  std::vector<SideRecord> sides;
  std::vector<FileRecord> files;
  std::vector<Batch> batches;

  bool isSPIRV() const { return StringRef(target).starts_with("spir"); }
};

struct ToolRecord {
  std::string name;
  std::string path;
  std::string version;
};

struct Report {
  /// How the comparison was run, as names and values.
  std::vector<std::pair<std::string, std::string>> settings;
  std::vector<ToolRecord> tools;
  std::vector<Group> groups;
};

/// Goes up when a key of the JSON is removed or changes its meaning.
constexpr int formatVersion = 1;

/// The terms of a report, each with its meaning.
std::vector<std::pair<StringRef, StringRef>> getDefinitions();

/// Makes `text` one line of valid UTF-8, by writing other bytes as `\XX`. All
/// text in a report has been through this.
std::string makePrintable(StringRef text);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_RESULTS_H
