//===- Commands.cpp - The checks, for targets given by name ---------------===//

#include "mlir-gisel/check/Commands.h"
#include "mlir-gisel/check/CheckRules.h"
#include "passes/Legalizer.h"
#include "passes/combine/Combines.h"
#include "passes/legalize/Rule.h"
#include "passes/legalize/RuleFile.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::gmir;

namespace {
/// Owns the targets of one command.
class Targets {
public:
  Targets() {
    context.loadDialect<GMIRDialect>();
    context.printOpOnDiagnostic(false);
  }

  /// Gives the targets that are added from now on this file. A failure comes
  /// with a diagnostic.
  LogicalResult readRules(const llvm::MemoryBuffer *text) {
    if (!text)
      return success();
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(*text),
                               SMLoc());
    SourceMgrDiagnosticHandler handler(sources, &context);
    file = RuleFile::parse(*text, &context);
    return success(file != nullptr);
  }

  llvm::Expected<const Target &> add(const TargetFlags &flags,
                                     FloatModes modes = FloatModes::none) {
    if (flags.triple.empty())
      return llvm::createStringError("name a target with -mtriple");
    auto attr = TargetAttr::get(&context, llvm::Triple::normalize(flags.triple),
                                flags.cpu, flags.features);
    if (llvm::Error error =
            createTarget(attr, modes).moveInto(targets.emplace_back()))
      return error;

    targets.back()->setRuleFile(file);
    return *targets.back();
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};

private:
  std::shared_ptr<const RuleFile> file;
  SmallVector<std::unique_ptr<Target>> targets;
};
} // namespace

static llvm::DataLayout getLayout(const TargetFlags &flags) {
  return llvm::DataLayout(
      llvm::Triple(llvm::Triple::normalize(flags.triple)).computeDataLayout());
}

llvm::Expected<Status> gmir::checkRules(const TargetFlags &flags,
                                        const llvm::MemoryBuffer *rules,
                                        raw_ostream &os) {
  Targets targets;
  if (failed(targets.readRules(rules)))
    return Status::BadInput;
  llvm::Expected<const Target &> target = targets.add(flags);
  if (!target)
    return target.takeError();
  SmallVector<const Target *> variants;
  for (FloatModes modes :
       {FloatModes::flush_f32 | FloatModes::flush_f16_f64 | FloatModes::no_ieee,
        FloatModes::dynamic_denormals})
    variants.push_back(&llvm::cantFail(targets.add(flags, modes)));
  Universe universe = Universe::getFull(&targets.context, getLayout(flags));
  universe.addExamples(*target);
  return checkRules(*target, variants, universe, os);
}

/// Some rules are only for a machine that lacks what the built-in targets have.
static void addPlainMachines(Targets &targets,
                             SmallVectorImpl<ProofSubject> &subjects) {
  TargetFlags flags = {"spirv32", "", "-int8,-int16,-int64"};
  for (StringRef ops :
       {"%r = gmir.urem %x, %x : i32", "%q = gmir.udiv %x, %x : i32\n"
                                       "%a = gmir.ctlz %x : i32 to i32\n"
                                       "%b = gmir.cttz %x : i32 to i32\n"
                                       "%c = gmir.ctpop %x : i32 to i32\n"
                                       "%r = gmir.urem %x, %x : i32"}) {
    auto text = llvm::MemoryBuffer::getMemBufferCopy(
        ("gmir.func @lacks(%x: i32) attributes {gmir.illegal} {\n" + ops +
         "\ngmir.return\n}")
            .str());
    (void)targets.readRules(text.get());
    Universe universe = Universe::getSmall(&targets.context, getLayout(flags));
    universe.lanes = {IntegerType::get(&targets.context, wordBits)};
    universe.lengths = {};
    universe.aggregates.clear();
    subjects.push_back(
        {llvm::cantFail(targets.add(flags)), universe, "a plain machine"});
  }
}

llvm::Expected<Status> gmir::proveRules(const TargetFlags &flags,
                                        const llvm::MemoryBuffer *rules,
                                        ProofOptions options, raw_ostream &os) {
  SmallVector<TargetFlags> all = {flags};
  bool isOpen =
      flags.triple.empty() && flags.cpu.empty() && flags.features.empty();
  options.expectsAllRules = isOpen && !rules;
  options.isOnlyForFile = rules && options.only.empty();
  if (isOpen && rules)
    all = {{"amdgcn-amd-amdhsa", "gfx1100", ""}};
  else if (isOpen)
    all = {{"amdgcn-amd-amdhsa", "gfx803", ""},
           {"amdgcn-amd-amdhsa", "gfx1100", ""},
           {"amdgcn-amd-amdhsa", "gfx1250", ""},
           {"spirv-unknown-vulkan1.3-compute", "", ""},
           {"spirv-unknown-vulkan1.3-compute", "",
            "-int64,-carry,-extended-multiply"},
           {"spirv64", "", ""},
           {"spirv32", "", "-int8,-int16,-int64"}};
  Targets targets;
  if (failed(targets.readRules(rules)))
    return Status::BadInput;
  SmallVector<ProofSubject, 0> subjects;
  for (const TargetFlags &own : all) {
    llvm::Expected<const Target &> target = targets.add(own);
    if (!target)
      return target.takeError();
    subjects.push_back({*target,
                        Universe::getSmall(&targets.context, getLayout(own)),
                        own.cpu.empty() ? own.triple : own.cpu});
    subjects.back().universe.addExamples(*target);
  }
  // Some rules are only for long vectors of bytes.
  ProofSubject bytes = subjects.front();
  bytes.universe.lanes = {IntegerType::get(&targets.context, 8)};
  bytes.universe.lengths = {18};
  bytes.universe.aggregates.clear();
  bytes.universe.examples.clear();
  subjects.push_back(std::move(bytes));
  if (options.expectsAllRules)
    addPlainMachines(targets, subjects);

  auto isChosen = [&](const Rule *rule) { return rule->name == options.only; };
  bool isKnown = llvm::is_contained({"", "combines", "folds", "write-out"},
                                    options.only) ||
                 llvm::any_of(getAllRules(), isChosen);
  if (const RuleFile *file = subjects.front().target.getRuleFile()) {
    if (options.isOnlyForFile && file->getRules().empty() &&
        file->getCombines().empty())
      return llvm::createStringError("the file adds no rule and no combine");
    isKnown |= llvm::any_of(file->getRules(),
                            [&](const Rule &rule) { return isChosen(&rule); });
  }
  for (const ProofSubject &subject : subjects)
    for (const OpcodeInfo &info : getOpcodeInfos())
      for (const CombineIndex::Entry &entry :
           subject.target.getCombines().get(info.opcode))
        isKnown |= entry.combine.name == options.only;
  if (!isKnown)
    return llvm::createStringError("there is no rule '" + options.only + "'");
  return proveRules(subjects, options, os);
}

llvm::Expected<Status> gmir::printTable(const TargetFlags &flags,
                                        const llvm::MemoryBuffer *rules,
                                        StringRef name, raw_ostream &os) {
  std::optional<Opcode> opcode = findOpcode(name);
  if (!opcode)
    return llvm::createStringError("there is no opcode '" + name + "'");
  Targets targets;
  if (failed(targets.readRules(rules)))
    return Status::BadInput;
  llvm::Expected<const Target &> target = targets.add(flags);
  if (!target)
    return target.takeError();
  Universe universe = Universe::getSmall(&targets.context, getLayout(flags));
  universe.lengths = {1, 2, 3, 4, 5, 8, 16};
  universe.addExamples(*target);
  printTable(*target, *opcode, universe, os);
  return Status::Success;
}
