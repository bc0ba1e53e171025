//===- Accesses.h - Rewrites an access for its variable's type --*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_ADDRESSING_ACCESSES_H
#define GISEL_PASSES_SPIRV_ADDRESSING_ACCESSES_H

#include "passes/spirv/addressing/Variables.h"

namespace mlir::gmir::spv {

/// The operand of a load, store or atomic that is its address.
inline OpOperand &getAddressOperand(Operation *op) {
  return op->getOpOperand(isa<StoreOp>(op));
}

inline unsigned getAccessedSpace(Operation *op) {
  return cast<PointerType>(getAddressOperand(op).get().getType())
      .getAddressSpace();
}

/// The pointer of an access that is yet to be resolved; null for any other op.
inline Value getUnresolvedPointer(GenericOp op) {
  if (!isa_and_present<MemoryAttr>(op.getPayload()))
    return {};
  Value pointer = getAddressOperand(op).get();
  return pointer.getDefiningOp<ElementPtrOp>() ? Value() : pointer;
}

/// Replaces the op of `access` with accesses to the elements of `type`, which
/// `chooseVariableType` has given. `buffer` is null, or picks one of an array.
/// `expander` stands in front of the op.
LogicalResult rewriteAccess(Expander &expander, const Access &access, Type type,
                            Value buffer);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_ADDRESSING_ACCESSES_H
