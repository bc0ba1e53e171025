//===- Parse.h - Reading what the compilers print ---------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_PARSE_H
#define GISEL_TOOLS_GISEL_COMPARE_PARSE_H

#include "tools/gisel-compare/Process.h"

#include <map>

namespace gisel::compare {

struct FunctionCode {
  Figures figures;
  Strings lines;
};

/// The functions of a compiler's output, by name.
using Listing = std::map<std::string, FunctionCode>;

// Each adds the measures that its form shows.
void parseAMDGPUAssembly(StringRef text, Listing &listing);
void parseSPIRVAssembly(StringRef text, Listing &listing);
void parseLegalMIR(StringRef text, Listing &listing);
void parseLegalGMIR(StringRef text, Listing &listing);
void parseRewriteCounts(StringRef text, Listing &listing);

/// What `gisel-run --count` prints.
Figures parseExecutedCounts(StringRef log);

/// The sum of these `timers` in a -time-passes report, in milliseconds.
std::optional<double> parseTimers(StringRef log, ArrayRef<StringRef> timers);

/// How a compiler's run ended. The stage is known only if its log names one.
Ending parseEnding(const Execution &run, bool isOurs);

/// The line of a failed run's log that says most, or else how it exited.
std::string describeFailure(const Execution &run);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_PARSE_H
