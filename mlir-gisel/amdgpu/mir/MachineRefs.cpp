//===- MachineRefs.cpp - What gmir refers to by number --------------------===//

#include "mlir-gisel/amdgpu/mir/MachineRefs.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using llvm::MachineFunction;
using llvm::MachineInstr;
using mlir::gmir::MachineRefs;

namespace {
/// The first operand of a carrier. Stored files hold these numbers.
enum CarrierKind : uint8_t {
  AccessCarrier,
  OperandCarrier,
  SiteCarrier,
  NumberCarrier
};
} // namespace

void MachineRefs::saveInto(MachineFunction &function) const {
  for (llvm::MachineBasicBlock &block : function)
    block.clear();
  const llvm::MCInstrDesc &carrier =
      function.getSubtarget().getInstrInfo()->get(llvm::TargetOpcode::KILL);
  auto add = [&](CarrierKind kind, const llvm::DebugLoc &debugLoc = {}) {
    return BuildMI(&function.front(), debugLoc, carrier).addImm(kind);
  };

  for (llvm::MachineMemOperand *access : accesses)
    add(AccessCarrier).addMemOperand(access);
  // The MIR parser reads past the end of a line that ends in a DIExpression.
  for (const llvm::MachineOperand &operand : operands)
    add(OperandCarrier).add(operand).addImm(0);
  // As operands, because the MIR parser cannot read an instruction's MMRA.
  for (const Site &site : sites) {
    llvm::MachineInstrBuilder instr = add(SiteCarrier, site.debugLoc);
    for (llvm::MDNode *node : {site.mmra, site.pcSections})
      node ? instr.addMetadata(node) : instr.addImm(0);
  }
  // An instruction has room for only so many operands.
  constexpr size_t numbersPerCarrier = 1024;
  for (llvm::ArrayRef rest = registerNumbers; !rest.empty();) {
    llvm::MachineInstrBuilder instr = add(NumberCarrier);
    for (size_t i = 0; i < numbersPerCarrier && !rest.empty(); ++i)
      instr.addImm(rest.consume_front());
  }
  // Keeps the machine verifier away from a function that is no program.
  function.getProperties().setFailedISel();
}

MachineRefs MachineRefs::takeFrom(MachineFunction &function) {
  MachineRefs refs;
  function.getProperties().resetFailedISel();
  if (function.empty())
    return refs;
  for (MachineInstr &instr : function.front()) {
    if (instr.getNumOperands() == 0 || !instr.getOperand(0).isImm())
      continue;
    int64_t kind = instr.getOperand(0).getImm();
    auto getNode = [&](unsigned index) {
      const llvm::MachineOperand &operand = instr.getOperand(index);
      return operand.isMetadata()
                 ? const_cast<llvm::MDNode *>(operand.getMetadata())
                 : nullptr;
    };
    if (kind == AccessCarrier && instr.hasOneMemOperand()) {
      refs.accesses.push_back(instr.memoperands().front());
    } else if (kind == OperandCarrier && instr.getNumOperands() == 3) {
      refs.operands.push_back(instr.getOperand(1));
      refs.operands.back().clearParent();
    } else if (kind == SiteCarrier && instr.getNumOperands() == 3) {
      refs.sites.push_back({instr.getDebugLoc(), getNode(1), getNode(2)});
    } else if (kind == NumberCarrier) {
      for (const llvm::MachineOperand &number :
           llvm::drop_begin(instr.operands()))
        refs.registerNumbers.push_back(number.isImm() ? number.getImm() : 0);
    }
  }
  return refs;
}
