//===- WrapFlags.cpp - Keeps the combiners from making false promises -----===//
//
// A combine rule hands the flags of the instruction that it replaces to all
// that it creates, even when it regroups a sum. So the combiners see no wrap
// flags, and only an instruction that they leave alone gets its own back.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/guards/Repairs.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

/// An opcode with its result and its operands.
using Computation = std::tuple<unsigned, Register, Register, Register>;

static thread_local DenseMap<Computation, uint32_t> hiddenFlags;

static void
forEachComputation(MachineFunction &function,
                   function_ref<void(MachineInstr &, Computation)> visit) {
  for (MachineBasicBlock &block : function)
    for (MachineInstr &instr : block)
      if (isa<GAdd, GSub, GMul, GShl>(instr))
        visit(instr, std::tuple_cat(std::tuple(instr.getOpcode()),
                                    instr.getFirst3Regs()));
}

bool guards::hideWrapFlags(MachineFunction &function) {
  constexpr uint32_t wrapFlags = MachineInstr::NoUWrap | MachineInstr::NoSWrap;
  hiddenFlags.clear();
  forEachComputation(function, [](MachineInstr &instr, Computation own) {
    if (uint32_t flags = instr.getFlags() & wrapFlags)
      hiddenFlags[own] = flags;
    instr.clearFlags(wrapFlags);
  });
  return false;
}

bool guards::restoreWrapFlags(MachineFunction &function) {
  forEachComputation(function, [](MachineInstr &instr, Computation own) {
    instr.setFlags(instr.getFlags() | hiddenFlags.lookup(own));
  });
  hiddenFlags.clear();
  return false;
}
