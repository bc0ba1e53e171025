//===- Options.cpp - The command line -------------------------------------===//

#include "tools/gisel-compare/Options.h"
#include "mlir-gisel/support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace gisel;
using namespace gisel::compare;

static Error validate(const Options &options) {
  constexpr unsigned maxJobs = 256;
  if (options.jobs == 0 || options.jobs > maxJobs)
    return llvm::createStringError("-j must be from 1 to " + Twine(maxJobs));
  for (const cl::opt<unsigned> *count :
       {&options.every, &options.timeoutSeconds, &options.memoryMiB})
    if (*count == 0)
      return llvm::createStringError("--" + count->ArgStr +
                                     " must be at least 1");
  if (options.optLevel < '0' || options.optLevel > '3')
    return llvm::createStringError(
        "the optimization level must be 0, 1, 2 or 3");
  if (!options.cpu.empty() &&
      llvm::AMDGPU::parseArchAMDGCN(options.cpu) == llvm::AMDGPU::GK_NONE)
    return llvm::createStringError("'" + options.cpu +
                                   "' is not an AMDGPU processor");
  if (options.timesBatches && options.repeats == 0)
    return llvm::createStringError("--batch needs at least one repeat");
  if (options.outputFolder.empty())
    return llvm::createStringError("-o needs the name of a folder");
  if (!(options.tolerancePercent >= 0))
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
static Error findReports(Options &options) {
  size_t count = llvm::count_if(options.inputs, [](StringRef path) {
    return path.ends_with_insensitive(".json");
  });
  if (count > 2 || (count && count != options.inputs.size()))
    return llvm::createStringError(
        "give one report to print or two to compare, and no other input");
  options.readsReports = count != 0;
  for (const cl::Option *flag :
       llvm::make_second_range(cl::getRegisteredOptions())) {
    bool judges = llvm::is_contained(
        {options.measureKeys.ArgStr, options.tolerancePercent.ArgStr},
        flag->ArgStr);
    if (flag->getNumOccurrences() &&
        (judges ? count != 2
                : count == 2 || (count && flag != &options.outputFolder)))
      return llvm::createStringError(
          "'" + flag->ArgStr + "' is an option " +
          (judges ? "only for two reports"
                  : "for compiling files, not for reports"));
  }

  if (options.measureKeys.empty())
    options.judgedMeasures = {Measure::FinalInstructions, Measure::VGPRs,
                              Measure::Spills, Measure::Occupancy};
  for (StringRef key : options.measureKeys) {
    const MeasureInfo *info = llvm::find_if(
        getMeasures(), [&](const MeasureInfo &own) { return own.key == key; });
    if (info == getMeasures().end())
      return llvm::createStringError("there is no measure '" + key + "'");
    options.judgedMeasures.push_back(info->measure);
  }
  return Error::success();
}

Error compare::parseOptions(int argc, char **argv, Options &options) {
  cl::HideUnrelatedOptions(options.category);
  mlir::gmir::setVersionPrinter();
  cl::ParseCommandLineOptions(
      argc, argv, "gisel-compare: compares our legalizer with LLVM's\n");
  if (Error error = validate(options))
    return error;

  options.commandLine.assign(argv, argv + argc);
  for (StringRef variant : options.variantTexts)
    if (Error error = addVariant(variant, options))
      return error;
  return findReports(options);
}
