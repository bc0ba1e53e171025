//===- Pipelines.cpp - From a gpu.module to each target -------------------===//

#include "mlir-gisel/mlir/Pipelines.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;
using namespace mlir::gmir;
namespace cl = llvm::cl;

/// The options of another pass, with those that it shares with `legalize`.
template <typename Options>
static Options share(const GMIRLegalizeOptions &legalize) {
  Options options;
  options.rules = legalize.rules;
  options.explain = legalize.explain;
  options.explainFunctions = legalize.explainFunctions;
  options.explainLines = legalize.explainLines;
  options.explainOpcodes = legalize.explainOpcodes;
  return options;
}

static void addStages(OpPassManager &passes, const GPUPipeline &pipeline) {
  // MLIR cannot parse a spirv pointer or aggregate that has a long vector.
  GMIRAttachTargetOptions target = pipeline.target;
  if (pipeline.format == OutputFormat::SPIRVModule)
    target.features = StringRef("-long-vectors," + target.features).rtrim(',');

  if (pipeline.followsLaunches)
    passes.addPass(createGMIRFindLaunches());
  OpPassManager &device = passes.nest<gpu::GPUModuleOp>();
  device.addPass(createGMIRAttachTarget(target));
  device.addPass(createLowerAffinePass());
  device.addPass(createGMIRExpandOps());
  device.addPass(memref::createExpandStridedMetadataPass());
  device.addPass(createLowerAffinePass());
  device.addPass(createGMIRPlaceMemory());
  device.addPass(createSCFToControlFlowPass());
  device.addPass(createGMIRLowerKernelArguments(pipeline.arguments));
  device.addPass(createGMIRLowerToLLVM());
  // LLVM's state could pass from one MLIR pass to the next only as text.
  if (!llvm::Triple(pipeline.target.triple).isSPIRV()) {
    auto options = share<GMIRModuleToBinaryOptions>(pipeline.legalize);
    options.format = pipeline.format;
    options.toolkit = pipeline.toolkit;
    return passes.addPass(createGMIRModuleToBinary(options));
  }
  device.addPass(
      createConvertGPUToGMIR({/*toolkit=*/"", pipeline.legalize.rules}));
  passes.addPass(createGMIRLegalize(pipeline.legalize));
  passes.addPass(
      createGMIRCombine(share<GMIRCombineOptions>(pipeline.legalize)));
  GMIRModuleToBinaryOptions binary;
  binary.format = pipeline.format;
  passes.nest<gpu::GPUModuleOp>().addNestedPass<ModuleOp>(
      createConvertGMIRToSPIRV());
  passes.addPass(pipeline.format == OutputFormat::SPIRVModule
                     ? createGMIRHoistSPIRV()
                     : createGMIRModuleToBinary(binary));
}

namespace mlir::gmir {
#define GEN_PASS_DEF_GMIRRUNONNESTED
#include "mlir-gisel/mlir/Passes.h.inc"
} // namespace mlir::gmir

namespace {
struct RunOnNestedPass : gmir::impl::GMIRRunOnNestedBase<RunOnNestedPass> {
  using GMIRRunOnNestedBase::GMIRRunOnNestedBase;

  void getDependentDialects(DialectRegistry &registry) const override {
    for (const OpPassManager &passes : pipelines)
      passes.getDependentDialects(registry);
  }

  void runOnOperation() override {
    SetVector<Operation *> owners;
    getOperation().walk([&](gpu::GPUModuleOp module) {
      if (module->getParentOp() != getOperation())
        owners.insert(module->getParentOp());
    });
    for (Operation *owner : owners) {
      if (!isa<ModuleOp>(owner)) {
        emitError(owner->getLoc(), "a gpu.module must be in a builtin.module");
        return signalPassFailure();
      }
      for (OpPassManager passes : pipelines)
        if (failed(runPipeline(passes, owner)))
          return signalPassFailure();
    }
  }
};
} // namespace

void gmir::buildGPUPipeline(OpPassManager &passes,
                            const GPUPipeline &pipeline) {
  addStages(passes, pipeline);
  GMIRRunOnNestedOptions nested;
  addStages(nested.pipelines.emplace_back(ModuleOp::getOperationName()),
            pipeline);
  passes.addPass(createGMIRRunOnNested(nested));
}

