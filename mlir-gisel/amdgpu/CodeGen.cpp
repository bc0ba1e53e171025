//===- CodeGen.cpp - LLVM's pipeline around another legalizer -------------===//

#include "mlir-gisel/amdgpu/CodeGen.h"
#include "mlir-gisel/amdgpu/guards/Guards.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/CallGraphSCCPass.h"
#include "llvm/Analysis/RuntimeLibcallInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/GlobalISel/IRTranslator.h"
#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassRegistry.h"
#include "llvm/Target/CGPassBuilderOption.h"
#include "llvm/Target/TargetLoweringObjectFile.h"

using namespace llvm;
using mlir::gmir::CodeGenPlan;
using mlir::gmir::Passes;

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
/// `substitutePass` does not reach passes that are added as objects, and only
/// the options of the process could tell it where to start and stop.
class EditingPassManager : public legacy::PassManager {
public:
  EditingPassManager(const CodeGenPlan &plan, bool startsAtLegalizer)
      : plan(plan),
        isDropping(startsAtLegalizer || plan.passes == Passes::Rest) {}

  void add(Pass *pass) override;
  void addUnchanged(Pass *pass) { PassManager::add(pass); }

private:
  void addLegalizer(Pass *stock);

  const CodeGenPlan &plan;
  bool isDropping;
  bool hasEntered = false, isBehindLegalizer = false;
};
} // namespace

void EditingPassManager::addLegalizer(Pass *stock) {
  if (plan.keepsStockLegalizer)
    addUnchanged(stock);
  else
    delete stock;
  if (plan.legalize)
    addUnchanged(new mlir::gmir::StepPass("gmir Legalizer", plan.legalize));
  isBehindLegalizer = true;
}

void EditingPassManager::add(Pass *pass) {
  AnalysisID id = pass->getPassID();
  if (plan.passes != Passes::All && id == &AtomicExpandID)
    isDropping = plan.passes == Passes::ModuleWide;
  if (plan.adaptPrinter && pass->getPassName() == "AMDGPU Assembly Printer")
    plan.adaptPrinter(*static_cast<AsmPrinter *>(pass));
  // The check of the legalizer's result still belongs to it.
  if (id == &Legalizer::ID && plan.passes == Passes::All)
    isDropping = false;
  else if (isBehindLegalizer && !plan.fileType &&
           pass->getPassName() != "Verify generated machine code")
    isDropping = true;
  if (pass->getAsImmutablePass())
    return addUnchanged(pass);
  if (isDropping)
    return delete pass;

  if (id == &DummyCGSCCPass::ID && !plan.fileType)
    addUnchanged(new SortByCalls());
  if ((id == &IRTranslator::ID || id == &Legalizer::ID) &&
      !plan.keepsStockLegalizer && !std::exchange(hasEntered, true))
    addUnchanged(mlir::gmir::createQuietPass(
        [this](Function &function, MachineModuleInfo &) {
          plan.enter(function);
        }));
  if (id == &IRTranslator::ID &&
      plan.translator != mlir::gmir::TranslatorChoice::LLVM) {
    auto [before, after] =
        createTranslatorPasses(plan.translator, plan.translate);
    for (Pass *each : {before, pass, after})
      addUnchanged(each);
  } else if (id == &Legalizer::ID) {
    addLegalizer(pass);
  } else if (plan.keepsStockLegalizer) {
    addUnchanged(pass);
  } else {
    mlir::gmir::addWithGuards(pass, [this](Pass *each) { addUnchanged(each); });
  }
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

  TargetMachine &machine = *input.machine;
  const TargetOptions &options = machine.Options;
  const Triple &triple = machine.getTargetTriple();
  EditingPassManager passes(
      plan, input.mirParser && getPipelineLimit("start-before").empty() &&
                getPipelineLimit("start-after").empty());
  passes.add(new TargetLibraryInfoWrapperPass(
      TargetLibraryInfoImpl(triple, options.VecLib)));
  passes.add(new RuntimeLibraryInfoWrapper(
      triple, options.ExceptionModel, options.FloatABIType, options.EABIVersion,
      options.MCOptions.ABIName, options.VecLib));
  // `addPassesToEmitFile` would let a plugin add our passes once more.
  TargetPassConfig *config = machine.createPassConfig(passes);
  auto *machineInfo = new MachineModuleInfoWrapperPass(&machine);
  MachineModuleInfo &info = machineInfo->getMMI();
  passes.add(config);
  passes.add(machineInfo);
  if (!plan.keepsStockLegalizer)
    passes.add(prepareGuards());
  config->addISelPasses();
  config->addMachinePasses();
  config->setInitialized();

  llvm::LLVMContext &context = input.module->getContext();
  if (!options.EnableGlobalISel ||
      options.GlobalISelAbort != GlobalISelAbortMode::Enable ||
      getCGPassBuilderOption().EnableGlobalISelOption == false) {
    context.emitError(
        "there is no fallback to another instruction selector; "
        "leave out -global-isel, -global-isel-abort and -fast-isel");
    return failure();
  }
  if (plan.passes == Passes::ModuleWide) {
    beforePasses();
    passes.run(*input.module);
    return success();
  }
  if (!plan.fileType || !TargetPassConfig::willCompleteCodeGenPipeline()) {
    passes.addUnchanged(createPrintMIRPass(output));
  } else if (machine.addAsmPrinter(passes, output, nullptr, *plan.fileType,
                                   info.getContext())) {
    context.emitError("the target cannot write this kind of file");
    return failure();
  }
  passes.addUnchanged(createFreeMachineFunctionPass());

  machine.getObjFileLowering()->Initialize(info.getContext(), machine);
  if (input.mirParser &&
      input.mirParser->parseMachineFunctions(*input.module, info))
    return failure();
  beforePasses();
  passes.run(*input.module);
  return success(!info.getContext().hadError());
}
