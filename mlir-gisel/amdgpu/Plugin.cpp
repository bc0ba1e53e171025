//===- Plugin.cpp - The legalizer inside stock llc and clang --------------===//
//
// A plugin can add passes but not remove one. So ours runs in front of LLVM's
// Legalizer and marks the function as failed, which makes that pass skip it. A
// second pass then takes the mark away.
//
// The plugin for mlir-opt holds this file too, and needs no -global-isel.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/MachineLegalizer.h"
#include "mlir-gisel/amdgpu/Passes.h"
#include "mlir-gisel/amdgpu/guards/Guards.h"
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

namespace {
/// What the passes of one pipeline share.
class Session {
public:
  Session() : legalizer(&context) { context.loadDialect<gmir::GMIRDialect>(); }

  void translate(MachineFunction &function) {
    gmir::SourceMap sources(mlir::UnknownLoc::get(&context));
    attempt(function, "gisel-irtranslator", "translate",
            [&] { return legalizer.translate(function, sources); });
  }
  bool legalize(MachineFunction &function) {
    return !function.getProperties().hasFailedISel() &&
           attempt(function, "gisel-legalize", "legalize", [&] {
             return legalizer.legalize(function,
                                       mlir::UnknownLoc::get(&context));
           });
  }

  /// Whether the function is marked as failed only to hide it.
  bool isHiding = false;

private:
  /// Reports a failure of `step` as GlobalISel's own passes do.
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

bool Session::attempt(MachineFunction &function, const char *pass,
                      StringRef verb, function_ref<gmir::Status()> step) {
  std::string reason;
  mlir::ScopedDiagnosticHandler handler(&context, [&](mlir::Diagnostic &error) {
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
  MachineOptimizationRemarkEmitter remarks(function, /*MBFI=*/nullptr);
  MachineOptimizationRemarkMissed remark(pass, "GISelFailure",
                                         function.getFunction().getSubprogram(),
                                         &function.front());
  remark << "unable to " << verb << ": " << reason;
  reportGISelFailure(function, remarks, remark);
  return false;
}

static void editPipeline(TargetMachine &machine,
                         legacy::PassManagerBase &passes,
                         TargetPassConfig *config) {
  if (!machine.getTargetTriple().isAMDGCN())
    return;
#ifdef GISEL_SELECTS_GLOBAL_ISEL
  machine.setGlobalISel(true);
#endif
  // The pipeline has not yet copied this option into the target's.
  auto *option = static_cast<cl::opt<cl::boolOrDefault> *>(
      cl::getRegisteredOptions().lookup("global-isel"));
  bool usesGlobalISel = *option == cl::BOU_UNSET
                            ? machine.Options.EnableGlobalISel
                            : *option == cl::BOU_TRUE;
  if (!usesGlobalISel)
    return;
  auto session = std::make_shared<Session>();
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
  gmir::insertGuards(*config, [&](Pass *pass) { passes.add(pass); });
}

static RegisterPass<StandalonePass> byName("gmir-legalizer", "gmir Legalizer");
static RegisterTargetPassConfigCallback inPipelines(editPipeline);
