//===- Compare.h - A whole comparison ---------------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_COMPARE_COMPARE_H
#define GISEL_MLIR_GISEL_COMPARE_COMPARE_H

#include "mlir-gisel/compare/Options.h"

namespace gisel::compare {

/// Runs the compilers, prints the tables and writes the reports. A compiler's
/// failure is a result, not an error. Bad input changes no file.
Error runComparison(const Options &options);

} // namespace gisel::compare

#endif // GISEL_MLIR_GISEL_COMPARE_COMPARE_H
