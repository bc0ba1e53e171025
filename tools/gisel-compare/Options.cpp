//===- Options.cpp - The command line -------------------------------------===//

#include "tools/gisel-compare/Options.h"
#include "mlir-gisel/support/CommandLine.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace gisel;
using namespace gisel::compare;
namespace cl = llvm::cl;

namespace {
struct Flags {
  cl::OptionCategory category{"Comparison options"};
  cl::cat listed{category};
  cl::list<std::string> inputs{
      cl::Positional, cl::OneOrMore,
      cl::desc("<files or folders> | <report.json> | <old.json> <new.json>"),
      listed};
  cl::opt<std::string> output{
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
  cl::list<std::string> llcs{"llc", cl::desc("Add another llc as a peer"),
                             cl::value_desc("path"), listed};
  cl::list<std::string> variants{
      "variant", cl::desc("Add gisel-opt with these flags as a side"),
      cl::value_desc("name=flags"), listed};
  cl::list<std::string> measures{
      "measures", cl::CommaSeparated,
      cl::desc("What counts between two reports (default: "
               "final_instructions,vgprs,spills,occupancy)"),
      cl::value_desc("keys"), listed};
  cl::opt<double> tolerance{
      "tolerance", cl::desc("By how much a measure may get worse (default: 0)"),
      cl::value_desc("percent"), listed};
  cl::opt<std::string> runners{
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
  cl::opt<unsigned> timeout{"timeout",
                            cl::desc("The limit for a process (default: 60)"),
                            cl::value_desc("seconds"), cl::init(60), listed};
  cl::opt<unsigned> memory{"memory",
                           cl::desc("The limit for a process (default: 4000)"),
                           cl::value_desc("MiB"), cl::init(4000), listed};
  cl::opt<unsigned> codeLines{
      "code-lines",
      cl::desc("Show N lines of each function in the page (default: 300)"),
      cl::value_desc("N"), cl::init(300), listed};
  cl::opt<bool> timeFunctions{
      "time-functions",
      cl::desc("Time each function of a file on its own (default: true)"),
      cl::init(true), listed};
  cl::opt<bool> batch{
      "batch", cl::desc("Also time each folder's files linked into one module"),
      listed};
};
} // namespace

static Error validate(const Flags &flags) {
  constexpr unsigned maxJobs = 256;
  if (flags.jobs == 0 || flags.jobs > maxJobs)
    return llvm::createStringError("-j must be from 1 to " + Twine(maxJobs));
  for (const cl::opt<unsigned> *count :
       {&flags.every, &flags.timeout, &flags.memory})
    if (*count == 0)
      return llvm::createStringError("--" + count->ArgStr +
                                     " must be at least 1");
  if (flags.optLevel < '0' || flags.optLevel > '3')
    return llvm::createStringError(
        "the optimization level must be 0, 1, 2 or 3");
  if (!flags.cpu.empty() &&
      llvm::AMDGPU::parseArchAMDGCN(flags.cpu) == llvm::AMDGPU::GK_NONE)
    return llvm::createStringError("'" + flags.cpu +
                                   "' is not an AMDGPU processor");
  if (flags.batch && flags.repeats == 0)
    return llvm::createStringError("--batch needs at least one repeat");
  if (flags.output.empty())
    return llvm::createStringError("-o needs the name of a folder");
  if (!(flags.tolerance >= 0))
    return llvm::createStringError("--tolerance must not be negative");
  return Error::success();
}

static Error addVariant(StringRef text, Options &options) {
  auto [name, flags] = text.split('=');
  if (!llvm::Regex("^[[:alnum:]][[:alnum:]_.+-]*$").match(name) ||
      !text.contains('='))
    return llvm::createStringError("--variant takes NAME=FLAGS, with letters, "
                                   "digits and _.+- in the name, not '" +
                                   text + "'");
  if (llvm::Regex("^(ours|(globalisel|selectiondag|llvm-spirv)(-[0-9]+)?)$")
          .match(name) ||
      llvm::any_of(options.variants, [name = name](const Variant &other) {
        return other.name == name;
      }))
    return llvm::createStringError("there is already a side '" + name + "'");
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(flags, saver, words);
  options.variants.push_back({name.str(), Strings(words.begin(), words.end())});
  return Error::success();
}

/// Takes the inputs as reports, if that is what they are.
static Error findReports(const Flags &flags, Options &options) {
  size_t count = llvm::count_if(options.inputs, [](StringRef path) {
    return path.ends_with_insensitive(".json");
  });
  if (count > 2 || (count && count != options.inputs.size()))
    return llvm::createStringError(
        "give one report to print or two to compare, and no other input");
  if (count)
    options.reports = std::exchange(options.inputs, {});
  for (const cl::Option *flag :
       llvm::make_second_range(cl::getRegisteredOptions())) {
    bool judges = llvm::is_contained(
        {flags.measures.ArgStr, flags.tolerance.ArgStr}, flag->ArgStr);
    if (flag->getNumOccurrences() &&
        (judges ? count != 2 : count == 2 || (count && flag != &flags.output)))
      return llvm::createStringError(
          "'" + flag->ArgStr + "' is an option " +
          (judges ? "only for two reports"
                  : "for compiling files, not for reports"));
  }
  // A stored report has no code, so its page must not replace one that has.
  if (count && !flags.output.getNumOccurrences())
    options.outputFolder.clear();

  options.tolerance = flags.tolerance / 100;
  options.namesMeasures = !flags.measures.empty();
  if (flags.measures.empty())
    options.judgedMeasures = {Measure::FinalInstructions, Measure::VGPRs,
                              Measure::Spills, Measure::Occupancy};
  for (StringRef key : flags.measures) {
    const MeasureInfo *info = llvm::find_if(
        getMeasures(), [&](const MeasureInfo &own) { return own.key == key; });
    if (info == getMeasures().end())
      return llvm::createStringError("there is no measure '" + key + "'");
    options.judgedMeasures.push_back(info->measure);
  }
  return Error::success();
}

Expected<Options> compare::parseOptions(int argc, char **argv) {
  static Flags flags;
  cl::HideUnrelatedOptions(flags.category);
  mlir::gmir::setVersionPrinter();
  cl::ParseCommandLineOptions(
      argc, argv, "gisel-compare: compares our legalizer with LLVM's\n");
  if (Error error = validate(flags))
    return error;

  Options options;
  options.commandLine.assign(argv, argv + argc);
  options.inputs = flags.inputs;
  options.only = flags.only;
  options.every = flags.every;
  options.outputFolder = flags.output;
  options.triple = flags.triple;
  options.cpu = flags.cpu;
  options.runLine = flags.runLine;
  options.flags = {std::string("-O") + flags.optLevel.getValue()};
  llvm::append_range(options.flags, flags.flags);
  options.extraLLCs = flags.llcs;
  options.runnerFolder = flags.runners;
  options.jobs = flags.jobs;
  options.repeats = flags.repeats;
  options.timeoutSeconds = flags.timeout;
  options.memoryMiB = flags.memory;
  options.codeLines = flags.codeLines;
  options.timesFunctions = flags.timeFunctions;
  options.timesBatches = flags.batch;
  for (StringRef variant : flags.variants)
    if (Error error = addVariant(variant, options))
      return error;
  if (Error error = findReports(flags, options))
    return error;
  return options;
}
