//===- Repairs.h - What the guards do ---------------------------*- C++ -*-===//
//
// Each repair returns whether it changed anything that an analysis sees.
// Guards.cpp says where it runs. One that takes an instruction runs on each of
// a function's in turn.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_GUARDS_REPAIRS_H
#define GISEL_MLIR_GISEL_AMDGPU_GUARDS_REPAIRS_H

#include "mlir-gisel/amdgpu/names/Names.h"
#include "llvm/Analysis/UniformityAnalysis.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace llvm {
class IRBuilderBase;
class LiveIntervals;
class LiveVariables;
class TargetTransformInfo;
} // namespace llvm

namespace mlir::gmir::guards {

using namespace names;

/// A debug instruction that is out of its function while a few passes run.
struct LiftedInstr {
  llvm::MachineInstr *instr;
  llvm::MachineBasicBlock *block;
  /// The real instruction that it goes back beside, if that is still there.
  const llvm::MachineInstr *anchor;
};

/// What one step of a guard has taken from a function, for a later one.
struct Stash {
  /// In the order in which they were met, coming from their anchors.
  std::vector<LiftedInstr> lifted;
};

/// False if a test has turned the guard off.
bool isEnabled(llvm::StringRef guard);

// On LLVM IR.
bool markDynamicLocalMemory(llvm::Module &module);
/// The lowering of fat pointers copies a compile unit and does not list it.
bool listCompileUnits(llvm::Module &module);
/// Between these two, IR passes skip each function that has a vector whose
/// lanes neither divide nor fill a word.
bool skipOddLanes(llvm::Function &function);
bool stopSkipping(llvm::Function &function);

// For what only SelectionDAG takes.
bool unifyKernels(llvm::Function &function);
bool softenLongFloats(llvm::Instruction &instr);
bool accessAsGlobal(llvm::Instruction &instr);
bool adaptIntrinsics(llvm::Function &function,
                     const llvm::TargetSubtargetInfo &subtarget);
bool moveAsyncOperands(llvm::MachineFunction &function);
bool correctBufferSums(llvm::MachineInstr &instr);
/// The type by which `correctBufferSums` knows a sum of bfloats.
constexpr llvm::LLT bfloatPairInMemory = llvm::LLT::fixed_vector(4, 8);
bool lowerAssemblyJumps(llvm::Instruction &instr);
bool retypeAssemblyOperands(llvm::Instruction &instr);
bool meetScalarConstraints(llvm::Instruction &instr,
                           const llvm::UniformityInfo &uniformity);
/// Removes a read of the first lane from a value that is scalar already.
bool dropScalarReads(llvm::MachineInstr &instr);

// Around the structurizer.
bool makeReducible(llvm::Function &function);
bool pinFreeValues(llvm::Function &function,
                   const llvm::TargetTransformInfo &costs);
bool unpinFreeValues(llvm::Instruction &instr);
bool separateLoops(llvm::Function &function);
bool checkControlFlow(llvm::Function &function);

// Before register bank selection.
bool forgetOrigin(llvm::MachineFunction &function);
bool lowerDivergence(llvm::MachineFunction &function);
bool lowerArithmeticFences(llvm::MachineInstr &instr);
bool quietClampedValues(llvm::MachineInstr &instr);
bool isolateBounds(llvm::MachineInstr &instr);
bool copyInsertedLanes(llvm::MachineInstr &instr);

// Around register bank selection.
bool hideDebugRegisters(llvm::MachineFunction &function);
bool restoreDebugRegisters(llvm::MachineFunction &function);

// Before instruction selection.
bool forwardScalarBools(llvm::MachineFunction &function);
bool bypassHalfRegisters(llvm::MachineFunction &function);
bool constrainTruncatedHalves(llvm::MachineFunction &function);
bool hideConstantIndices(llvm::MachineInstr &instr);
bool exposeFolds(llvm::MachineInstr &instr);

// After instruction selection.
bool forgetErasedRegisters(llvm::MachineFunction &function);
bool doublePairIndices(llvm::MachineInstr &instr);
bool limitScalarSources(llvm::MachineInstr &instr);
bool copyScalarPhiInputs(llvm::MachineFunction &function);
bool foldOrWithOnes(llvm::MachineInstr &instr);
bool separateSelections(llvm::MachineFunction &function);
bool reconvergeFirst(llvm::MachineFunction &function);
bool sinkBehindReconvergence(llvm::MachineFunction &function);
bool keepScalarsInLoops(llvm::MachineFunction &function);
bool refreshLiveness(llvm::MachineFunction &function,
                     llvm::LiveVariables *liveness);
bool completeTuples(llvm::MachineFunction &function,
                    llvm::LiveIntervals *intervals);
bool hoistSpillRegisters(llvm::MachineFunction &function,
                         llvm::LiveIntervals *intervals);
bool shiftUnevenSpills(llvm::MachineFunction &function);

// Around passes whose code depends on debug instructions.
bool liftDebugInstrs(llvm::MachineFunction &function, Stash &stash);
bool liftDebugInstrsForScheduler(llvm::MachineFunction &function, Stash &stash);
bool dropDebugInstrsBack(llvm::MachineFunction &function, Stash &stash);

/// Runs `repair` on each instruction, which it may erase.
template <typename Unit, typename Repair>
bool repairEach(Unit &function, Repair repair) {
  bool changed = false;
  for (auto &block : function)
    for (auto &instr : llvm::make_early_inc_range(block))
      changed |= repair(instr);
  return changed;
}

/// Puts `value` in the place of `instr`, unless it is null.
inline bool replaceWith(llvm::Instruction &instr, llvm::Value *value) {
  if (!value)
    return false;
  instr.replaceAllUsesWith(value);
  instr.eraseFromParent();
  return true;
}

inline void setOpcode(llvm::MachineInstr &instr, unsigned opcode) {
  instr.setDesc(instr.getMF()->getSubtarget().getInstrInfo()->get(opcode));
}

/// The bits of `value` as a `type`, cut or extended with zeros.
llvm::Value *castBits(llvm::IRBuilderBase &builder, llvm::Value *value,
                      llvm::Type *type);

} // namespace mlir::gmir::guards

#endif // GISEL_MLIR_GISEL_AMDGPU_GUARDS_REPAIRS_H
