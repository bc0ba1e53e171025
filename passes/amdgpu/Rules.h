//===- Rules.h - AMDGPU's own expansions ------------------------*- C++ -*-===//

#ifndef GISEL_PASSES_AMDGPU_RULES_H
#define GISEL_PASSES_AMDGPU_RULES_H

#include "passes/amdgpu/AMDGPUTarget.h"
#include "passes/legalize/rules/Rules.h"

namespace mlir::gmir::amdgpu {

// IntegerRules.cpp
extern const Rule multiplyWithMad, sumPackedBytes, extendToPair,
    divideByReciprocal, countWithFindBit, packCmpXchg;

// FloatRules.cpp
extern const Rule expandFDiv, expandFSqrt, expandFrexp, clampHalfExponent,
    expandMinMax, expandMinimum, expandHalfLog, expandHalfExp, expandLog,
    expandExp, expandPow, expandSinCos, roundInTwoSteps, relaxStrictOp,
    roundInAnyMode;

// BFloatRules.cpp
extern const Rule roundToPackedBFloats, computePackedBFloats,
    addBFloatsAtomically;

// ModeRules.cpp
extern const Rule expandGetFPEnv, expandSetFPEnv, expandGetFPMode,
    expandSetFPMode, expandGetRounding, expandSetRounding;

/// Names `width` bits of the hardware register `id`, from bit `offset` on.
constexpr int64_t getField(int64_t id, int64_t offset, int64_t width) {
  return id | offset << 6 | (width - 1) << 11;
}
constexpr int64_t getModeField(int64_t offset, int64_t width) {
  return getField(1, offset, width);
}
Term readField(Expander &expander, int64_t field);
void writeField(int64_t field, Term value);

inline const Features &getFeatures(const Target &target) {
  return static_cast<const AMDGPUTarget &>(target).getFeatures();
}

/// Calls the pure intrinsic `name`, whose result has the type of its first
/// operand.
inline Term callIntrinsic(StringRef name, ArrayRef<Term> operands) {
  Term first = operands.front();
  return first.getExpander()
      .call({Opcode::Intrinsic, name}, first.getType(),
            SmallVector<Value>(operands))
      .front();
}

inline Term callInstr(StringRef name, Type result, Term operand) {
  return operand.getExpander()
      .call({Opcode::Instr, name}, result, operand)
      .front();
}

constexpr StringLiteral unsignedMad = "G_AMDGPU_MAD_U64_U32",
                        signedMad = "G_AMDGPU_MAD_I64_I32";

/// The product of two words, plus a pair.
Term mad(bool isSigned, Term x, const Arg &y, const Arg &addend);

} // namespace mlir::gmir::amdgpu

#endif // GISEL_PASSES_AMDGPU_RULES_H
