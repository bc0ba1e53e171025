//===- MachineRefs.h - What gmir refers to by number ------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_MIR_MACHINEREFS_H
#define GISEL_MLIR_GISEL_AMDGPU_MIR_MACHINEREFS_H

#include "llvm/CodeGen/MachineOperand.h"
#include "llvm/IR/DebugLoc.h"

#include <vector>

namespace llvm {
class MachineFunction;
class MachineMemOperand;
} // namespace llvm

namespace mlir::gmir {

/// The parts of one function's instructions that point into LLVM's own data.
/// Together with the MachineFunction that they belong to, they are the
/// function's machine state.
struct MachineRefs {
  /// What a location stands for.
  struct Site {
    llvm::DebugLoc debugLoc;
    llvm::MDNode *mmra = nullptr;
    llvm::MDNode *pcSections = nullptr;
  };

  /// Indexed by the `origin` of a memory access.
  std::vector<llvm::MachineMemOperand *> accesses;
  /// Indexed by `ref<N>`.
  std::vector<llvm::MachineOperand> operands;
  /// Indexed by the metadata of a fused location.
  std::vector<Site> sites;
  /// The virtual register that each value came from, in the order of
  /// `forEachDefinedValue`. Register allocation breaks ties by these numbers.
  std::vector<unsigned> registerNumbers;

  /// Replaces the instructions of `function` with one carrier for each entry,
  /// so that LLVM's MIR printer and parser can store them.
  void saveInto(llvm::MachineFunction &function) const;
  /// Reads the carriers back.
  static MachineRefs takeFrom(llvm::MachineFunction &function);
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_MIR_MACHINEREFS_H
