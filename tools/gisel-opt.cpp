//===- gisel-opt.cpp - The driver -----------------------------------------===//
//
// With --emit, a compiler that takes llc's flags. Without, an mlir-opt.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/Compile.h"
#include "mlir-gisel/check/Commands.h"
#include "mlir-gisel/check/Validator.h"
#include "mlir-gisel/mlir/Registration.h"
#include "mlir-gisel/support/CommandLine.h"
#include "mlir-gisel/support/Output.h"
#include "mlir/IR/AsmState.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "passes/PassSetup.h"
#include "passes/legalize/Explain.h"
#include "passes/legalize/RuleFile.h"
#include "passes/legalize/TextFile.h"
#include "passes/spirv/Features.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace mlir;
using namespace mlir::gmir;
namespace cl = llvm::cl;

/// Takes `name` away from LLVM's SPIR-V back end, if that is linked.
static StringRef takeFlag(StringRef name) {
  if (cl::Option *stock = cl::getRegisteredOptions().lookup(name))
    stock->removeArgument();
  return name;
}

namespace {
enum class LegalizerChoice : uint8_t { GMIR, LLVM };

/// The options that go with --emit.
struct CompileFlags {
  cl::OptionCategory category{"Compiler options"};
  cl::opt<Stage> stage{
      "emit", cl::desc("Compile the input to this stage"), cl::cat(category),
      cl::values(clEnumValN(Stage::GMIR, "gmir", "gmir before legalization"),
                 clEnumValN(Stage::Legal, "legal", "gmir after legalization"),
                 clEnumValN(Stage::MIR, "mir", "MIR after legalization"),
                 clEnumValN(Stage::Assembly, "asm", "Assembly"),
                 clEnumValN(Stage::Object, "obj", "An object file"))};
  cl::opt<InputKind> kind{
      "x", cl::desc("The kind of input (default: by its extension, else ir)"),
      cl::cat(category),
      cl::values(clEnumValN(InputKind::IR, "ir", "LLVM IR or bitcode"),
                 clEnumValN(InputKind::MIR, "mir", "Generic MIR"),
                 clEnumValN(InputKind::MLIR, "mlir", "gmir text or bytecode"))};
  cl::opt<LegalizerChoice> legalizer{
      "legalizer", cl::desc("Which legalizer to run"), cl::cat(category),
      cl::values(clEnumValN(LegalizerChoice::GMIR, "gmir", "Ours (default)"),
                 clEnumValN(LegalizerChoice::LLVM, "llvm", "LLVM's own"))};
  cl::opt<TranslatorChoice> translator{
      "translator",
      cl::desc("Which translator reads LLVM IR (default: ours where needed)"),
      cl::cat(category),
      cl::values(clEnumValN(TranslatorChoice::GMIR, "gmir", "Ours"),
                 clEnumValN(TranslatorChoice::LLVM, "llvm", "LLVM's own"))};
  cl::opt<std::string> triple{"mtriple", cl::desc("Override the target triple"),
                              cl::cat(category)};
  cl::opt<char> optLevel{"O", cl::desc("-O0, -O1, -O2 (default) or -O3"),
                         cl::Prefix, cl::init('2'), cl::cat(category)};
  cl::opt<unsigned> numThreads{
      "j", cl::desc("Generate an AMDGPU object on this many threads"),
      cl::Prefix, cl::init(1), cl::cat(category)};
  cl::opt<bool> verboseAssembly{"asm-verbose",
                                cl::desc("Add comments to assembly"),
                                cl::init(true), cl::cat(category)};
  cl::opt<Order> order{
      "rule-order", cl::desc("Which illegal op is replaced next"),
      cl::init(Order::TopDown), cl::cat(category),
      cl::values(clEnumValN(Order::BottomUp, "bottom-up", "The last"),
                 clEnumValN(Order::TopDown, "top-down", "The first (default)"),
                 clEnumValN(Order::Random, "random", "Any, by --seed"))};
  cl::opt<uint64_t> seed{"seed", cl::desc("Seeds all that is random"),
                         cl::cat(category)};
  cl::opt<bool> validate{
      "validate", cl::desc("Run each function before and after legalization"),
      cl::cat(category)};
  cl::opt<std::string> rules{"rules",
                             cl::desc("A file of rules, combines and legality"),
                             cl::value_desc("file"), cl::cat(category)};
  cl::opt<bool> recordsLines{
      "g", cl::desc("Record the lines of the input in SPIR-V"),
      cl::cat(category)};
  cl::list<std::string> extensions{
      takeFlag("spirv-ext"),
      cl::desc("SPIR-V extensions: +NAME, -NAME, khr or all"),
      cl::cat(category)};
  cl::opt<ExplanationFormat> explain{
      "explain",
      cl::desc("Show the rules that each illegal op went through"),
      cl::ValueOptional,
      cl::init(ExplanationFormat::Text),
      cl::cat(category),
      cl::values(
          clEnumValN(ExplanationFormat::Text, "", ""),
          clEnumValN(ExplanationFormat::Text, "text", "As a tree (default)"),
          clEnumValN(ExplanationFormat::JSON, "json", "As JSON"),
          clEnumValN(ExplanationFormat::Summary, "summary", "As counts"))};
  cl::list<std::string> explainFunctions{
      "explain-function", cl::desc("Explain only these functions"),
      cl::CommaSeparated, cl::value_desc("name"), cl::cat(category)};
  cl::list<std::string> explainLines{
      "explain-line",
      cl::desc("Explain only these lines: 12, 12-20 or a.cl:12"),
      cl::CommaSeparated, cl::value_desc("lines"), cl::cat(category)};
  cl::list<std::string> explainOpcodes{
      "explain-op", cl::desc("Explain only the ops with these opcodes"),
      cl::CommaSeparated, cl::value_desc("opcode"), cl::cat(category)};
  cl::opt<std::string> explainFile{
      "explain-file", cl::desc("Write that here, and not to standard error"),
      cl::value_desc("file"), cl::cat(category)};
  cl::opt<std::string> countsFile{
      "rewrite-counts",
      cl::desc("Write each function's number of rewrites as JSON"),
      cl::value_desc("file"), cl::cat(category)};
  cl::opt<bool> countsArtifacts{
      "count-artifacts", cl::desc("Add what became of the ops that move bits"),
      cl::cat(category)};
  llvm::codegen::RegisterCodeGenFlags codeGen;

