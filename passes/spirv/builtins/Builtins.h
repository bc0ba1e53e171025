//===- Builtins.h - The built-in functions of OpenCL and HLSL ---*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_BUILTINS_BUILTINS_H
#define GISEL_PASSES_SPIRV_BUILTINS_BUILTINS_H

#include "passes/spirv/SPIRVTarget.h"

namespace mlir::gmir::spv {

/// Replaces `llvm.spv.*` intrinsics and calls of OpenCL's built-ins with ops
/// that the legalizer can take apart, or else with SPIR-V instructions. Refuses
/// any other intrinsic of LLVM.
LogicalResult expandBuiltins(ModuleOp module, const SPIRVTarget &target);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_BUILTINS_BUILTINS_H
