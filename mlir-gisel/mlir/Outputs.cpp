//===- Outputs.cpp - The passes that replace a compiled gpu.module --------===//

#include "mlir-gisel/mlir/Passes.h"
#include "mlir-gisel/mlir/ROCDLTarget.h"
#include "mlir-gisel/spirv/Binary.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"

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
                                    StringRef toolkit) {
  auto inner = getOnly<ModuleOp>(module);
  if (auto converted = getOnly<spirv::ModuleOp>(inner))
    return createSPIRVObject(converted, isText);
  ROCDL::ROCDLTargetAttr target = getROCDLTarget(module);
  if (!inner || !target ||
      !llvm::Triple(getTargetFlags(inner).triple).isAMDGCN()) {
    emitError(
        module.getLoc(),
        "the gpu.module holds neither gmir for AMDGPU nor a spirv.module");
    return {};
  }

  Bytes bytecode;
  llvm::raw_svector_ostream stream(bytecode);
  if (failed(writeBytecodeToFile(inner, stream)))
    return {};
  gpu::CompilationTarget format = isText ? gpu::CompilationTarget::Assembly
                                         : gpu::CompilationTarget::Fatbin;
  FailureOr<Bytes> code = compileForAMDGPU(
      module, target, bytecode, InputKind::MLIR,
      gpu::TargetOptions(toolkit, /*librariesToLink=*/{}, /*cmdOptions=*/{},
                         /*elfSection=*/{}, format));
  return failed(code) ? nullptr
                      : createAMDGPUObject(module, target, *code, format);
}

namespace {
struct ModuleToBinaryPass : impl::GMIRModuleToBinaryBase<ModuleToBinaryPass> {
  using GMIRModuleToBinaryBase::GMIRModuleToBinaryBase;

  void runOnOperation() override {
    for (gpu::GPUModuleOp module : llvm::make_early_inc_range(
             getOperation().getOps<gpu::GPUModuleOp>())) {
      Attribute object =
          createObject(module, format == OutputFormat::Assembly, toolkit);
      if (!object)
        return signalPassFailure();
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
