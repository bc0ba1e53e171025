//===- TypedOps.h - Ops that MIR cannot spell -------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_MIR_TYPEDOPS_H
#define GISEL_MLIR_GISEL_AMDGPU_MIR_TYPEDOPS_H

#include "dialects/gmir/Ops.h"
#include "llvm/CodeGen/Register.h"

namespace llvm {
class MachineInstr;
class MachineInstrBuilder;
class MachineIRBuilder;
} // namespace llvm

namespace mlir::gmir {

/// Carries ops on floats, vectors and aggregates from the translator to import.
/// In between, the function has a placeholder for each: an intrinsic without a
/// meaning that reads and defines the op's registers. A value without bits has
/// no register.
class TypedOps {
public:
  /// Where the translator creates its ops.
  Block &getScratchBlock() { return scratch; }

  llvm::MachineInstrBuilder buildPlaceholder(llvm::MachineIRBuilder &builder,
                                             GenericOp op,
                                             ArrayRef<llvm::Register> results,
                                             ArrayRef<llvm::Register> operands);
  static bool isPlaceholder(const llvm::MachineInstr &instr);
  /// The op that `instr` stands for, or null.
  GenericOp findOp(const llvm::MachineInstr &instr) const;

  /// The type of each phi that the translator made.
  DenseMap<llvm::Register, Type> phiTypes;

private:
  Block scratch;
  SmallVector<GenericOp, 0> ops;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_MIR_TYPEDOPS_H
