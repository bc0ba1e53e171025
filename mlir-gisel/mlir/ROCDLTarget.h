//===- ROCDLTarget.h - Compiles for a #rocdl.target -------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_MLIR_ROCDLTARGET_H
#define GISEL_MLIR_GISEL_MLIR_ROCDLTARGET_H

#include "mlir-gisel/mlir/CompileInPass.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"

namespace mlir::gmir {

/// Null unless `module` has exactly one.
ROCDL::ROCDLTargetAttr getROCDLTarget(gpu::GPUModuleOp module);

/// Links and optimizes `module`, which is in the llvm dialect, and gives gmir
/// as bytecode.
FailureOr<Bytes> importForAMDGPU(gpu::GPUModuleOp module,
                                 ROCDL::ROCDLTargetAttr target,
                                 StringRef toolkit);

/// Assembly or a linked code object, from `input` that was made from `module`.
FailureOr<Bytes> compileForAMDGPU(gpu::GPUModuleOp module,
                                  ROCDL::ROCDLTargetAttr target,
                                  ArrayRef<char> input, InputKind kind,
                                  const gpu::TargetOptions &options);

gpu::ObjectAttr createAMDGPUObject(gpu::GPUModuleOp module,
                                   ROCDL::ROCDLTargetAttr target,
                                   ArrayRef<char> code,
                                   gpu::CompilationTarget format);

/// Adds the model through which gpu-module-to-binary uses the above.
void registerROCDLTargetModel(DialectRegistry &registry);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_MLIR_ROCDLTARGET_H
