//===- HostPipeline.cpp - Our passes in a stock tool's pipeline -----------===//
//
// A plugin can add passes but not remove one. So ours runs in front of LLVM's
// Legalizer and marks the function as failed, which makes that pass skip it. A
// second pass then takes the mark away.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/HostPipeline.h"
#include "mlir-gisel/amdgpu/MachineLegalizer.h"
#include "mlir-gisel/amdgpu/Passes.h"
#include "mlir-gisel/amdgpu/guards/Guards.h"
#include "mlir-gisel/backend/Host.h"
#include "mlir-gisel/translate/SourceMap.h"
#include "llvm/CodeGen/GlobalISel/IRTranslator.h"
#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/GlobalISel/Localizer.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/MachineOptimizationRemarkEmitter.h"
#include "llvm/CodeGen/StackProtector.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
namespace gmir = mlir::gmir;

static cl::opt<gmir::TranslatorChoice> translatorChoice(
    "gmir-translator", cl::desc("Which translator reads LLVM IR"),
    cl::values(clEnumValN(gmir::TranslatorChoice::GMIR, "gmir", "Ours"),
               clEnumValN(gmir::TranslatorChoice::LLVM, "llvm", "LLVM's own")));

static std::atomic<bool> takesEveryPipeline = false;

void gmir::amdgpu::takeEveryPipeline() { takesEveryPipeline = true; }

cl::opt<cl::boolOrDefault> &gmir::amdgpu::getGlobalISelOption() {
  return *static_cast<cl::opt<cl::boolOrDefault> *>(
      cl::getRegisteredOptions().lookup("global-isel"));
}

namespace {
/// What the passes of one pipeline share.
class Session {
public:
  explicit Session(bool combinesFirst = false, bool combinesLast = false)
      : legalizer(&context, gmir::getHostOptions()) {
    context.loadDialect<gmir::GMIRDialect>();
    legalizer.combinesFirst = combinesFirst;
    legalizer.combinesLast = combinesLast;
  }

  void translate(MachineFunction &function) {
    gmir::SourceMap sources(locate(function));
    attempt(function, "gisel-irtranslator", "translate",
            [&] { return legalizer.translate(function, sources); });
  }
  bool legalize(MachineFunction &function) {
    return !function.getProperties().hasFailedISel() &&
           attempt(function, "gisel-legalize", "legalize", [&] {
             return legalizer.legalize(function, locate(function));
           });
  }

  /// Whether the function is marked as failed only to hide it.
  bool isHiding = false;

private:
  mlir::Location locate(MachineFunction &function) {
    return gmir::locateInHost(function.getFunction(), &context);
  }
  /// Returns whether `function` can go on to selection.
  bool attempt(MachineFunction &function, const char *pass, StringRef verb,
               function_ref<gmir::Status()> step);

  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  gmir::MachineLegalizer legalizer;
};

/// For `-run-pass`.
struct StandalonePass : gmir::StepPass {
  static inline char ID = 0; // NOLINT(readability-identifier-naming)
  StandalonePass()
      : StepPass(
            "gmir Legalizer",
            [this](MachineFunction &function) { session.legalize(function); },
            ID) {}
  Session session;
};
} // namespace

/// Leaves nothing that later passes could stumble over, so that the host tool
/// ends in its usual way after an error.
static void empty(MachineFunction &function) {
  for (MachineBasicBlock &block : function) {
    block.clear();
    while (!block.succ_empty())
      block.removeSuccessor(block.succ_begin());
  }
  function.getProperties().setLegalized();
}

bool Session::attempt(MachineFunction &function, const char *pass,
                      StringRef verb, function_ref<gmir::Status()> step) {
  bool mayFallBack = function.getTarget().Options.GlobalISelAbort !=
                     GlobalISelAbortMode::Enable;
  std::string reason;
  mlir::ScopedDiagnosticHandler handler(&context, [&](mlir::Diagnostic &error) {
    if (!mayFallBack)
      return gmir::reportToHost(error, *function.getFunction().getParent(),
                                &function.getFunction());
    raw_string_ostream os(reason);
    if (auto place =
            error.getLocation()->findInstanceOf<mlir::FileLineColLoc>();
        place && place.getLine())
      os << place.getFilename().getValue() << ':' << place.getLine() << ':'
         << place.getColumn() << ": ";
    os << error;
  });
  if (step() == gmir::Status::Success)
    return true;
  if (!mayFallBack) {
    empty(function);
    return true;
  }
  MachineOptimizationRemarkEmitter remarks(function, /*MBFI=*/nullptr);
  MachineOptimizationRemarkMissed remark(pass, "GISelFailure",
                                         function.getFunction().getSubprogram(),
                                         &function.front());
  remark << "unable to " << verb << ": " << reason;
  reportGISelFailure(function, remarks, remark);
  return false;
}

/// Whether the pipeline is to be ours. It has not yet copied -global-isel into
/// the options of `machine`.
static bool claim(TargetMachine &machine) {
  cl::opt<cl::boolOrDefault> &option = gmir::amdgpu::getGlobalISelOption();
  if (machine.getTargetTriple().isAMDGCN()) {
    if (takesEveryPipeline)
      machine.setGlobalISel(true);
    return option == cl::BOU_UNSET ? machine.Options.EnableGlobalISel
                                   : option == cl::BOU_TRUE;
  }
  // llc has one target, but clang hands the flag to the host's compile too.
  if (option == cl::BOU_TRUE && !cl::getRegisteredOptions().count("mtriple")) {
    takesEveryPipeline = true;
    option.setValue(cl::BOU_UNSET);
  }
  return false;
}

static void editPipeline(TargetMachine &machine,
                         legacy::PassManagerBase &passes,
                         TargetPassConfig *config) {
  if (!claim(machine))
    return;
  // MIR that leaves right behind the legalizer is combined when it comes back.
  bool resumes = gmir::getPipelineLimit("start-after") == "legalizer";
  bool pauses =
      gmir::getPipelineLimit("stop-before") == "amdgpu-postlegalizer-combiner";
  auto session = std::make_shared<Session>(!resumes, !pauses);
  auto insert = [&](char &anchor, Pass *pass) {
    config->insertPass(&anchor, IdentifyingPassPtr(pass));
  };
  auto [hide, translate] = gmir::createTranslatorPasses(
      translatorChoice,
      [=](MachineFunction &function) { session->translate(function); });
  insert(StackProtector::ID, hide);
  insert(IRTranslator::ID, translate);
  insert(Localizer::ID,
         new gmir::StepPass("gmir Legalizer", [=](MachineFunction &function) {
           session->isHiding = session->legalize(function);
           if (session->isHiding)
             function.getProperties().setFailedISel();
         }));
  insert(Legalizer::ID,
         new gmir::StepPass("gmir Legalizer's end",
                            [=](MachineFunction &function) {
                              if (std::exchange(session->isHiding, false))
                                function.getProperties().resetFailedISel();
                            }));
  passes.add(gmir::prepareGuards());
  if (resumes)
    passes.add(
        new gmir::StepPass("gmir Legalizer", [=](MachineFunction &function) {
          session->legalize(function);
        }));
  gmir::insertGuards(*config, [&](Pass *pass) { passes.add(pass); });
}

static RegisterPass<StandalonePass> byName("gmir-legalizer", "gmir Legalizer");
static RegisterTargetPassConfigCallback inPipelines(editPipeline);