  bool emits() const { return stage.getNumOccurrences(); }
  bool explains() const {
    return explain.getNumOccurrences() || !explainFile.empty() ||
           !explainFunctions.empty() || !explainLines.empty() ||
           !explainOpcodes.empty();
  }
  std::string getFeatures() const {
    std::string features = llvm::codegen::getFeaturesStr();
    for (const std::string &list : extensions)
      features += (features.empty() ? "" : ",") + spv::spellAsFeatures(list);
    return features;
  }
  llvm::Error readRules(std::shared_ptr<llvm::MemoryBuffer> &text) const {
    if (rules.getNumOccurrences() > 1)
      return llvm::createStringError("--rules takes one file; join the two");
    return rules.getNumOccurrences() ? readFile(rules).moveInto(text)
                                     : llvm::Error::success();
  }
};

/// The commands that look at a target, and take no input.
struct CheckFlags {
  cl::OptionCategory category{"Checks of a target"};
  cl::opt<bool> check{"check-rules",
                      cl::desc("Check progress, descent and closure"),
                      cl::cat(category)};
  cl::opt<std::string> prove{
      "prove-rules", cl::desc("Prove or test each rule, or one"),
      cl::ValueOptional, cl::value_desc("rule"), cl::cat(category)};
  cl::opt<unsigned> effort{"proof-effort",
                           cl::desc("Try this many times more ops and steps"),
                           cl::init(1), cl::cat(category)};
  cl::opt<std::string> table{"print-table",
                             cl::desc("Print the actions for an opcode"),
                             cl::value_desc("opcode"), cl::cat(category)};

  unsigned countCommands() const {
    return check + (prove.getNumOccurrences() != 0) +
           (table.getNumOccurrences() != 0);
  }
};
} // namespace

static Status refuse(const Twine &message) {
  llvm::WithColor::error(llvm::errs(), "gisel-opt") << message << '\n';
  return Status::BadInput;
}

