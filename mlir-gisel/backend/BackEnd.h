//===- BackEnd.h - The two steps of a target --------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_BACKEND_BACKEND_H
#define GISEL_MLIR_GISEL_BACKEND_BACKEND_H

#include "mlir-gisel/backend/Job.h"
#include "mlir-gisel/backend/Reader.h"
#include "mlir-gisel/translate/SourceMap.h"

namespace mlir::gmir {

/// Leads from LLVM IR to gmir, and from there to code, in memory. An instance
/// serves one job, and explains each failure through it.
class BackEnd {
public:
  BackEnd(Job &job, const CompileOptions &options, SourceMap &sources)
      : job(job), options(options), sources(sources) {}
  virtual ~BackEnd() = default;

  /// As `Configure`. Each `LLVMInput` must have gone through this.
  virtual llvm::Expected<std::string>
  configure(const llvm::Triple &triple, StringRef own, LLVMInput &input) = 0;

  /// The first step.
  virtual Status import(LLVMInput &input, OwningOpRef<ModuleOp> &module) = 0;
  /// Leaves a module that is legal already as it is.
  Status legalize(ModuleOp module);
  /// Legalizes `module`, and takes the second step, to the stage of the
  /// options.
  virtual Status emit(ModuleOp module, llvm::raw_pwrite_stream &output) = 0;
  /// All of the above, which a back end may do a function at a time.
  virtual Status compile(LLVMInput &input, llvm::raw_pwrite_stream &output);

protected:
  Job &job;
  const CompileOptions &options;
  SourceMap &sources;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_BACKEND_BACKEND_H
