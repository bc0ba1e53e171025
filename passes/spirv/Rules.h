//===- Rules.h - SPIR-V's own expansions ------------------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_RULES_H
#define GISEL_PASSES_SPIRV_RULES_H

#include "passes/legalize/rules/Rules.h"

namespace mlir::gmir::spv {

extern const Rule expandPow, expandATan2, changeBase, accessThroughWord;

// GroupRules.cpp
extern const Rule moveByWords, widenAtTop, sumByDigits, scanByShuffles;
/// `value` as the invocation that `selectors` name has it. The first of those
/// is a scope.
Term moveInGroup(StringRef instruction, Term value, ArrayRef<Value> selectors);
Term getSubgroupScope(Expander &expander);
bool holdsHandle(Type type);

// Transcendentals.cpp
extern const Rule expandDoubleExp, expandDoubleLog, expandDoubleCircular,
    expandDoubleArc, expandDoubleHyperbolic;
/// For a positive base and a finite exponent.
Term powOfDoubles(Term base, Term exponent);
/// For a positive `y`.
Term atan2OfDoubles(Term y, Term x);

/// A `gmir.lanewise` op whose result is like its first operand.
Term callLanewise(StringRef function, ArrayRef<Term> operands,
                  Flags flags = Flags::none);

/// An access that has no origin in a machine state.
MemoryAttr getAccess(MemoryFlags flags, Type type, uint64_t align,
                     Ordering ordering = Ordering::not_atomic,
                     Ordering onFailure = Ordering::not_atomic);
/// `memory`, as an aligned access of another kind to another type.
MemoryAttr getAlignedAccess(MemoryAttr memory, MemoryFlags kind, Type type);

/// Stores `value` into the word at `address`, from bit `position` on. Other
/// invocations may be storing to the rest of that word.
void storeIntoWord(Term address, MemoryAttr memory, Term value, Term position);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_RULES_H
