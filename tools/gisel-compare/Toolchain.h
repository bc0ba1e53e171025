//===- Toolchain.h - The programs and their command lines -------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_TOOLCHAIN_H
#define GISEL_TOOLS_GISEL_COMPARE_TOOLCHAIN_H

#include "tools/gisel-compare/Inputs.h"
#include "tools/gisel-compare/Process.h"

namespace gisel::compare {

/// The paths of the programs. One that is optional and missing has none.
struct Toolchain {
  static Expected<Toolchain> find(const Options &options);

  /// Asks each program for its version.
  std::vector<ToolRecord> describe(Launcher &launcher) const;

  std::string giselOpt;
  /// The llc of the LLVM that we were built with, then those of --llc.
  Strings llcs;
  std::string giselRun;
  std::string vulkanRunner;
  std::string openCLRunner;
  std::string spirvVal;
};

/// A way to stop a compiler early. If it fails even so, and did not at the
/// checkpoint before, the fault lies in `stage`.
struct Checkpoint {
  Stage stage;
  std::string flag;
};

/// One of the compilers under comparison.
struct Side {
  std::string name;
  bool isOurs = false;
  /// The program, and the flags of all its runs.
  Strings command;
  /// In the order of the passes. One in `Stage::Legalizer` comes last, and
  /// prints the legal form.
  std::vector<Checkpoint> checkpoints;
  /// The lines of -time-passes that make up its legalizer.
  std::vector<StringRef> timers;

  /// The flag that asks for a file of the type "obj" or "asm".
  std::string emit(const char *type) const {
    return std::string(isOurs ? "--emit=" : "-filetype=") + type;
  }
};

/// Ours, and then its peers: the variants, and LLVM's.
std::vector<Side> getSides(const Toolchain &tools, const Target &target,
                           const Options &options);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_TOOLCHAIN_H
