//===- Addressing.h - Where an access goes ----------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_EXECUTE_ADDRESSING_H
#define GISEL_MLIR_GISEL_EXECUTE_ADDRESSING_H

#include "mlir-gisel/execute/Wave.h"

namespace gisel::execute {

/// The place that one lane accesses.
struct Address {
  /// Bytes whose offset is not below this read as zero, and are not written.
  static constexpr u64 unlimited = ~u64(0);

  void load(Wave &wave, llvm::MutableArrayRef<u8> bytes) const;
  void store(Wave &wave, llvm::ArrayRef<u8> bytes) const;

  u64 base = 0, offset = 0;
  /// In scratch memory, the words of all lanes alternate. This is the distance
  /// between two words of one lane, or else 0.
  u64 stride = 0;
  u64 limit = unlimited;
};

/// A family of memory instructions, which share a way to name an address.
struct Segment {
  llvm::StringLiteral prefix;
  /// `first` is the first operand of the address.
  Address (*locate)(Wave &wave, const Instruction &instr, unsigned first,
                    unsigned lane);
  /// Whether the data of a store or an atomic come before the address.
  bool hasDataFirst = false;
};

extern const Segment globalSegment, flatSegment, scratchSegment, bufferSegment,
    localSegment, scalarSegment, scalarBufferSegment;

} // namespace gisel::execute

#endif // GISEL_MLIR_GISEL_EXECUTE_ADDRESSING_H
