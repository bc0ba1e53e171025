//===- Input.cpp - Opens an input file ------------------------------------===//

#include "mlir-gisel/Input.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::gmir;

std::optional<InputKind> gmir::getKindByExtension(StringRef path) {
  return llvm::StringSwitch<std::optional<InputKind>>(
             llvm::sys::path::extension(path))
      .CasesLower({".ll", ".bc"}, InputKind::IR)
      .CaseLower(".mir", InputKind::MIR)
      .CasesLower({".mlir", ".mlirbc"}, InputKind::MLIR)
      .Default(std::nullopt);
}

llvm::Error gmir::openSource(StringRef path, llvm::SourceMgr &sources) {
  std::string error;
  std::unique_ptr<llvm::MemoryBuffer> file = openInputFile(path, &error);
  if (!file)
    return llvm::createStringError(error);
  StringRef text = file->getBuffer();
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return llvm::createStringError("'" + path +
                                   "' is UTF-16; save it as UTF-8");
  // None of the parsers skips a byte order mark.
  if (text.consume_front("\xEF\xBB\xBF"))
    file =
        llvm::MemoryBuffer::getMemBufferCopy(text, file->getBufferIdentifier());
  sources.AddNewSourceBuffer(std::move(file), SMLoc());
  return llvm::Error::success();
}
