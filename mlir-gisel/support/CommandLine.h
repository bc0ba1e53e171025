//===- CommandLine.h - What the tools' command lines share ------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_SUPPORT_COMMANDLINE_H
#define GISEL_MLIR_GISEL_SUPPORT_COMMANDLINE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/CommandLine.h"

namespace mlir::gmir {

/// Makes `--version` name this project.
void setVersionPrinter();

using OptionList = llvm::SmallVector<llvm::cl::Option *, 0>;

/// The options that `create` registers, sorted by name.
OptionList collectOptions(llvm::function_ref<void()> create);

/// Leaves all but the options of `categories` and `names` to `--help-hidden`.
void showOnly(llvm::ArrayRef<const llvm::cl::OptionCategory *> categories,
              llvm::ArrayRef<llvm::StringRef> names = {});

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_SUPPORT_COMMANDLINE_H
