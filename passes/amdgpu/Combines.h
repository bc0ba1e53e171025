//===- Combines.h - AMDGPU's own identities ---------------------*- C++ -*-===//

#ifndef GISEL_PASSES_AMDGPU_COMBINES_H
#define GISEL_PASSES_AMDGPU_COMBINES_H

#include "passes/amdgpu/Rules.h"
#include "passes/combine/Combines.h"

namespace mlir::gmir::amdgpu {

extern CombineSet productCombines, fieldCombines, unitCombines,
    floatInstrCombines;

constexpr unsigned pairBits = 2 * wordBits;

inline Term getLow(Term pair) { return trunc(pair, wordBits); }
inline Term getHigh(Term pair) { return field(pair, wordBits, wordBits); }

} // namespace mlir::gmir::amdgpu

#endif // GISEL_PASSES_AMDGPU_COMBINES_H
