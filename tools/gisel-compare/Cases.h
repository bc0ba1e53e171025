//===- Cases.h - The results of a file and its functions --------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_CASES_H
#define GISEL_TOOLS_GISEL_COMPARE_CASES_H

#include "tools/gisel-compare/Modules.h"
#include "tools/gisel-compare/Toolchain.h"

namespace gisel::compare {

/// Compares the sides on the files of one group.
struct CaseRunner {
  Launcher &launcher;
  const Options &options;
  const Toolchain &tools;
  const Target &target;
  ArrayRef<Side> sides;

  Expected<FileRecord> compareFile(StringRef path);
  /// Times ours and the side `peer` on all of `members` in one process.
  Batch compareBatch(ArrayRef<BatchMember> members, size_t peer);
};

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_CASES_H
