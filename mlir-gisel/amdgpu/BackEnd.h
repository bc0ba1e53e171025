//===- BackEnd.h - From LLVM IR, MIR or gmir to AMDGPU code -----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_BACKEND_H
#define GISEL_MLIR_GISEL_AMDGPU_BACKEND_H

#include "mlir-gisel/backend/BackEnd.h"

namespace mlir::gmir::amdgpu {

std::unique_ptr<BackEnd> createBackEnd(Job &job, const CompileOptions &options,
                                       SourceMap &sources);

} // namespace mlir::gmir::amdgpu

#endif // GISEL_MLIR_GISEL_AMDGPU_BACKEND_H
