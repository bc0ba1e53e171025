//===- Guards.cpp - Where the guards go in LLVM's pipeline ----------------===//

#include "mlir-gisel/amdgpu/guards/Guards.h"
#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "mlir-gisel/amdgpu/select/Selection.h"
#include "mlir-gisel/translate/Translate.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace mlir::gmir;
using namespace mlir::gmir::guards;
using namespace mlir::gmir::selection;

static cl::list<std::string> disabledGuards(
    "gmir-test-without-guard", cl::ReallyHidden, cl::CommaSeparated,
    cl::desc("Let these guards' faults happen, so that a test can see them"));

bool guards::isEnabled(StringRef guard) {
  return !is_contained(disabledGuards, guard);
}

bool mlir::gmir::isOptimized(const MachineFunction &function) {
  return function.getTarget().getOptLevel() != CodeGenOptLevel::None &&
         !function.getFunction().hasOptNone();
}

StringRef mlir::gmir::getPipelineLimit(StringRef option) {
  return *static_cast<cl::opt<std::string> *>(
      cl::getRegisteredOptions().lookup(option));
}

namespace {
struct StashPass : ImmutablePass {
  static inline char ID = 0; // NOLINT(readability-identifier-naming)
  StashPass() : ImmutablePass(ID) {}
  StringRef getPassName() const override { return "gmir guards"; }

  Stash stash;
};

/// Which analyses are still right after a repair.
enum Keeps : uint8_t { Nothing, CFG, All };

template <typename Base, Keeps Kept>
struct GuardPass : Base {
  static inline char passID = 0;
  GuardPass() : Base(passID) {}

  StringRef getPassName() const override { return "gmir guards"; }
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    if (Kept == All)
      usage.setPreservesAll();
    else if (Kept == CFG)
      usage.setPreservesCFG();
    Base::getAnalysisUsage(usage);
  }
};

template <auto Repair>
struct OnModule : GuardPass<ModulePass, Nothing> {
  bool runOnModule(Module &module) override { return Repair(module); }
};

template <auto Repair, Keeps Kept = CFG>
struct OnIR : GuardPass<FunctionPass, Kept> {
  bool runOnFunction(Function &function) override {
    return call(Repair, function);
  }

private:
  bool call(bool (*repair)(Function &), Function &function) {
    return repair(function);
  }
  bool call(bool (*repair)(Instruction &), Function &function) {
    return repairEach(function, repair);
  }
  bool call(decltype(adaptIntrinsics) repair, Function &function) {
    auto *config = this->template getAnalysisIfAvailable<TargetPassConfig>();
    return repair(
        function,
        *config->template getTM<TargetMachine>().getSubtargetImpl(function));
  }
};

struct PinningPass : GuardPass<FunctionPass, CFG> {
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.addRequired<TargetTransformInfoWrapperPass>();
    GuardPass::getAnalysisUsage(usage);
  }
  bool runOnFunction(Function &function) override {
    return pinFreeValues(
        function,
        getAnalysis<TargetTransformInfoWrapperPass>().getTTI(function));
  }
};

/// It adds only uniform values, which the analysis does not list.
struct ConstraintPass : GuardPass<FunctionPass, All> {
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.addRequired<UniformityInfoWrapperPass>();
    GuardPass::getAnalysisUsage(usage);
  }
  bool runOnFunction(Function &function) override {
    const UniformityInfo &uniformity =
        getAnalysis<UniformityInfoWrapperPass>().getUniformityInfo();
    return repairEach(function, [&](Instruction &instr) {
      return meetScalarConstraints(instr, uniformity);
    });
  }
};

template <auto Repair, Keeps Kept = CFG>
struct OnMIR : GuardPass<MachineFunctionPass, Kept> {
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    getSelectionDAGFallbackAnalysisUsage(usage);
    GuardPass<MachineFunctionPass, Kept>::getAnalysisUsage(usage);
  }
  bool runOnMachineFunction(MachineFunction &function) override {
    return !function.getProperties().hasFailedISel() && call(Repair, function);
  }

