//===- Regressions.h - What got worse between two reports -------*- C++ -*-===//

#ifndef GISEL_TOOLS_GISEL_COMPARE_REGRESSIONS_H
#define GISEL_TOOLS_GISEL_COMPARE_REGRESSIONS_H

#include "tools/gisel-compare/Options.h"

namespace gisel::compare {

/// Prints what our sides do worse in `now` than in `before`, and gives whether
/// there is any such thing. Reports that share no file are an error.
Expected<bool> printRegressions(const Report &before, const Report &now,
                                const Options &options, raw_ostream &os);

} // namespace gisel::compare

#endif // GISEL_TOOLS_GISEL_COMPARE_REGRESSIONS_H
