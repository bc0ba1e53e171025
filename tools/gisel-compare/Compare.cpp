//===- Compare.cpp - A whole comparison -----------------------------------===//

#include "tools/gisel-compare/Compare.h"
#include "tools/gisel-compare/Bench.h"
#include "tools/gisel-compare/Formats.h"
#include "tools/gisel-compare/Statistics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/ThreadPool.h"
#include "llvm/TargetParser/Host.h"
#include <atomic>
#include <ctime>
#include <mutex>

using namespace gisel;
using namespace gisel::compare;

using Launchers = std::vector<std::unique_ptr<Launcher>>;
using Task = std::function<Error(Launcher &)>;

static void showProgress(StringRef what, size_t done, size_t total) {
  if (!llvm::errs().is_displayed())
    return;
  constexpr size_t width = 40;
  size_t filled = width * done / total;
  llvm::errs() << "\r[" << std::string(filled, '#')
               << std::string(width - filled, '.') << "] " << done << '/'
               << total << ' ' << what;
}

/// Gives each launcher a thread, and stops at the first error.
static Error runTasks(ArrayRef<Task> tasks, const Launchers &launchers,
                      StringRef what) {
  if (tasks.empty())
    return Error::success();
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  size_t done = 0;
  std::string failure;
  auto work = [&](Launcher &launcher) {
    for (size_t index = next++; index < tasks.size(); index = next++) {
      std::string message = llvm::toString(tasks[index](launcher));
      std::scoped_lock lock(mutex);
      if (failure.empty())
        failure = message.empty() ? launcher.getFault().str() : message;
      if (!failure.empty())
        return;
      showProgress(what, ++done, tasks.size());
    }
  };

  showProgress(what, 0, tasks.size());
  llvm::DefaultThreadPool threads(llvm::hardware_concurrency(launchers.size()));
  for (const std::unique_ptr<Launcher> &launcher : launchers)
    threads.async([&work, &launcher] { work(*launcher); });
  threads.wait();
  if (llvm::errs().is_displayed())
    llvm::errs() << '\n';
  return failure.empty() ? Error::success() : llvm::createStringError(failure);
}

static std::string quoteCommand(ArrayRef<std::string> command) {
  std::string text;
  llvm::raw_string_ostream os(text);
  llvm::interleave(
      command, os,
      [&](StringRef word) { llvm::sys::printArg(os, word, /*Quote=*/false); },
      " ");
  return makePrintable(text);
}

static void recordSettings(const Options &options, Report &report) {
  std::time_t now = std::time(nullptr);
  char date[sizeof "2000-01-01T00:00:00Z"];
  std::strftime(date, sizeof date, "%FT%TZ", std::gmtime(&now));
  report.settings = {{"command", quoteCommand(options.commandLine)},
                     {"date", date},
                     {"host", llvm::sys::getProcessTriple() + " " +
                                  llvm::sys::getHostCPUName().str()},
                     {"jobs", llvm::utostr(options.jobs)},
                     {"repeats", llvm::utostr(options.repeats)},
                     {"timeout_seconds", llvm::utostr(options.timeoutSeconds)},
                     {"memory_mib", llvm::utostr(options.memoryMiB)}};
  // These choose the drivers that run SPIR-V.
  for (const char *name : {"VK_ICD_FILENAMES", "OCL_ICD_VENDORS"})
    if (std::optional<std::string> value = llvm::sys::Process::GetEnv(name))
      report.settings.emplace_back(name, makePrintable(*value));
}

/// The part of a file that ours and `peer` both compile.
static std::optional<BatchMember>
findShare(StringRef path, const FileRecord &file, size_t peer) {
  BatchMember member{path.str(), {}};
  if (bothCompile(file, peer))
    return member;
  for (auto [place, function] : llvm::enumerate(file.functions))
    if (!bothCompile(function, peer))
      member.omitted.push_back(place);
  // If no function is at fault, leaving none out would not help.
  if (member.omitted.empty() || member.omitted.size() == file.functions.size())
    return std::nullopt;
  return member;
}

namespace {
/// Fills in the record of one group.
class GroupRun {
public:
  GroupRun(const Options &options, const Toolchain &tools,
           const InputGroup &inputs, Group &group)
      : options(options), tools(tools), inputs(inputs), group(group),
        sides(getSides(tools, inputs.target, options)) {
    const Target &target = inputs.target;
    group.folder = makePrintable(inputs.folder);
    group.target = makePrintable(
        StringRef(target.triple + " " + target.cpu + " " + target.features)
            .rtrim());
    for (const Side &side : sides)
      group.sides.push_back(
          {side.name, quoteCommand(side.command), side.isOurs});
    group.files.resize(inputs.paths.size());
  }

