//===- Options.h - The command line -----------------------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_OPTIONS_H
#define GISEL_TOOLS_GISEL_COMPARE_OPTIONS_H

#include "tools/gisel-compare/Results.h"

namespace gisel::compare {

enum class RunLineChoice : uint8_t { First, Newest, None };

/// A further side: gisel-opt with more flags.
struct Variant {
  std::string name;
  Strings flags;
};

struct Options {
  Strings commandLine;
  Strings inputs;
  /// In place of the inputs: one to print again, or two to compare.
  Strings reports;
  std::string only;
  unsigned every = 1;
  /// Empty if no file is to be written.
  std::string outputFolder;

  std::string triple;
  std::string cpu;
  RunLineChoice runLine = RunLineChoice::First;
  /// What every compiler is given, besides the triple and the processor.
  Strings flags;
  Strings extraLLCs;
  std::vector<Variant> variants;
  std::string runnerFolder;

  unsigned jobs = 1;
  unsigned repeats = 0;
  unsigned timeoutSeconds = 0;
  unsigned memoryMiB = 0;
  unsigned codeLines = 0;
  bool timesFunctions = true;
  bool timesBatches = false;

  /// What counts between two reports, and by what share it may get worse.
  std::vector<Measure> judgedMeasures;
  double tolerance = 0;
  /// Whether the user chose those, so that each must be there.
  bool namesMeasures = false;
};

Expected<Options> parseOptions(int argc, char **argv);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_OPTIONS_H
