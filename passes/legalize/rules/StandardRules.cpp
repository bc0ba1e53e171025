//===- StandardRules.cpp - The action for an op that a target leaves open -===//
//
// Every op goes the same way: first to few enough lanes, then to whole words,
// then to single words, and only then to other opcodes.
//
//===----------------------------------------------------------------------===//

#include "passes/legalize/rules/Rules.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using namespace mlir::gmir::rules;

using Clause = RuleSet::Clause;

static Predicate bitsAre(unsigned index, unsigned bits) {
  return [=](const Key &key) { return key.getBits(index) == bits; };
}

template <typename... Kinds>
static Predicate lanesAre(unsigned index) {
  return [=](const Key &key) {
    return isa<Kinds...>(getLaneType(key.types[index]));
  };
}

static bool hasConstant(const Key &key) { return key.hasConstant; }

namespace {
/// The clauses that depend on the size of a word.
struct Words {
  Predicate isWide(unsigned index) const {
    return [index, bits = bits](const Key &key) {
      return key.getBits(index) > bits && key.getBits(index) % bits == 0;
    };
  }

  /// Applies `rule` to round the type at `index` up to whole words.
  Clause widen(unsigned index, const Rule &rule) const {
    return resize(index, rule, [](const Key &) { return UINT_MAX; });
  }

  /// The same, but to no more bits than `getLimit` gives.
  template <typename Limit>
  Clause resize(unsigned index, const Rule &rule, Limit getLimit) const {
    return [=, &rule, bits = bits](const Key &key) -> std::optional<Action> {
      unsigned size = std::min<unsigned>(
          llvm::alignTo(key.getBits(index), bits), getLimit(key));
      if (size == key.getBits(index))
        return std::nullopt;
      return Action::rewrite(rule, index, size);
    };
  }

  unsigned bits;
};
} // namespace

/// Ops that make no sense lane by lane, or that have a better way.
static void addStructureRules(Table &table, const Target &target) {
  Words words = {target.getWordBits()};
  auto writeOut = [](const Key &key) {
    bool movesBits = key.hasConstant || (key.opcode != ExtractVectorElt &&
                                         key.opcode != InsertVectorElt);
    return movesBits ? std::optional(Action{Action::WriteOut}) : std::nullopt;
  };
  table.on({Constant, FConstant, ExtractVectorElt, InsertVectorElt})
      .add(writeOut);
  for (const OpcodeInfo &info : getOpcodeInfos())
    table.when(onlyMovesBits(info.opcode), info.opcode).add(writeOut);

  table.on({ExtractVectorElt, InsertVectorElt})
      .add(words.resize(2, resizeLaneIndex, [&target](const Key &key) {
        return target.getCountBits(key.getLength());
      }));
  table.on(ExtractVectorElt).apply(lowerLaneExtract);
  table.on(InsertVectorElt).apply(lowerLaneInsert);
  table.on(VectorCompress).apply(lowerCompress);
  table
      .on({VecReduceAdd, VecReduceMul, VecReduceAnd, VecReduceOr, VecReduceXor,
           VecReduceUMin, VecReduceUMax, VecReduceSMin, VecReduceSMax,
           VecReduceFAdd, VecReduceFMul, VecReduceFMin, VecReduceFMax,
           VecReduceFMinimum, VecReduceFMaximum})
      .apply(lowerReduction);
  table.on({VecReduceSeqFAdd, VecReduceSeqFMul}).apply(lowerOrderedReduction);

  table.on({AssertZExt, AssertSExt, AssertAlign, ConstantFoldBarrier})
      .apply(dropHint);
  table.on(Select).applyIf(
      [](const Key &key) {
        return key.types[0] == key.types[1] && !isVector(key.types[0]);
      },
      lowerBoolSelect);
  table.on({And, Or, Xor, Freeze, Select})
      .applyIf(
          [&target](const Key &key) {
            if (key.opcode == Select && isVector(key.types[1]))
              return false;
            Layout pieces = target.getPieces(key.types[0]);
            return pieces.size() != 1 || pieces[0].type != key.types[0];
          },
          splitPieces);
}

constexpr Opcode updates[] = {
    AtomicXchg,    AtomicAdd,      AtomicSub,  AtomicAnd,      AtomicNand,
    AtomicOr,      AtomicXor,      AtomicMax,  AtomicMin,      AtomicUMax,
    AtomicUMin,    AtomicUIncWrap, AtomicFAdd, AtomicUDecWrap, AtomicUSubCond,
    AtomicUSubSat, AtomicFSub,     AtomicFMax, AtomicFMin,     AtomicFMaximum,
    AtomicFMinimum};

