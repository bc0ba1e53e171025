//===- FileJob.h - A job on an input file -----------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_FILEJOB_H
#define GISEL_MLIR_GISEL_FILEJOB_H

#include "mlir-gisel/backend/Job.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::gmir {

/// Its errors go to the diagnostic handler of `sources` if that has one, and
/// else to standard error.
class FileJob : public Job {
public:
  /// Runs `work` on a job with contexts of its own.
  static Status run(llvm::SourceMgr &sources,
                    function_ref<Status(FileJob &)> work);

  Status refuse(const Twine &message) override;
  void report(const llvm::DiagnosticInfo &info) override;

  llvm::MemoryBufferRef getFile() const {
    return *sources.getMemoryBuffer(sources.getMainFileID());
  }

  llvm::SourceMgr &sources;

private:
  FileJob(llvm::SourceMgr &sources, MLIRContext &context);

  SourceMgrDiagnosticHandler handler;
  std::optional<ScopedDiagnosticHandler> forwarder;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_FILEJOB_H
