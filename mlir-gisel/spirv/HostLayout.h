//===- HostLayout.h - HLSL's packing of resources ---------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_SPIRV_HOSTLAYOUT_H
#define GISEL_MLIR_GISEL_SPIRV_HOSTLAYOUT_H

#include "mlir-gisel/translate/SourceMap.h"

namespace mlir::gmir::spv {

/// The distance between the elements of a structured buffer of `element`.
uint64_t getHostStride(llvm::Type *element, const llvm::DataLayout &layout,
                       const SourceMap &sources);

/// Sets `gmir.host_type` on each resource of `translated` whose host does not
/// follow the data layout of `module`.
LogicalResult setHostTypes(const llvm::Module &module, ModuleOp translated,
                           const SourceMap &sources);

} // namespace mlir::gmir::spv

#endif // GISEL_MLIR_GISEL_SPIRV_HOSTLAYOUT_H