static void addMemoryRules(Table &table, const Target &target) {
  // An atomic access must not tear.
  auto canSplit = [&target](const Key &key) {
    uint64_t bytes = llvm::divideCeil(getSizeInBits(key.memoryType), 8);
    return !key.isAtomic ||
           getSizeInBits(target.getAccessType(key, bytes, key.align)) ==
               8 * bytes;
  };

  table.on({Load, Store})
      .applyIf(lanesAre<StructType, ArrayType>(0), splitAggregateAccess);
  table.on({Load, ZExtLoad, SExtLoad})
      .applyIf(canSplit, splitLoad)
      .refuseIf({});
  table.on(Store).applyIf(canSplit, splitStore).refuseIf({});

  table.on({AtomicXchg, AtomicCmpXchg})
      .applyIf(lanesAre<PointerType, FloatType>(0), asIntegers);
  table.on(AtomicCmpXchgWithSuccess).apply(lowerCmpXchgWithSuccess);
  table.on(updates).refuseIf({});
  table.on({MemCpy, MemCpyInline, MemMove}).applyIf(hasConstant, lowerMemCopy);
  table.on(MemSet).applyIf(hasConstant, lowerMemSet);
}

/// All remaining vector ops work lane by lane.
static void addLaneRules(Table &table, const Target &target) {
  SmallVector<Opcode, 0> all;
  for (const OpcodeInfo &info : getOpcodeInfos())
    all.push_back(info.opcode);
  table.on(all).add([&target](const Key &key) -> std::optional<Action> {
    unsigned length = key.getLength();
    unsigned lanes = length ? target.getLanesPerOp(key) : 1;
    if (length <= lanes && length != 1)
      return std::nullopt;
    return Action::rewrite(splitLanes, 0, lanes);
  });
}

static void addBitRules(Table &table, const Target &target) {
  Words words = {target.getWordBits()};
  // Few enough lanes are left for the value to be one piece.
  table.on(Select).applyIf(
      [](const Key &key) { return isVector(key.types[1]); }, splitPieces);
  auto fillsSeveralPairs = [words](const Key &key) {
    return key.getBits(0) > 2 * words.bits && key.getBits(0) % words.bits == 0;
  };
  auto countsBitsOf = [&target](unsigned index) {
    return [&target, index](const Key &key) {
      return target.getCountBits(key.getBits(index));
    };
  };
  table.on(SExt).apply(lowerSExt);
  table.on(SExtInReg).apply(lowerSExtInReg);

  // An amount is a word, unless it is legal as wide as the shifted value.
  table.on({Shl, LShr, AShr})
      .add([&target](const Key &key) -> std::optional<Action> {
        Type word = withLaneBits(key.types[0], target.getWordBits());
        for (Type amount : {key.types[0], word})
          if (amount != key.types[1] &&
              target.isLegal({key.opcode, {key.types[0], amount}}))
            return Action::rewrite(resizeShiftAmount, 1, getLaneBits(amount));
        return std::nullopt;
      })
      .applyIf(hasConstant, lowerConstantShift)
      .add(words.resize(1, resizeShiftAmount, countsBitsOf(0)));
  table.on(Shl).add(words.widen(0, widenAny));
  table.on(LShr).add(words.widen(0, widenUnsigned));
  table.on(AShr).add(words.widen(0, widenSigned));
  table.on({Shl, LShr, AShr}).applyIf(words.isWide(0), narrowShift);
  table.on({FShl, FShr})
      .applyIf(hasConstant, lowerConstantFunnel)
      .applyIf(fillsSeveralPairs, narrowFunnel)
      .apply(lowerFunnel);
  table.on({Rotl, Rotr}).apply(lowerRotate);
  table.on({UBfx, SBfx}).apply(lowerBitField);

  table.on({Ctlz, Cttz, CtlzZeroUndef, CttzZeroUndef, Ctpop})
      .add(words.resize(0, resizeCount, countsBitsOf(1)))
      .add(words.widen(1, widenCount))
      .applyIf(words.isWide(1), narrowCount);
  table.on({CtlzZeroUndef, CttzZeroUndef}).apply(lowerToDefinedCount);
  table.on({Ctlz, Cttz}).apply(lowerZeroCount);
  table.on(Ctpop).apply(lowerCtpop);
  table.on({BSwap, BitReverse})
      .add(words.widen(0, widenReverse))
      .applyIf(words.isWide(0), narrowReverse)
      .apply(lowerReverse);
}

