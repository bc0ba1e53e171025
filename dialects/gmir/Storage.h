//===- Storage.h - How a type lies in memory --------------------*- C++ -*-===//
//
// In memory, a scalar or a vector takes whole bytes, and the members of an
// aggregate follow each other. Any gap is a member of type `!gmir.padding`.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_DIALECTS_GMIR_STORAGE_H
#define GISEL_DIALECTS_GMIR_STORAGE_H

#include "dialects/gmir/Dialect.h"

namespace mlir::gmir {

/// The number of bytes in memory. Saturates.
uint64_t getStoredBytes(Type type);

struct StoredMember {
  Type type;
  uint64_t offset;
};

/// The members of `type` other than padding.
SmallVector<StoredMember> getStoredMembers(StructType type);

/// The scalars and vectors in `type`, in order.
SmallVector<StoredMember> getStoredLeaves(Type type);

/// A struct of `size` bytes, with padding around `members`.
StructType getPaddedStruct(MLIRContext *context, ArrayRef<StoredMember> members,
                           uint64_t size);

} // namespace mlir::gmir

#endif // GISEL_DIALECTS_GMIR_STORAGE_H
