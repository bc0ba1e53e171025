//===- Uniformity.h - Values that all invocations share ---------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_ADDRESSING_UNIFORMITY_H
#define GISEL_PASSES_SPIRV_ADDRESSING_UNIFORMITY_H

#include "mlir/IR/Value.h"

namespace mlir::gmir::spv {

/// Whether `value` is plainly the same throughout a workgroup. The source's own
/// promise is of no use, as an optimizer merges branches into one index.
bool isUniform(Value value);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_ADDRESSING_UNIFORMITY_H