/// Writes to standard error if `path` is empty.
static Status write(StringRef path, function_ref<void(raw_ostream &)> print) {
  if (path.empty()) {
    llvm::buffer_ostream buffered(llvm::errs());
    print(buffered);
  } else if (llvm::Error failure = writeOutput(path, print)) {
    return refuse("cannot write " + llvm::toString(std::move(failure)));
  }
  return Status::Success;
}

/// Refuses the first of `options` that is given, unless it is in `allowed`.
static bool refuseAny(const OptionList &options, const Twine &reason,
                      ArrayRef<StringRef> allowed = {}) {
  for (cl::Option *option : options) {
    if (!option->getNumOccurrences() ||
        llvm::is_contained(allowed, option->ArgStr))
      continue;
    refuse("--" + option->ArgStr + " " + reason);
    return true;
  }
  return false;
}

/// The name of a given flag that only LLVM's code generator reads, or nothing.
static std::string findMachineFlag(const CompileFlags &flags,
                                   OptionList options) {
  for (StringRef name :
       {"start-before", "start-after", "stop-before", "stop-after"})
    options.push_back(cl::getRegisteredOptions().lookup(name));
  for (cl::Option *option : options)
    if (option->getNumOccurrences() &&
        option->Categories.front() != &flags.category &&
        !llvm::is_contained({"march", "mcpu", "mattr"}, option->ArgStr))
      return option->ArgStr.str();
  return {};
}

static Status compileFile(const CompileFlags &flags,
                          const OptionList &ofCompiler, StringRef inputPath,
                          StringRef outputPath) {
  std::optional<llvm::CodeGenOptLevel> optLevel =
      llvm::CodeGenOpt::parseLevel(flags.optLevel);
  if (!optLevel)
    return refuse("the optimization level must be 0, 1, 2 or 3");
  if (llvm::codegen::getExplicitFileType())
    return refuse("--emit takes the place of -filetype");
  if (!flags.numThreads)
    return refuse("-j needs at least one thread");
  CompileOptions options;
  options.numThreads = flags.numThreads;
  options.inputKind =
      flags.kind.getNumOccurrences()
          ? flags.kind.getValue()
          : getKindByExtension(inputPath).value_or(InputKind::IR);
  // gmir need not have all that an object takes.
  bool validatesAll = flags.validate && options.inputKind != InputKind::MLIR;
  options.stage = flags.emits()  ? flags.stage.getValue()
                  : validatesAll ? Stage::Object
                                 : Stage::Legal;
  options.target = {flags.triple, llvm::codegen::getCPUStr(),
                    flags.getFeatures(), *optLevel, flags.verboseAssembly};
  options.useStockLegalizer = flags.legalizer == LegalizerChoice::LLVM;
  options.emitsBytecode =
      MlirOptMainConfig::createFromCLOptions().shouldEmitBytecode();
  if (options.emitsBytecode && (!flags.emits() || options.stage > Stage::Legal))
    return refuse("--emit-bytecode needs --emit=gmir or --emit=legal");
  options.machineFlag = findMachineFlag(flags, ofCompiler);
  options.translator = flags.translator;
  options.legalize = {flags.order, flags.seed};
  options.recordsLines = flags.recordsLines;
  if (llvm::Error error = flags.readRules(options.legalize.rules))
    return refuse(llvm::toString(std::move(error)));
  if (options.legalize.rules &&
      failed(RuleFile::verify(*options.legalize.rules, llvm::errs())))
    return Status::BadInput;
  for (StringRef path :
       {outputPath, StringRef(flags.explainFile), StringRef(flags.countsFile)})
    if (llvm::sys::fs::equivalent(path, flags.rules))
      return refuse("'" + path + "' holds the rules, and would be overwritten");
  if (options.legalize.rules && options.useStockLegalizer)
    return refuse("--rules has no effect on LLVM's legalizer");
  llvm::Expected<ExplanationFilter> filter = ExplanationFilter::parse(
      flags.explainFunctions, flags.explainLines, flags.explainOpcodes);
  if (!filter)
    return refuse(llvm::toString(filter.takeError()));
  Explanation explanation(std::move(*filter));
  RewriteCounter counter;
  Validator validator(flags.seed);
  if (flags.validate)
    options.legalize.observers.push_back(&validator);
  if (flags.explains())
    options.legalize.observers.push_back(&explanation);
  if (!flags.countsFile.empty())
    options.legalize.observers.push_back(&counter);
  if (!options.legalize.observers.empty() &&
      (options.useStockLegalizer || options.stage == Stage::GMIR))
    return refuse("these flags leave our legalizer out, so there is nothing to "
                  "report on");

  llvm::SourceMgr sources;
  if (llvm::Error error = openSource(inputPath, sources))
    return refuse(llvm::toString(std::move(error)));

  // The file is written last, so that a failure leaves an old one untouched.
  SmallString<0> result;
  llvm::raw_svector_ostream stream(result);
  Status status = compile(sources, options, stream);
  if (StringRef name = explanation.findMissingFunction();
      status == Status::Success && !name.empty())
    return refuse("the input defines no function '" + name + "'");
  auto finish = [&](StringRef path, function_ref<void(raw_ostream &)> print) {
    if (Status own = write(path, print); status == Status::Success)
      status = own;
  };
  // Without --emit, the reports are the output.
  StringRef reportPath = flags.emits() ? "" : outputPath;
  if (status == Status::Success && flags.validate)
    finish(flags.explains() ? "" : reportPath,
           [&](raw_ostream &os) { validator.printSummary(os); });
  // An explanation helps most when a rule is missing.
  if (flags.explains() && status != Status::BadInput)
    finish(flags.explainFile.empty() ? reportPath : flags.explainFile,
           [&](raw_ostream &os) { print(explanation, flags.explain, os); });
  if (status == Status::Success && !flags.countsFile.empty())
    finish(flags.countsFile, [&](raw_ostream &os) {
      counter.printJSON(os, flags.countsArtifacts);
    });
  if (status == Status::Success && flags.emits())
    finish(outputPath, [&](raw_ostream &os) { os << result; });
  return status;
}