static void addArithmeticRules(Table &table, const Target &target) {
  Words words = {target.getWordBits()};
  table
      .on({Add, Sub, Mul, UMin, UMax, SMin, SMax, UAddSat, SAddSat, USubSat,
           SSubSat})
      .applyIf(bitsAre(0, 1), lowerBoolArithmetic);

  table.on(ICmp)
      .applyIf(lanesAre<PointerType>(1), asIntegers, 1)
      .applyIf(bitsAre(1, 1), lowerBoolArithmetic)
      .add(words.widen(1, widenCompare))
      .applyIf(words.isWide(1), narrowCompare);
  table.on({UCmp, SCmp}).apply(lowerThreeWay);

  table.on({Add, Sub, Mul}).add(words.widen(0, widenAny));
  table.on({UMin, UMax, UDiv, URem, UDivRem})
      .add(words.widen(0, widenUnsigned));
  table.on({SMin, SMax, Abs, SDiv, SRem, SDivRem})
      .add(words.widen(0, widenSigned));
  table.on({UAddSat, USubSat, SAddSat, SSubSat})
      .add(words.widen(0, widenSaturating));
  table.on({UMulH, SMulH}).add(words.widen(0, widenMulHigh));

  table.on({Add, Sub, UAddO, USubO, UAddE, USubE})
      .applyIf(words.isWide(0), narrowSum);
  table.on({Mul, UMulH}).applyIf(words.isWide(0), narrowProduct, 0, words.bits);
  table.on({UDiv, URem, UDivRem})
      .add([&target, words](const Key &key) -> std::optional<Action> {
        if (!words.isWide(0)(key) || target.isLegal({UDiv, key.types}))
          return std::nullopt;
        unsigned widest = target.getWidestInteger();
        return Action::rewrite(narrowDivision, 0,
                               (key.getBits(0) > widest ? widest : words.bits) /
                                   2);
      });
  auto divides = [&target](const Key &key) {
    return target.isLegal({UDiv, key.types});
  };
  table.on(URem).applyIf(divides, lowerRemainder);
  table.on(UDivRem).applyIf(divides, splitDivRem);
  table.on({UDiv, URem, UDivRem}).apply(divideBitByBit);

  table.on({UMin, UMax, SMin, SMax}).apply(lowerMinMax);
  table.on(Abs).apply(lowerAbs);
  table.on({AbdU, AbdS}).apply(lowerDistance);
  table.on({UAvgFloor, UAvgCeil, SAvgFloor, SAvgCeil}).apply(lowerMean);
  table.on({UAddO, USubO, UAddE, USubE}).apply(lowerCarry);
  table.on({SAddO, SSubO, SAddE, SSubE}).apply(lowerSignedOverflow);
  table.on({UAddSat, USubSat, SAddSat, SSubSat}).apply(lowerSaturatingSum);
  table.on({UShlSat, SShlSat}).apply(lowerSaturatingShift);
  table.on({TruncSSatS, TruncSSatU, TruncUSatU}).apply(lowerSaturatingTrunc);
  table.on(UMulH).apply(lowerMulHigh);
  table.on(SMulH).apply(lowerSignedMulHigh);
  table.on({UMulO, SMulO}).apply(lowerMulOverflow);
  table.on({SDiv, SRem, SDivRem}).apply(lowerSignedDivision);
  table
      .on({UMulFix, SMulFix, UMulFixSat, SMulFixSat, UDivFix, SDivFix,
           UDivFixSat, SDivFixSat})
      .apply(lowerFixedPoint);

  table.on(PtrAdd)
      .applyIf(
          [&target](const Key &key) {
            return target.isLegal(
                {PtrAdd,
                 {key.types[0], withLaneBits(key.types[0], key.getBits(0))}});
          },
          resizePointerOffset)
      .apply(lowerPtrAdd);
  table.on(PtrMask).apply(lowerPtrMask);
}

static void addFloatRules(Table &table, const Target &target) {
  Words words = {target.getWordBits()};
  table.on({FNeg, FAbs, FCopySign}).apply(lowerSignBit);
  table.on(IsFPClass).apply(lowerIsFPClass);
  auto exponentBits = [&target](const Key &) {
    return target.getExponentBits();
  };
  table.on({FLdexp, StrictFLdexp})
      .add(words.resize(1, resizeLdexpExponent, exponentBits));
  table.on(FFrexp).add(words.resize(1, resizeFrexpExponent, exponentBits));

  table.on({FSub, StrictFSub}).apply(lowerFSub);
  table.on(FMAD).apply(lowerFMAD);
  table.on(FRound)
      .applyIf(lanesAre<BFloat16Type>(0), promoteFloat)
      .apply(lowerRound);
  table.on({FRint, FNearbyInt}).apply(lowerRint);
  table.on(FModf).apply(lowerModf);
  table.on(FSinCos).apply(lowerSinCos);
  table.on({FMinimum, FMaximum}).apply(lowerMinimum);

  table
      .on({FAdd,        FMul,        FMA,          FDiv,        FRem,
           FSqrt,       FLdexp,      FFrexp,       FMinNum,     FMaxNum,
           FMinimumNum, FMaximumNum, FFloor,       FMinNumIEEE, FMaxNumIEEE,
           FCeil,       FTrunc,      FExp,         FRoundEven,  FCanonicalize,
           FExp2,       FExp10,      FLog,         FLog2,       FLog10,
           FPow,        FPowI,       FSin,         FCos,        FTan,
           FASin,       FACos,       FATan,        FATan2,      FSinh,
           FCosh,       FTanh,       StrictFLdexp, StrictFAdd,  StrictFMul,
           StrictFMA})
      .applyIf(bitsAre(0, 16), promoteFloat);
  table.on(FCmp).applyIf(bitsAre(1, 16), promoteFloat, 1);
  table.on(FRem).apply(lowerFRem);
  table.on(FPowI).apply(lowerPowI);
  table.on(FLdexp).apply(lowerLdexp);
  table.on(FFrexp).apply(lowerFrexp);
  table.on(FCanonicalize).apply(lowerCanonicalize);
  table.on({FMinimumNum, FMaximumNum}).apply(lowerMinimumNum);
  table.on(Lanewise)
      .applyIf(lanesAre<Float16Type, BFloat16Type>(0), promoteLanewise)
      .applyIf(lanesAre<Float16Type, BFloat16Type>(1), promoteLanewise);
}

