//===- Output.cpp - Writes a finished result ------------------------------===//

#include "mlir-gisel/support/Output.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>

using namespace llvm;
namespace fs = sys::fs;

static Error finish(raw_fd_ostream &os,
                    function_ref<void(raw_ostream &)> print) {
  // A limit on the size of files then gives an error, and not a crash.
  auto *handler = std::signal(SIGXFSZ, SIG_IGN);
  print(os);
  os.flush();
  std::signal(SIGXFSZ, handler);
  std::error_code error = os.error();
  os.clear_error();
  return errorCodeToError(error);
}

/// `writeToOutput` would replace a link, and dies on an error of the stream.
static Error replaceFile(StringRef path, const fs::file_status &old,
                         function_ref<void(raw_ostream &)> print) {
  SmallString<128> target;
  if (fs::real_path(path, target))
    target = path;
  if (fs::exists(old))
    if (std::error_code error = fs::access(target, fs::AccessMode::Write))
      return errorCodeToError(error);
  // `TempFile` would read a percent sign in the folder's name as a wildcard.
  SmallString<128> name, draft = sys::path::parent_path(target);
  fs::createUniquePath(".gisel-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  sys::path::append(draft, name);
  std::error_code code;
  raw_fd_ostream os(draft, code, fs::CD_CreateNew);
  if (code)
    return errorCodeToError(code);
  FileRemover remover(draft);
  sys::RemoveFileOnSignal(draft);
  if (fs::exists(old))
    std::ignore = fs::setPermissions(draft, old.permissions());
  if (Error error = finish(os, print))
    return error;
  return errorCodeToError(fs::rename(draft, target));
}

static Error write(StringRef path, function_ref<void(raw_ostream &)> print) {
  fs::file_status old;
  std::ignore = fs::status(path, old);
  // A file that the caller holds open must stay the one that it holds.
  bool isStream = path == "-" || path.starts_with("/dev/std") ||
                  path.starts_with("/dev/fd/") || path.starts_with("/proc/");
  if (!isStream &&
      (fs::exists(old) ? fs::is_regular_file(old) : !fs::is_symlink_file(path)))
    return replaceFile(path, old, print);
  std::error_code error;
  raw_fd_ostream os(path, error, isStream ? fs::OF_Append : fs::OF_None);
  return error ? errorCodeToError(error) : finish(os, print);
}

Error mlir::gmir::writeOutput(StringRef path,
                              function_ref<void(raw_ostream &)> print) {
  if (Error error = write(path, print))
    return createFileError(path, std::move(error));
  return Error::success();
}
