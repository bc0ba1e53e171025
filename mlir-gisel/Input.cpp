//===- Input.cpp - Opens an input file ------------------------------------===//

#include "mlir-gisel/Compile.h"
#include "passes/legalize/TextFile.h"
#include "llvm/ADT/StringSwitch.h"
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
  std::unique_ptr<llvm::MemoryBuffer> file;
  if (llvm::Error error = readFile(path).moveInto(file))
    return error;
  sources.AddNewSourceBuffer(std::move(file), SMLoc());
  return llvm::Error::success();
}
