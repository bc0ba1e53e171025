//===- Inputs.cpp - Finding the cases -------------------------------------===//

#include "tools/gisel-compare/Inputs.h"
#include "tools/gisel-compare/Modules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"

using namespace gisel;
using namespace gisel::compare;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static constexpr StringRef defaultCPU = "gfx1100";

static bool isIR(StringRef file) {
  return llvm::is_contained({".ll", ".bc"}, path::extension(file).lower());
}

static Expected<Strings> listFiles(StringRef input) {
  fs::file_status status;
  if (std::error_code code = fs::status(input, status))
    return llvm::createFileError(input, code);
  if (!fs::is_directory(status)) {
    if (!isIR(input) || !fs::is_regular_file(status))
      return llvm::createStringError("'" + input +
                                     "' is not a .ll file, a .bc file or a "
                                     "folder");
    return Strings{input.str()};
  }

  Strings files;
  std::error_code code;
  for (fs::recursive_directory_iterator entry(input, code,
                                              /*follow_symlinks=*/false),
       end;
       entry != end && !code; entry.increment(code))
    if (isIR(entry->path()) && fs::is_regular_file(entry->path()))
      files.push_back(entry->path());
  if (code)
    return llvm::createFileError(input, code);
  if (files.empty())
    return llvm::createStringError("'" + input + "' has no .ll or .bc files");
  llvm::sort(files);
  return files;
}

/// Completes `target`, which holds what a RUN line says.
static Expected<Target> findTarget(StringRef file, Target target,
                                   const Options &options) {
  if (!options.triple.empty())
    target.triple = llvm::Triple::normalize(options.triple);
  if (!options.cpu.empty())
    target = {target.triple, options.cpu, /*features=*/""};
  llvm::LLVMContext context;
  auto module = loadModule(file, target.triple, context);
  if (!module)
    return module.takeError();
  llvm::Triple triple = target.triple.empty() ? (*module)->getTargetTriple()
                                              : llvm::Triple(target.triple);
  if (triple.isSPIRV())
    return Target{triple.str(), "", ""};
  if (!triple.isAMDGCN())
    return llvm::createStringError("'" + file + "': the triple '" +
                                   triple.str() +
                                   "' is neither AMDGPU nor SPIR-V");

  StringRef cpu = target.cpu;
  for (const llvm::Function &function : **module)
    if (cpu.empty())
      cpu = function.getFnAttribute("target-cpu").getValueAsString();
  return Target{triple.str(), (cpu.empty() ? defaultCPU : cpu).str(),
                target.features};
}

static void addToGroup(std::vector<InputGroup> &groups, StringRef file,
                       const Target &target) {
  llvm::SmallString<128> parent = path::parent_path(file);
  path::remove_dots(parent);
  std::string folder = parent.empty() ? "." : parent.str().str();
  auto group = llvm::find_if(groups, [&](const InputGroup &group) {
    return group.folder == folder && group.target.triple == target.triple &&
           group.target.cpu == target.cpu &&
           group.target.features == target.features;
  });
  if (group == groups.end())
    group = groups.insert(group, {folder, target, {}});
  llvm::SmallString<128> absolute = file;
  // Without a working directory, the path as given is the best there is.
  std::ignore = fs::make_absolute(absolute);
  group->paths.emplace_back(absolute);
}

static Error addFile(std::vector<InputGroup> &groups, StringRef file,
                     const Options &options) {
  auto buffer = llvm::MemoryBuffer::getFile(file);
  StringRef text;
  if (buffer && options.runLine != RunLineChoice::None)
    text = (*buffer)->getBuffer();
  Expected<Target> target =
      findTarget(file, findRunLineTarget(text, options.runLine), options);
  if (target)
    addToGroup(groups, file, *target);
  else if (text.contains("RUN:"))
    llvm::WithColor::warning()
        << "left out " << llvm::toString(target.takeError()) << '\n';
  else
    return target.takeError();
  return Error::success();
}

Expected<std::vector<InputGroup>> compare::findInputs(const Options &options) {
  llvm::Regex only(options.only.empty() ? "^" : options.only.getValue());
  if (std::string reason; !only.isValid(reason))
    return llvm::createStringError("--only: " + reason);

  std::vector<InputGroup> groups;
  std::set<fs::UniqueID> seen;
  for (StringRef input : options.inputs) {
    Expected<Strings> files = listFiles(input);
    if (!files)
      return files.takeError();
    for (StringRef file : *files) {
      fs::UniqueID id;
      if (std::error_code code = fs::getUniqueID(file, id))
        return llvm::createFileError(file, code);
      if (!only.match(path::stem(file)) || !seen.insert(id).second ||
          (seen.size() - 1) % options.every != 0)
        continue;
      if (Error error = addFile(groups, file, options))
        return error;
    }
  }
  if (groups.empty())
    return llvm::createStringError(seen.empty() ? "no file matches --only"
                                                : "every file was left out");
  return groups;
}

CaseName compare::parseCaseName(StringRef file) {
  static const llvm::Regex gridName(
      "^([a-z]+(-[a-z]+)*)-(v([0-9]+))?((i|f|bf|p)[0-9]+)(-|$)");
  StringRef stem = path::stem(file);
  llvm::SmallVector<StringRef> parts;
  if (!gridName.match(stem, &parts))
    return {makePrintable(stem.split('-').first), std::nullopt};
  Operation operation{parts[1].str(), parts[5].str()};
  llvm::to_integer(parts[4], operation.lanes, 10);
  return {operation.opcode, operation};
}
