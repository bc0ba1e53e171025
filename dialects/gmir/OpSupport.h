//===- OpSupport.h - What the generated op definitions call -----*- C++ -*-===//

#ifndef GISEL_DIALECTS_GMIR_OPSUPPORT_H
#define GISEL_DIALECTS_GMIR_OPSUPPORT_H

#include "dialects/gmir/Ops.h"
#include "dialects/gmir/Syntax.h"
#include "mlir/IR/DialectImplementation.h"

namespace mlir::gmir {

LogicalResult verifyWider(Operation *op, Type wide, Type narrow);
LogicalResult verifySameSize(Operation *op, Type from, Type to);
LogicalResult verifyWholeBytes(Operation *op, Type type);
LogicalResult verifyElementOf(Operation *op, Type element, Type vector);
/// `count` lies between `least` and the width of a lane of `type`.
LogicalResult verifyBitCount(Operation *op, uint64_t count, uint64_t least,
                             Type type);
LogicalResult verifyParts(Operation *op, TypeRange parts, Type whole);
/// `start` counts lanes for the subvector ops, and bits for the others.
LogicalResult verifyFits(Operation *op, Type part, uint64_t start, Type whole);
LogicalResult verifyMember(Operation *op, Type member, ArrayRef<int64_t> path,
                           Type aggregate);
LogicalResult verifyAccess(Operation *op, MemoryAttr memory, Type value);
/// See `MachineOp` in MachineOps.td for `shape`.
LogicalResult verifyInstr(Operation *op, InstrAttr instr, StringRef shape);

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;
void addEffects(MemoryAttr memory, Effects &effects);
void addEffects(InstrAttr instr, Effects &effects);

} // namespace mlir::gmir

#endif // GISEL_DIALECTS_GMIR_OPSUPPORT_H
