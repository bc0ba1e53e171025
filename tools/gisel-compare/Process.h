//===- Process.h - Child processes ------------------------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_PROCESS_H
#define GISEL_TOOLS_GISEL_COMPARE_PROCESS_H

#include "tools/gisel-compare/Results.h"

#include <memory>

namespace gisel::compare {

struct Exit {
  enum Kind : uint8_t { Returned, Signalled, TimedOut, NotStarted };
  Kind kind = NotStarted;
  int status = 0;
  double cpuMilliseconds = 0;
  double wallMilliseconds = 0;
  double peakMiB = 0;

  bool succeeded() const { return kind == Returned && status == 0; }
};

struct Execution : Exit {
  /// Standard output and standard error.
  std::string log;
};

/// Runs one command at a time under limits, and has a folder for their files.
///
/// The commands are started by a helper process, for two reasons. LLVM times a
/// child out with an alarm, of which a process has only one. And Linux counts
/// what a child held before `exec` in its peak memory, so its parent must stay
/// small. Create all launchers before any thread starts or any input is read.
class Launcher {
public:
  static Expected<std::unique_ptr<Launcher>> create(unsigned memoryMiB);
  Launcher(const Launcher &) = delete;
  Launcher &operator=(const Launcher &) = delete;
  ~Launcher();

  Execution run(ArrayRef<std::string> command, unsigned timeoutSeconds);
  /// The path of a file in the folder. Any old file of that name is removed.
  std::string getFreshPath(StringRef name) const;
  /// Writes a file in the folder, and returns its path.
  std::string store(StringRef name, StringRef contents);
  /// Why results since some point mean nothing; empty while all is well.
  StringRef getFault() const { return fault; }

  /// From now on, an interrupt is a fault of every launcher, so that the
  /// program unwinds and the folders are removed.
  static void catchInterrupts();

private:
  Launcher() = default;

  std::string folder;
  std::string fault;
  int channel = -1;
  int helper = -1;
};

/// Empty if the file cannot be read.
std::string readFile(const Twine &path);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_PROCESS_H
