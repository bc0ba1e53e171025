//===- Cases.cpp - The results of a file and its functions ----------------===//

#include "tools/gisel-compare/Bench.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace gisel;
using namespace gisel::compare;

static Result summarize(const Trial &trial) {
  Result result{trial.ending, trial.check, trial.costs, {}};
  for (const auto &[name, function] : trial.listing)
    result.figures.include(function.figures);
  result.figures.include(trial.check.figures);
  return result;
}

/// Null if the function has no code, as when it was inlined and dropped.
static const FunctionCode *findCode(const Trial &trial, StringRef name) {
  auto entry = trial.listing.find(name.str());
  return entry == trial.listing.end() || entry->second.lines.empty()
             ? nullptr
             : &entry->second;
}

static std::string abridge(ArrayRef<std::string> lines, unsigned limit) {
  std::string text;
  for (StringRef line : lines.take_front(limit))
    text += makePrintable(line) + "\n";
  if (lines.size() > limit)
    text += "... " + std::to_string(lines.size() - limit) + " more lines\n";
  return text;
}

static std::string getPrintableName(const llvm::Function &function) {
  if (function.hasName())
    return makePrintable(function.getName());
  std::string slot;
  llvm::raw_string_ostream stream(slot);
  function.printAsOperand(stream, /*PrintType=*/false);
  return slot;
}

/// `whole` has the trials of the function's file.
static FunctionRecord compareFunction(Bench &bench,
                                      const llvm::Function &function,
                                      const Trials &whole, bool hasSiblings) {
  const Options &options = bench.options;
  StringRef name = function.getName();
  FunctionRecord record;
  record.name = getPrintableName(function);
  record.size = function.getInstructionCount();
  // The code of all sides must come from the same input.
  record.isIsolated =
      !isPlainName(name) || llvm::any_of(whole, [&](const Trial &trial) {
        return trial.ending.compiled() ? !findCode(trial, name) : hasSiblings;
      });

  bool timesAlone = hasSiblings && options.timesFunctions;
  IsolatedFunction isolated;
  Trials alone;
  if (record.isIsolated || timesAlone) {
    isolated = isolate(function);
    alone = bench.examine(bench.launcher.store("function.ll", isolated.module),
                          timesAlone ? options.repeats : 0);
  }

  for (auto [side, inFile] : llvm::enumerate(whole)) {
    Result &result = record.results.emplace_back();
    if (!inFile.ending.compiled())
      result.ending = hasSiblings ? alone[side].ending : inFile.ending;
    if (!result.ending.compiled())
      continue;
    if (!hasSiblings)
      result.figures = inFile.costs;
    else if (timesAlone)
      result.figures = alone[side].costs;
    if (name == checkedKernel) {
      result.check = inFile.check;
      result.figures.include(inFile.check.figures);
    }
    if (const FunctionCode *code = record.isIsolated
                                       ? findCode(alone[side], isolated.name)
                                       : findCode(inFile, name)) {
      result.figures.include(code->figures);
      result.code = abridge(code->lines, options.codeLines);
    }
  }
  return record;
}

Expected<FileRecord> compare::compareFile(Bench bench, StringRef path) {
  llvm::LLVMContext context;
  auto module = loadModule(path, bench.target.triple, context);
  if (!module)
    return module.takeError();

  CaseName caseName = parseCaseName(path);
  FileRecord file;
  file.name = makePrintable(llvm::sys::path::filename(path));
  file.family = caseName.family;
  file.size = (*module)->getInstructionCount();
  Trials whole = bench.examine(path, bench.options.repeats);
  for (const Trial &trial : whole)
    file.results.push_back(summarize(trial));

  auto functions = llvm::make_filter_range(
      **module, [](llvm::Function &each) { return !each.isDeclaration(); });
  bool hasSiblings = llvm::hasNItemsOrMore(functions, 2);
  for (const llvm::Function &function : functions) {
    if (!bench.launcher.getFault().empty())
      break;
    FunctionRecord &record = file.functions.emplace_back(
        compareFunction(bench, function, whole, hasSiblings));
    // The rest of a grid case only loads the operands and stores the result.
    record.operations = caseName.operation ? std::set{*caseName.operation}
                                           : collectOperations(function);
  }
  return file;
}

Batch compare::compareBatch(Bench bench, ArrayRef<BatchMember> members,
                            size_t peer) {
  Batch batch{peer, members.size(), {}, {}};
  Expected<std::string> module = linkFiles(members, bench.target.triple);
  if (!module) {
    batch.ours.ending = batch.theirs.ending = {
        Outcome::Error, Stage::Unknown,
        makePrintable(llvm::toString(module.takeError()))};
    return batch;
  }
  std::string input = bench.launcher.store("batch.ll", *module);
  // It is as long as the files together, so it has their time limits together.
  bench.timeoutSeconds =
      llvm::SaturatingMultiply<unsigned>(bench.timeoutSeconds, members.size());
  Side pair[] = {bench.sides.front(), bench.sides[peer]};
  bench.sides = pair;
  Trials trials = bench.compile(input, bench.options.repeats);
  batch.ours = summarize(trials[0]);
  batch.theirs = summarize(trials[1]);
  return batch;
}
