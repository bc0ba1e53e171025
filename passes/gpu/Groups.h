//===- Groups.h - The gpu ops of several invocations ------------*- C++ -*-===//

#ifndef GISEL_PASSES_GPU_GROUPS_H
#define GISEL_PASSES_GPU_GROUPS_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::gmir {

/// Turns the ops on subgroups and workgroups into calls of SPIR-V's
/// instructions and uses of workgroup memory.
void populateGroupPatterns(RewritePatternSet &patterns);

/// The same for cooperative matrices, as part of the conversion to LLVM.
void populateMatrixPatterns(LLVMTypeConverter &converter,
                            RewritePatternSet &patterns);

/// Calls `__spirv_NAME`, which it declares for these types. `result` is null if
/// there is none.
Value callInstruction(OpBuilder &builder, Location loc, StringRef name,
                      Type result, ValueRange operands);

} // namespace mlir::gmir

#endif // GISEL_PASSES_GPU_GROUPS_H