private:
  bool call(bool (*repair)(MachineFunction &), MachineFunction &function) {
    return repair(function);
  }
  bool call(bool (*repair)(MachineInstr &), MachineFunction &function) {
    return repairEach(function, repair);
  }
  bool call(decltype(liftDebugInstrs) repair, MachineFunction &function) {
    return repair(function,
                  this->template getAnalysisIfAvailable<StashPass>()->stash);
  }
  bool call(decltype(refreshLiveness) repair, MachineFunction &function) {
    auto *pass =
        this->template getAnalysisIfAvailable<LiveVariablesWrapperPass>();
    return repair(function, pass ? &pass->getLV() : nullptr);
  }
  bool call(decltype(hoistSpillRegisters) repair, MachineFunction &function) {
    auto *pass =
        this->template getAnalysisIfAvailable<LiveIntervalsWrapperPass>();
    return repair(function, pass ? &pass->getLIS() : nullptr);
  }
};

template <auto Step>
struct IfOptimized : OnMIR<Step> {
  bool runOnMachineFunction(MachineFunction &function) override {
    return isOptimized(function) && OnMIR<Step>::runOnMachineFunction(function);
  }
};

/// One step of a guard runs right in front of one of LLVM's passes, or right
/// behind one.
struct Placement {
  StringLiteral guard;
  /// The pass in front of the step, which is all that a plugin can name.
  StringLiteral after;
  Pass *(*create)();
  /// The pass behind it, if that is the one that it serves.
  StringLiteral before = "";
};

/// One of LLVM's passes whose work we do.
struct ReplacedPass {
  StringLiteral guard;
  StringLiteral after;
  StringLiteral name;
};
} // namespace

template <typename Step>
static Pass *create() {
  return new Step();
}

constexpr StringLiteral exits = "amdgpu-unify-divergent-exit-nodes",
                        preCombiner = "amdgpu-prelegalizer-combiner",
                        postCombiner = "amdgpu-postlegalizer-combiner",
                        divergence = "amdgpu-global-isel-divergence-lowering",
                        bankCombiner = "amdgpu-regbank-combiner",
                        banks = "regbankselect",
                        selector = "instruction-select";

