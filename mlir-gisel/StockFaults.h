//===- StockFaults.h - Guards for faults in LLVM's other passes -*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_STOCKFAULTS_H
#define GISEL_MLIR_GISEL_STOCKFAULTS_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Pass;
} // namespace llvm

namespace mlir::gmir {

/// Calls `add` on `pass`, and before and after that on the passes that keep it
/// from a known fault. docs/stock-faults.md lists them.
void addWithGuards(llvm::Pass *pass, llvm::function_ref<void(llvm::Pass *)> add);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_STOCKFAULTS_H
