//===- Variables.h - Chooses the types of a shader's variables --*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_ADDRESSING_VARIABLES_H
#define GISEL_PASSES_SPIRV_ADDRESSING_VARIABLES_H

#include "passes/spirv/Features.h"
#include "passes/spirv/addressing/Pointers.h"

namespace mlir::gmir::spv {

/// Both take a `gmir.global` or a `gmir.alloca`.
ObjectAttr getObjectOf(Operation *variable);
unsigned getSpaceOf(Operation *variable);

/// A new `address_of` at the start of `func`.
Value takeAddress(GlobalOp global, FuncOp func);

/// A load, store or atomic of a scalar or a vector.
struct Access {
  GenericOp op;
  /// The `address_of` or `alloca`.
  Operation *source;
  Address address;

  MemoryAttr getMemory() const {
    return cast<MemoryAttr>(GenericOp(op).getPayload());
  }
  /// What the offset is known to be a multiple of.
  uint64_t getAlign() const;
};

/// A scalar, a vector or one lane in a variable, and the indices that lead
/// there.
struct Element {
  Type type;
  SmallVector<Offset, 2> path;
};

/// Whether `offset` is sure to stay in the first `size` bytes.
bool staysWithin(const Offset &offset, uint64_t size);

/// The elements of `type` that are exactly the bytes of `memory` at `offset`.
/// Empty unless that can be shown for all values of the indices.
SmallVector<Element> findElements(Type type, const Offset &offset,
                                  MemoryAttr memory);

/// The declared type, as far as Vulkan allows, if each access is made of its
/// elements. Otherwise an array: of the one type accessed, or else of words.
Type chooseVariableType(Type declared, unsigned addressSpace,
                        ArrayRef<Access> accesses, const Features &features);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_ADDRESSING_VARIABLES_H
