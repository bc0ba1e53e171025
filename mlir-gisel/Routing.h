//===- Routing.h - Chooses the back end for an input ------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_ROUTING_H
#define GISEL_MLIR_GISEL_ROUTING_H

#include "mlir-gisel/FileJob.h"
#include "mlir-gisel/backend/BackEnd.h"

namespace mlir::gmir {

/// The one place that knows which back end serves which triple.
llvm::Expected<std::unique_ptr<BackEnd>>
createBackEnd(const llvm::Triple &triple, Job &job,
              const CompileOptions &options, SourceMap &sources);

/// The job's file as gmir, of whichever kind it is.
Status readAsGMIR(FileJob &job, const CompileOptions &options,
                  OwningOpRef<ModuleOp> &module);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_ROUTING_H
