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

static StringRef getMainName(const llvm::SourceMgr &sources) {
  return sources.getMemoryBuffer(sources.getMainFileID())
      ->getBufferIdentifier();
}

/// Gives a message to the handler of `sources`. Line 0 stands for no position.
static void forward(const llvm::SourceMgr &sources, StringRef message,
                    llvm::SourceMgr::DiagKind kind = llvm::SourceMgr::DK_Error,
                    StringRef file = {}, int line = 0, int column = 0) {
  sources.PrintMessage(
      llvm::errs(),
      {sources, SMLoc(), file, line, column - 1, kind, message, "", {}});
}

static void forward(const llvm::SourceMgr &sources, Diagnostic &diagnostic) {
  DiagnosticSeverity severity = diagnostic.getSeverity();
  auto kind = severity == DiagnosticSeverity::Error ? llvm::SourceMgr::DK_Error
              : severity == DiagnosticSeverity::Note
                  ? llvm::SourceMgr::DK_Note
                  : llvm::SourceMgr::DK_Warning;
  if (auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>())
    forward(sources, diagnostic.str(), kind, place.getFilename(),
            place.getLine(), place.getColumn());
  else
    forward(sources, diagnostic.str(), kind);
  if (severity != DiagnosticSeverity::Note)
    for (Diagnostic &note : diagnostic.getNotes())
      forward(sources, note);
}

namespace {
/// LLVM's default is to exit at the first error.
struct PrintingHandler : llvm::DiagnosticHandler {
  explicit PrintingHandler(const llvm::SourceMgr &sources) : sources(sources) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    if (const auto *parsed = dyn_cast<llvm::DiagnosticInfoMIRParser>(&info)) {
      // Its position lies in a buffer of the parser's, which `sources` lacks.
      const llvm::SMDiagnostic &own = parsed->getDiagnostic();
      StringRef file = own.getFilename() == "YAML" ? getMainName(sources)
                                                   : own.getFilename();
      sources.PrintMessage(llvm::errs(),
                           {sources, SMLoc(), file, own.getLineNo(),
                            own.getColumnNo(), own.getKind(), own.getMessage(),
                            own.getLineContents(), own.getRanges()});
      return true;
    }
    if (info.getSeverity() != llvm::DS_Error)
      return false;
    std::string message;
    llvm::raw_string_ostream os(message);
    llvm::DiagnosticPrinterRawOStream printer(os);
    info.print(printer);

    const auto *refusal = dyn_cast<llvm::DiagnosticInfoUnsupported>(&info);
    if (!sources.getDiagHandler())
      llvm::WithColor::error() << message << '\n';
    else if (!refusal || !refusal->isLocationAvailable())
      forward(sources, message);
    else
      forward(sources, refusal->getMessage().str(), llvm::SourceMgr::DK_Error,
              refusal->getLocation().getRelativePath(),
              refusal->getLocation().getLine(),
              refusal->getLocation().getColumn());
    return true;
  }

  const llvm::SourceMgr &sources;
};
} // namespace

Job::Job(llvm::SourceMgr &sources)
    : sources(sources), handler(sources, &context) {
  context.loadDialect<GMIRDialect>();
  llvmContext.setDiagnosticHandler(std::make_unique<PrintingHandler>(sources));
  if (sources.getDiagHandler())
    forwarder.emplace(&context, [this](Diagnostic &diagnostic) {
      forward(this->sources, diagnostic);
    });
}

Status Job::refuse(const Twine &message) {
  if (sources.getDiagHandler())
    forward(sources, message.str());
  else
    llvm::WithColor::error(llvm::errs(), getMainName(sources))
        << message << '\n';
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
