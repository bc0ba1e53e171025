//===- Selection.h - Choices that LLVM's selection misses -------*- C++ -*-===//
//
// Each step returns whether it changed anything. guards/Guards.cpp says where
// it runs.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_SELECT_SELECTION_H
#define GISEL_MLIR_GISEL_AMDGPU_SELECT_SELECTION_H

#include "llvm/CodeGen/MachineFunction.h"

namespace mlir::gmir::selection {

// On LLVM IR.
bool relaxAccuracy(llvm::Function &function);
bool shortenAccesses(llvm::Function &function,
                     const llvm::TargetSubtargetInfo &subtarget);

// Around register bank selection.
bool separateHighHalves(llvm::MachineFunction &function);
bool planScalars(llvm::MachineFunction &function);
bool readScalarPhiInputs(llvm::MachineFunction &function);

// After instruction selection.
bool fuseSums(llvm::MachineFunction &function);
bool fuseTriples(llvm::MachineFunction &function);
bool selectPairLanes(llvm::MachineFunction &function);
bool readHalvesInPlace(llvm::MachineFunction &function);
bool shareBases(llvm::MachineFunction &function);
bool shortenCopies(llvm::MachineFunction &function);
bool forwardConditions(llvm::MachineFunction &function);

} // namespace mlir::gmir::selection

#endif // GISEL_MLIR_GISEL_AMDGPU_SELECT_SELECTION_H
