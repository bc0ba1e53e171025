//===- Guards.h - Keeps LLVM's other passes from known faults ---*- C++ -*-===//
//
// docs/stock-faults.md describes each fault and names its test.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_GUARDS_GUARDS_H
#define GISEL_MLIR_GISEL_AMDGPU_GUARDS_GUARDS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class MachineFunction;
class Pass;
class TargetPassConfig;
} // namespace llvm

namespace mlir::gmir {

using PassSink = llvm::function_ref<void(llvm::Pass *)>;

/// Gives the pass that must open a pipeline with guards.
llvm::Pass *prepareGuards();

/// Calls `add` on `pass`, and before and after that on its guards.
void addWithGuards(llvm::Pass *pass, PassSink add);

/// Adds the same guards to a pipeline that another tool is about to build.
/// `addFirst` takes those that must open it.
void insertGuards(llvm::TargetPassConfig &config, PassSink addFirst);

/// The pass that an option such as "start-after" names, or an empty string.
llvm::StringRef getPipelineLimit(llvm::StringRef option);

bool isOptimized(const llvm::MachineFunction &function);

/// MIR text that keeps the user SGPR count of each kernel when it is read back.
std::string recordUserRegisterPadding(llvm::StringRef text);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_GUARDS_GUARDS_H
