//===- TextFile.cpp - Reads a file that may be text -----------------------===//

#include "passes/legalize/TextFile.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/ConvertUTF.h"

using namespace mlir;

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
gmir::readFile(StringRef path) {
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
    return llvm::MemoryBuffer::getMemBufferCopy(text,
                                                file->getBufferIdentifier());
  return file;
}
