//===- Output.cpp - Writes a finished result ------------------------------===//

#include "mlir-gisel/Output.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ToolOutputFile.h"

using namespace llvm;

Error mlir::gmir::writeOutput(StringRef path,
                              function_ref<void(raw_ostream &)> print) {
  std::error_code error;
  ToolOutputFile file(path, error, sys::fs::OF_None);
  if (error)
    return createFileError(path, error);
  print(file.os());
  file.os().flush();
  error = file.os().error();
  file.os().clear_error();
  if (error)
    return createFileError(path, error);
  file.keep();
  return Error::success();
}
