//===- Toolkit.h - AMDGPU's device libraries and linker ---------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_ROCDL_TOOLKIT_H
#define GISEL_MLIR_GISEL_AMDGPU_ROCDL_TOOLKIT_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "llvm/IR/Module.h"

namespace mlir::gmir::amdgpu {

/// The folder that holds amdgcn/bitcode: ROCm's, or else the distribution's.
std::string findDeviceLibraries();

/// Links with the ld.lld of `toolkit`, or else with that of our LLVM. An error
/// is reported at `loc`.
FailureOr<SmallVector<char, 0>> linkCodeObject(ArrayRef<char> object,
                                               StringRef toolkit, Location loc);

/// Translates `module`, links the device libraries and optimizes, as MLIR's own
/// serializer does. Null, with a diagnostic, on failure.
std::unique_ptr<llvm::Module> linkAndOptimize(gpu::GPUModuleOp module,
                                              ROCDL::ROCDLTargetAttr target,
                                              const gpu::TargetOptions &options,
                                              llvm::LLVMContext &context);

/// Refuses a call of a function that `result` only declares.
LogicalResult checkCallees(llvm::Module &result, Location fallback);

} // namespace mlir::gmir::amdgpu

#endif // GISEL_MLIR_GISEL_AMDGPU_ROCDL_TOOLKIT_H