static Status checkTarget(const CheckFlags &checks, const CompileFlags &flags,
                          StringRef inputPath, StringRef outputPath) {
  constexpr unsigned maxEffort = 1000;
  if (checks.countCommands() > 1 || flags.emits() || inputPath != "-" ||
      outputPath != "-")
    return refuse("--check-rules, --prove-rules and --print-table each run "
                  "alone, take no file, and print to standard output");
  if (checks.effort < 1 || checks.effort > maxEffort)
    return refuse("--proof-effort must be from 1 to " + Twine(maxEffort));
  TargetFlags target = {flags.triple, llvm::codegen::getCPUStr(),
                        flags.getFeatures()};
  std::shared_ptr<llvm::MemoryBuffer> rules;
  if (llvm::Error error = flags.readRules(rules))
    return refuse(llvm::toString(std::move(error)));
  llvm::Expected<Status> status =
      checks.check ? checkRules(target, rules.get(), llvm::outs())
      : checks.prove.getNumOccurrences()
          ? proveRules(target, rules.get(),
                       {checks.effort, /*expectsAllRules=*/false, checks.prove},
                       llvm::outs())
          : printTable(target, rules.get(), checks.table, llvm::outs());
  return status ? *status : refuse(llvm::toString(status.takeError()));
}

/// As mlir-opt, which would however remove the output file on a failure.
static Status runPasses(DialectRegistry &registry, StringRef inputPath,
                        StringRef outputPath) {
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return failed(MlirOptMain(llvm::outs(), nullptr, registry, config))
               ? Status::BadInput
               : Status::Success;
  llvm::SourceMgr sources;
  if (llvm::Error error = openSource(inputPath, sources))
    return refuse(llvm::toString(std::move(error)));

  SmallString<0> result;
  llvm::raw_svector_ostream stream(result);
  uint64_t reported = llvm::errs().tell();
  if (succeeded(
          MlirOptMain(stream,
                      llvm::MemoryBuffer::getMemBuffer(
                          *sources.getMemoryBuffer(sources.getMainFileID())),
                      registry, config)))
    return write(outputPath, [&](raw_ostream &os) { os << result; });
  // With --split-input-file, the other parts still have a result.
  if (outputPath == "-")
    llvm::outs() << result;
  if (llvm::errs().tell() == reported)
    refuse("'" + inputPath + "' is damaged");
  return Status::BadInput;
}

