//===- MachineTranslator.h - LLVM IR into a MachineFunction -----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_TYPED_MACHINETRANSLATOR_H
#define GISEL_MLIR_GISEL_AMDGPU_TYPED_MACHINETRANSLATOR_H

#include "mlir-gisel/amdgpu/mir/TypedOps.h"
#include "mlir-gisel/amdgpu/mir/Vocabulary.h"
#include "mlir-gisel/translate/InstructionTranslator.h"
#include "llvm/CodeGen/FunctionLoweringInfo.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"

namespace llvm {
class BranchProbabilityInfo;
} // namespace llvm

namespace mlir::gmir {

/// Whether LLVM's IRTranslator would refuse `function`, or lose a float kind.
bool needsOurTranslator(const llvm::Function &function);

/// Takes the place of LLVM's IRTranslator. What the back end must see, and what
/// MIR's types describe in full, becomes generic MIR. The rest goes to `typed`.
class MachineTranslator final : public InstructionTranslator {
public:
  MachineTranslator(TypeTranslator &types, Vocabulary &vocabulary,
                    TypedOps &typed, llvm::MachineFunction &machine);

  LogicalResult run();

protected:
  Value translate(llvm::Instruction &instruction) override;
  Value translateCall(llvm::CallInst &call, Type type) override;
  Value translateOpaque(llvm::IntrinsicInst &call, Type type) override;
  Value getAddress(llvm::GlobalValue &global, Type type) override;
  Value getConstant(llvm::Constant *value) override;
  GenericOp createOp(Opcode opcode, TypeRange results, ValueRange operands,
                     Attribute payload = {},
                     Flags flags = Flags::none) override;

private:
  using Registers = SmallVector<llvm::Register, 2>;

  // MachineTranslator.cpp
  llvm::Register getRegister(Value value);
  llvm::Register getRegister(llvm::Value *value) {
    return getRegister(get(value));
  }
  /// A value that a machine instruction is going to define.
  Value createValue(Type type);
  /// A register for each scalar and vector in `type`, as calls need them.
  Registers createLeaves(Type type);
  Registers getLeaves(Value value);
  Value joinLeaves(Type type, ArrayRef<llvm::Register> &leaves);
  /// Null if `type` is.
  Value join(Type type, ArrayRef<llvm::Register> leaves) {
    return type ? joinLeaves(type, leaves) : Value();
  }
  llvm::MachineMemOperand *createAccess(GenericOp op, MemoryAttr memory);
  void emit(GenericOp op, bool keepsTypes);
  Value translateAlloca(llvm::AllocaInst &alloca, Type type);
  void translateDebugRecords(llvm::Instruction &instruction);
  void translateBranch(llvm::BranchInst &branch);
  void translateTerminator(llvm::Instruction &instruction);
  LogicalResult createPhis(llvm::BasicBlock &block);
  LogicalResult translateBlock(llvm::BasicBlock &block);

  // MachineCalls.cpp
  LogicalResult translateArguments();
  void translateReturn(llvm::ReturnInst &instruction);
  Value translateAssembly(llvm::CallInst &call, Type type);

  // MachineIntrinsics.cpp
  /// For those that the base class would drop or change.
  std::optional<Value> translateHint(llvm::IntrinsicInst &call, Type type);
  void translateBlockMove(llvm::MemIntrinsic &call);
  llvm::MachineOperand getOperand(llvm::IntrinsicInst &call,
                                  llvm::Use &argument);
  Value translateTargetIntrinsic(llvm::IntrinsicInst &call, Type type);
  Value restoreOp(llvm::IntrinsicInst &call, Type type);

  // BFloatInstrs.cpp
  std::optional<Value> selectOnBFloat(llvm::IntrinsicInst &call, Type type);

  Vocabulary &vocabulary;
  TypedOps &typed;
  llvm::MachineFunction &machine;
  const llvm::TargetLowering &lowering;
  llvm::MachineIRBuilder mir;
  llvm::FunctionLoweringInfo callingState;
  /// Null without optimization.
  llvm::BranchProbabilityInfo *probabilities = nullptr;

  llvm::Instruction *current = nullptr;
  DenseMap<Value, llvm::Register> registers;
  DenseMap<llvm::BasicBlock *, llvm::MachineBasicBlock *> blocks;
  DenseMap<const llvm::Value *, int> frameIndices;
  /// A constant is cheaper to repeat than to keep in a register across blocks.
  SmallVector<llvm::Constant *> constantsOfBlock;
};

/// Whether a value of `type` has a bfloat in it.
bool holdsBFloat(llvm::Type *type);
/// Whether it has a vector that is too long for MIR.
bool holdsLongVector(llvm::Type *type);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_TYPED_MACHINETRANSLATOR_H
