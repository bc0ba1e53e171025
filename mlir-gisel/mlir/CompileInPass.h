//===- CompileInPass.h - Runs a back end from an MLIR pass ------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_MLIR_COMPILEINPASS_H
#define GISEL_MLIR_GISEL_MLIR_COMPILEINPASS_H

#include "mlir-gisel/backend/BackEnd.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"

namespace mlir::gmir {

using Bytes = SmallVector<char, 0>;

/// A copy of `module` whose locations survive the translation to LLVM IR. They
/// become debug locations for which no debug info is emitted.
OwningOpRef<gpu::GPUModuleOp> cloneWithDebugScopes(gpu::GPUModuleOp module);

/// Makes LLVM IR of a copy of the gpu.module. Null, with a diagnostic, on
/// failure.
using Translation = function_ref<std::unique_ptr<llvm::Module>(
    gpu::GPUModuleOp copy, llvm::LLVMContext &context)>;

/// Lets `work` use the back end for `options`, on any thread. It gets what
/// `translate` gives, unless that is null. All errors become diagnostics.
LogicalResult
runBackEnd(gpu::GPUModuleOp module, const CompileOptions &options,
           Translation translate,
           function_ref<Status(BackEnd &, LLVMInput &, SourceMap &)> work);

/// What a compile for `target` to `stage` takes.
CompileOptions getOptions(ROCDL::ROCDLTargetAttr target, Stage stage);

/// Assembly or a linked code object. `module` holds gmir in `inner`, or else
/// the llvm dialect.
FailureOr<Bytes> compileForROCDL(gpu::GPUModuleOp module, ModuleOp inner,
                                 ROCDL::ROCDLTargetAttr target,
                                 const gpu::TargetOptions &options,
                                 const LegalizeOptions &legalize,
                                 bool mustBeComplete);

gpu::ObjectAttr createROCDLObject(gpu::GPUModuleOp module,
                                  ROCDL::ROCDLTargetAttr target,
                                  ArrayRef<char> code,
                                  gpu::CompilationTarget format);

/// Adds the model through which gpu-module-to-binary uses the above.
void registerROCDLTargetModel(DialectRegistry &registry);

/// Adds what `runBackEnd` needs.
void registerBackEndDialects(DialectRegistry &registry);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_MLIR_COMPILEINPASS_H
