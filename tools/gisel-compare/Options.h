//===- Options.h - The command line -----------------------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_OPTIONS_H
#define GISEL_TOOLS_GISEL_COMPARE_OPTIONS_H

#include "tools/gisel-compare/Results.h"

namespace gisel::compare {

enum class RunLineChoice : uint8_t { First, Newest, None };

struct Options {
  Strings commandLine;
  Strings inputs;
  std::string only;
  unsigned every = 1;
  std::string outputFolder;

  std::string triple;
  std::string cpu;
  RunLineChoice runLine = RunLineChoice::First;
  /// What every compiler is given, besides the triple and the processor.
  Strings flags;
  Strings extraLLCs;
  std::string runnerFolder;

  unsigned jobs = 1;
  unsigned repeats = 0;
  unsigned timeoutSeconds = 0;
  unsigned memoryMiB = 0;
  unsigned codeLines = 0;
  bool timesFunctions = true;
  bool timesBatches = false;
};

Expected<Options> parseOptions(int argc, char **argv);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_OPTIONS_H
