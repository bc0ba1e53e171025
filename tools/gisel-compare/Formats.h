//===- Formats.h - The formats of a report ----------------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_FORMATS_H
#define GISEL_TOOLS_GISEL_COMPARE_FORMATS_H

#include "tools/gisel-compare/Results.h"

namespace gisel::compare {

struct Table;

void writeTableAsText(const Table &table, raw_ostream &os);
void writeText(const Report &report, raw_ostream &os);
void writeJSON(const Report &report, raw_ostream &os);
void writeCSV(const Report &report, raw_ostream &os);
void writeLaTeX(const Report &report, raw_ostream &os);
void writeHTML(const Report &report, raw_ostream &os);

/// The same JSON on one line, and with each function's code.
void writeJSONForPage(const Report &report, raw_ostream &os);

/// Reads what `writeJSON` of this or an earlier release wrote. An error names
/// the file and the place in it.
Expected<Report> readReport(StringRef path);

/// Fails if `writeReports` is bound to, and changes nothing.
Error checkOutputFolder(StringRef folder);

/// Writes a file for each format but text.
Error writeReports(const Report &report, StringRef folder);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_FORMATS_H
