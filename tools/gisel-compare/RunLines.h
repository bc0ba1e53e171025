//===- RunLines.h - The targets that a lit test names -----------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_RUNLINES_H
#define GISEL_TOOLS_GISEL_COMPARE_RUNLINES_H

#include "tools/gisel-compare/Inputs.h"

namespace gisel::compare {

/// What the chosen call of llc in the RUN lines of `text` says of its target.
/// Calls for a target that we lack do not count.
Target findRunLineTarget(StringRef text, RunLineChoice choice);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_RUNLINES_H
