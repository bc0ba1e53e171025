//===- Opcodes.h - The generic ops as an enum -------------------*- C++ -*-===//

#ifndef GISEL_DIALECTS_GMIR_OPCODES_H
#define GISEL_DIALECTS_GMIR_OPCODES_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace mlir::gmir {

namespace opcodes {
#define GET_Opcode_DECL
#include "dialects/gmir/Opcodes.inc"
} // namespace opcodes
using opcodes::Opcode;

/// OpBase.td describes these two.
enum class Family : uint8_t {
  Move,
  Choice,
  IntegerMath,
  FloatMath,
  StrictMath,
  Access,
  Atomic,
  Machine
};
enum class Cost : uint8_t { Linear, Product, Quotient, LanePairs };

struct OpcodeInfo {
  Opcode opcode;
  StringLiteral mnemonic;
  /// See `GenericOp` in OpBase.td.
  StringLiteral typeIndices;
  Family family;
  Cost cost;
  /// From Tiers.td. Both are zero for an op that no rule replaces.
  uint16_t tier;
  uint8_t place;

  /// Whether the op keeps MIR's operand list in an `InstrAttr`.
  bool isMachineOp() const { return typeIndices.front() == '*'; }
  unsigned getResultTypeIndex(unsigned result) const;
  unsigned getOperandTypeIndex(unsigned operand) const;
};

/// One entry for each opcode, in the order of the enum.
ArrayRef<OpcodeInfo> getOpcodeInfos();

inline const OpcodeInfo &getInfo(Opcode opcode) {
  return getOpcodeInfos()[opcode];
}

/// Takes `add`, `gmir.add` and `G_ADD`.
std::optional<Opcode> findOpcode(StringRef name);

/// The op that a reduction repeats; none if `opcode` is no reduction.
std::optional<Opcode> getReductionStep(Opcode opcode);

/// Whether the op's first operand stands for floats, whatever its type.
inline bool readsFloats(Opcode opcode) {
  Family family = getInfo(opcode).family;
  return family == Family::FloatMath || family == Family::StrictMath;
}

} // namespace mlir::gmir

#endif // GISEL_DIALECTS_GMIR_OPCODES_H
