//===- PassSetup.cpp - What the options of a pass ask for -----------------===//

#include "passes/PassSetup.h"
#include "passes/legalize/TextFile.h"

using namespace mlir;
using namespace mlir::gmir;

LogicalResult gmir::readRules(StringRef path, Location loc,
                              LegalizeOptions &options) {
  if (!path.empty())
    if (llvm::Error error = readFile(path).moveInto(options.rules))
      return emitError(loc, llvm::toString(std::move(error)));
  return success();
}

void gmir::print(const Explanation &explanation, ExplanationFormat format,
                 raw_ostream &os) {
  if (format == ExplanationFormat::Text)
    explanation.printText(os);
  else if (format == ExplanationFormat::JSON)
    explanation.printJSON(os);
  else if (format == ExplanationFormat::Summary)
    explanation.printSummary(os);
}

LogicalResult PassSetup::read(ModuleOp own, StringRef rules,
                              ExplanationFormat wanted,
                              ArrayRef<std::string> functions,
                              ArrayRef<std::string> lines,
                              ArrayRef<std::string> opcodes) {
  module = own;
  bool isNarrowed = !functions.empty() || !lines.empty() || !opcodes.empty();
  format = isNarrowed && wanted == ExplanationFormat::None
               ? ExplanationFormat::Text
               : wanted;
  llvm::Expected<ExplanationFilter> filter =
      ExplanationFilter::parse(functions, lines, opcodes);
  if (!filter)
    return emitError(module.getLoc(), llvm::toString(filter.takeError()));
  if (format != ExplanationFormat::None)
    options.observers.push_back(&explanation.emplace(std::move(*filter)));
  return readRules(rules, module.getLoc(), options);
}

void PassSetup::report(StringRef postscript) const {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (explanation)
    print(*explanation, format, os);
  os << postscript;
  // Nested modules run in parallel, and only diagnostics keep their order.
  if (!module->getParentOp())
    llvm::errs() << text;
  else if (!text.empty())
    emitRemark(module->getLoc(), StringRef(text).rtrim());
}
