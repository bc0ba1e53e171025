//===- Pointers.h - Where the pointers of a module lead ---------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_ADDRESSING_POINTERS_H
#define GISEL_PASSES_SPIRV_ADDRESSING_POINTERS_H

#include "passes/spirv/addressing/Offset.h"
#include "llvm/ADT/EquivalenceClasses.h"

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

/// A *variable* is a `gmir.global` or a `gmir.alloca`.
class PointerAnalysis {
public:
  explicit PointerAnalysis(ModuleOp module);

  /// `pointer`, with `bytes` counted from the start of its variable.
  Address getAddress(Value pointer) const;
  /// The variables that `pointer` may lead into. Empty if it may come from
  /// anything else.
  ArrayRef<Operation *> getVariables(Value pointer) const;
  /// Whether those are too many to track, and stand for all the variables that
  /// meet in some choice. Such pointers share one list.
  bool isVague(Value pointer) const;
  /// The variable of an `address_of` or an `alloca`.
  Operation *getVariable(Operation *source) const;

private:
  /// What is known of a base.
  struct Origin {
    SmallVector<Operation *, 1> variables;
    bool isVague = false;
    bool isUnknown = false;
    /// The offset is `residue` plus a multiple of `modulus`.
    int64_t modulus = 0;
    int64_t residue = 0;
  };

  Address lookup(Value pointer) const {
    return addresses.lookup_or(pointer, Address{pointer});
  }
  void visit(Operation *op);
  void choose(ValueRange receivers, ValueRange inputs);
  void connectCalls(ModuleOp module);
  void propagate();
  void formGroups();
  /// Widens `origin` to cover `input`, and says whether that changed it.
  bool merge(Origin &origin, const Address &input) const;

  SymbolTable symbols;
  SetVector<Operation *> variables;
  DenseMap<Value, Address> addresses;
  DenseMap<Value, Origin> origins;
  /// Each base that is chosen at run time, and one thing that it may be.
  SmallVector<std::pair<Value, Address>> choices;
  /// Bases and variables that meet, and the variables of each leader.
  llvm::EquivalenceClasses<const void *> classes;
  DenseMap<const void *, SmallVector<Operation *>> groups;
};

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_ADDRESSING_POINTERS_H
