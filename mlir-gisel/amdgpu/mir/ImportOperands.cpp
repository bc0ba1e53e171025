//===- ImportOperands.cpp - Describes opaque instructions -----------------===//

#include "mlir-gisel/amdgpu/mir/Importer.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/IR/DataLayout.h"

using namespace mlir;
using namespace mlir::gmir;
using llvm::MachineBasicBlock;
using llvm::MachineInstr;
using llvm::MachineOperand;
using llvm::Register;

MemoryAttr Importer::importAccess(llvm::MachineMemOperand *access) {
  // Call lowering gives half of a pointer the pointer's address space, which
  // MIR text would read back as a whole one.
  llvm::LLT type = access->getMemoryType();
  if (type.isPointer() &&
      type.getSizeInBits() !=
          function.getDataLayout().getPointerSizeInBits(type.getAddressSpace()))
    type = llvm::LLT::scalar(type.getSizeInBits());
  refs.accesses.push_back(access);
  return attributes.get<MemoryAttr>(
      importMemoryFlags(access->getFlags()), vocabulary.importType(type),
      access->getAlign().value(), importOrdering(access->getSuccessOrdering()),
      importOrdering(access->getFailureOrdering()),
      static_cast<int32_t>(refs.accesses.size() - 1), 0);
}

OperandAttr Importer::importRegister(const MachineInstr &instr,
                                     const MachineOperand &operand,
                                     Signature &signature) {
  Register reg = operand.getReg();
  if (!reg || (instr.isDebugInstr() && reg.isVirtual() && !getValue(reg)))
    return OperandAttr::get(context, OperandKind::reg);

  OperandFlags flags = OperandFlags::none;
  auto set = [&](OperandFlags flag, bool isSet) {
    flags = bitEnumSet(flags, flag, isSet);
  };
  set(OperandFlags::def, operand.isDef());
  set(OperandFlags::implicit, operand.isImplicit());
  set(OperandFlags::undef, operand.isUndef());
  set(OperandFlags::early_clobber, operand.isEarlyClobber());
  set(OperandFlags::internal, operand.isInternalRead());

  StringAttr name;
  if (reg.isPhysical()) {
    name = vocabulary.registers.getName(reg);
    set(OperandFlags::dead, operand.isDead());
    set(OperandFlags::killed, operand.isKill());
    set(OperandFlags::renamable, operand.isRenamable());
    set(OperandFlags::live_in,
        instr.isCopy() && operand.isUse() &&
            registers.getLiveInVirtReg(reg) == instr.getOperand(0).getReg());
  } else {
    addRegister(instr, operand, signature);
    const llvm::TargetRegisterClass *registerClass =
        registers.getRegClassOrNull(reg);
    if (operand.isDef() && registerClass &&
        !isa<RegisterType>(signature.defTypes.back()))
      name = vocabulary.nameClass(registerClass);
  }
  int32_t tiedTo = operand.isTied() && operand.isUse()
                       ? static_cast<int32_t>(
                             instr.findTiedOperandIdx(operand.getOperandNo()))
                       : -1;
  auto create = [&] {
    return attributes.get<OperandAttr>(
        reg.isPhysical() ? OperandKind::reg : OperandKind::value, flags, name,
        0, operand.getSubReg(), tiedTo, 0);
  };
  if (tiedTo >= 0 || operand.getSubReg() || (reg.isVirtual() && name))
    return create();
  uint64_t number = reg.isPhysical() ? reg.id() : 0;
  OperandAttr &known =
      vocabulary.findOperand(number << 32 | llvm::to_underlying(flags));
  return known ? known : known = create();
}

OperandAttr Importer::importOperand(const MachineInstr &instr,
                                    const MachineOperand &operand,
                                    Signature &signature) {
  if (operand.isReg())
    return importRegister(instr, operand, signature);
  auto get = [&](OperandKind kind, int64_t number,
                 std::optional<StringRef> name = std::nullopt) {
    return attributes.get<OperandAttr>(kind, OperandFlags::none,
                                       name ? builder.getStringAttr(*name)
                                            : StringAttr(),
                                       number, 0, -1, operand.getTargetFlags());
  };
  const MachineBasicBlock &block = *instr.getParent();
  if (operand.isImm())
    return get(OperandKind::imm, operand.getImm());
  if (operand.isMBB() && instr.isTerminator() &&
      block.isSuccessor(operand.getMBB()))
    return get(OperandKind::block,
               llvm::find(block.successors(), operand.getMBB()) -
                   block.succ_begin());
  // MIR text renumbers the fixed objects, whose indices are negative.
  if (operand.isFI() && operand.getIndex() >= 0)
    return get(OperandKind::frame, operand.getIndex());
  if (operand.isGlobal() && operand.getGlobal()->hasName())
    return get(OperandKind::global, operand.getOffset(),
               operand.getGlobal()->getName());
  if (operand.isSymbol())
    return get(OperandKind::symbol, operand.getOffset(),
               operand.getSymbolName());
  if (operand.isIntrinsicID())
    return OperandAttr::get(
        context, OperandKind::intrinsic, OperandFlags::none,
        vocabulary.intrinsics.getName(operand.getIntrinsicID()));
  refs.operands.push_back(operand);
  refs.operands.back().clearParent();
  return get(OperandKind::ref, static_cast<int64_t>(refs.operands.size() - 1));
}

static Traits getTraits(const MachineInstr &instr) {
  if (instr.isDebugInstr())
    return Traits::debug;
  // These two traits choose among the four intrinsic opcodes.
  if (const auto *call = dyn_cast<llvm::GIntrinsic>(&instr))
    return (call->hasSideEffects() ? Traits::none : Traits::pure) |
           (call->isConvergent() ? Traits::convergent : Traits::none);
  Traits traits = instr.isConvergent() ? Traits::convergent : Traits::none;
  bool readsState = instr.mayLoad();
  for (const MachineOperand &operand : instr.operands()) {
    if (!operand.isReg() || !operand.getReg().isPhysical())
      continue;
    if (operand.isDef())
      return traits;
    readsState = true;
  }
  if (instr.isLifetimeMarker() || !instr.wouldBeTriviallyDead())
    return traits;
  return traits | (readsState ? Traits::removable : Traits::pure);
}

InstrAttr Importer::describe(const MachineInstr &instr, Opcode opcode,
                             Signature &signature) {
  StringAttr name;
  if (opcode == Opcode::Instr)
    name = vocabulary.instrs.getName(instr.getOpcode());
  SmallVector<OperandAttr, 8> operands;
  for (const MachineOperand &operand : instr.operands()) {
    if (opcode == Opcode::Intrinsic && !name && operand.isIntrinsicID())
      name = vocabulary.intrinsics.getName(operand.getIntrinsicID());
    else
      operands.push_back(importOperand(instr, operand, signature));
  }
  SmallVector<MemoryAttr, 2> memory;
  for (llvm::MachineMemOperand *access : instr.memoperands())
    memory.push_back(importAccess(access));

  return attributes.get<InstrAttr>(getTraits(instr),
                                   importFlags(instr.getFlags()), name,
                                   ArrayRef(operands), ArrayRef(memory));
}