static void addConversionRules(Table &table, const Target &target) {
  Words words = {target.getWordBits()};
  table.on(FPExt)
      .applyIf(both(bitsAre(0, 64), bitsAre(1, 16)), extendThroughFloat)
      .applyIf(lanesAre<BFloat16Type>(1), extendBFloat)
      .applyIf(bitsAre(1, 16), extendHalf);
  table.on(FPTrunc)
      .applyIf(both(bitsAre(0, 16), bitsAre(1, 64)), truncateThroughFloat)
      .applyIf(lanesAre<BFloat16Type>(0), truncateToBFloat)
      .applyIf(bitsAre(0, 16), truncateToHalf);

  table.on({UIToFP, SIToFP})
      .applyIf(bitsAre(1, 1), convertBool)
      .applyIf(bitsAre(0, 16), convertThroughFloat);
  table.on(UIToFP).add(words.widen(1, widenUnsigned));
  table.on(SIToFP).add(words.widen(1, widenSigned));
  table.on({UIToFP, SIToFP})
      .applyIf(
          both(words.isWide(1),
               [](const Key &key) { return key.getBits(1) <= key.getBits(0); }),
          convertTwoWords)
      .applyIf(words.isWide(1), convertWideInteger);

  unsigned halfRange = std::max(words.bits, 32U);
  table.on({FPToUI, FPToSI})
      .add(words.widen(0, widenAny))
      .applyIf(
          [halfRange](const Key &key) {
            return key.getBits(0) > halfRange && key.getBits(1) == 16 &&
                   !getLaneType(key.types[1]).isBF16();
          },
          convertHalfThroughWord, 0, halfRange)
      .applyIf(bitsAre(1, 16), promoteFloat, 1)
      .applyIf(words.isWide(0), narrowFloatToInt);
  table.on({FPToUISat, FPToSISat}).apply(lowerSaturatingFloatToInt);
  table.on({LRound, LLRound, LRint, LLRint}).apply(lowerRoundToInt);
}

void gmir::addStandardRules(Table &table, const Target &target) {
  addStructureRules(table, target);
  addMemoryRules(table, target);
  addLaneRules(table, target);
  addBitRules(table, target);
  addArithmeticRules(table, target);
  addFloatRules(table, target);
  addConversionRules(table, target);
}

void gmir::addStandardExcuses(Target &target) {
  constexpr StringLiteral tears =
      "no single instruction does this atomic access";
  target.excuse(tears, updates);
  target.excuse(tears,
                {Load, ZExtLoad, SExtLoad, Store, AtomicCmpXchg,
                 AtomicCmpXchgWithSuccess},
                [](const Key &key) { return key.isAtomic; });
  target.excuse("a block move of unknown length needs a loop",
                {MemCpy, MemCpyInline, MemMove, MemSet},
                std::not_fn(hasConstant));
  target.excuse(
      "only a target can give this op a meaning, and this one does not",
      {AddrSpaceCast, AddressOf,         Alloca,           BlockAddr,
       Constrain,     DynStackAlloc,     ElementPtr,       Fence,
       FrameIndex,    GetFPEnv,          GetFPMode,        GetRounding,
       GlobalValue,   GroupMove,         GroupReduce,      Instr,
       Intrinsic,     Lanewise,          Prefetch,         ReadCycleCounter,
       ReadRegister,  ReadSteadyCounter, SetFPEnv,         SetFPMode,
       SetRounding,   StackRestore,      TerminatorResult, WriteRegister});
}
