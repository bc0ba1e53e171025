//===- Binary.h - From a spirv.module to words and text ---------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_SPIRV_BINARY_H
#define GISEL_MLIR_GISEL_SPIRV_BINARY_H

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace mlir::gmir::spv {

/// Serializes `module`, which that may change, and replaces the calls that
/// stand for instructions. See `rawPrefix`.
LogicalResult serialize(spirv::ModuleOp module,
                        SmallVectorImpl<uint32_t> &binary);

/// Writes `binary` as spirv-dis does. An error is reported at `loc`.
LogicalResult disassemble(ArrayRef<uint32_t> binary, Location loc,
                          raw_ostream &os);

} // namespace mlir::gmir::spv

#endif // GISEL_MLIR_GISEL_SPIRV_BINARY_H
