//===- Pointers.h - Where the pointers of a function lead -------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_ADDRESSING_POINTERS_H
#define GISEL_PASSES_SPIRV_ADDRESSING_POINTERS_H

#include "passes/spirv/addressing/Offset.h"

namespace mlir::gmir::spv {

struct Address {
  /// The result of `address_of` or `alloca`, or a pointer that is chosen at run
  /// time.
  Value base;
  Offset bytes = {};
  /// How many buffers further, in an array of buffers.
  Offset buffers = {};

  /// Adds the offset operand of a `ptr_add`.
  void advance(Value offset);
};

class PointerAnalysis {
public:
  explicit PointerAnalysis(FuncOp func);

  /// `pointer`, with `bytes` counted from the start of its variable.
  Address getAddress(Value pointer) const;
  /// The `address_of` and `alloca` ops that `pointer` may come from. Empty if
  /// it may come from anything else.
  ArrayRef<Operation *> getSources(Value pointer) const;

private:
  /// What is known of a base.
  struct Origin {
    SmallVector<Operation *, 1> sources;
    bool isUnknown = false;
    /// The offset is `residue` plus a multiple of `modulus`.
    int64_t modulus = 0;
    int64_t residue = 0;
  };

  Address lookup(Value pointer) const {
    return addresses.lookup_or(pointer, Address{pointer});
  }
  void visit(Operation *op);
  /// Widens `origin` to cover `input`, and says whether that changed it.
  bool merge(Origin &origin, const Address &input) const;

  DenseMap<Value, Address> addresses;
  DenseMap<Value, Origin> origins;
  /// Each base that is chosen at run time, and one thing that it may be.
  SmallVector<std::pair<Value, Address>> choices;
};

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_ADDRESSING_POINTERS_H
