//===- Plugin.cpp - The plugin for clang, llc and lld ---------------------===//
//
// AMDGPU code stays in the host's pipeline, with our passes added, because lld
// lets no plugin write the output. SPIR-V needs nothing of that pipeline.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/Routing.h"
#include "mlir-gisel/amdgpu/HostPipeline.h"
#include "mlir-gisel/backend/Host.h"
#include "passes/spirv/Features.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace mlir;
using namespace mlir::gmir;

namespace {
/// The host has its own ways with a crash, so this job is never `run`.
class HostJob : public Job {
public:
  HostJob(MLIRContext &context, llvm::Module &module)
      : Job(context), module(module),
        handler(&context, [&module](Diagnostic &diagnostic) {
          reportToHost(diagnostic, module);
        }) {}

  Status refuse(const Twine &message) override {
    module.getContext().emitError(message);
    return Status::BadInput;
  }
  void report(const llvm::DiagnosticInfo &info) override {
    module.getContext().diagnose(info);
  }

private:
  llvm::Module &module;
  ScopedDiagnosticHandler handler;
};
} // namespace

static llvm::Error compile(const llvm::Module &module, Job &job,
                           const CompileOptions &options,
                           llvm::raw_pwrite_stream &output) {
  // Errors refer to the original, whose functions a back end may erase.
  LLVMInput input;
  input.module = llvm::CloneModule(module);
  SourceMap sources(UnknownLoc::get(&job.context));
  for (llvm::Function &function : *input.module)
    sources.remember(function, locateInHost(function, &job.context));

  const llvm::Triple &triple = module.getTargetTriple();
  auto backEnd = createBackEnd(triple, job, options, sources);
  if (!backEnd)
    return backEnd.takeError();
  llvm::Expected<std::string> layout =
      (*backEnd)->configure(triple, module.getDataLayoutStr(), input);
  if (!layout)
    return layout.takeError();
  input.module->setDataLayout(*layout);
  (*backEnd)->compile(input, output);
  return llvm::Error::success();
}

static bool generateCode(llvm::Module &module, llvm::TargetMachine &machine,
                         llvm::CodeGenFileType fileType,
                         llvm::raw_pwrite_stream &output) {
  if (!machine.getTargetTriple().isSPIRV())
    return false;
  CompileOptions options;
  options.stage = fileType == llvm::CodeGenFileType::AssemblyFile
                      ? Stage::Assembly
                      : Stage::Object;
  options.legalize = getHostOptions();
  options.target.features = machine.getTargetFeatureString();
  for (const std::string &list : readHostFlag("spirv-ext"))
    options.target.features += "," + spv::spellAsFeatures(list);
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<GMIRDialect>();
  HostJob job(context, module);
  llvm::raw_null_ostream nowhere;
  if (llvm::Error error =
          compile(module, job, options,
                  fileType == llvm::CodeGenFileType::Null ? nowhere : output))
    job.refuse(llvm::toString(std::move(error)));
  return true;
}

/// clang hands -global-isel to the linker, and not the plugin. It calls nothing
/// of a plugin that came by -fplugin, so only its command line can tell that
/// code generation is left to the linker.
static void refuseUnguardedLink(llvm::cl::boolOrDefault usesGlobalISel) {
  SmallVector<std::string> command = readHostCommand();
  if (usesGlobalISel != llvm::cl::BOU_TRUE ||
      llvm::none_of(command,
                    [](StringRef word) { return word.contains("amdgcn"); }))
    return;
  for (StringRef flag : command)
    if (llvm::is_contained({"-flto", "-fgpu-rdc", "--offload-new-driver"},
                           flag.split('=').first))
      llvm::reportFatalUsageError(
          "with " + flag +
          ", -global-isel would reach the linker without mlir-gisel; leave it "
          "out, compile with -fpass-plugin=, and give the linker "
          "--load-pass-plugin=");
}

static const bool isWatching [[maybe_unused]] =
    (amdgpu::getGlobalISelOption().setCallback(refuseUnguardedLink), true);

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  amdgpu::takeEveryPipeline();
  return {LLVM_PLUGIN_API_VERSION, "mlir-gisel", GISEL_VERSION,
          /*RegisterPassBuilderCallbacks=*/nullptr, generateCode};
}
