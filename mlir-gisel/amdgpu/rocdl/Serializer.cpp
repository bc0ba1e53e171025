//===- Serializer.cpp - From the llvm dialect to optimized IR -------------===//

#include "mlir-gisel/amdgpu/rocdl/Toolkit.h"
#include "mlir/Target/LLVM/ROCDL/Utils.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"

using namespace mlir;
using namespace mlir::gmir;

namespace {
struct Serializer : ROCDL::SerializeGPUModuleBase {
  using SerializeGPUModuleBase::SerializeGPUModuleBase;

  /// Unlike `run`, this lets the result outlive it.
  std::unique_ptr<llvm::Module> build(llvm::LLVMContext &context,
                                      bool hasToolkit) {
    if (!hasToolkit)
      toolkitPath = amdgpu::findDeviceLibraries();
    std::unique_ptr<llvm::Module> result = translateToLLVMIR(context);
    if (!result)
      return nullptr;
    setDataLayoutAndTriple(*result);
    handleModulePreLink(*result);
    auto libraries = loadBitcodeFiles(*result);
    if (!libraries || failed(linkFiles(*result, std::move(*libraries))) ||
        failed(optimizeModule(*result, optLevel)))
      return nullptr;
    return result;
  }
};
} // namespace

std::unique_ptr<llvm::Module>
amdgpu::linkAndOptimize(gpu::GPUModuleOp module, ROCDL::ROCDLTargetAttr target,
                        const gpu::TargetOptions &options,
                        llvm::LLVMContext &context) {
  Serializer::init();
  return Serializer(*module, target, options)
      .build(context, !options.getToolkitPath().empty());
}

LogicalResult amdgpu::checkCallees(llvm::Module &result, Location fallback) {
  for (llvm::Function &function : result) {
    if (!function.isDeclaration() || function.isIntrinsic() ||
        function.use_empty())
      continue;
    Location loc = fallback;
    if (auto *call = dyn_cast<llvm::Instruction>(function.user_back()))
      if (const llvm::DILocation *place = call->getDebugLoc())
        loc = FileLineColLoc::get(loc.getContext(), place->getFilename(),
                                  place->getLine(), place->getColumn());
    return emitError(loc) << "neither the module nor a device library defines '"
                          << function.getName() << "'";
  }
  return success();
}
