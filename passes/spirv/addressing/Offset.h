//===- Offset.h - Offsets as sums of scaled indices -------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_ADDRESSING_OFFSET_H
#define GISEL_PASSES_SPIRV_ADDRESSING_OFFSET_H

#include "passes/legalize/Formula.h"

namespace mlir::gmir::spv {

/// `scale` times `index`. If `index` is a pointer, it stands for its offset in
/// its variable, less `bias`, over `divisor`.
struct Step {
  Value index;
  int64_t scale;
  int64_t bias = 0;
  int64_t divisor = 1;
};

struct Offset {
  int64_t constant = 0;
  SmallVector<Step, 2> steps = {};

  /// Takes apart the integer `value`, as far as it is linear.
  static Offset of(Value value);

  Offset &operator+=(const Offset &other);
  Offset operator+(uint64_t bytes) const {
    return {constant + static_cast<int64_t>(bytes), steps};
  }

  /// What all steps are multiples of; zero if there are none.
  int64_t getStride() const;
  /// The most that the steps add, if they are known never to subtract.
  std::optional<int64_t> getReach() const;
  /// Takes out the whole multiples of `unit`, and gives their number.
  Offset takeMultiples(int64_t unit);

  /// The value, as a word.
  Term build(Expander &expander) const;
};

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_ADDRESSING_OFFSET_H
