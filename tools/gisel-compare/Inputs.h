//===- Inputs.h - Finding the cases -----------------------------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_INPUTS_H
#define GISEL_TOOLS_GISEL_COMPARE_INPUTS_H

#include "tools/gisel-compare/Options.h"
#include "llvm/TargetParser/Triple.h"

namespace gisel::compare {

struct Target {
  std::string triple;
  /// Empty for SPIR-V.
  std::string cpu;
  std::string features;

  bool isSPIRV() const { return llvm::Triple(triple).isSPIRV(); }
  bool isVulkan() const { return llvm::Triple(triple).isSPIRVLogical(); }
};

/// What the chosen call of llc in the RUN lines of `text` says of its target.
/// Calls for a target that we lack do not count.
Target findRunLineTarget(StringRef text, RunLineChoice choice);

/// The files of one folder that are for one target.
struct InputGroup {
  std::string folder;
  Target target;
  /// Absolute, so that none reads as a flag.
  Strings paths;
};

/// Reads and verifies every file, so that a bad one stops the comparison before
/// it starts. A lit test may be bad on purpose, so it is only left out.
Expected<std::vector<InputGroup>> findInputs(const Options &options);

/// What the name of a file says. That of a grid case, such as `icmp-uge-v3i8`,
/// is a family and then a type. Any other's family is its first word.
struct CaseName {
  std::string family;
  std::optional<Operation> operation;
};
CaseName parseCaseName(StringRef path);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_INPUTS_H
