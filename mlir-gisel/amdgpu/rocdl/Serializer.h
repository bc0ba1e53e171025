//===- Serializer.h - From the llvm dialect to optimized IR -----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_ROCDL_SERIALIZER_H
#define GISEL_MLIR_GISEL_AMDGPU_ROCDL_SERIALIZER_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "llvm/IR/Module.h"

namespace mlir::gmir::amdgpu {

/// Translates `module`, links the device libraries and optimizes, as MLIR's own
/// serializer does. Null, with a diagnostic, on failure.
std::unique_ptr<llvm::Module> linkAndOptimize(gpu::GPUModuleOp module,
                                              ROCDL::ROCDLTargetAttr target,
                                              const gpu::TargetOptions &options,
                                              llvm::LLVMContext &context);

/// Refuses a call of a function that `result` only declares.
LogicalResult checkCallees(llvm::Module &result, Location fallback);

} // namespace mlir::gmir::amdgpu

#endif // GISEL_MLIR_GISEL_AMDGPU_ROCDL_SERIALIZER_H
