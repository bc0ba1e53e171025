//===- Bench.h - Measuring the sides on one module --------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_BENCH_H
#define GISEL_TOOLS_GISEL_COMPARE_BENCH_H

#include "tools/gisel-compare/Modules.h"
#include "tools/gisel-compare/Parse.h"
#include "tools/gisel-compare/Toolchain.h"

namespace gisel::compare {

/// What one side made of one module.
struct Trial {
  Ending ending;
  Check check;
  /// Times and memory.
  Figures costs;
  Listing listing;
};

/// One for each side.
using Trials = std::vector<Trial>;

/// Runs the sides for one target, one process at a time.
struct Bench {
  Launcher &launcher;
  const Options &options;
  const Toolchain &tools;
  const Target &target;
  ArrayRef<Side> sides;
  unsigned timeoutSeconds = options.timeoutSeconds;

  /// Compiles to an object file, takes each time `repeats` times, and looks no
  /// further.
  Trials compile(StringRef input, unsigned repeats);
  /// Also finds the stage that fails, reads the code, and checks the result if
  /// there is a file of expected bytes beside `input`.
  Trials examine(StringRef input, unsigned repeats);

private:
  struct Compilation : Execution {
    Ending ending;
    std::string output;
  };
  Compilation run(const Side &side, StringRef input,
                  ArrayRef<std::string> flags);
  static Trial startTrial(const Compilation &object);
  Stage locateFailure(const Side &side, StringRef input, const Ending &ending);
  Ending validate(StringRef binary, bool hasEntryPoint);
  void readLegalForm(const Side &side, StringRef input, Listing &listing);
  Check check(StringRef input, StringRef program);
  Trial examine(const Side &side, StringRef input);
  /// Adds times to the trials that compiled.
  void time(StringRef input, unsigned repeats, Trials &trials);
};

Expected<FileRecord> compareFile(Bench bench, StringRef path);

/// Times ours and the side `peer` on all of `members` in one process.
Batch compareBatch(Bench bench, ArrayRef<BatchMember> members, size_t peer);

/// The kernel that a check runs.
constexpr StringRef checkedKernel = "k";

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_BENCH_H
