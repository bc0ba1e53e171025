//===- Rules.h - AMDGPU's own expansions ------------------------*- C++ -*-===//

#ifndef GISEL_PASSES_AMDGPU_RULES_H
#define GISEL_PASSES_AMDGPU_RULES_H

#include "passes/amdgpu/AMDGPUTarget.h"
#include "passes/legalize/rules/Rules.h"

namespace mlir::gmir::amdgpu {

// IntegerRules.cpp
extern const Rule multiplyWithMad, divideByReciprocal, countWithFindBit,
    packCmpXchg;

// FloatRules.cpp
extern const Rule expandFDiv, expandFSqrt, expandFrexp, expandMinMax, expandLog,
    expandExp, expandPow, expandSinCos, expandGetFPEnv, expandSetFPEnv;

/// Calls the pure intrinsic `name`, whose result has the type of its first
/// operand.
inline Term callIntrinsic(StringRef name, ArrayRef<Term> operands) {
  Term first = operands.front();
  return first.getExpander()
      .call({Opcode::Intrinsic, name}, first.getType(),
            SmallVector<Value>(operands))
      .front();
}

} // namespace mlir::gmir::amdgpu

#endif // GISEL_PASSES_AMDGPU_RULES_H
