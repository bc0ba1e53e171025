//===- WaveFlow.h - Where the lanes of a wave part and meet -----*- C++ -*-===//
//
// A wave takes an ordinary branch as a whole. Its lanes part only at SI_IF,
// SI_ELSE and SI_LOOP, so these say exactly where control flow diverges, and no
// analysis has to guess.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_NAMES_WAVEFLOW_H
#define GISEL_MLIR_GISEL_AMDGPU_NAMES_WAVEFLOW_H

#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace mlir::gmir::names {

/// Blocks that only some lanes run, while the others wait at `join`.
struct DivergentRegion {
  bool contains(const llvm::MachineBasicBlock *block) const {
    return blocks.contains(block);
  }

  /// Ends with the divergent branch. For a loop, this is its latch.
  llvm::MachineBasicBlock *fork;
  llvm::MachineBasicBlock *join;
  /// Null unless this is a loop.
  llvm::MachineBasicBlock *header;
  llvm::SmallSetVector<llvm::MachineBasicBlock *, 8> blocks;
};

/// Inner regions come before those around them. It is a fatal error if lanes
/// could leave a region other than at its join.
llvm::SmallVector<DivergentRegion, 0>
findDivergentRegions(llvm::MachineFunction &function);

/// Ends the compile, because an invariant that the object depends on is broken.
[[noreturn]] void reportFault(const llvm::Function &function,
                              const llvm::Twine &problem);

} // namespace mlir::gmir::names

#endif // GISEL_MLIR_GISEL_AMDGPU_NAMES_WAVEFLOW_H