namespace {
struct CommonOptions : PassPipelineOptions<CommonOptions> {
  Option<std::string> triple{*this, "triple", cl::desc("The target triple")};
  Option<std::string> features{*this, "features",
                               cl::desc("Features to add or remove")};
  Option<OutputFormat> format{
      *this, "format", cl::desc("What replaces each gpu.module"),
      cl::values(
          clEnumValN(OutputFormat::Binary, "bin", "A gpu.binary"),
          clEnumValN(OutputFormat::Assembly, "isa",
                     "A gpu.binary that holds assembly text"),
          clEnumValN(OutputFormat::SPIRVModule, "spirv", "A spirv.module"))};
  ListOption<int32_t> workgroupSize{
      *this, "workgroup-size",
      cl::desc("One to three sizes, for the kernels that state none")};
  Option<bool> barePointers{
      *this, "bare-pointers", cl::init(true),
      cl::desc("Pass plain pointers to a kernel whose memrefs are all static; "
               "by default, unless the module launches it")};
  Option<ExplanationFormat> explain{
      *this, "explain",
      cl::desc("Show the rules that each illegal op went through"),
      cl::values(
          clEnumValN(ExplanationFormat::None, "none", "Not at all"),
          clEnumValN(ExplanationFormat::Text, "text", "As a tree"),
          clEnumValN(ExplanationFormat::JSON, "json", "As JSON"),
          clEnumValN(ExplanationFormat::Summary, "summary", "As counts"))};
  ListOption<std::string> explainFunctions{
      *this, "explain-function", cl::desc("Explain only these functions")};
  ListOption<std::string> explainLines{*this, "explain-line",
                                       cl::desc("Explain only these lines")};
  ListOption<std::string> explainOpcodes{
      *this, "explain-op", cl::desc("Explain only the ops with these opcodes")};
  Option<std::string> rules{*this, "rules",
                            cl::desc("A file of rules, combines and legality")};
};

// NOLINTNEXTLINE(misc-multiple-inheritance): MLIR's base class is virtual.
struct AMDGPUOptions : CommonOptions {
  Option<std::string> chip{*this, "chip",
                           cl::desc("The processor, such as gfx1100")};
  Option<int> optLevel{*this, "O", cl::init(-1),
                       cl::desc("LLVM's optimization level, 0 to 3")};
  Option<std::string> toolkit{
      *this, "toolkit",
      cl::desc("A ROCm folder, for its device libraries and its linker")};
};
} // namespace

static GPUPipeline describe(const CommonOptions &options) {
  GPUPipeline pipeline;
  pipeline.target.triple = options.triple;
  pipeline.target.features = options.features;
  pipeline.arguments.barePointers = options.barePointers;
  pipeline.followsLaunches = !options.barePointers.hasValue();
  llvm::append_range(pipeline.arguments.workgroupSize, options.workgroupSize);
  pipeline.legalize.explain = options.explain;
  llvm::append_range(pipeline.legalize.explainFunctions,
                     options.explainFunctions);
  llvm::append_range(pipeline.legalize.explainLines, options.explainLines);
  llvm::append_range(pipeline.legalize.explainOpcodes, options.explainOpcodes);
  pipeline.legalize.rules = options.rules;
  pipeline.format = options.format;
  return pipeline;
}

static GPUPipeline describe(const AMDGPUOptions &options) {
  GPUPipeline pipeline = describe(static_cast<const CommonOptions &>(options));
  pipeline.target.cpu = options.chip;
  pipeline.target.optLevel = options.optLevel;
  pipeline.toolkit = options.toolkit;
  return pipeline;
}

/// PassPipelineRegistration has no way to refuse a combination of options.
template <typename Options>
static void registerPipeline(StringRef name, StringRef summary,
                             StringLiteral defaultTriple) {
  auto build = [=](OpPassManager &passes, StringRef text,
                   function_ref<LogicalResult(const Twine &)> refuse) {
    Options options;
    if (failed(options.parseFromString(text)))
      return failure();
    GPUPipeline pipeline = describe(options);
    llvm::Triple usual(defaultTriple), own(pipeline.target.triple);
    if (!own.empty() && (own.isSPIRV() != usual.isSPIRV() ||
                         own.isSPIRVLogical() != usual.isSPIRVLogical()))
      return refuse("'" + own.str() + "' is not a triple for " + name + "\n");
    if (!usual.isSPIRV() && pipeline.format == OutputFormat::SPIRVModule)
      return refuse("the format of " + name + " is bin or isa\n");
    if (usual.isSPIRV() && own.empty())
      pipeline.target.triple = defaultTriple;
    if (usual.isSPIRV() && !options.format.hasValue())
      pipeline.format = OutputFormat::SPIRVModule;
    buildGPUPipeline(passes, pipeline);
    return success();
  };
  registerPassPipeline(
      name, summary, build,
      [](function_ref<void(const mlir::detail::PassOptions &)> show) {
        show(Options());
      });
}

void gmir::registerGPUPipelines() {
  registerPipeline<AMDGPUOptions>(
      "gmir-gpu-to-amdgpu", "Compile each gpu.module to an AMDGPU code object",
      "amdgcn-amd-amdhsa");
  registerPipeline<CommonOptions>(
      "gmir-gpu-to-opencl", "Compile each gpu.module to SPIR-V for OpenCL",
      "spirv64");
  registerPipeline<CommonOptions>(
      "gmir-gpu-to-vulkan", "Compile each gpu.module to SPIR-V for Vulkan",
      "spirv-unknown-vulkan1.3-compute");
}
