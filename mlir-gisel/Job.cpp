//===- Job.cpp - Errors, fatal errors and crashes -------------------------===//

#include "mlir-gisel/Job.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::gmir;

namespace {
/// LLVM's default is to exit at the first error.
struct PrintingHandler : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    if (const auto *parsed = dyn_cast<llvm::DiagnosticInfoMIRParser>(&info)) {
      parsed->getDiagnostic().print(nullptr, llvm::errs());
      return true;
    }
    if (info.getSeverity() != llvm::DS_Error)
      return false;
    llvm::DiagnosticPrinterRawOStream printer(llvm::WithColor::error());
    info.print(printer);
    llvm::errs() << '\n';
    return true;
  }
};
} // namespace

Job::Job(llvm::SourceMgr &sources)
    : sources(sources), handler(sources, &context) {
  context.loadDialect<GMIRDialect>();
  llvmContext.setDiagnosticHandler(std::make_unique<PrintingHandler>());
}

Status Job::refuse(const Twine &message) {
  StringRef file =
      sources.getMemoryBuffer(sources.getMainFileID())->getBufferIdentifier();
  llvm::WithColor::error(llvm::errs(), file) << message << '\n';
  return Status::BadInput;
}

void Job::abandon(Status status) {
  verdict = status;
  llvm::sys::Process::Exit(llvm::to_underlying(status));
}

void Job::handleFatalError(StringRef message) {
  refuse(message.rtrim());
  // These are the IRTranslator's words for what it does not support.
  bool isUnsupported = message.contains("unable to translate") ||
                       message.contains("unable to lower");
  abandon(isUnsupported ? Status::BadInput : onCrash);
}

Status Job::run(function_ref<Status()> work) {
  llvm::ScopedFatalErrorHandler fatalErrors(
      [](void *job, const char *message, bool) {
        static_cast<Job *>(job)->handleFatalError(message);
      },
      this);
  llvm::CrashRecoveryContext::Enable();
  llvm::CrashRecoveryContext recovery;
  if (!recovery.RunSafely([&] { verdict = work(); }) && !verdict)
    refuse(onCrash == Status::FaultyRule    ? "the legalizer crashed"
           : onCrash == Status::LLVMFailure ? "one of LLVM's passes crashed"
                                            : "the input crashed its parser");
  Status status = verdict.value_or(onCrash);
  // An error that LLVM reports, and survives, is about the input.
  if (llvmContext.getDiagHandlerPtr()->HasErrors)
    return Status::BadInput;
  return status;
}
