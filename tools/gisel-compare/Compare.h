//===- Compare.h - A whole comparison ---------------------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_COMPARE_H
#define GISEL_TOOLS_GISEL_COMPARE_COMPARE_H

#include "tools/gisel-compare/Options.h"

namespace gisel::compare {

/// Runs the compilers, prints the tables and writes the reports. A compiler's
/// failure is a result, not an error. Bad input changes no file.
Error runComparison(const Options &options);

/// Prints one stored report again, or compares two. Gives whether the second is
/// worse.
Expected<bool> runOnReports(const Options &options);

/// Prints what our sides do worse in `now` than in `before`, and gives whether
/// there is any such thing. Reports that share no file are an error.
Expected<bool> printRegressions(const Report &before, const Report &now,
                                const Options &options, raw_ostream &os);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_COMPARE_H
