//===- Guards.h - Keeps LLVM's other passes from known faults ---*- C++ -*-===//
//
// docs/stock-faults.md describes each fault and names its test.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_GUARDS_GUARDS_H
#define GISEL_MLIR_GISEL_GUARDS_GUARDS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/CodeGen/MachineUniformityAnalysis.h"

namespace llvm {
class TargetPassConfig;
} // namespace llvm

namespace mlir::gmir {

/// Calls `add` on `pass`, and before and after that on its guards.
void addWithGuards(llvm::Pass *pass,
                   llvm::function_ref<void(llvm::Pass *)> add);

/// Adds the same guards to a pipeline that another tool is about to build.
void insertGuards(llvm::TargetPassConfig &config);

/// The guard whose work MIR text can carry to another tool.
llvm::Pass *createPhiGuard();

/// MIR text that keeps the user SGPR count of each kernel when it is read back.
std::string recordUserRegisterPadding(llvm::StringRef text);

/// LLVM's constant folder gives some bitcasts a result of the wrong length.
/// This sends them through an integer, and returns whether there were any.
bool splitUnevenBitcasts(llvm::Function &function);

/// Turns off, for the whole process, the combine rules that give wrong code.
void disableFaultyCombines();

/// Each returns whether it changed the function.
namespace guards {

// Before the first combiner.
bool separateMixedExtensions(llvm::MachineFunction &function);

// Before register bank selection.
bool splitWideBitFields(llvm::MachineFunction &function);
bool repairCombinedOps(llvm::MachineFunction &function);
bool quietClampedValues(llvm::MachineFunction &function);
bool bankPhis(llvm::MachineFunction &function,
              const llvm::MachineUniformityInfo &uniformity);

// Around register bank selection.
bool hideDebugRegisters(llvm::MachineFunction &function);
bool restoreDebugRegisters(llvm::MachineFunction &function);

// Around passes whose code depends on debug instructions. Nothing that an
// analysis sees changes.
bool liftDebugInstrs(llvm::MachineFunction &function);
bool liftDebugInstrsForScheduler(llvm::MachineFunction &function);
bool dropDebugInstrsBack(llvm::MachineFunction &function);

// Before instruction selection.
bool selectMaskPhis(llvm::MachineFunction &function);
bool bypassHalfRegisters(llvm::MachineFunction &function);
bool exposeFolds(llvm::MachineFunction &function);

// After instruction selection.
bool forgetErasedRegisters(llvm::MachineFunction &function);

// Before each folding of operands.
bool foldOrWithOnes(llvm::MachineFunction &function);

/// The back end's opcodes and banks have no installed header, only names.
llvm::StringRef getName(const llvm::MachineInstr &instr);
bool isInBank(const llvm::MachineRegisterInfo &registers, llvm::Register reg,
              llvm::StringRef bank);

} // namespace guards
} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_GUARDS_GUARDS_H
