//===- CodeGen.cpp - LLVM's pipeline around another legalizer -------------===//

#include "mlir-gisel/CodeGen.h"
#include "mlir-gisel/guards/Guards.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CallGraph.h"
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

namespace {
/// IR is compiled callees first, and a caller's code depends on theirs. MIR is
/// compiled in the order of its module, so this makes that order the same. It
/// also drops what nothing calls, which would be left without code.
struct SortByCalls : ModulePass {
  static inline char passID = 0;
  SortByCalls() : ModulePass(passID) {}

  StringRef getPassName() const override { return "gmir Function order"; }
  bool runOnModule(Module &module) override {
    SetVector<Function *> reached;
    CallGraph calls(module);
    for (auto group = scc_begin(&calls); !group.isAtEnd(); ++group)
      for (CallGraphNode *node : *group)
        if (node->getFunction() && !node->getFunction()->isDeclaration())
          reached.insert(node->getFunction());
    SmallVector<Function *> uncalled;
    for (Function &function : module)
      if (!function.isDeclaration() && !reached.contains(&function))
        uncalled.push_back(&function);

    Module::FunctionListType &functions = module.getFunctionList();
    for (Function *function : reached)
      functions.splice(functions.end(), functions, function->getIterator());
    for (Function *function : uncalled)
      function->deleteBody();
    for (Function *function : uncalled)
      if (function->use_empty())
        function->eraseFromParent();
    return true;
  }
};

/// Edits the pipeline as the back end builds it. TargetPassConfig's own
/// `substitutePass` does not reach passes that are added as objects.
class EditingPassManager : public legacy::PassManager {
public:
  explicit EditingPassManager(const CodeGenPlan &plan) : plan(plan) {}

  void add(Pass *pass) override {
    if (pass->getPassID() == &DummyCGSCCPass::ID && !plan.fileType)
      PassManager::add(new SortByCalls());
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
  }

private:
  const CodeGenPlan &plan;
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
