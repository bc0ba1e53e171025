//===- Toolchain.cpp - The programs and their command lines ---------------===//

#include "tools/gisel-compare/Toolchain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace gisel;
using namespace gisel::compare;
namespace sys = llvm::sys;

/// Looks on PATH if there are no `folders`.
static std::string findProgram(StringRef name,
                               ArrayRef<StringRef> folders = {}) {
  llvm::ErrorOr<std::string> path = sys::findProgramByName(name, folders);
  return path && sys::fs::can_execute(*path) ? *path : "";
}

Expected<Toolchain> Toolchain::find(const Options &options) {
  static int anchor;
  std::string self =
      sys::fs::getMainExecutable(options.commandLine.front().c_str(), &anchor);
  StringRef ownFolder = sys::path::parent_path(self);

  Toolchain tools;
  tools.giselOpt = findProgram("gisel-opt", ownFolder);
  if (tools.giselOpt.empty())
    return llvm::createStringError("there is no gisel-opt in '" + ownFolder +
                                   "'");
  Strings llcs = {GISEL_LLC};
  llvm::append_range(llcs, options.extraLLCs);
  for (StringRef llc : llcs) {
    tools.llcs.push_back(llc.empty() ? "" : findProgram(llc));
    if (tools.llcs.back().empty())
      return llvm::createStringError("'" + llc + "' is not a program");
  }

  if (!options.runnerFolder.empty() &&
      !sys::fs::is_directory(options.runnerFolder))
    return llvm::createStringError("'" + options.runnerFolder +
                                   "' is not a folder");
  auto findRunner = [&](StringRef name) {
    if (!options.runnerFolder.empty())
      return findProgram(name, StringRef(options.runnerFolder));
    // The second is where a build tree has them.
    std::string testFolder =
        (sys::path::parent_path(ownFolder) + "/test/bin").str();
    std::string path = findProgram(name, {ownFolder, testFolder});
    return path.empty() ? findProgram(name) : path;
  };
  tools.giselRun = findProgram("gisel-run", ownFolder);
  tools.vulkanRunner = findRunner("gisel-run-vulkan");
  tools.openCLRunner = findRunner("gisel-run-opencl");
  tools.spirvVal = findProgram("spirv-val");
  return tools;
}

/// Tells the peers of the second llc, and of later ones, from the first's.
static std::string getSuffix(size_t llcIndex) {
  return llcIndex == 0 ? "" : "-" + std::to_string(llcIndex + 1);
}

static std::string askVersion(Launcher &launcher, const std::string &program) {
  constexpr unsigned timeoutSeconds = 10;
  Execution run = launcher.run({program, "--version"}, timeoutSeconds);
  if (run.succeeded())
    for (StringRef line : llvm::split(run.log, '\n'))
      if (llvm::any_of(line, llvm::isDigit))
        return makePrintable(line.trim());
  return "unknown";
}

std::vector<ToolRecord> Toolchain::describe(Launcher &launcher) const {
  std::vector<ToolRecord> records;
  auto add = [&](const Twine &name, StringRef path, const Twine &version) {
    if (!path.empty())
      records.push_back({name.str(), makePrintable(path), version.str()});
  };
  StringRef ours = "mlir-gisel " GISEL_VERSION;
  add("gisel-opt", giselOpt, ours + ", " + askVersion(launcher, giselOpt));
  for (auto [index, llc] : llvm::enumerate(llcs))
    add("llc" + getSuffix(index), llc, askVersion(launcher, llc));
  add("gisel-run", giselRun, ours);
  add("gisel-run-vulkan", vulkanRunner, ours);
  add("gisel-run-opencl", openCLRunner, ours);
  if (!spirvVal.empty())
    add("spirv-val", spirvVal, askVersion(launcher, spirvVal));
  return records;
}

static Side getOurSide(const std::string &giselOpt, const Target &target) {
  std::string legalFlag = target.isSPIRV() ? "--emit=legal" : "--emit=mir";
  return {
      "ours",
      /*isOurs=*/true,
      {giselOpt},
      {{Stage::BeforeLegalizer, "--emit=gmir"}, {Stage::Legalizer, legalFlag}},
      {"gmir Legalizer"}};
}

static Side getGlobalISelSide(std::string name, Strings command) {
  return {std::move(name),
          /*isOurs=*/false,
          std::move(command),
          {{Stage::BeforeLegalizer, "-stop-before=irtranslator"},
           {Stage::Translator, "-stop-after=irtranslator"},
           {Stage::BeforeLegalizer, "-stop-before=legalizer"},
           {Stage::Legalizer, "-stop-after=legalizer"}},
          {"Legalizer"}};
}

/// Its legalizer is inside the selector's pass, so no flag stops between them.
static Side getSelectionDAGSide(std::string name, const std::string &llc) {
  return {std::move(name),
          /*isOurs=*/false,
          {llc, "-global-isel=0"},
          {{Stage::BeforeLegalizer, "-stop-before=amdgpu-isel"},
           {Stage::Selector, "-stop-after=amdgpu-isel"}},
          {"Type Legalization", "Type Legalization 2", "Vector Legalization",
           "DAG Legalization"}};
}

std::vector<Side> compare::getSides(const Toolchain &tools,
                                    const Target &target,
                                    const Options &options) {
  std::vector<Side> sides = {getOurSide(tools.giselOpt, target)};
  for (const Variant &variant : options.variants)
    sides.emplace_back(getOurSide(tools.giselOpt, target)).name = variant.name;
  for (auto [index, llc] : llvm::enumerate(tools.llcs)) {
    std::string suffix = getSuffix(index);
    if (target.isSPIRV()) {
      sides.push_back(getGlobalISelSide("llvm-spirv" + suffix, {llc}));
      continue;
    }
    sides.push_back(getGlobalISelSide(
        "globalisel" + suffix, {llc, "-global-isel", "-global-isel-abort=1"}));
    sides.push_back(getSelectionDAGSide("selectiondag" + suffix, llc));
  }
  for (Side &side : sides) {
    side.command.push_back("-mtriple=" + target.triple);
    if (!target.cpu.empty())
      side.command.push_back("-mcpu=" + target.cpu);
    if (!target.features.empty())
      side.command.push_back("-mattr=" + target.features);
    side.command.push_back(std::string("-O") + options.optLevel.getValue());
    llvm::append_range(side.command, options.flags);
  }
  // gisel-opt takes the last of a flag that is given twice.
  for (auto [side, variant] :
       llvm::zip(llvm::drop_begin(sides), options.variants))
    llvm::append_range(side.command, variant.flags);
  return sides;
}
