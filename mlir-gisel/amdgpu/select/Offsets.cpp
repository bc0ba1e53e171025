//===- Offsets.cpp - Accesses to local memory share their bases -----------===//
//
// The selector gives an access a register of its own if its address is a
// constant, or too far from its base. Hoisted out of a loop, those add up.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/select/Selected.h"
#include "mlir-gisel/amdgpu/select/Selection.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
using namespace mlir::gmir;
using namespace mlir::gmir::selection;

namespace {
class BaseSharing : Selected {
public:
  using Selected::Selected;
  void visit(MachineInstr &access) const;

private:
  void startAtZero(MachineOperand &address, MachineOperand &offset) const;
  /// The two offsets count elements of `bytes` bytes, in eight bits.
  void roundBase(MachineOperand &address, MachineOperand &first,
                 MachineOperand &second, int64_t bytes) const;
};
} // namespace

void BaseSharing::startAtZero(MachineOperand &address,
                              MachineOperand &offset) const {
  int64_t known = getConstant(address).value_or(0);
  if (known <= 0 || !isUInt<16>(known + offset.getImm()))
    return;
  offset.setImm(known + offset.getImm());
  address.setReg(buildConstant(*address.getParent(), 0));
}

void BaseSharing::roundBase(MachineOperand &address, MachineOperand &first,
                            MachineOperand &second, int64_t bytes) const {
  static const unsigned add = findOpcode("V_ADD_U32_e64");
  MachineInstr &access = *address.getParent(), *sum = findDef(address, add);
  // A sum has two sources and a clamp.
  if (sum && (sum->getOperand(3).getImm() || !sum->getOperand(1).isReg()))
    return;
  int64_t known = getConstant(sum ? sum->getOperand(2) : address).value_or(0);
  int64_t steps = known / bytes % 256;
  if (known <= 0 || !steps ||
      !isUInt<8>(steps + std::max(first.getImm(), second.getImm())))
    return;
  Register base = buildConstant(access, known - steps * bytes);
  if (sum)
    base = build(access, add, *registers.getRegClass(base))
               .add(sum->getOperand(1))
               .addReg(base)
               .addImm(0)
               .getReg(0);
  address.setReg(base);
  for (MachineOperand *offset : {&first, &second})
    offset->setImm(offset->getImm() + steps);
}

void BaseSharing::visit(MachineInstr &access) const {
  if (!access.hasOneMemOperand() ||
      access.memoperands()[0]->getAddrSpace() != AMDGPUAS::LOCAL_ADDRESS)
    return;
  StringRef name = names::getName(access);
  if (!name.consume_front("DS_READ") && !name.consume_front("DS_WRITE"))
    return;
  // The address is the first source. The offsets come last, but for a flag.
  MachineOperand &address = *access.explicit_uses().begin();
  unsigned last = access.getNumExplicitOperands() - 2;
  if (!address.isReg() || address.getSubReg() ||
      !access.getOperand(last).isImm() || !access.getOperand(last + 1).isImm())
    return;
  if (name.consume_front("2_B"))
    roundBase(address, access.getOperand(last - 1), access.getOperand(last),
              name.starts_with("32") ? 4 : 8);
  else if (name.starts_with("_") && !name.starts_with("_ADDTID"))
    startAtZero(address, access.getOperand(last));
}

bool selection::shareBases(MachineFunction &function) {
  return visitAll<BaseSharing>(function);
}
