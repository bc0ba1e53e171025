//===- Toolkit.h - AMDGPU's device libraries and linker ---------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_ROCDL_TOOLKIT_H
#define GISEL_MLIR_GISEL_AMDGPU_ROCDL_TOOLKIT_H

#include "mlir/IR/Location.h"

namespace mlir::gmir {

/// The folder that holds amdgcn/bitcode: ROCm's, or else the distribution's.
std::string findDeviceLibraries();

/// Links with the ld.lld of `toolkit`, or else with that of our LLVM. An error
/// is reported at `loc`.
FailureOr<SmallVector<char, 0>> linkCodeObject(ArrayRef<char> object,
                                               StringRef toolkit, Location loc);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_ROCDL_TOOLKIT_H
