//===- Limits.h - How large the input may be --------------------*- C++ -*-===//

#ifndef GISEL_DIALECTS_GMIR_LIMITS_H
#define GISEL_DIALECTS_GMIR_LIMITS_H

#include "mlir/IR/Types.h"

namespace mlir::gmir {

constexpr uint64_t maxLanes = 1 << 17;
constexpr uint64_t maxIntegerBits = 1 << 16;
constexpr uint64_t maxValueBits = 1 << 23;
constexpr uint64_t maxNesting = 256;
constexpr uint64_t maxAggregateMembers = 1 << 17;
/// The estimated number of word-sized ops in one function.
constexpr uint64_t maxExpansion = 1 << 21;

/// What the limits look at in a type. All counts saturate.
struct Extent {
  uint64_t lanes = 0, integerBits = 0, bits = 0, nesting = 0;
  /// At all levels. `distinctMembers` counts one element for each array.
  uint64_t members = 0, distinctMembers = 0;

  void addMembers(const Extent &member, uint64_t count);
  /// The limit that an object in memory of this type breaks; empty if none.
  std::string checkObject() const;
  /// The same for a value.
  std::string checkValue() const;
};

/// Stops early in a struct that is too large in any case.
Extent getExtent(Type type);

} // namespace mlir::gmir

#endif // GISEL_DIALECTS_GMIR_LIMITS_H
