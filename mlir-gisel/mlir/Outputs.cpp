//===- Outputs.cpp - The passes that replace a compiled gpu.module --------===//

#include "mlir-gisel/mlir/CompileInPass.h"
#include "mlir-gisel/mlir/Passes.h"
#include "mlir-gisel/spirv/Binary.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "mlir/IR/Threading.h"
#include "passes/PassSetup.h"
#include "passes/gpu/Platform.h"

namespace mlir::gmir {

#define GEN_PASS_DEF_GMIRHOISTSPIRV
#define GEN_PASS_DEF_GMIRMODULETOBINARY
#include "mlir-gisel/mlir/Passes.h.inc"

/// Null unless `parent` holds exactly one.
template <typename Op, typename Parent>
static Op getOnly(Parent parent) {
  return parent && llvm::hasSingleElement(parent.template getOps<Op>())
             ? *parent.template getOps<Op>().begin()
             : nullptr;
}

static gpu::ObjectAttr createSPIRVObject(spirv::ModuleOp module, bool isText) {
  MLIRContext *context = module.getContext();
  OwningOpRef<spirv::ModuleOp> copy = module.clone();
  SmallVector<uint32_t, 0> words;
  if (failed(spv::serialize(*copy, words)))
    return {};
  std::string code;
  llvm::raw_string_ostream os(code);
  if (!isText)
    os.write(reinterpret_cast<const char *>(words.data()),
             words.size_in_bytes());
  else if (failed(spv::disassemble(words, module.getLoc(), os)))
    return {};
  return gpu::ObjectAttr::get(
      spirv::TargetEnvAttr::get(module.getVceTripleAttr(),
                                spirv::getDefaultResourceLimits(context)),
      isText ? gpu::CompilationTarget::Assembly
             : gpu::CompilationTarget::Binary,
      StringAttr::get(context, code));
}

static gpu::ObjectAttr createObject(gpu::GPUModuleOp module, bool isText,
                                    StringRef toolkit,
                                    const LegalizeOptions &legalize) {
  auto inner = getOnly<ModuleOp>(module);
  if (auto converted = getOnly<spirv::ModuleOp>(inner))
    return createSPIRVObject(converted, isText);
  ROCDL::ROCDLTargetAttr target = getROCDLTarget(module);
  if (!target ||
      (inner && getTargetFlags(inner).triple != target.getTriple())) {
    emitError(module.getLoc(), "the gpu.module holds no spirv.module, and no "
                               "code for one #rocdl.target");
    return {};
  }
  gpu::CompilationTarget format = isText ? gpu::CompilationTarget::Assembly
                                         : gpu::CompilationTarget::Fatbin;
  FailureOr<Bytes> code = compileForROCDL(
      module, inner, target,
      gpu::TargetOptions(toolkit, /*librariesToLink=*/{}, /*cmdOptions=*/{},
                         /*elfSection=*/{}, format),
      legalize, /*mustBeComplete=*/true);
  return failed(code) ? nullptr
                      : createROCDLObject(module, target, *code, format);
}

namespace {
struct ModuleToBinaryPass : impl::GMIRModuleToBinaryBase<ModuleToBinaryPass> {
  using GMIRModuleToBinaryBase::GMIRModuleToBinaryBase;

  void getDependentDialects(DialectRegistry &registry) const override {
    registerBackEndDialects(registry);
  }

  void runOnOperation() override {
    auto modules = llvm::to_vector(getOperation().getOps<gpu::GPUModuleOp>());
    SmallVector<Attribute> objects(modules.size());
    PassSetup setup;
    if (failed(setup.read(getOperation(), rules, explain, explainFunctions,
                          explainLines, explainOpcodes)))
      return signalPassFailure();
    auto compile = [&](size_t i) {
      objects[i] = createObject(modules[i], format == OutputFormat::Assembly,
                                toolkit, setup.options);
    };
    if (setup.options.observers.empty())
      parallelFor(&getContext(), 0, modules.size(), compile);
    else
      llvm::for_each(llvm::seq(modules.size()), compile);
    setup.report();
    if (llvm::is_contained(objects, nullptr))
      return signalPassFailure();
    for (auto [module, object] : llvm::zip_equal(modules, objects)) {
      OpBuilder builder(module);
      gpu::BinaryOp::create(builder, module.getLoc(), module.getName(),
                            module.getOffloadingHandlerAttr(),
                            builder.getArrayAttr(object));
      module.erase();
    }
  }
};

struct HoistSPIRVPass : impl::GMIRHoistSPIRVBase<HoistSPIRVPass> {
  void runOnOperation() override {
    ModuleOp parent = getOperation();
    for (gpu::GPUModuleOp module :
         llvm::make_early_inc_range(parent.getOps<gpu::GPUModuleOp>())) {
      auto inner = getOnly<ModuleOp>(module);
      auto converted = getOnly<spirv::ModuleOp>(inner);
      if (!converted) {
        emitError(module.getLoc(), "the gpu.module holds no spirv.module");
        return signalPassFailure();
      }
      bool isUsed = !SymbolTable::symbolKnownUseEmpty(module, parent);
      converted.setSymName(
          ((isUsed ? "__spv__" : "") + module.getName()).str());
      converted->moveBefore(module);
      (isUsed ? inner.getOperation() : module.getOperation())->erase();
    }
  }
};
} // namespace

} // namespace mlir::gmir
