//===- Rules.h - The rules that know no target ------------------*- C++ -*-===//
//
// `widen` rules round a width up to whole words, `narrow` rules work word by
// word, and `lower` rules use other opcodes at the same width.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_PASSES_LEGALIZE_RULES_RULES_H
#define GISEL_PASSES_LEGALIZE_RULES_RULES_H

#include "passes/legalize/Rule.h"

namespace mlir::gmir::rules {

// Vectors.cpp
extern const Rule splitLanes, splitPieces, lowerReduction,
    lowerOrderedReduction, lowerLaneExtract, lowerLaneInsert, resizeLaneIndex,
    extractFromPieces, insertBySelect, lowerCompress;

// Widths.cpp
extern const Rule widenAny, widenUnsigned, widenSigned, widenCompare,
    widenSaturating, widenMulHigh, widenCount, widenReverse, resizeCount,
    asIntegers, dropHint;

// Logic.cpp
extern const Rule lowerBoolSelect, lowerBoolArithmetic, lowerSExt,
    lowerSExtInReg, narrowCompare, lowerThreeWay, lowerMinMax, narrowCount,
    lowerToDefinedCount, narrowReverse, lowerReverse, reverseBySwaps,
    lowerBitField, lowerCtpop, lowerZeroCount;

// Shifts.cpp
extern const Rule resizeShiftAmount, lowerConstantShift, narrowShift,
    lowerConstantFunnel, narrowFunnel, lowerFunnel, lowerRotate;

// Sums.cpp
extern const Rule narrowSum, lowerCarry, lowerSignedOverflow,
    lowerSaturatingSum, lowerSaturatingShift, lowerSaturatingTrunc, lowerAbs,
    lowerDistance, lowerMean, resizePointerOffset, lowerPtrAdd, lowerPtrMask;

// Products.cpp
extern const Rule narrowProduct, lowerSignedMulHigh, lowerMulOverflow,
    lowerFixedPoint, lowerSignedDivision, narrowDivision, splitDivRem,
    lowerSignedRemainder, lowerRemainder, divideBitByBit, lowerMulHigh;

/// `a * b + c + d` as its low and high word. `c` and `d` may be null.
using WordMultiplier =
    function_ref<std::pair<Term, Term>(Term a, Term b, Term c, Term d)>;

/// Expands a `mul` or `umulh` by long multiplication, in words of `action.size`
/// bits.
Term multiplyWords(const Root &op, WordMultiplier multiply);

/// The results of a division op, given both its quotient and its remainder.
Results pickDivisionResults(const Root &op, Term quotient, Term remainder);

// Floats.cpp
extern const Rule promoteFloat, lowerSignBit, lowerIsFPClass, lowerFSub,
    lowerFMAD, lowerRound, lowerRint, lowerModf, lowerSinCos, lowerPowI,
    lowerMinimum, lowerFRem, resizeLdexpExponent, resizeFrexpExponent,
    promoteLanewise, lowerCanonicalize, lowerMinimumNum, lowerLdexp, lowerFrexp;

// Conversions.cpp
extern const Rule extendThroughFloat, extendBFloat, truncateThroughFloat,
    truncateToBFloat, extendHalf, truncateToHalf, convertBool,
    convertThroughFloat, convertTwoWords, convertWideInteger,
    convertHalfThroughWord, narrowFloatToInt, lowerSaturatingFloatToInt,
    lowerRoundToInt;

// Memory.cpp
extern const Rule splitLoad, splitStore, splitAggregateAccess,
    lowerCmpXchgWithSuccess, lowerMemCopy, lowerMemSet;

/// An address in the same object.
Term offsetBy(Term address, uint64_t bytes);

} // namespace mlir::gmir::rules

#endif // GISEL_PASSES_LEGALIZE_RULES_RULES_H