// One line for each step reads better than the formatter's layout.
// clang-format off
constexpr Placement placements[] = {
  {"splitUnevenBitcasts",      "expand-ir-insts",                   create<OnIR<splitUnevenBitcasts>>},
  {"markDynamicLocalMemory",   "amdgpu-lower-module-lds",           create<OnModule<markDynamicLocalMemory>>},
  {"listCompileUnits",         "amdgpu-lower-buffer-fat-pointers",  create<OnModule<listCompileUnits>>},
  {"skipOddLanes",             "sink",                              create<OnIR<skipOddLanes, All>>, "amdgpu-late-codegenprepare"},
  {"skipOddLanes",             "amdgpu-late-codegenprepare",        create<OnIR<stopSkipping, All>>},

  {"relaxAccuracy",            "amdgpu-promote-alloca",             create<OnIR<relaxAccuracy>>},
  {"unifyKernels",             "expand-ir-insts",                   create<OnIR<unifyKernels>>},
  {"lowerAssemblyJumps",       "expand-ir-insts",                   create<OnIR<lowerAssemblyJumps, Nothing>>},
  {"softenLongFloats",         exits,                               create<OnIR<softenLongFloats>>},
  {"accessAsGlobal",           exits,                               create<OnIR<accessAsGlobal>>},
  {"retypeAssemblyOperands",   exits,                               create<OnIR<retypeAssemblyOperands>>},
  {"adaptIntrinsics",          exits,                               create<OnIR<adaptIntrinsics>>},
  {"shortenAccesses",          exits,                               create<OnIR<shortenAccesses>>},
  {"meetScalarConstraints",    "amdgpu-annotate-uniform",           create<ConstraintPass>},
  {"dropScalarReads",          banks,                               create<OnMIR<dropScalarReads>>},
  {"moveAsyncOperands",        banks,                               create<OnMIR<moveAsyncOperands>>},
  {"correctBufferSums",        selector,                            create<OnMIR<correctBufferSums>>},

  {"makeReducible",            exits,                               create<OnIR<makeReducible, Nothing>>},
  {"checkControlFlow",         "unify-loop-exits",                  create<OnIR<checkControlFlow, All>>},
  {"pinFreeValues",            "unify-loop-exits",                  create<PinningPass>},
  {"pinFreeValues",            "structurizecfg",                    create<OnIR<unpinFreeValues>>},
  {"separateLoops",            "structurizecfg",                    create<OnIR<separateLoops, Nothing>>},
  {"checkControlFlow",         "structurizecfg",                    create<OnIR<checkControlFlow, All>>},

  {"forgetOrigin",             divergence,                          create<OnMIR<forgetOrigin>>},
  {"lowerDivergence",          divergence,                          create<OnMIR<lowerDivergence, Nothing>>},
  {"lowerArithmeticFences",    divergence,                          create<OnMIR<lowerArithmeticFences>>},
  {"quietClampedValues",       divergence,                          create<OnMIR<quietClampedValues>>},
  {"isolateBounds",            divergence,                          create<OnMIR<isolateBounds>>},
  {"copyInsertedLanes",        divergence,                          create<OnMIR<copyInsertedLanes>>},
  {"separateHighHalves",       divergence,                          create<IfOptimized<separateHighHalves>>},
  {"planScalars",              divergence,                          create<IfOptimized<planScalars>>},
  {"planScalars",              banks,                               create<IfOptimized<readScalarPhiInputs>>},
  {"hideDebugRegisters",       divergence,                          create<OnMIR<hideDebugRegisters>>, banks},
  {"hideDebugRegisters",       banks,                               create<OnMIR<restoreDebugRegisters>>},
  {"hideDebugRegisters",       "amdgpu-regbanklegalize",            create<OnMIR<restoreDebugRegisters>>},

  {"forwardScalarBools",       bankCombiner,                        create<OnMIR<forwardScalarBools>>, selector},
  {"bypassHalfRegisters",      bankCombiner,                        create<OnMIR<bypassHalfRegisters>>, selector},
  {"constrainTruncatedHalves", bankCombiner,                        create<OnMIR<constrainTruncatedHalves>>, selector},
  {"dropScalarReads",          bankCombiner,                        create<OnMIR<dropScalarReads>>, selector},
  {"hideConstantIndices",      bankCombiner,                        create<OnMIR<hideConstantIndices>>, selector},
  {"exposeFolds",              bankCombiner,                        create<OnMIR<exposeFolds>>, selector},
  {"forgetErasedRegisters",    selector,                            create<OnMIR<forgetErasedRegisters>>},
  {"doublePairIndices",        selector,                            create<OnMIR<doublePairIndices>>},
  {"limitScalarSources",       selector,                            create<OnMIR<limitScalarSources>>},
  {"forwardConditions",        selector,                            create<IfOptimized<forwardConditions>>},
  {"fuseSums",                 selector,                            create<IfOptimized<fuseSums>>},
  {"fuseTriples",              selector,                            create<IfOptimized<fuseTriples>>},
  {"selectPairLanes",          selector,                            create<IfOptimized<selectPairLanes>>},
  {"readHalvesInPlace",        selector,                            create<IfOptimized<readHalvesInPlace>>},
  {"shareBases",               selector,                            create<IfOptimized<shareBases>>},
  {"shortenCopies",            selector,                            create<IfOptimized<shortenCopies>>},
  {"reconvergeFirst",          "finalize-isel",                     create<OnMIR<reconvergeFirst>>},
  {"copyScalarPhiInputs",      "finalize-isel",                     create<OnMIR<copyScalarPhiInputs>>},
  {"foldOrWithOnes",           "dead-mi-elimination",               create<OnMIR<foldOrWithOnes>>, "si-fold-operands"},
  {"foldOrWithOnes",           "machine-cse",                       create<OnMIR<foldOrWithOnes>>},
  {"separateSelections",       "si-load-store-opt",                 create<OnMIR<separateSelections>>, "si-peephole-sdwa"},
  {"keepScalarsInLoops",       "processimpdefs",                    create<OnMIR<keepScalarsInLoops>>},
  {"refreshLiveness",          "si-opt-vgpr-liverange",             create<OnMIR<refreshLiveness, All>>},
  {"completeTuples",           "si-optimize-exec-masking-pre-ra",   create<OnMIR<completeTuples, All>>},
  {"hoistSpillRegisters",      "si-lower-sgpr-spills",              create<OnMIR<hoistSpillRegisters, All>>},
  {"sinkBehindReconvergence",  "si-fix-vgpr-copies",                create<OnMIR<sinkBehindReconvergence>>},
  {"shiftUnevenSpills",        "fixup-statepoint-caller-saved",     create<OnMIR<shiftUnevenSpills, All>>},

  {"liftDebugInstrs",          "si-opt-vgpr-liverange",             create<OnMIR<liftDebugInstrs, All>>},
  {"liftDebugInstrs",          "phi-node-elimination",              create<OnMIR<dropDebugInstrsBack, All>>},
  {"liftDebugInstrs",          "si-fix-vgpr-copies",                create<OnMIR<liftDebugInstrs, All>>},
  {"liftDebugInstrs",          "si-optimize-exec-masking",          create<OnMIR<dropDebugInstrsBack, All>>},
  {"liftDebugInstrs",          "si-shrink-instructions",            create<OnMIR<liftDebugInstrsForScheduler, All>>, "si-post-ra-bundler"},
  {"liftDebugInstrs",          "postmisched",                       create<OnMIR<dropDebugInstrsBack, All>>},
};
// clang-format on

