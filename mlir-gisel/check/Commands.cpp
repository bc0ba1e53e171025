//===- Commands.cpp - The checks, for targets given by name ---------------===//

#include "mlir-gisel/check/Commands.h"
#include "mlir-gisel/check/CheckRules.h"
#include "passes/Legalizer.h"
#include "passes/combine/Combines.h"
#include "passes/legalize/Rule.h"
#include "llvm/IR/DataLayout.h"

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

  llvm::Expected<const Target &> add(const TargetFlags &flags,
                                     FloatModes modes = FloatModes::none) {
    if (flags.triple.empty())
      return llvm::createStringError("name a target with -mtriple");
    auto attr = TargetAttr::get(&context, llvm::Triple::normalize(flags.triple),
                                flags.cpu, flags.features);
    if (llvm::Error error =
            createTarget(attr, modes).moveInto(targets.emplace_back()))
      return error;

    return *targets.back();
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};

private:
  SmallVector<std::unique_ptr<Target>> targets;
};
} // namespace

static llvm::DataLayout getLayout(const TargetFlags &flags) {
  return llvm::DataLayout(
      llvm::Triple(llvm::Triple::normalize(flags.triple)).computeDataLayout());
}

llvm::Expected<Status> gmir::checkRules(const TargetFlags &flags,
                                        raw_ostream &os) {
  Targets targets;
  llvm::Expected<const Target &> target = targets.add(flags);
  if (!target)
    return target.takeError();
  SmallVector<const Target *> variants;
  for (FloatModes modes :
       {FloatModes::flush_f32 | FloatModes::flush_f16_f64 | FloatModes::no_ieee,
        FloatModes::dynamic_denormals})
    variants.push_back(&llvm::cantFail(targets.add(flags, modes)));
  return checkRules(*target, variants,
                    Universe::getFull(&targets.context, getLayout(flags)), os);
}

llvm::Expected<Status> gmir::proveRules(const TargetFlags &flags,
                                        ProofOptions options, raw_ostream &os) {
  SmallVector<TargetFlags> all = {flags};
  options.expectsAllRules =
      flags.triple.empty() && flags.cpu.empty() && flags.features.empty();
  if (options.expectsAllRules)
    all = {{"amdgcn-amd-amdhsa", "gfx803", ""},
           {"amdgcn-amd-amdhsa", "gfx1100", ""},
           {"amdgcn-amd-amdhsa", "gfx1250", ""},
           {"spirv-unknown-vulkan1.3-compute", "", ""},
           {"spirv-unknown-vulkan1.3-compute", "",
            "-int64,-carry,-extended-multiply"},
           {"spirv64", "", ""},
           {"spirv32", "", "-int8,-int16,-int64"}};
  Targets targets;
  SmallVector<ProofSubject, 0> subjects;
  for (const TargetFlags &own : all) {
    llvm::Expected<const Target &> target = targets.add(own);
    if (!target)
      return target.takeError();
    subjects.push_back({*target,
                        Universe::getSmall(&targets.context, getLayout(own)),
                        own.cpu.empty() ? own.triple : own.cpu});
  }
  // Some rules are only for long vectors of bytes.
  ProofSubject bytes = subjects.front();
  bytes.universe.lanes = {IntegerType::get(&targets.context, 8)};
  bytes.universe.lengths = {18};
  bytes.universe.aggregates.clear();
  subjects.push_back(std::move(bytes));

  auto isChosen = [&](const Rule *rule) { return rule->name == options.only; };
  bool isKnown = llvm::is_contained({"", "combines", "folds", "write-out"},
                                    options.only) ||
                 llvm::any_of(getAllRules(), isChosen);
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
                                        StringRef opcode, raw_ostream &os) {
  std::string lowered = opcode.lower();
  StringRef mnemonic = lowered;
  (void)(mnemonic.consume_front("g_") || mnemonic.consume_front("gmir."));
  const OpcodeInfo *info =
      llvm::find_if(getOpcodeInfos(), [&](const OpcodeInfo &each) {
        return each.mnemonic == mnemonic;
      });
  if (info == getOpcodeInfos().end())
    return llvm::createStringError("there is no opcode '" + opcode + "'");
  Targets targets;
  llvm::Expected<const Target &> target = targets.add(flags);
  if (!target)
    return target.takeError();
  Universe universe = Universe::getSmall(&targets.context, getLayout(flags));
  universe.lengths = {1, 2, 3, 4, 5, 8, 16};
  printTable(*target, info->opcode, universe, os);
  return Status::Success;
}
