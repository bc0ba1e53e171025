//===- Parse.cpp - Reading what the compilers print -----------------------===//

#include "tools/gisel-compare/Parse.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace gisel;
using namespace gisel::compare;

static bool startsWithAny(StringRef text, ArrayRef<StringRef> prefixes) {
  return llvm::any_of(
      prefixes, [&](StringRef prefix) { return text.starts_with(prefix); });
}

static llvm::SmallVector<StringRef> splitWords(StringRef line) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(line, words);
  return words;
}

static FunctionCode *startCounts(Listing &listing, StringRef name,
                                 ArrayRef<Measure> measures) {
  FunctionCode &function = listing[name.str()];
  for (Measure measure : measures)
    function.figures[measure] = {0};
  return &function;
}

static void countIf(bool condition, FunctionCode &function, Measure measure) {
  function.figures[measure].front() += condition;
}

//===----------------------------------------------------------------------===//
// Code
//===----------------------------------------------------------------------===//

static void parseResourceComment(StringRef comment, Figures &figures) {
  // Before LLVM 20, TotalNumSgprs was NumSgprs.
  static constexpr std::pair<StringRef, Measure> keys[] = {
      {"NumVgprs", Measure::VGPRs},
      {"TotalNumSgprs", Measure::SGPRs},
      {"NumSgprs", Measure::SGPRs},
      {"Occupancy", Measure::Occupancy}};
  auto [name, text] = comment.split(": ");
  // With an unknown callee the value is an expression, and there is no figure.
  for (auto [key, measure] : keys)
    if (unsigned value = 0; name == key && llvm::to_integer(text, value))
      figures[measure] = {static_cast<double>(value)};
}

static void parseAMDGPUInstruction(StringRef code, StringRef comment,
                                   FunctionCode &function) {
  bool isHint =
      startsWithAny(code, {"s_wait", "s_nop", "v_nop", "s_clause", "s_delay"});
  bool spillsToLane = code.starts_with("v_writelane_b32") &&
                      llvm::all_of(code.rsplit(", ").second, llvm::isDigit);
  countIf(true, function, Measure::AllInstructions);
  countIf(!isHint, function, Measure::FinalInstructions);
  countIf(spillsToLane || comment.ends_with(" Spill"), function,
          Measure::Spills);
}

void compare::parseAMDGPUAssembly(StringRef text, Listing &listing) {
  FunctionCode *function = nullptr;
  bool inBody = false;
  for (StringRef line : llvm::split(text, '\n')) {
    if (auto [directive, name] = line.split("; -- Begin function ");
        directive.size() != line.size()) {
      function = startCounts(listing, name,
                             {Measure::FinalInstructions,
                              Measure::AllInstructions, Measure::Spills});
      inBody = true;
      continue;
    }
    if (!function)
      continue;
    StringRef code = line.split(';').first.trim();
    StringRef comment = line.split(';').second.trim();
    if (comment == "-- End function") {
      inBody = false;
    } else if (!inBody) {
      parseResourceComment(comment, function->figures);
    } else if (code.starts_with(".LBB")) {
      function->lines.push_back(code.str());
    } else if (line.starts_with("\t") && !code.empty() && code[0] != '.') {
      parseAMDGPUInstruction(code, comment, *function);
      function->lines.push_back("  " + code.str());
    }
  }
}

void compare::parseSPIRVAssembly(StringRef text, Listing &listing) {
  std::map<StringRef, StringRef> names;
  FunctionCode *function = nullptr;
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.split(';').first.trim();
    llvm::SmallVector<StringRef> words = splitWords(line);
    if (words.empty())
      continue;
    StringRef opcode =
        words.size() > 2 && words[1] == "=" ? words[2] : words[0];
    if (opcode == "OpName" && words.size() == 3) {
      names.emplace(words[1], words[2].trim('"'));
    } else if (opcode == "OpEntryPoint" && words.size() > 3) {
      names.emplace(words[2], words[3].trim('"'));
    } else if (opcode == "OpFunction") {
      function =
          startCounts(listing, names.emplace(words[0], words[0]).first->second,
                      {Measure::FinalInstructions, Measure::AllInstructions});
    } else if (opcode == "OpFunctionEnd") {
      function = nullptr;
    } else if (function && opcode.starts_with("Op")) {
      bool isMarker = llvm::is_contained(
          {"OpFunctionParameter", "OpLabel", "OpLine", "OpNoLine"}, opcode);
      countIf(true, *function, Measure::AllInstructions);
      countIf(!isMarker, *function, Measure::FinalInstructions);
      function->lines.push_back((opcode == "OpLabel" ? "" : "  ") + line.str());
    }
  }
}

void compare::parseLegalMIR(StringRef text, Listing &listing) {
  StringRef name;
  FunctionCode *function = nullptr;
  for (StringRef line : llvm::split(text, '\n')) {
    if (line.consume_front("name:"))
      name = line.trim(" '");
    else if (line.starts_with("body:"))
      function = startCounts(listing, name, Measure::LegalInstructions);
    else if (line == "...")
      function = nullptr;
    else if (function && line.consume_front("    ") && !line.empty())
      countIf(!startsWithAny(line, {"liveins:", "successors:", "DBG_", ";"}),
              *function, Measure::LegalInstructions);
  }
}

void compare::parseLegalGMIR(StringRef text, Listing &listing) {
  FunctionCode *function = nullptr;
  for (StringRef line : llvm::split(text, '\n')) {
    if (line.starts_with("  gmir.func ") && line.ends_with("{"))
      function = startCounts(listing, line.split('@').second.split('(').first,
                             Measure::LegalInstructions);
    else if (line.starts_with("  }"))
      function = nullptr;
    else if (function && line.consume_front("    "))
      countIf(startsWithAny(line, {"%", "gmir."}), *function,
              Measure::LegalInstructions);
  }
}

