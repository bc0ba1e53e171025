//===- CompileInPass.h - Runs the compiler from an MLIR pass ----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_MLIR_COMPILEINPASS_H
#define GISEL_MLIR_GISEL_MLIR_COMPILEINPASS_H

#include "mlir-gisel/Compile.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::gmir {

using Bytes = SmallVector<char, 0>;

/// `compile` on `input`, which was made from `origin`. It may be called on any
/// thread. Its errors become diagnostics of `origin`'s context.
FailureOr<Bytes> compileInPass(gpu::GPUModuleOp origin, ArrayRef<char> input,
                               const CompileOptions &options);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_MLIR_COMPILEINPASS_H
