//===- HostOptions.cpp - The plugin's flags in a stock tool ---------------===//

#include "mlir-gisel/backend/HostOptions.h"
#include "passes/legalize/TextFile.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;
using namespace mlir::gmir;
namespace cl = llvm::cl;

static cl::opt<std::string> rulesFile(
    "rules", cl::value_desc("file"),
    cl::desc("A file of rules, combines and legality for mlir-gisel"));

LegalizeOptions gmir::getHostOptions() {
  LegalizeOptions options;
  if (!rulesFile.empty())
    if (llvm::Error error = readFile(rulesFile).moveInto(options.rules))
      llvm::reportFatalUsageError(std::move(error));
  return options;
}

SmallVector<std::string> gmir::readHostFlag(StringRef name) {
  auto command = llvm::MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  SmallVector<StringRef> words;
  if (command)
    (*command)->getBuffer().split(words, '\0');
  SmallVector<std::string> values;
  for (auto [index, word] : llvm::enumerate(words)) {
    auto [flag, value] = word.split('=');
    if (!flag.starts_with("-") || flag.ltrim('-') != name)
      continue;
    values.emplace_back(
        flag == word && index + 1 < words.size() ? words[index + 1] : value);
  }
  return values;
}