void compare::parseRewriteCounts(StringRef text, Listing &listing) {
  auto counts = llvm::expectedToOptional(
      llvm::json::parse<std::map<std::string, double>>(text));
  if (counts)
    for (const auto &[name, count] : *counts)
      listing[name].figures[Measure::Rewrites] = {count};
}

//===----------------------------------------------------------------------===//
// Logs
//===----------------------------------------------------------------------===//

Figures compare::parseExecutedCounts(StringRef log) {
  Figures figures;
  llvm::SmallVector<StringRef> words = splitWords(log);
  for (auto [number, unit] :
       llvm::zip(words, llvm::drop_begin(words, !words.empty())))
    if (double count = 0; llvm::to_float(number, count))
      figures.add(unit == "scalar" ? Measure::ExecutedScalar
                                   : Measure::ExecutedVector,
                  count);
  return figures;
}

std::optional<double> compare::parseTimers(StringRef log,
                                           ArrayRef<StringRef> timers) {
  // Seconds have four decimals and percentages one, so below this total the
  // percentage says more.
  constexpr double shortTotal = 0.1;
  double total = 0;
  std::optional<double> sum;
  for (StringRef line : llvm::split(log, '\n')) {
    if (line.consume_front("  Total Execution Time: ")) {
      llvm::to_float(line.split(' ').first, total);
      continue;
    }
    // A row ends in "SECONDS ( PERCENT%)" for CPU time, the same for wall time,
    // and the name, which has " #2" if the pass is scheduled again.
    auto [columns, name] = line.rsplit("%)");
    if (!llvm::is_contained(timers, name.split(" #").first.trim()))
      continue;
    auto [rest, percentText] = columns.rsplit("%)").first.rsplit('(');
    double seconds = 0, percent = 0;
    if (llvm::to_float(rest.rtrim().rsplit(' ').second, seconds) &&
        llvm::to_float(percentText.trim(), percent))
      sum = sum.value_or(0) +
            1000 * (total < shortTotal ? total * percent / 100 : seconds);
  }
  return sum;
}

/// What follows the first "error: " in `log`. The words before it are a path.
static StringRef findError(StringRef log) {
  for (StringRef line : llvm::split(log, '\n'))
    if (size_t at = line.find_insensitive("error: "); at != StringRef::npos)
      return line.drop_front(at).split(' ').second;
  return "";
}

/// The innermost pass in the stack dump of a crash.
static StringRef findCrashedPass(StringRef log) {
  return log.rsplit("\tRunning pass '").second.split('\'').first;
}

std::string compare::describeFailure(const Execution &run) {
  constexpr size_t maxLength = 300;
  if (run.kind == Exit::TimedOut)
    return "over the time limit";
  if (run.kind == Exit::NotStarted)
    return "could not be started";
  StringRef line = findError(run.log);
  if (StringRef pass = findCrashedPass(run.log); line.empty() && !pass.empty())
    return "in the pass '" + makePrintable(pass.take_front(maxLength)) + "'";
  if (line.empty())
    line = StringRef(run.log).ltrim().split('\n').first;
  if (!line.empty())
    return makePrintable(line.take_front(maxLength));
  return run.kind == Exit::Signalled
             ? "killed by a signal"
             : "exit status " + std::to_string(run.status);
}

static Stage findStage(StringRef log) {
  // How errors begin, and the names of passes.
  static constexpr std::pair<StringRef, Stage> signs[] = {
      {"unable to translate", Stage::Translator},
      {"unable to lower", Stage::Translator},
      {"IRTranslator", Stage::Translator},
      {"unable to legalize", Stage::Legalizer},
      {"Do not know how to", Stage::Legalizer},
      {"Legalizer", Stage::Legalizer},
      {"unable to map", Stage::RegisterBanks},
      {"RegBankSelect", Stage::RegisterBanks},
      {"cannot select", Stage::Selector},
      {"InstructionSelect", Stage::Selector}};
  for (StringRef clue : {findError(log), findCrashedPass(log)})
    for (auto [sign, stage] : signs)
      if (clue.starts_with_insensitive(sign))
        return stage;
  // Only a parser quotes the source, with a caret below it.
  for (StringRef line : llvm::split(log, '\n'))
    if (line.trim() == "^")
      return Stage::Parser;
  return Stage::Unknown;
}

static Outcome findOutcome(const Execution &run) {
  StringRef log = run.log;
  StringRef error = findError(log);
  if (run.kind == Exit::TimedOut)
    return Outcome::Timeout;
  if (error.starts_with("out of memory") || log.contains("'std::bad_alloc'"))
    return Outcome::OutOfMemory;
  // LLVM's fatal errors end in a signal too, but say why first. gisel-opt
  // survives a crash and reports it.
  if ((run.kind == Exit::Signalled && error.empty()) ||
      error.ends_with(" crashed"))
    return Outcome::Crash;
  return Outcome::Error;
}

Ending compare::parseEnding(const Execution &run, bool isOurs) {
  if (run.succeeded()) {
    if (StringRef(run.log).contains("Instruction selection used fallback path"))
      return {Outcome::Fallback, Stage::Unknown, "fell back to SelectionDAG"};
    return {};
  }
  Ending ending{findOutcome(run), findStage(run.log), describeFailure(run)};
  if (!isOurs)
    return ending;
  // These statuses are a missing rule and a faulty one.
  if (run.kind == Exit::Returned && (run.status == 2 || run.status == 3))
    ending.stage = Stage::Legalizer;
  // gisel-opt quotes the source at any stage.
  else if (ending.stage == Stage::Parser)
    ending.stage = Stage::Unknown;
  return ending;
}
