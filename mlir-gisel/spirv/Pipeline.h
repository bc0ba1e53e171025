//===- Pipeline.h - From LLVM IR or gmir to SPIR-V --------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_SPIRV_PIPELINE_H
#define GISEL_MLIR_GISEL_SPIRV_PIPELINE_H

#include "mlir-gisel/Compile.h"
#include "mlir-gisel/Job.h"
#include "mlir-gisel/translate/SourceMap.h"

namespace mlir::gmir::spv {

/// The dialects, beside gmir, that an input or a later stage may hold.
DialectRegistry getRegistry();

/// Whether `module` has a SPIR-V target, or holds a `spirv.module`.
bool isForSPIRV(ModuleOp module);

Status compileIR(Job &job, const CompileOptions &options, llvm::Module &input,
                 const SourceMap &sources, raw_ostream &output);
Status compileModule(Job &job, const CompileOptions &options, ModuleOp module,
                     raw_ostream &output);

} // namespace mlir::gmir::spv

#endif // GISEL_MLIR_GISEL_SPIRV_PIPELINE_H