  void addFileTasks(std::vector<Task> &tasks) {
    for (size_t index = 0; index < inputs.paths.size(); ++index)
      tasks.emplace_back([this, index](Launcher &launcher) {
        return compareFile(getBench(launcher), inputs.paths[index])
            .moveInto(group.files[index]);
      });
  }

  /// The files must have their results.
  void addBatchTasks(std::vector<Task> &tasks) {
    for (size_t peer = 1; peer < sides.size(); ++peer) {
      std::vector<BatchMember> members;
      for (auto [path, file] : llvm::zip_equal(inputs.paths, group.files))
        if (std::optional<BatchMember> member = findShare(path, file, peer))
          members.push_back(*member);
      if (members.empty())
        continue;
      size_t index = group.batches.size();
      group.batches.emplace_back();
      tasks.emplace_back([this, index, members, peer](Launcher &launcher) {
        group.batches[index] = compareBatch(getBench(launcher), members, peer);
        return Error::success();
      });
    }
  }

private:
  Bench getBench(Launcher &launcher) const {
    return {launcher, options, tools, inputs.target, sides};
  }

  const Options &options;
  const Toolchain &tools;
  const InputGroup &inputs;
  Group &group;
  std::vector<Side> sides;
};
} // namespace

static Expected<Report> measure(const Options &options, const Toolchain &tools,
                                ArrayRef<InputGroup> inputs,
                                const Launchers &launchers) {
  Report report;
  recordSettings(options, report);
  report.tools = tools.describe(*launchers.front());
  report.groups.resize(inputs.size());
  std::vector<GroupRun> runs;
  for (auto [input, group] : llvm::zip_equal(inputs, report.groups))
    runs.emplace_back(options, tools, input, group);

  std::vector<Task> files, batches;
  for (GroupRun &run : runs)
    run.addFileTasks(files);
  if (Error error = runTasks(files, launchers, "files"))
    return error;
  if (options.timesBatches)
    for (GroupRun &run : runs)
      run.addBatchTasks(batches);
  if (Error error = runTasks(batches, launchers, "batches"))
    return error;
  return report;
}

/// A mistake in a variant's flags would else count as a failure of each file.
static Error checkVariants(const Options &options, const Toolchain &tools,
                           const Target &target, Launcher &launcher) {
  std::vector<Side> sides = getSides(tools, target, options);
  for (Side &side :
       llvm::MutableArrayRef(sides).slice(1, options.variants.size())) {
    llvm::append_values(side.command, "-x", "ir", "--emit=legal", "/dev/null");
    if (Execution run = launcher.run(side.command, options.timeoutSeconds);
        !run.succeeded())
      return llvm::createStringError(
          "the variant '" + side.name +
          "' fails on an empty file: " + StringRef(run.log).split('\n').first);
  }
  return Error::success();
}

Expected<bool> compare::runOnReports(const Options &options) {
  std::vector<Report> reports;
  for (StringRef path : options.inputs)
    if (Error error = readReport(path).moveInto(reports.emplace_back()))
      return error;
  if (reports.size() == 2)
    return printRegressions(reports.front(), reports.back(), options,
                            llvm::outs());
  // A stored report has no code, so its page must not replace one that has.
  if (options.outputFolder.getNumOccurrences()) {
    if (llvm::sys::fs::equivalent(options.outputFolder + "/report.json",
                                  options.inputs.front()))
      return llvm::createStringError(
          "-o would overwrite the report and its page; name another folder");
    if (Error error = checkOutputFolder(options.outputFolder))
      return error;
    if (Error error = writeReports(reports.front(), options.outputFolder))
      return error;
  }
  writeText(reports.front(), llvm::outs());
  return false;
}

Error compare::runComparison(const Options &options) {
  Expected<Toolchain> tools = Toolchain::find(options);
  if (!tools)
    return tools.takeError();
  if (Error error = checkOutputFolder(options.outputFolder))
    return error;
  Launchers launchers(options.jobs);
  for (std::unique_ptr<Launcher> &launcher : launchers)
    if (Error error = Launcher::create(options.memoryMiB).moveInto(launcher))
      return error;
  Launcher::catchInterrupts();

  Expected<std::vector<InputGroup>> inputs = findInputs(options);
  if (!inputs)
    return inputs.takeError();
  for (const InputGroup &group : *inputs)
    if (Error error =
            checkVariants(options, *tools, group.target, *launchers.front()))
      return error;
  Expected<Report> report = measure(options, *tools, *inputs, launchers);
  if (!report)
    return report.takeError();
  // The files come first: a closed pipe must not cost the results.
  Error written = writeReports(*report, options.outputFolder);
  launchers.clear();
  writeText(*report, llvm::outs());
  return written;
}
