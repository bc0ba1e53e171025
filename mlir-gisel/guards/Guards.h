//===- Guards.h - Keeps LLVM's other passes from known faults ---*- C++ -*-===//
//
// docs/stock-faults.md describes each fault and names its test.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_GUARDS_GUARDS_H
#define GISEL_MLIR_GISEL_GUARDS_GUARDS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class Pass;
class TargetPassConfig;
} // namespace llvm

namespace mlir::gmir {

using PassSink = llvm::function_ref<void(llvm::Pass *)>;

/// Calls `add` on `pass`, and before and after that on its guards.
void addWithGuards(llvm::Pass *pass, PassSink add);

/// Adds the same guards to a pipeline that another tool is about to build.
/// `addFirst` takes those that must open it.
void insertGuards(llvm::TargetPassConfig &config, PassSink addFirst);

/// MIR text that keeps the user SGPR count of each kernel when it is read back.
std::string recordUserRegisterPadding(llvm::StringRef text);

/// LLVM's constant folder gives some bitcasts a result of the wrong length.
/// This sends them through an integer, and returns whether there were any.
bool splitUnevenBitcasts(llvm::Function &function);

/// Turns off, for the whole process, the combine rules that give wrong code.
void disableFaultyCombines();

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_GUARDS_GUARDS_H
