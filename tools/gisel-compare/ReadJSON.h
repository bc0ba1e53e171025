//===- ReadJSON.h - Reads a stored report -----------------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_READJSON_H
#define GISEL_TOOLS_GISEL_COMPARE_READJSON_H

#include "tools/gisel-compare/Results.h"

namespace gisel::compare {

/// Reads what `writeJSON` of this or an earlier release wrote. An error names
/// the file and the place in it.
Expected<Report> readReport(StringRef path);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_READJSON_H
