//===- CodeGen.cpp - LLVM's pipeline around another legalizer -------------===//

#include "mlir-gisel/CodeGen.h"
#include "mlir-gisel/guards/Guards.h"
#include "llvm/Analysis/CallGraphSCCPass.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/GlobalISel/IRTranslator.h"
#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Target/TargetLoweringObjectFile.h"

using namespace llvm;
using mlir::gmir::CodeGenPlan;

/// A caller's code depends on the callees that were compiled before it. MIR is
/// compiled in the order of its module, so that order must be this pipeline's.
static void moveToEnd(MachineFunction &machine) {
  Function &function = machine.getFunction();
  Module::FunctionListType &functions = function.getParent()->getFunctionList();
  functions.splice(functions.end(), functions, function.getIterator());
}

namespace {
/// Edits the pipeline as the back end builds it. TargetPassConfig's own
/// `substitutePass` does not reach passes that are added as objects.
class EditingPassManager : public legacy::PassManager {
public:
  explicit EditingPassManager(const CodeGenPlan &plan) : plan(plan) {}

  void add(Pass *pass) override {
    followsCalls |= pass->getPassID() == &DummyCGSCCPass::ID;
    auto addUnchanged = [this](Pass *each) { PassManager::add(each); };
    if (pass->getPassID() == &IRTranslator::ID &&
        plan.translator != mlir::gmir::TranslatorChoice::LLVM) {
      auto [before, after] =
          createTranslatorPasses(plan.translator, plan.translate);
      for (Pass *each : {before, pass, after})
        addUnchanged(each);
      return;
    }
    if (pass->getPassID() != &Legalizer::ID) {
      if (plan.keepsStockLegalizer)
        return addUnchanged(pass);
      return mlir::gmir::addWithGuards(pass, addUnchanged);
    }
    if (plan.keepsStockLegalizer)
      addUnchanged(pass);
    else
      delete pass;
    if (plan.legalize)
      addUnchanged(new mlir::gmir::StepPass("gmir Legalizer", plan.legalize));
    if (followsCalls && !plan.fileType)
      addUnchanged(new mlir::gmir::StepPass("gmir Order", moveToEnd));
  }

private:
  const CodeGenPlan &plan;
  /// Whether functions are compiled in the order of the call graph.
  bool followsCalls = false;
};
} // namespace

static thread_local const legacy::PassManagerBase *ownPipeline = nullptr;

bool mlir::gmir::isOwnPipeline(const legacy::PassManagerBase &passes) {
  return &passes == ownPipeline;
}

/// Some of TargetPassConfig can only be reached through its options.
template <typename T>
static cl::opt<T> &getOption(StringRef name) {
  return *static_cast<cl::opt<T> *>(cl::getRegisteredOptions().lookup(name));
}

LogicalResult mlir::gmir::runCodeGen(LLVMInput &input, const CodeGenPlan &plan,
                                     raw_pwrite_stream &output,
                                     function_ref<void()> beforePasses) {
  PassRegistry &registry = *PassRegistry::getPassRegistry();
  initializeCore(registry);
  initializeCodeGen(registry);
  initializeGlobalISel(registry);
  initializeScalarOpts(registry);
  initializeVectorization(registry);
  initializeTransformUtils(registry);

  // The IR passes look at this option, and not at the target's.
  SaveAndRestore selector(
      getOption<cl::boolOrDefault>("global-isel").getValue(), cl::BOU_TRUE);
  std::string &start = getOption<std::string>("start-before").getValue();
  std::string &stop = getOption<std::string>("stop-after").getValue();
  bool hasOwnStart =
      !start.empty() || !getOption<std::string>("start-after").empty();
  SaveAndRestore first(start, input.mirParser && !hasOwnStart
                                  ? std::string("legalizer")
                                  : start);
  SaveAndRestore last(stop, plan.fileType ? stop : std::string("legalizer"));

  if (!plan.keepsStockLegalizer)
    disableFaultyCombines();

  TargetMachine &machine = *input.machine;
  const TargetOptions &options = machine.Options;
  const Triple &triple = machine.getTargetTriple();
  EditingPassManager passes(plan);
  passes.add(new TargetLibraryInfoWrapperPass(
      TargetLibraryInfoImpl(triple, options.VecLib)));
  passes.add(new RuntimeLibraryInfoWrapper(
      triple, options.ExceptionModel, options.FloatABIType, options.EABIVersion,
      options.MCOptions.ABIName, options.VecLib));
  auto *machineInfo = new MachineModuleInfoWrapperPass(&machine);
  llvm::LLVMContext &context = input.module->getContext();
  if (SaveAndRestore<const legacy::PassManagerBase *> mark(ownPipeline,
                                                           &passes);
      machine.addPassesToEmitFile(
          passes, output, nullptr,
          plan.fileType.value_or(CodeGenFileType::AssemblyFile),
          /*DisableVerify=*/false, machineInfo)) {
    context.emitError("the target cannot write this kind of file");
    return failure();
  }
  if (selector.get() == cl::BOU_FALSE || !options.EnableGlobalISel ||
      options.GlobalISelAbort != GlobalISelAbortMode::Enable) {
    context.emitError(
        "there is no fallback to another instruction selector; "
        "leave out -global-isel, -global-isel-abort and -fast-isel");
    return failure();
  }

  machine.getObjFileLowering()->Initialize(machineInfo->getMMI().getContext(),
                                           machine);
  if (input.mirParser && input.mirParser->parseMachineFunctions(
                             *input.module, machineInfo->getMMI()))
    return failure();
  beforePasses();
  passes.run(*input.module);
  return success(!machineInfo->getMMI().getContext().hadError());
}
