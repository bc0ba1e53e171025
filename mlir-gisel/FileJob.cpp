//===- FileJob.cpp - A job on an input file -------------------------------===//

#include "mlir-gisel/FileJob.h"
#include "mlir-gisel/translate/SourceMap.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/ProgramStack.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::gmir;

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

FileJob::FileJob(llvm::SourceMgr &sources, MLIRContext &context)
    : Job(context), sources(sources), handler(sources, &context) {
  context.loadDialect<GMIRDialect>();
  if (sources.getDiagHandler())
    forwarder.emplace(&context, [this](Diagnostic &diagnostic) {
      forward(this->sources, diagnostic);
    });
}

Status FileJob::refuse(const Twine &message) {
  if (sources.getDiagHandler())
    forward(sources, message.str());
  else
    llvm::WithColor::error(llvm::errs(), getFile().getBufferIdentifier())
        << message << '\n';
  return Status::BadInput;
}

void FileJob::report(const llvm::DiagnosticInfo &info) {
  const auto *refusal = dyn_cast<llvm::DiagnosticInfoUnsupported>(&info);
  if (const auto *parsed = dyn_cast<llvm::DiagnosticInfoMIRParser>(&info)) {
    // Its position lies in a buffer of the parser's, which `sources` lacks.
    const llvm::SMDiagnostic &own = parsed->getDiagnostic();
    StringRef file = own.getFilename() == "YAML"
                         ? getFile().getBufferIdentifier()
                         : own.getFilename();
    sources.PrintMessage(llvm::errs(),
                         {sources, SMLoc(), file, own.getLineNo(),
                          own.getColumnNo(), own.getKind(), own.getMessage(),
                          own.getLineContents(), own.getRanges()});
  } else if (refusal && !refusal->isLocationAvailable()) {
    const llvm::Function &function = refusal->getFunction();
    emitError(SourceMap(&context, getFile()).locate(function))
        << "in function '" << function.getName()
        << "': " << refusal->getMessage();
  } else if (!sources.getDiagHandler()) {
    llvm::WithColor::error() << print(info) << '\n';
  } else if (!refusal) {
    forward(sources, print(info));
  } else {
    forward(sources, refusal->getMessage().str(), llvm::SourceMgr::DK_Error,
            refusal->getLocation().getRelativePath(),
            refusal->getLocation().getLine(),
            refusal->getLocation().getColumn());
  }
}

Status FileJob::run(llvm::SourceMgr &sources,
                    function_ref<Status(FileJob &)> work) {
  auto context =
      std::make_unique<MLIRContext>(MLIRContext::Threading::DISABLED);
  std::unique_ptr<FileJob> job(new FileJob(sources, *context));
  // The parsers recurse as deeply as their input nests, before any limit is
  // seen.
  constexpr size_t leastStack = 8 << 20, mostStack = 400 << 20,
                   stackPerByte = 512;
  Status status = Status::Success;
  llvm::runOnNewStack(
      std::min(leastStack + stackPerByte * job->getFile().getBufferSize(),
               mostStack),
      [&] { status = job->Job::run([&] { return work(*job); }); });
  if (job->wasCutShort) {
    llvm::BuryPointer(std::move(job));
    llvm::BuryPointer(std::move(context));
  }
  return status;
}