static Status listProcessors() {
  SmallVector<StringRef> names;
  llvm::AMDGPU::fillValidArchListAMDGCN(names);
  llvm::outs() << "AMDGPU processors; SPIR-V takes none:\n";
  for (StringRef name : names)
    if (name.starts_with("gfx") && llvm::AMDGPU::getIsaVersion(name).Major >= 8)
      llvm::outs() << "  " << name << '\n';
  return Status::Success;
}

static Status run(int argc, char **argv) {
  std::optional<CompileFlags> flags;
  OptionList ofCompiler = collectOptions([&] { flags.emplace(); });
  CheckFlags checks;
  DialectRegistry registry;
  registry.insert<GMIRDialect>();

  // Passes become options, so they are registered before parsing. A compile has
  // no use for them, and small kernels would feel the cost.
  bool compiles = llvm::any_of(ArrayRef(argv, argc), [](StringRef argument) {
    return argument.ltrim('-').split('=').first == "emit" && argument[0] == '-';
  });
  if (!compiles) {
    registerAllDialects(registry);
    registerAllExtensions(registry);
    registerAllGPUToLLVMIRTranslations(registry);
    registerAllPasses();
    registerEverything(registry);
  }
  // These two groups apply to a compile too.
  registerAsmPrinterCLOptions();
  registerMLIRContextCLOptions();
  OptionList ofPasses =
      collectOptions([&] { registerCLIOptions("gisel-opt", registry); });
  setVersionPrinter();
  showOnly({&flags->category, &checks.category},
           {"mcpu", "mattr", "emit-bytecode", "pass-pipeline",
            "verify-machineinstrs", "time-passes"});
  auto [inputPath, outputPath] =
      parseCLIOptions(argc, argv,
                      "Compiles LLVM IR, MIR or gmir for AMDGPU or SPIR-V.\n"
                      "Without --emit, it is mlir-opt with the gmir passes; "
                      "--list-passes names them.\n");

  if (llvm::codegen::getMCPU() == "help")
    return listProcessors();
  if (outputPath.empty() ||
      (flags->explainFile.getNumOccurrences() && flags->explainFile.empty()) ||
      (flags->countsFile.getNumOccurrences() && flags->countsFile.empty()))
    return refuse("the name of an output file is empty");
  if ((outputPath != "-" &&
       (flags->countsFile == outputPath ||
        (flags->emits() && flags->explainFile == outputPath))) ||
      (!flags->countsFile.empty() && flags->countsFile != "-" &&
       flags->countsFile == flags->explainFile.getValue()))
    return refuse("two outputs have the same name");
  if (flags->countsArtifacts && flags->countsFile.empty())
    return refuse("--count-artifacts needs --rewrite-counts");
  if (checks.effort.getNumOccurrences() && !checks.prove.getNumOccurrences())
    return refuse("--proof-effort needs --prove-rules");
  if (checks.countCommands()) {
    StringRef reason = "has no effect on a check of a target";
    if (refuseAny(ofCompiler, reason,
                  {"emit", "mtriple", "mcpu", "mattr", "rules", "spirv-ext"}) ||
        refuseAny(ofPasses, reason))
      return Status::BadInput;
    return checkTarget(checks, *flags, inputPath, outputPath);
  }
  if (flags->emits() || flags->validate || flags->explains())
    return refuseAny(ofPasses, "has no effect on a compile", {"emit-bytecode"})
               ? Status::BadInput
               : compileFile(*flags, ofCompiler, inputPath, outputPath);
  if (getKindByExtension(inputPath).value_or(InputKind::MLIR) !=
      InputKind::MLIR)
    return refuse("LLVM IR and MIR need --emit=gmir|legal|mir|asm|obj");
  if (flags->kind == InputKind::MLIR)
    llvm::erase(ofCompiler, &flags->kind);
  if (refuseAny(ofCompiler, "needs --emit; a pass has options of its own"))
    return Status::BadInput;
  return runPasses(registry, inputPath, outputPath);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  return llvm::to_underlying(run(argc, argv));
}
