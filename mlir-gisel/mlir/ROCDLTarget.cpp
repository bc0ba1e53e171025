//===- ROCDLTarget.cpp - Compiles for a #rocdl.target ---------------------===//

#include "mlir-gisel/mlir/ROCDLTarget.h"
#include "mlir-gisel/mlir/Locations.h"
#include "mlir-gisel/mlir/Toolkit.h"
#include "mlir/Target/LLVM/ROCDL/Utils.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"

using namespace mlir;
using namespace mlir::gmir;
using ROCDL::ROCDLTargetAttr;

namespace {
/// MLIR's serializer, as far as optimized bitcode.
class BitcodeSerializer : public ROCDL::SerializeGPUModuleBase {
public:
  BitcodeSerializer(Operation &module, ROCDLTargetAttr target,
                    const gpu::TargetOptions &options, bool mustBeComplete)
      : SerializeGPUModuleBase(module, target, options),
        mustBeComplete(mustBeComplete) {
    init();
    if (options.getToolkitPath().empty())
      toolkitPath = findDeviceLibraries();
  }

protected:
  FailureOr<Bytes> moduleToObject(llvm::Module &result) override {
    if (mustBeComplete && failed(checkCallees(result)))
      return failure();
    return SerializeGPUModuleBase::moduleToObject(result);
  }

private:
  LogicalResult checkCallees(llvm::Module &result);

  bool mustBeComplete;
};
} // namespace

LogicalResult BitcodeSerializer::checkCallees(llvm::Module &result) {
  for (llvm::Function &function : result) {
    if (!function.isDeclaration() || function.isIntrinsic() ||
        function.use_empty())
      continue;
    Location loc = module.getLoc();
    if (auto *call = dyn_cast<llvm::Instruction>(function.user_back()))
      if (const llvm::DILocation *place = call->getDebugLoc())
        loc = FileLineColLoc::get(loc.getContext(), place->getFilename(),
                                  place->getLine(), place->getColumn());
    return emitError(loc) << "neither the module nor a device library defines '"
                          << function.getName() << "'";
  }
  return success();
}

static FailureOr<Bytes> writeBitcode(gpu::GPUModuleOp module,
                                     ROCDLTargetAttr target,
                                     const gpu::TargetOptions &options,
                                     bool mustBeComplete) {
  // Bitcode that is handed to the user gets no scopes of ours.
  OwningOpRef<gpu::GPUModuleOp> copy;
  if (options.getCompilationTarget() != gpu::CompilationTarget::Offload)
    copy = cloneWithDebugScopes(module);
  std::optional<Bytes> bitcode =
      BitcodeSerializer(copy ? **copy : *module, target, options,
                        mustBeComplete)
          .run();
  if (!bitcode)
    return failure();
  return std::move(*bitcode);
}

static CompileOptions getOptions(ROCDLTargetAttr target, InputKind kind,
                                 Stage stage) {
  CompileOptions options;
  options.inputKind = kind;
  options.stage = stage;
  // gmir names its target itself.
  if (kind == InputKind::IR)
    options.target = {target.getTriple().str(), target.getChip().str(),
                      target.getFeatures().str()};
  options.target.optLevel = *llvm::CodeGenOpt::getLevel(target.getO());
  options.target.verboseAssembly = false;
  options.emitsBytecode = true;
  return options;
}

ROCDLTargetAttr gmir::getROCDLTarget(gpu::GPUModuleOp module) {
  ArrayAttr all = module.getTargetsAttr();
  if (!all || llvm::count_if(all, llvm::IsaPred<ROCDLTargetAttr>) != 1)
    return {};
  return cast<ROCDLTargetAttr>(
      *llvm::find_if(all, llvm::IsaPred<ROCDLTargetAttr>));
}

FailureOr<Bytes> gmir::importForAMDGPU(gpu::GPUModuleOp module,
                                       ROCDLTargetAttr target,
                                       StringRef toolkit) {
  FailureOr<Bytes> bitcode = writeBitcode(
      module, target, gpu::TargetOptions(toolkit), /*mustBeComplete=*/true);
  if (failed(bitcode))
    return failure();
  return compileInPass(module, *bitcode,
                       getOptions(target, InputKind::IR, Stage::GMIR));
}

FailureOr<Bytes> gmir::compileForAMDGPU(gpu::GPUModuleOp module,
                                        ROCDLTargetAttr target,
                                        ArrayRef<char> input, InputKind kind,
                                        const gpu::TargetOptions &options) {
  bool isText =
      options.getCompilationTarget() == gpu::CompilationTarget::Assembly;
  FailureOr<Bytes> code = compileInPass(
      module, input,
      getOptions(target, kind, isText ? Stage::Assembly : Stage::Object));
  if (failed(code) || isText)
    return code;
  return linkCodeObject(*code, options.getToolkitPath(), module.getLoc());
}

gpu::ObjectAttr gmir::createAMDGPUObject(gpu::GPUModuleOp module,
                                         ROCDLTargetAttr target,
                                         ArrayRef<char> code,
                                         gpu::CompilationTarget format) {
  // As in MLIR, a fat binary is a plain one with a table of its kernels.
  bool isFat = format == gpu::CompilationTarget::Fatbin;
  return gpu::ObjectAttr::get(
      target, isFat ? gpu::CompilationTarget::Binary : format,
      StringAttr::get(module.getContext(), StringRef(code.data(), code.size())),
      /*properties=*/nullptr,
      isFat ? ROCDL::getKernelMetadata(module, code) : nullptr);
}

namespace {
struct TargetModel : gpu::TargetAttrInterface::FallbackModel<TargetModel> {
  std::optional<Bytes>
  serializeToObject(Attribute attribute, Operation *op,
                    const gpu::TargetOptions &options) const {
    auto target = cast<ROCDLTargetAttr>(attribute);
    auto module = dyn_cast<gpu::GPUModuleOp>(op);
    if (!module) {
      op->emitError("only a gpu.module can be compiled");
      return std::nullopt;
    }
    FailureOr<Bytes> bitcode =
        writeBitcode(module, target, options, /*mustBeComplete=*/false);
    if (failed(bitcode) ||
        options.getCompilationTarget() == gpu::CompilationTarget::Offload)
      return bitcode;
    return compileForAMDGPU(module, target, *bitcode, InputKind::IR, options);
  }

  Attribute createObject(Attribute attribute, Operation *op, const Bytes &code,
                         const gpu::TargetOptions &options) const {
    return createAMDGPUObject(cast<gpu::GPUModuleOp>(op),
                              cast<ROCDLTargetAttr>(attribute), code,
                              options.getCompilationTarget());
  }
};
} // namespace

void gmir::registerROCDLTargetModel(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, ROCDL::ROCDLDialect *) {
    ROCDLTargetAttr::attachInterface<TargetModel>(*context);
  });
}
