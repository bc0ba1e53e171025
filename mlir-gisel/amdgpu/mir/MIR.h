//===- MIR.h - Between MachineFunctions and gmir ----------------*- C++ -*-===//
//
// Each function here explains a failure in a diagnostic. `loc` is the source
// location of the MachineFunction, for instructions that have none.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_MIR_MIR_H
#define GISEL_MLIR_GISEL_AMDGPU_MIR_MIR_H

#include "mlir-gisel/amdgpu/mir/MachineRefs.h"
#include "mlir-gisel/amdgpu/mir/TypedOps.h"
#include "mlir-gisel/amdgpu/mir/Vocabulary.h"
#include "mlir/IR/OwningOpRef.h"
#include "passes/legalize/Legalize.h"

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace mlir::gmir {

/// Lets the back end lower what depends on its private function state:
/// intrinsics, global addresses, address space casts and traps.
Status runTargetHooks(llvm::MachineFunction &function, Location loc);

/// Gives a compare a bool as its result, and an opaque instruction only types
/// that a register holds. A long float constant becomes an integer.
void retypeOddOperands(llvm::MachineInstr &instr,
                       llvm::MachineIRBuilder &builder);

/// Builds `func` from generic MIR in SSA form, and leaves that as it is.
/// `typed` comes with a function that our translator made.
Status importFunction(llvm::MachineFunction &function, Location loc,
                      Vocabulary &vocabulary, MachineRefs &refs,
                      OwningOpRef<FuncOp> &func,
                      const TypedOps *typed = nullptr);

/// Replaces the instructions of `function` with the legal ops of `func`.
Status exportFunction(FuncOp func, Vocabulary &vocabulary,
                      const MachineRefs &refs, llvm::MachineFunction &function);

/// Gives `instr` the operands of `op`, which has an opcode of its own.
void addGenericOperands(llvm::MachineInstrBuilder instr, GenericOp op,
                        function_ref<llvm::Register(Value)> getRegister);

/// Moves the three numbers at the end of a `DBG_VALUE`, if it has them, into
/// its expression. May erase the instruction.
void foldFragment(llvm::MachineInstr &instr);

/// Visits the block arguments and results of `func`, top to bottom.
template <typename Visitor>
void forEachDefinedValue(FuncOp func, Visitor visit) {
  for (Block &block : func.getBody()) {
    llvm::for_each(block.getArguments(), visit);
    for (Operation &op : block)
      for (unsigned i = 0; i < op.getNumResults(); ++i)
        visit(op.getResult(i));
  }
}

/// Reports an error that names the function of `instr` and shows it.
void emitErrorAbout(const llvm::MachineInstr &instr, Location loc,
                    const Twine &message);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_MIR_MIR_H
