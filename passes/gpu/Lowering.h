//===- Lowering.h - The steps of the passes for a gpu.module ----*- C++ -*-===//

#ifndef GISEL_PASSES_GPU_LOWERING_H
#define GISEL_PASSES_GPU_LOWERING_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "passes/gpu/Platform.h"

namespace mlir::gmir {

/// `lane`, in the shape of `type`, which may have any rank.
inline Type withElements(Type type, Type lane) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(lane) : lane;
}

/// Converts floats of up to 8 bits with integer ops, and computes in f32 on
/// them and for maths on vectors of bf16. Any other pattern comes first.
void populateSmallFloatPatterns(RewritePatternSet &patterns);

/// Turns the ops on subgroups and workgroups into calls of SPIR-V's
/// instructions and uses of workgroup memory.
void populateGroupPatterns(RewritePatternSet &patterns);

/// The same for cooperative matrices, as part of the conversion to LLVM.
void populateMatrixPatterns(LLVMTypeConverter &converter,
                            RewritePatternSet &patterns);

/// Replaces indices, sizes, barriers and the math ops that LLVM lacks with the
/// calls that passes/spirv/builtins expands. Refuses all other gpu ops.
LogicalResult callBuiltins(gpu::GPUModuleOp module, const Platform &platform);

/// Calls `__spirv_NAME`, which it declares for these types. `result` is null if
/// there is none.
Value callInstruction(OpBuilder &builder, Location loc, StringRef name,
                      Type result, ValueRange operands);

} // namespace mlir::gmir

#endif // GISEL_PASSES_GPU_LOWERING_H
