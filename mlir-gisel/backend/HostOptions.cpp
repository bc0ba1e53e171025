//===- HostOptions.cpp - The plugin's flags in a stock tool ---------------===//

#include "mlir-gisel/backend/Host.h"
#include "passes/legalize/RuleFile.h"
#include "passes/legalize/TextFile.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;
using namespace mlir::gmir;
namespace cl = llvm::cl;

namespace {
/// Reads the file along with the option, so that a mistake in it is reported
/// once, at its own line, and before any work.
class RulesParser : public cl::parser<std::string> {
public:
  using cl::parser<std::string>::parser;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): as cl wants.
  bool parse(cl::Option &option, StringRef, StringRef path, std::string &) {
    if (text)
      return option.error("may be given only once");
    if (llvm::Error error = readFile(path).moveInto(text))
      return option.error(llvm::toString(std::move(error)));
    return failed(RuleFile::verify(*text, llvm::errs()));
  }

  std::shared_ptr<llvm::MemoryBuffer> text;
};
} // namespace

static cl::opt<std::string, /*ExternalStorage=*/false, RulesParser> rulesFile(
    "rules", cl::value_desc("file"),
    cl::desc("A file of rules, combines and legality for mlir-gisel"));

LegalizeOptions gmir::getHostOptions() {
  LegalizeOptions options;
  options.rules = rulesFile.getParser().text;
  return options;
}

SmallVector<std::string> gmir::readHostCommand() {
  auto command = llvm::MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  SmallVector<StringRef> words;
  if (command)
    (*command)->getBuffer().split(words, '\0');
  return llvm::to_vector_of<std::string>(words);
}

SmallVector<std::string> gmir::readHostFlag(StringRef name) {
  SmallVector<std::string> words = readHostCommand();
  SmallVector<std::string> values;
  for (auto [index, word] : llvm::enumerate(words)) {
    auto [flag, value] = StringRef(word).split('=');
    if (!flag.starts_with("-") || flag.ltrim('-') != name)
      continue;
    values.emplace_back(flag == word && index + 1 < words.size()
                            ? StringRef(words[index + 1])
                            : value);
  }
  return values;
}
