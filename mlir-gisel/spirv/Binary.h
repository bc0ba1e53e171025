//===- Binary.h - From a spirv.module to words and text ---------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_SPIRV_BINARY_H
#define GISEL_MLIR_GISEL_SPIRV_BINARY_H

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Target/SPIRV/SPIRVBinaryUtils.h"

namespace mlir::gmir::spv {

/// Serializes `module`, which that may change, and replaces the calls that
/// stand for instructions. See `rawPrefix`.
LogicalResult serialize(spirv::ModuleOp module,
                        SmallVectorImpl<uint32_t> &binary);

/// Writes `binary` as spirv-dis does. An error is reported at `loc`.
LogicalResult disassemble(ArrayRef<uint32_t> binary, Location loc,
                          raw_ostream &os);

struct Instruction {
  spirv::Opcode opcode;
  SmallVector<uint32_t, 6> operands;

  StringRef getString(unsigned index) const {
    return spirv::decodeStringLiteral(operands, index);
  }
};
using Instructions = std::vector<Instruction>;

struct Sections {
  /// Serializes `module`. A failure comes with a diagnostic.
  static FailureOr<Sections> of(spirv::ModuleOp module);
  void write(SmallVectorImpl<uint32_t> &binary) const;

  /// All IDs are below it.
  uint32_t &getBound() { return header[3]; }
  /// Appends an instruction that has a result and then a string.
  uint32_t addNamed(Instructions &section, spirv::Opcode opcode,
                    StringRef text);

  SmallVector<uint32_t, spirv::kHeaderWordCount> header;
  /// In order. `modes` starts with the memory model and the entry points, and
  /// `variables` also holds the constants that refer to one.
  Instructions capabilities, extensions, imports, modes, strings, names,
      decorations, types, variables, functions;
};

/// Adds the lines and the names of the locations in `module`, which this
/// changes, to the `sections` that it has given.
LogicalResult addLines(spirv::ModuleOp module, Sections &sections);

} // namespace mlir::gmir::spv

#endif // GISEL_MLIR_GISEL_SPIRV_BINARY_H
