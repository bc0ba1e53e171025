//===- Key.h - What decides an op's action and rank -------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_KEY_H
#define GISEL_PASSES_LEGALIZE_KEY_H

#include "dialects/gmir/Ops.h"

#include <array>

namespace mlir::gmir {

/// All that the legalizer may know about an op when it chooses an action.
struct Key {
  Opcode opcode = Opcode::Add;
  /// By type index. Null where the opcode has no such index.
  std::array<Type, 3> types = {};

  Type memoryType = {};
  uint64_t align = 0;
  bool isAtomic = false;

  /// The width of a `sext_inreg`, the start of an `extract`, or the step and
  /// the scope of a `group_reduce`.
  unsigned immediate = 0;
  /// Whether a lane index, shift amount or byte count is a constant.
  bool hasConstant = false;

  static Key of(GenericOp op);

  unsigned getBits(unsigned index) const { return getLaneBits(types[index]); }
  /// The length of the longest vector; zero if there is none.
  unsigned getLength() const;
  /// The same op on vectors of another length; on scalars if that is one.
  Key withLanes(unsigned lanes) const;
  unsigned getAddressSpace() const;
  GroupStep getGroupStep() const { return GroupStep{immediate >> 8}; }
  GroupScope getGroupScope() const { return GroupScope{immediate & 0xff}; }

  auto asTuple() const {
    return std::make_tuple(opcode, types[0], types[1], types[2], memoryType,
                           align, isAtomic, immediate, hasConstant);
  }
};

/// Far cheaper than `llvm::hash_combine`. The high bits are mixed best.
inline uint64_t mixHash(uint64_t hash, uint64_t word) {
  constexpr uint64_t goldenRatio = 0x9e3779b97f4a7c15;
  return (hash + word) * goldenRatio;
}
inline uint64_t mixHash(uint64_t hash, const void *pointer) {
  return mixHash(hash, reinterpret_cast<uintptr_t>(pointer));
}

/// Of an op whose operands are told apart by `identify`. The top bit stays
/// clear of a map's reserved keys.
template <typename Identify>
uint64_t hashOp(Opcode opcode, Type result, ValueRange operands,
                Attribute payload, Identify identify) {
  uint64_t hash = mixHash(mixHash(opcode, result.getAsOpaquePointer()),
                          payload.getAsOpaquePointer());
  for (Value operand : operands)
    hash = mixHash(hash, std::invoke(identify, operand));
  return llvm::rotl(hash, 32) >> 1;
}

/// Prints a key as in `add(i24)`.
raw_ostream &operator<<(raw_ostream &os, const Key &key);

} // namespace mlir::gmir

template <>
struct llvm::DenseMapInfo<mlir::gmir::Key> {
  using Key = mlir::gmir::Key;
  static Key getEmptyKey() {
    return {{}, {DenseMapInfo<mlir::Type>::getEmptyKey()}};
  }
  static Key getTombstoneKey() {
    return {{}, {DenseMapInfo<mlir::Type>::getTombstoneKey()}};
  }
  static unsigned getHashValue(const Key &key) {
    uint64_t hash = key.opcode + 256 * (key.align + key.immediate);
    for (mlir::Type type : {key.types[0], key.types[1], key.memoryType})
      hash = mlir::gmir::mixHash(hash, type.getAsOpaquePointer());
    return hash >> 32;
  }
  static bool isEqual(const Key &a, const Key &b) {
    // The reserved keys fail the first test.
    return a.types[0] == b.types[0] && a.asTuple() == b.asTuple();
  }
};

#endif // GISEL_PASSES_LEGALIZE_KEY_H
