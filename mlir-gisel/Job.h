//===- Job.h - Errors, fatal errors and crashes -----------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_JOB_H
#define GISEL_MLIR_GISEL_JOB_H

#include "mlir/IR/Diagnostics.h"
#include "passes/legalize/Legalize.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::gmir {

/// The two contexts of one job. Their errors go to the diagnostic handler of
/// `sources` if it has one, and else to standard error. Every way in which the
/// job can end becomes a `Status`.
class Job {
public:
  explicit Job(llvm::SourceMgr &sources);

  /// Runs `work`, and survives a crash or a fatal error in it.
  Status run(function_ref<Status()> work);

  /// Says who is at fault if the work crashes from now on.
  void blame(Status culprit) { onCrash = culprit; }

  /// Ends `run` at once. LLVM's pass manager has no other way to stop.
  [[noreturn]] void abandon(Status status);

  /// Reports an error about the main file as a whole.
  Status refuse(const Twine &message);

  llvm::SourceMgr &sources;
  MLIRContext context{MLIRContext::Threading::DISABLED};
  llvm::LLVMContext llvmContext;

private:
  void handleFatalError(StringRef message);

  SourceMgrDiagnosticHandler handler;
  std::optional<ScopedDiagnosticHandler> forwarder;
  Status onCrash = Status::BadInput;
  std::optional<Status> verdict;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_JOB_H
