//===- Options.cpp - The command line -------------------------------------===//

#include "tools/gisel-compare/Options.h"
#include "mlir-gisel/support/CommandLine.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace gisel;
using namespace gisel::compare;
namespace cl = llvm::cl;

namespace {
struct Flags {
  cl::OptionCategory category{"Comparison options"};
  cl::cat listed{category};
  cl::list<std::string> inputs{cl::Positional, cl::OneOrMore,
                               cl::desc("<files or folders>"), listed};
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
  return options;
}
