//===- Bench.h - Measuring the sides on one module --------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_BENCH_H
#define GISEL_TOOLS_GISEL_COMPARE_BENCH_H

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

/// Runs compilers for one target, one process at a time.
class Bench {
public:
  Bench(Launcher &launcher, const Toolchain &tools, const Target &target,
        unsigned timeoutSeconds)
      : launcher(launcher), tools(tools), target(target),
        timeoutSeconds(timeoutSeconds) {}

  /// Compiles to an object file, and looks no further.
  Trial compile(const Side &side, StringRef input);
  /// Also finds the stage that fails, reads the code, and checks the result if
  /// there is a file of expected bytes beside `input`.
  Trial examine(const Side &side, StringRef input);
  /// Adds times to the trials that compiled. There is one for each side.
  void time(ArrayRef<Side> sides, StringRef input, unsigned repeats,
            llvm::MutableArrayRef<Trial> trials);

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

  Launcher &launcher;
  const Toolchain &tools;
  const Target &target;
  unsigned timeoutSeconds;
};

/// The kernel that a check runs.
constexpr StringRef checkedKernel = "k";

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_BENCH_H
