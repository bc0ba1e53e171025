//===- Bench.cpp - Measuring the sides on one module ----------------------===//

#include "tools/gisel-compare/Bench.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace gisel;
using namespace gisel::compare;

Bench::Compilation Bench::run(const Side &side, StringRef input,
                              ArrayRef<std::string> flags) {
  std::string outputPath = launcher.getFreshPath("output");
  Strings command = side.command;
  llvm::append_range(command, flags);
  llvm::append_values(command, input.str(), "-o", outputPath);
  Compilation compilation{
      launcher.run(command, timeoutSeconds), {}, readFile(outputPath)};
  // A file's name must not be read as a message.
  for (size_t at = 0;
       (at = compilation.log.find(input, at)) != std::string::npos;
       at += std::size("input") - 1)
    compilation.log.replace(at, input.size(), "input");
  compilation.ending = parseEnding(compilation, side.isOurs);
  if (compilation.ending.compiled() && compilation.output.empty())
    compilation.ending = {Outcome::Error, Stage::Unknown, "wrote no output"};
  return compilation;
}

Trial Bench::startTrial(const Compilation &object) {
  Trial trial;
  trial.ending = object.ending;
  if (trial.ending.compiled())
    trial.costs.add(Measure::PeakMemory, object.peakMiB);
  return trial;
}

Stage Bench::locateFailure(const Side &side, StringRef input,
                           const Ending &ending) {
  for (const Checkpoint &checkpoint : side.checkpoints) {
    Compilation attempt = run(side, input, checkpoint.flag);
    if (attempt.kind == Exit::NotStarted ||
        StringRef(attempt.log).contains("Unknown command line argument"))
      return Stage::Unknown;
    const Ending &early = attempt.ending;
    if (early.compiled())
      continue;
    // A failure of another kind may be the fault of stopping there.
    if (early.outcome != ending.outcome)
      return Stage::Unknown;
    bool isRefusedByUs = side.isOurs && early.outcome == Outcome::Error &&
                         checkpoint.stage == Stage::BeforeLegalizer;
    return isRefusedByUs ? Stage::Translator : checkpoint.stage;
  }
  return Stage::AfterLegalizer;
}

Ending Bench::validate(StringRef binary, bool hasEntryPoint) {
  if (tools.spirvVal.empty())
    return {};
  Strings command = {tools.spirvVal, launcher.store("module.spv", binary)};
  // Vulkan's own rules allow no libraries.
  if (target.isVulkan() && hasEntryPoint)
    llvm::append_values(command, "--target-env",
                        StringRef(target.triple).contains("vulkan1.2")
                            ? "vulkan1.2"
                            : "vulkan1.3");
  Execution validation = launcher.run(command, timeoutSeconds);
  if (validation.succeeded())
    return {};
  return {Outcome::Invalid, Stage::Validation, describeFailure(validation)};
}

/// Adds the measures of the legal form to `listing`.
void Bench::readLegalForm(const Side &side, StringRef input, Listing &listing) {
  const Checkpoint &last = side.checkpoints.back();
  if (last.stage != Stage::Legalizer)
    return;
  std::string countsPath = launcher.getFreshPath("rewrites.json");
  Strings flags = {last.flag};
  if (side.isOurs)
    flags.push_back("--rewrite-counts=" + countsPath);
  Compilation legal = run(side, input, flags);
  if (!legal.ending.compiled())
    return;
  if (side.isOurs && target.isSPIRV())
    parseLegalGMIR(legal.output, listing);
  else
    parseLegalMIR(legal.output, listing);
  if (side.isOurs)
    parseRewriteCounts(readFile(countsPath), listing);
}

static std::string withExtension(StringRef path, StringRef extension) {
  llvm::SmallString<128> result = path;
  llvm::sys::path::replace_extension(result, extension);
  return std::string(result);
}

