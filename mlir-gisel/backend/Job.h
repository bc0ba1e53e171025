//===- Job.h - Errors, fatal errors and crashes -----------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_BACKEND_JOB_H
#define GISEL_MLIR_GISEL_BACKEND_JOB_H

#include "passes/legalize/Legalize.h"
#include "llvm/IR/LLVMContext.h"

namespace mlir::gmir {

/// One compile, on one thread. Every way in which it can end becomes a
/// `Status`.
class Job {
public:
  explicit Job(MLIRContext &context);
  virtual ~Job() = default;

  /// Runs `work`, and survives a crash or a fatal error in it.
  Status run(function_ref<Status()> work);

  /// Says who is at fault if the work crashes from now on.
  void blame(Status culprit) { onCrash = culprit; }
  /// Says which function LLVM's passes work on from now on.
  void focusOn(Location function) { focus = function; }

  /// Ends `run` at once. LLVM's pass manager has no other way to stop.
  [[noreturn]] void abandon(Status status);

  /// Reports an error that has no place of its own.
  virtual Status refuse(const Twine &message) = 0;
  /// Reports an error of LLVM's, or anything that its parsers say.
  virtual void report(const llvm::DiagnosticInfo &info) = 0;

  MLIRContext &context;
  llvm::LLVMContext llvmContext;
  /// If so, the contexts may be in any state, and must not be destroyed.
  bool wasCutShort = false;

protected:
  static std::string print(const llvm::DiagnosticInfo &info);

  LocationAttr focus;

private:
  static void handleFatalError(void *, const char *text, bool);

  Status onCrash = Status::BadInput;
  std::optional<Status> verdict;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_BACKEND_JOB_H
