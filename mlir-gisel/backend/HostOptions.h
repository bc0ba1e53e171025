//===- HostOptions.h - The plugin's flags in a stock tool -------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_BACKEND_HOSTOPTIONS_H
#define GISEL_MLIR_GISEL_BACKEND_HOSTOPTIONS_H

#include "passes/legalize/Legalize.h"

namespace mlir::gmir {

/// What `--rules` asks for. Only a plugin may refer to this, because that
/// defines the flag.
LegalizeOptions getHostOptions();

/// The words of the host's command line; none if the system does not show them.
SmallVector<std::string> readHostCommand();

/// The value of each `--NAME=VALUE` and `--NAME VALUE` that the host was given,
/// for a flag of its own whose type is private.
SmallVector<std::string> readHostFlag(StringRef name);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_BACKEND_HOSTOPTIONS_H