Check Bench::check(StringRef input, StringRef program) {
  std::string inPath = withExtension(input, "in");
  std::string expectedPath = withExtension(input, "expected");
  if (!llvm::sys::fs::exists(expectedPath) || !llvm::sys::fs::exists(inPath))
    return {Verdict::Unchecked, "no .in and .expected files"};
  const std::string &runner = !target.isSPIRV()   ? tools.giselRun
                              : target.isVulkan() ? tools.vulkanRunner
                                                  : tools.openCLRunner;
  if (runner.empty())
    return {Verdict::Unchecked, "no program to run it was found"};

  std::string expected = readFile(expectedPath);
  std::string resultPath = launcher.getFreshPath("result");
  Strings command = {
      runner,
      launcher.store(target.isSPIRV() ? "module.spv" : "module.o", program),
      checkedKernel.str(),
      "32",
      target.isSPIRV() ? "1" : "32",
      "in:" + inPath,
      "out:" + std::to_string(expected.size()) + ":" + resultPath};
  if (!target.isSPIRV())
    command.push_back("--count");
  Execution execution = launcher.run(command, timeoutSeconds);
  constexpr int noDeviceStatus = 77;
  if (execution.status == noDeviceStatus)
    return {Verdict::Unchecked, describeFailure(execution)};
  if (!execution.succeeded())
    return {Verdict::DidNotRun, describeFailure(execution)};
  std::string detail =
      (Twine(target.isSPIRV() ? "the binary, run by " : "the object, run by ") +
       llvm::sys::path::filename(runner))
          .str();
  if (readFile(resultPath) != expected)
    return {Verdict::Wrong, detail};
  return {Verdict::Right, detail, parseExecutedCounts(execution.log)};
}

Trial Bench::examine(const Side &side, StringRef input) {
  Compilation object = run(side, input, side.emit("obj"));
  Trial trial = startTrial(object);
  if (!trial.ending.compiled()) {
    if (trial.ending.stage == Stage::Unknown)
      trial.ending.stage = locateFailure(side, input, trial.ending);
    return trial;
  }

  std::string assembly = run(side, input, side.emit("asm")).output;
  if (target.isSPIRV()) {
    Ending validated =
        validate(object.output, StringRef(assembly).contains("OpEntryPoint "));
    if (!validated.compiled())
      return {validated, {}, {}, {}};
    parseSPIRVAssembly(assembly, trial.listing);
  } else {
    parseAMDGPUAssembly(assembly, trial.listing);
  }
  readLegalForm(side, input, trial.listing);
  trial.check = check(input, object.output);
  return trial;
}

void Bench::time(StringRef input, unsigned repeats, Trials &trials) {
  // The sides take turns, so that a change in the machine's load hits them all.
  for (unsigned repeat = 0; repeat < repeats; ++repeat) {
    for (auto [side, trial] : llvm::zip_equal(sides, trials)) {
      if (!trial.ending.compiled())
        continue;
      // The timers cost time themselves, so the total is taken without them.
      Compilation plain = run(side, input, side.emit("obj"));
      if (!plain.ending.compiled())
        continue;
      trial.costs.add(Measure::TotalTime, plain.cpuMilliseconds);
      trial.costs.add(Measure::WallTime, plain.wallMilliseconds);
      Compilation timed = run(side, input, {side.emit("obj"), "-time-passes"});
      if (std::optional<double> time = parseTimers(timed.log, side.timers))
        trial.costs.add(Measure::LegalizerTime, *time);
    }
  }
}

Trials Bench::compile(StringRef input, unsigned repeats) {
  Trials trials;
  for (const Side &side : sides)
    trials.push_back(startTrial(run(side, input, side.emit("obj"))));
  time(input, repeats, trials);
  return trials;
}

Trials Bench::examine(StringRef input, unsigned repeats) {
  Trials trials;
  for (const Side &side : sides)
    trials.push_back(examine(side, input));
  time(input, repeats, trials);
  return trials;
}
