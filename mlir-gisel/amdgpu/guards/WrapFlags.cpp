//===- WrapFlags.cpp - Keeps the combiners from making false promises -----===//
//
// A combine rule hands the flags of the instruction that it replaces to all
// that it creates, even when it regroups a sum. So the combiners see no wrap
// flags, and only an instruction that they leave alone gets its own back.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

static void forEachComputation(
    MachineFunction &function,
    function_ref<void(MachineInstr &, guards::Computation)> visit) {
  for (MachineBasicBlock &block : function)
    for (MachineInstr &instr : block)
      if (isa<GAdd, GSub, GMul, GShl>(instr))
        visit(instr, std::tuple_cat(std::tuple(instr.getOpcode()),
                                    instr.getFirst3Regs()));
}

bool guards::hideWrapFlags(MachineFunction &function, Stash &stash) {
  constexpr uint32_t wrapFlags = MachineInstr::NoUWrap | MachineInstr::NoSWrap;
  stash.wrapFlags.clear();
  forEachComputation(function, [&](MachineInstr &instr, Computation own) {
    if (uint32_t flags = instr.getFlags() & wrapFlags)
      stash.wrapFlags[own] = flags;
    instr.clearFlags(wrapFlags);
  });
  return false;
}

bool guards::restoreWrapFlags(MachineFunction &function, Stash &stash) {
  forEachComputation(function, [&](MachineInstr &instr, Computation own) {
    instr.setFlags(instr.getFlags() | stash.wrapFlags.lookup(own));
  });
  stash.wrapFlags.clear();
  return false;
}
