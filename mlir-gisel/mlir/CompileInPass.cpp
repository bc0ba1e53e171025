//===- CompileInPass.cpp - Runs the compiler from an MLIR pass ------------===//

#include "mlir-gisel/mlir/CompileInPass.h"
#include "llvm/CodeGen/CommandFlags.h"

#include <mutex>

using namespace mlir;
using namespace mlir::gmir;
using Messages = std::vector<llvm::SMDiagnostic>;

/// The message's own position, or else that of the symbol that it names.
static Location locate(const llvm::SMDiagnostic &message,
                       gpu::GPUModuleOp origin) {
  if (message.getLineNo() > 0)
    return FileLineColLoc::get(origin.getContext(), message.getFilename(),
                               message.getLineNo(), message.getColumnNo() + 1);
  for (auto symbol : origin.getOps<SymbolOpInterface>())
    for (auto [before, after] :
         {std::pair("'", "'"), std::pair("function: ", ")")})
      if (message.getMessage().contains(
              (before + symbol.getName() + after).str()))
        return symbol.getLoc();
  return origin.getLoc();
}

static void report(const Messages &messages, gpu::GPUModuleOp origin) {
  for (auto message = messages.begin(); message != messages.end();) {
    Location loc = locate(*message, origin);
    InFlightDiagnostic diagnostic =
        message->getKind() == llvm::SourceMgr::DK_Error ? emitError(loc)
                                                        : emitWarning(loc);
    diagnostic << message->getMessage();
    for (++message; message != messages.end() &&
                    message->getKind() == llvm::SourceMgr::DK_Note;
         ++message)
      diagnostic.attachNote() << message->getMessage();
  }
}

FailureOr<Bytes> gmir::compileInPass(gpu::GPUModuleOp origin,
                                     ArrayRef<char> input,
                                     const CompileOptions &options) {
  // LLVM's options and its handler of fatal errors belong to the process.
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  static llvm::codegen::RegisterCodeGenFlags defaults;

  Messages messages;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy({input.data(), input.size()},
                                           origin.getName()),
      SMLoc());
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic &message, void *all) {
        static_cast<Messages *>(all)->push_back(message);
      },
      &messages);
  Bytes output;
  llvm::raw_svector_ostream stream(output);
  Status status = compile(sources, options, stream);
  report(messages, origin);
  if (status == Status::Success)
    return output;
  if (messages.empty())
    emitError(origin.getLoc(), "LLVM could not compile this module");
  return failure();
}
