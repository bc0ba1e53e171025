//===- Intrinsics.h - What AMDGPU's intrinsics allow ------------*- C++ -*-===//

#ifndef GISEL_PASSES_AMDGPU_INTRINSICS_H
#define GISEL_PASSES_AMDGPU_INTRINSICS_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::gmir::amdgpu {

/// Whether the intrinsic moves a value between invocations or marks it, so that
/// one call for each word of the value does the same.
inline bool treatsWordsAlike(llvm::StringRef intrinsic) {
  if (intrinsic == "llvm.arithmetic.fence")
    return true;
  return intrinsic.consume_front("llvm.amdgcn.") &&
         llvm::is_contained({"mov.dpp8", "permlane16", "permlane64",
                             "permlanex16", "readfirstlane", "readlane",
                             "set.inactive", "set.inactive.chain.arg",
                             "softwqm", "strict.wqm", "strict.wwm",
                             "update.dpp", "wqm", "writelane", "wwm"},
                            intrinsic);
}

} // namespace mlir::gmir::amdgpu

#endif // GISEL_PASSES_AMDGPU_INTRINSICS_H
