//===- Cases.h - The results of a file and its functions --------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_CASES_H
#define GISEL_TOOLS_GISEL_COMPARE_CASES_H

#include "tools/gisel-compare/Bench.h"
#include "tools/gisel-compare/Modules.h"

namespace gisel::compare {

Expected<FileRecord> compareFile(Bench bench, StringRef path);

/// Times ours and the side `peer` on all of `members` in one process.
Batch compareBatch(Bench bench, ArrayRef<BatchMember> members, size_t peer);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_CASES_H
