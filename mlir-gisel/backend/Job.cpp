//===- Job.cpp - Errors, fatal errors and crashes -------------------------===//

#include "mlir-gisel/backend/Job.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::gmir;

namespace {
/// LLVM's default is to exit at the first error.
struct Handler : llvm::DiagnosticHandler {
  explicit Handler(Job &job) : job(job) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    if (info.getSeverity() != llvm::DS_Error &&
        !isa<llvm::DiagnosticInfoMIRParser>(info))
      return false;
    job.report(info);
    return true;
  }

  Job &job;
};
} // namespace

Job::Job(MLIRContext &context) : context(context) {
  llvmContext.setDiagnosticHandler(std::make_unique<Handler>(*this));
}

std::string Job::print(const llvm::DiagnosticInfo &info) {
  std::string message;
  llvm::raw_string_ostream os(message);
  llvm::DiagnosticPrinterRawOStream printer(os);
  info.print(printer);
  return message;
}

void Job::abandon(Status status) {
  verdict = status;
  llvm::sys::Process::Exit(llvm::to_underlying(status));
}

/// LLVM has one handler of fatal errors for all threads.
static thread_local Job *running = nullptr;

void Job::handleFatalError(void *, const char *text, bool) {
  StringRef message = StringRef(text).rtrim();
  if (!running) {
    llvm::errs() << "LLVM ERROR: " << message << '\n';
    return;
  }
  running->refuse(message);
  // These are the IRTranslator's words for what it does not support.
  bool isUnsupported = message.contains("unable to translate") ||
                       message.contains("unable to lower");
  running->abandon(isUnsupported ? Status::BadInput : running->onCrash);
}

Status Job::run(function_ref<Status()> work) {
  static const bool isInstalled [[maybe_unused]] = [] {
    llvm::install_fatal_error_handler(handleFatalError);
    llvm::CrashRecoveryContext::Enable();
    return true;
  }();
  llvm::SaveAndRestore scope(running, this);
  llvm::CrashRecoveryContext recovery;
  const void *stackTrace = llvm::SavePrettyStackState();
  wasCutShort = !recovery.RunSafely([&] { verdict = work(); });
  llvm::RestorePrettyStackState(stackTrace);
  if (!verdict)
    refuse(onCrash == Status::FaultyRule    ? "the legalizer crashed"
           : onCrash == Status::LLVMFailure ? "one of LLVM's passes crashed"
                                            : "the input crashed its parser");
  // An error that LLVM reports, and survives, is about the input.
  return llvmContext.getDiagHandlerPtr()->HasErrors ? Status::BadInput
                                                    : verdict.value_or(onCrash);
}
