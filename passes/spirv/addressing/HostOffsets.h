//===- HostOffsets.h - From a program's offsets to the host's ---*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_ADDRESSING_HOSTOFFSETS_H
#define GISEL_PASSES_SPIRV_ADDRESSING_HOSTOFFSETS_H

#include "passes/spirv/addressing/Variables.h"

namespace mlir::gmir::spv {

/// Whether the two types differ in nothing but their padding.
bool haveSameMembers(Type own, Type host);

/// Replaces `access`, whose offset counts in `own`, with accesses to the same
/// members in `host`. The bytes of padding are neither read nor written.
SmallVector<Access> moveToHostOffsets(Expander &expander, const Access &access,
                                      Type own, Type host);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_ADDRESSING_HOSTOFFSETS_H
