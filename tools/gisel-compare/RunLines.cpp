//===- RunLines.cpp - The targets that a lit test names -------------------===//

#include "tools/gisel-compare/Inputs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace gisel;
using namespace gisel::compare;

static Strings findCommands(StringRef text) {
  Strings commands;
  bool continues = false;
  for (StringRef line : llvm::split(text, '\n')) {
    auto [lead, command] = line.split("RUN:");
    if (command.empty() || !lead.trim("; \t\xEF\xBB\xBF").empty())
      continue;
    if (!continues)
      commands.emplace_back();
    command = command.trim();
    continues = command.consume_back("\\");
    commands.back() += (command + " ").str();
  }
  return commands;
}

static std::optional<Target> parseCall(StringRef command) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(command.split('|').first, saver, words);
  if (words.empty() || StringRef(words.front()) != "llc")
    return std::nullopt;

  Target target;
  Strings features;
  for (size_t i = 1; i < words.size(); ++i) {
    auto [flag, value] = StringRef(words[i]).ltrim('-').split('=');
    if (value.empty() && i + 1 < words.size())
      value = words[i + 1];
    if (flag == "mtriple" || (flag == "march" && target.triple.empty()))
      target.triple = llvm::Triple::normalize(value);
    else if (flag == "mcpu")
      target.cpu = value;
    else if (flag == "mattr")
      features.emplace_back(value);
  }
  target.features = llvm::join(features, ",");
  return target;
}

static auto getGeneration(const Target &target) {
  llvm::AMDGPU::IsaVersion version = llvm::AMDGPU::getIsaVersion(target.cpu);
  return std::tuple(version.Major, version.Minor, version.Stepping);
}

static bool isSupported(const Target &target) {
  llvm::Triple triple(target.triple);
  return triple.isSPIRV() ||
         ((triple.isAMDGCN() || target.triple.empty()) &&
          (target.cpu.empty() ||
           getGeneration(target) >= std::tuple(8U, 0U, 0U)));
}

Target compare::findRunLineTarget(StringRef text, RunLineChoice choice) {
  std::optional<Target> best;
  for (StringRef command : findCommands(text)) {
    std::optional<Target> target = parseCall(command);
    if (!target || !isSupported(*target))
      continue;
    bool mayImprove =
        best && (choice == RunLineChoice::Newest || best->cpu.empty());
    if (!best || (mayImprove && getGeneration(*target) > getGeneration(*best)))
      best = target;
  }
  return best.value_or(Target());
}
