//===- BackEnd.h - From LLVM IR or gmir to SPIR-V ---------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_SPIRV_BACKEND_H
#define GISEL_MLIR_GISEL_SPIRV_BACKEND_H

#include "mlir-gisel/backend/BackEnd.h"

namespace mlir::gmir::spv {

std::unique_ptr<BackEnd> createBackEnd(Job &job, const CompileOptions &options,
                                       SourceMap &sources);

} // namespace mlir::gmir::spv

#endif // GISEL_MLIR_GISEL_SPIRV_BACKEND_H
