//===- Options.h - The command line -----------------------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_OPTIONS_H
#define GISEL_TOOLS_GISEL_COMPARE_OPTIONS_H

#include "tools/gisel-compare/Results.h"
#include "llvm/Support/CommandLine.h"

namespace gisel::compare {
namespace cl = llvm::cl;

enum class RunLineChoice : uint8_t { First, Newest, None };

/// A further side: gisel-opt with more flags.
struct Variant {
  std::string name;
  Strings flags;
};

struct Options {
  cl::OptionCategory category{"Comparison options"};
  cl::cat listed{category};
  cl::list<std::string> inputs{
      cl::Positional, cl::OneOrMore,
      cl::desc("<files or folders> | <report.json> | <old.json> <new.json>"),
      listed};
  cl::opt<std::string> outputFolder{
      "o", cl::desc("Write the reports here (default: gisel-report)"),
      cl::value_desc("folder"), cl::init("gisel-report"), listed};
  cl::opt<std::string> only{"only", cl::desc("Take the files with such a name"),
                            cl::value_desc("regex"), listed};
  cl::opt<unsigned> every{"every", cl::desc("Take every Nth of those"),
                          cl::value_desc("N"), cl::init(1), listed};
  cl::opt<std::string> triple{"mtriple", cl::desc("Override the target triple"),
                              listed};
  cl::opt<std::string> cpu{
      "mcpu",
      cl::desc("The AMDGPU processor (default: the file's, else gfx1100)"),
      listed};
  cl::opt<RunLineChoice> runLine{
      "run-line", cl::desc("Which RUN line of a lit test gives its target"),
      cl::values(clEnumValN(RunLineChoice::First, "first", "The default"),
                 clEnumValN(RunLineChoice::Newest, "newest",
                            "That with the newest processor"),
                 clEnumValN(RunLineChoice::None, "none", "None")),
      listed};
  cl::opt<char> optLevel{"O", cl::desc("-O0, -O1, -O2 (default) or -O3"),
                         cl::Prefix, cl::init('2'), listed};
  cl::list<std::string> flags{"flag", cl::desc("Give this to every compiler"),
                              cl::value_desc("flag"), listed};
  cl::list<std::string> extraLLCs{"llc", cl::desc("Add another llc as a peer"),
                                  cl::value_desc("path"), listed};
  cl::list<std::string> variantTexts{
      "variant", cl::desc("Add gisel-opt with these flags as a side"),
      cl::value_desc("name=flags"), listed};
  cl::list<std::string> measureKeys{
      "measures", cl::CommaSeparated,
      cl::desc("What counts between two reports (default: "
               "final_instructions,vgprs,spills,occupancy)"),
      cl::value_desc("keys"), listed};
  cl::opt<double> tolerancePercent{
      "tolerance", cl::desc("By how much a measure may get worse (default: 0)"),
      cl::value_desc("percent"), listed};
  cl::opt<std::string> runnerFolder{
      "runners", cl::desc("Where gisel-run-vulkan and gisel-run-opencl are"),
      cl::value_desc("folder"), listed};
  cl::opt<unsigned> jobs{"j",
                         cl::desc("Work on N files at once (default: 1)"),
                         cl::value_desc("N"),
                         cl::Prefix,
                         cl::init(1),
                         listed};
  cl::opt<unsigned> repeats{
      "repeats", cl::desc("Take each time N times (default: 3; 0 for none)"),
      cl::value_desc("N"), cl::init(3), listed};
  cl::opt<unsigned> timeoutSeconds{
      "timeout", cl::desc("The limit for a process (default: 60)"),
      cl::value_desc("seconds"), cl::init(60), listed};
  cl::opt<unsigned> memoryMiB{
      "memory", cl::desc("The limit for a process (default: 4000)"),
      cl::value_desc("MiB"), cl::init(4000), listed};
  cl::opt<unsigned> codeLines{
      "code-lines",
      cl::desc("Show N lines of each function in the page (default: 300)"),
      cl::value_desc("N"), cl::init(300), listed};
  cl::opt<bool> timesFunctions{
      "time-functions",
      cl::desc("Time each function of a file on its own (default: true)"),
      cl::init(true), listed};
  cl::opt<bool> timesBatches{
      "batch", cl::desc("Also time each folder's files linked into one module"),
      listed};

  // `parseOptions` derives the rest.
  Strings commandLine;
  /// Whether the inputs are reports: one to print again, or two to compare.
  bool readsReports = false;
  std::vector<Variant> variants;
  /// What counts between two reports.
  std::vector<Measure> judgedMeasures;
};

Error parseOptions(int argc, char **argv, Options &options);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_OPTIONS_H
