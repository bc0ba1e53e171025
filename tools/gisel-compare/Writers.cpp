//===- Writers.cpp - The files of a report --------------------------------===//

#include "mlir-gisel/support/Output.h"
#include "tools/gisel-compare/Formats.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace gisel;
using namespace gisel::compare;
namespace fs = llvm::sys::fs;

using Writer = void (*)(const Report &, raw_ostream &);
static constexpr std::pair<StringRef, Writer> formats[] = {
    {"report.json", writeJSON},
    {"report.csv", writeCSV},
    {"report.tex", writeLaTeX},
    {"report.html", writeHTML}};

Error compare::checkOutputFolder(StringRef folder) {
  StringRef existing = folder;
  while (!existing.empty() && !fs::exists(existing))
    existing = llvm::sys::path::parent_path(existing);
  if (existing.empty())
    existing = ".";
  if (!fs::is_directory(existing) || !fs::can_write(existing))
    return llvm::createStringError("'" + existing +
                                   "' is not a folder that can be written to");
  for (auto [name, writer] : formats)
    if (fs::is_directory(folder + "/" + name))
      return llvm::createStringError("'" + folder + "/" + name +
                                     "' is a folder");
  return Error::success();
}

Error compare::writeReports(const Report &report, StringRef folder) {
  if (std::error_code code = fs::create_directories(folder))
    return llvm::createFileError(folder, code);
  for (const auto &format : formats)
    if (Error error = mlir::gmir::writeOutput(
            (folder + "/" + format.first).str(),
            [&](raw_ostream &os) { format.second(report, os); }))
      return error;
  return Error::success();
}