constexpr ReplacedPass replacedPasses[] = {
    {"skipCombiners", "irtranslator", preCombiner},
    {"skipCombiners", "legalizer", postCombiner},
    {"lowerDivergence", postCombiner, divergence}};

constexpr StringLiteral linkageMarker = "gmir-linkage";

static bool hideFromMachinePasses(Function &function) {
  // They skip a function that is available externally.
  function.addFnAttr(linkageMarker, std::to_string(function.getLinkage()));
  function.setLinkage(GlobalValue::AvailableExternallyLinkage);
  return false;
}

static bool showToMachinePasses(Function &function) {
  function.setLinkage(static_cast<GlobalValue::LinkageTypes>(
      function.getFnAttributeAsParsedInteger(linkageMarker,
                                             function.getLinkage())));
  function.removeFnAttr(linkageMarker);
  return false;
}

/// A plugin cannot remove a pass, but can hide each function from it.
constexpr Placement hide = {"", "", create<OnIR<hideFromMachinePasses, All>>},
                    show = {"", "", create<OnIR<showToMachinePasses, Nothing>>};

/// Only a registered pass can be inserted more than once. The address of a
/// placement serves as its ID.
static void registerPlacement(const Placement &placement) {
  llvm::PassRegistry::getPassRegistry()->registerPass(
      *new llvm::PassInfo("gmir guards", "", &placement, placement.create,
                          /*isCFGOnly=*/false, /*is_analysis=*/false),
      /*ShouldFree=*/true);
}

llvm::Pass *mlir::gmir::prepareGuards() { return new StashPass(); }

void mlir::gmir::addWithGuards(llvm::Pass *pass, PassSink add) {
  const llvm::PassInfo *info = llvm::Pass::lookupPassInfo(pass->getPassID());
  if (!info)
    return add(pass);
  StringRef name = info->getPassArgument();
  for (const Placement &placement : placements)
    if (placement.before == name && isEnabled(placement.guard))
      add(placement.create());
  if (any_of(replacedPasses, [&](const ReplacedPass &replaced) {
        return replaced.name == name && isEnabled(replaced.guard);
      }))
    delete pass;
  else
    add(pass);
  for (const Placement &placement : placements)
    if (placement.before.empty() && placement.after == name &&
        isEnabled(placement.guard))
      add(placement.create());
}

void mlir::gmir::insertGuards(TargetPassConfig &config, PassSink addFirst) {
  static const bool isRegistered [[maybe_unused]] =
      (for_each(placements, registerPlacement), registerPlacement(hide),
       registerPlacement(show), true);
  StringRef start = getPipelineLimit("start-after");
  llvm::PassRegistry &registry = *llvm::PassRegistry::getPassRegistry();
  auto insert = [&](StringRef after, const Placement &placement,
                    bool servesNext) {
    // What is inserted behind a pass that is left out is left out too.
    if (after == start && servesNext)
      addFirst(placement.create());
    if (const llvm::PassInfo *anchor = registry.getPassInfo(after))
      config.insertPass(anchor->getTypeInfo(), &placement);
  };
  for (const ReplacedPass &replaced : replacedPasses) {
    if (isEnabled(replaced.guard)) {
      insert(replaced.after, hide, /*servesNext=*/true);
      insert(replaced.name, show, /*servesNext=*/false);
    }
  }
  for (const Placement &placement : placements)
    if (isEnabled(placement.guard))
      insert(placement.after, placement, !placement.before.empty());
}
