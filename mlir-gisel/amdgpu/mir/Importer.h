//===- Importer.h - The state of one import ---------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_MIR_IMPORTER_H
#define GISEL_MLIR_GISEL_AMDGPU_MIR_IMPORTER_H

#include "mlir-gisel/amdgpu/mir/MIR.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mlir::gmir {

/// The virtual registers of one or more instructions.
struct Signature {
  SmallVector<Value, 16> uses;
  SmallVector<llvm::Register, 2> defs;
  SmallVector<Type, 2> defTypes;
};

class Importer {
public:
  Importer(llvm::MachineFunction &function, Location loc,
           Vocabulary &vocabulary, MachineRefs &refs, const TypedOps *typed)
      : function(function), registers(function.getRegInfo()),
        vocabulary(vocabulary), attributes(vocabulary.getAttributes()),
        refs(refs), typed(typed), context(vocabulary.getContext()),
        dialect(*context->getOrLoadDialect<GMIRDialect>()), builder(context),
        functionLoc(loc), values(registers.getNumVirtRegs()) {}

  Status run(FuncOp func);

private:
  void fail(const llvm::MachineInstr &instr, const Twine &message,
            Status cause = Status::BadInput);

  Location getLocation(const llvm::MachineInstr &instr);
  Type getType(const llvm::MachineInstr &instr, llvm::Register reg);
  Value &getValue(llvm::Register reg) { return values[reg.virtRegIndex()]; }
  Type getPhiType(const llvm::MachineInstr &phi);
  /// As `type`, or else as the type that MIR gives it.
  Value read(const llvm::MachineInstr &instr, llvm::Register reg,
             Type type = {});
  void addRegister(const llvm::MachineInstr &instr,
                   const llvm::MachineOperand &operand, Signature &signature);
  /// Binds `reg`, under its register class if it also has a type.
  void defineGeneric(llvm::Register reg, Value value);

  MemoryAttr importAccess(llvm::MachineMemOperand *access);
  OperandAttr importRegister(const llvm::MachineInstr &instr,
                             const llvm::MachineOperand &operand,
                             Signature &signature);
  OperandAttr importOperand(const llvm::MachineInstr &instr,
                            const llvm::MachineOperand &operand,
                            Signature &signature);
  InstrAttr describe(const llvm::MachineInstr &instr, Opcode opcode,
                     Signature &signature);
  Attribute importPayload(const llvm::MachineOperand &operand);

  void importMachineOp(const llvm::MachineInstr &instr, Opcode opcode);
  void importGenericOp(const llvm::MachineInstr &instr, Opcode opcode);
  void importTypedOp(const llvm::MachineInstr &instr, GenericOp model);
  void importInstr(const llvm::MachineInstr &instr);

  SmallVector<Value> getArguments(llvm::MachineBasicBlock &from,
                                  llvm::MachineBasicBlock &to);
  bool importBranch(llvm::MachineBasicBlock &block,
                    ArrayRef<llvm::MachineInstr *> instrs, Location loc);
  void importTerminators(llvm::MachineBasicBlock &block,
                         ArrayRef<llvm::MachineInstr *> instrs, Location loc);
  void importBlock(llvm::MachineBasicBlock &block);

  llvm::MachineFunction &function;
  llvm::MachineRegisterInfo &registers;
  Vocabulary &vocabulary;
  AttributeCache &attributes;
  MachineRefs &refs;
  const TypedOps *typed;
  MLIRContext *context;
  GMIRDialect &dialect;
  OpBuilder builder;
  Location functionLoc;
  Status status = Status::Success;

  std::vector<Value> values;
  /// Each reachable block, and its position in the function.
  DenseMap<const llvm::MachineBasicBlock *, std::pair<Block *, int32_t>> blocks;
  DenseMap<std::tuple<llvm::MDNode *, llvm::MDNode *, llvm::MDNode *>,
           LocationAttr>
      locations;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_MIR_IMPORTER_H
