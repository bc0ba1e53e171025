//===- Legality.cpp - The AMDGPU table ------------------------------------===//
//
// Lists what is legal, and what AMDGPU expands in a way of its own. All else
// follows passes/legalize/StandardRules.cpp.
//
//===----------------------------------------------------------------------===//

#include "passes/amdgpu/Rules.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::amdgpu;
using namespace mlir::gmir::opcodes;

constexpr Shape s1 = {0, 1}, s16 = {0, 16}, s32 = {0, 32}, s64 = {0, 64};
constexpr Shape v2s8 = {2, 8}, v2s16 = {2, 16}, v4s16 = {4, 16},
                v2s32 = {2, 32};

/// A pointer that fits one or two registers.
static bool isPlainPointer(Type type) {
  return isa<PointerType>(type) &&
         llvm::is_contained({32, 64}, getSizeInBits(type));
}

static Predicate isPointer(unsigned index) {
  return [=](const Key &key) { return isPlainPointer(key.types[index]); };
}

static bool isScalarOp(const Key &key) { return key.getLength() == 0; }

static bool hasEqualSizes(const Key &key) {
  return getSizeInBits(key.types[0]) == getSizeInBits(key.types[1]);
}

/// Narrows `predicate` to ops on IEEE numbers: a shape also matches bf16.
static Predicate ieee(Predicate predicate) {
  return both(std::move(predicate), [](const Key &key) {
    return llvm::none_of(key.types, [](Type type) {
      return type && isa<BFloat16Type>(getLaneType(type));
    });
  });
}

static Predicate ieee(ArrayRef<Shape> shapes) {
  return ieee(typeIs(0, shapes));
}

/// Narrows `predicate` to aligned accesses in these address spaces.
static Predicate atomicIn(amdgpu::Features::Spaces spaces,
                          Predicate predicate) {
  return both(std::move(predicate), [=](const Key &key) {
    using namespace llvm::AMDGPUAS;
    unsigned space = key.getAddressSpace();
    bool isLocal = space == LOCAL_ADDRESS || space == REGION_ADDRESS;
    return 8 * key.align >= getSizeInBits(key.memoryType) &&
           (isLocal                 ? spaces.local
            : space == FLAT_ADDRESS ? spaces.flat
                                    : space == GLOBAL_ADDRESS && spaces.global);
  });
}

void AMDGPUTarget::addMoveClauses() {
  auto allHoldable = [this](const Key &key) {
    return llvm::all_of(key.types,
                        [&](Type type) { return !type || isHoldable(type); });
  };
  auto hasWholeWords = [](const Key &key) {
    return getSizeInBits(key.types[0]) % wordBits == 0 &&
           getSizeInBits(key.types[1]) % wordBits == 0 && !hasEqualSizes(key);
  };

  table
      .on({Instr, Intrinsic, TerminatorResult, FrameIndex, GlobalValue, Fence,
           Prefetch, ReadCycleCounter, ReadSteadyCounter})
      .legal();
  table.on(Constrain)
      .legalIf([this](const Key &key) { return canPin(key.types[0]); })
      .refuseIf({});
  table.on({Constant, FConstant})
      .legalFor({s1, s16, s32, s64})
      // The selector has patterns only for the hardware's address spaces.
      .legalIf(both(isPointer(0), [](const Key &key) {
        return cast<PointerType>(key.types[0]).getAddressSpace() <=
               llvm::AMDGPUAS::CONSTANT_ADDRESS_32BIT;
      }));
  table.on({ImplicitDef, Copy, Freeze}).legalIf(allHoldable);
  table.on(Bitcast).legalIf(both(allHoldable, [](const Key &key) {
    return !isPointerLike(key.types[0]) && !isPointerLike(key.types[1]);
  }));
  table.on({AssertZExt, AssertSExt, AssertAlign}).legalIf([=](const Key &key) {
    return allHoldable(key) && isScalarOp(key) &&
           key.immediate < key.getBits(0);
  });
  table.on({PtrToInt, IntToPtr})
      .legalIf(both(both(allHoldable, isScalarOp), hasEqualSizes));

  table.on(Trunc).legalIf([this](const Key &key) {
    return isScalarOp(key) && canPin(key.types[0]) && isHoldable(key.types[1]);
  });
  table.on({AnyExt, ZExt, SExt})
      .legalIf(typesAre({{s16, s1},
                         {s32, s1},
                         {s32, s16},
                         {s64, s1},
                         {s64, s16},
                         {s64, s32}}));
  table.on(AnyExt).legalIf([this](const Key &key) {
    return s32.matches(key.types[0]) && canPin(key.types[1]);
  });

  // Halves are joined and split only as the lanes of a pair.
  table.on({MergeValues, UnmergeValues, BuildVector, ConcatVectors})
      .legalIf(both(allHoldable, hasWholeWords));
  table.when(features.packed16, BuildVector).legalFor(v2s16);
  table.when(features.packed16 && !features.true16, BuildVectorTrunc)
      .legalIf(typesAre({{v2s16, s32}}));
  table.on(Extract).legalIf([=](const Key &key) {
    return allHoldable(key) && isScalarOp(key) && key.getBits(0) == wordBits &&
           key.getBits(1) == 2 * wordBits && key.immediate % wordBits == 0;
  });

  table.on({ExtractVectorElt, InsertVectorElt}).legalIf([=](const Key &key) {
    return !key.hasConstant && allHoldable(key) && s32.matches(key.types[2]) &&
           key.getBits(0) >= wordBits && !isPointerLike(key.types[0]) &&
           // Scalar registers are indexed in pairs only at these lengths.
           (key.opcode == ExtractVectorElt || key.getBits(0) == wordBits ||
            llvm::isPowerOf2_32(key.getLength()));
  });
  auto isPackedPair = [](const Key &key) {
    unsigned bits = key.getBits(0), size = bits * key.getLength();
    return !key.hasConstant && s32.matches(key.types[2]) &&
           (bits == 8 || bits == 16) && size > wordBits && size <= 2 * wordBits;
  };
  table.on(ExtractVectorElt)
      .applyIf(isPackedPair, rules::lowerLaneExtract, 0, 2 * wordBits);
  table.on(InsertVectorElt)
      .applyIf(isPackedPair, rules::lowerLaneInsert, 0, 2 * wordBits);
  table.on(Select)
      .legalIf(
          both(typeIs(0, {s16, s32, s64, v2s16, v4s16, v2s32}), typeIs(1, s1)))
      .legalIf(isPointer(0));
}

void AMDGPUTarget::addIntegerClauses() {
  table.on({And, Or, Xor}).legalFor({s1, s16, s32, s64, v2s16, v4s16, v2s32});

  const Opcode packable[] = {Add,  Sub,  Mul, UMin,    UMax,
                             SMin, SMax, Abs, UAddSat, USubSat};
  // Operand folding drops the clamp of a sum that has a carry.
  table.when(!features.signedClamp, {UAddSat, USubSat})
      .applyFor(s32, rules::lowerSaturatingSum);
  table.on(packable).legalFor({s16, s32});
  table.when(features.packed16, packable).legalFor(v2s16);
  // A call passes each byte in a register of its own, and OpenCL's vectors have
  // up to 16. Longer ones tend to come packed, from memory.
  table.on({Add, Sub})
      .applyIf(
          [](const Key &key) {
            return key.getLength() > 16 && key.getBits(0) == 8;
          },
          sumPackedBytes);
  table.when(features.signedClamp, {SAddSat, SSubSat})
      .legalFor({s16, s32, v2s16});
  table.when(features.packed16, {UAddSat, USubSat, SAddSat, SSubSat})
      .applyIf(typeIs(0, v2s8), rules::widenSaturating, 0, 16);
  table.when(features.scalar64, {Add, Sub, Mul}).legalFor(s64);
  table.on({UAddO, USubO, UAddE, USubE, UMulH, SMulH}).legalFor(s32);

  table.on({Mul, UMulH})
      .applyIf(
          [](const Key &key) {
            return isScalarOp(key) && key.getBits(0) % wordBits == 0;
          },
          multiplyWithMad, 0, wordBits);
  table.on({UDiv, URem, UDivRem}).applyFor({s32, s64}, divideByReciprocal);

  table.on({Shl, LShr, AShr})
      .legalIf(typesAre({{s16, s16}, {s32, s32}, {s64, s32}}));
  table.when(features.packed16, {Shl, LShr, AShr})
      .legalIf(typesAre({{v2s16, v2s16}}));
  table.when(features.packed16, SExt)
      .applyIf(typesAre({{v2s16, v2s8}}), extendToPair);
  table.when(features.packed16, SExtInReg).applyFor(v2s16, extendToPair);
  table.on(FShr).legalIf(typesAre({{s32, s32}}));
  table.on({UBfx, SBfx}).legalIf(typesAre({{s32, s32}}));
  table.on(SExtInReg).legalIf(both(typeIs(0, {s32, s64}), [](const Key &key) {
    return key.immediate <= wordBits && key.immediate < key.getBits(0);
  }));

  Predicate countsRegisters = typesAre({{s32, s32}, {s32, s64}});
  table.on({Ctpop, CtlzZeroUndef, CttzZeroUndef}).legalIf(countsRegisters);
  table.on({Ctlz, Cttz}).applyIf(countsRegisters, countWithFindBit);
  table.on(BSwap).legalFor({s16, s32, v2s16});
  table.on(BitReverse).legalFor({s32, s64});

  table.on(ICmp).legalIf(typeIs(1, {s16, s32, s64})).legalIf(isPointer(1));
  table.on({PtrAdd, PtrMask}).legalIf(both(isPointer(0), hasEqualSizes));
  auto isBuffer = [](const Key &key) {
    return !isPlainPointer(getLaneType(key.types[0]));
  };
  table.on(PtrAdd).refuseIf(isBuffer);
  excuse("only intrinsics reach into a buffer", PtrAdd, isBuffer);
}

void AMDGPUTarget::addFloatClauses() {
  Predicate scalars = ieee({s16, s32, s64});
  bool isIEEEMode = !hasMode(FloatModes::no_ieee);

  table.on({FNeg, FAbs}).legalFor({s16, s32, s64, v2s16});
  const Opcode arithmetic[] = {FAdd,       FMul,      FMA,          StrictFAdd,
                               StrictFMul, StrictFMA, FCanonicalize};
  // LLVM has no pattern for the strict product of gfx12's encoding.
  table.when(features.scalar64, StrictFMul).applyFor(s64, relaxStrictOp);
  // A remainder is exact.
  table.on(StrictFRem).apply(relaxStrictOp);
  table.on({StrictFDiv, StrictFSqrt})
      .applyFor({s32, s64}, roundInAnyMode)
      .applyFor(s16, rules::promoteFloat);
  table.on(arithmetic).legalIf(scalars);
  table.when(features.packed16, arithmetic).legalIf(ieee(v2s16));
  table.when(features.packedF32, arithmetic).legalFor(v2s32);
  table.on({FSub, StrictFSub}).legalIf(ieee({s16, s32}));
  if (!hasMode(FloatModes::dynamic_denormals)) {
    table.when(features.madF32 && hasMode(FloatModes::flush_f32), FMAD)
        .legalFor(s32);
    table.when(features.madF16 && hasMode(FloatModes::flush_f16_f64), FMAD)
        .legalIf(ieee(s16));
  }
  table.when(features.packed16, {FSub, StrictFSub})
      .applyIf(ieee(v2s16), rules::lowerFSub);

  Predicate extremes =
      features.packed16 ? ieee({s16, s32, s64, v2s16}) : scalars;
  table.on({FMinNumIEEE, FMaxNumIEEE}).legalIf(extremes);
  table.when(!isIEEEMode, {FMinNum, FMaxNum}).legalIf(extremes);
  table.when(features.ieeeMinimum, {FMinimum, FMaximum}).legalIf(extremes);
  table.on({FMinNum, FMaxNum, FMinimumNum, FMaximumNum})
      .applyIf(extremes, expandMinMax);
  table.on({FMinimum, FMaximum}).applyIf(extremes, expandMinimum);

  table.on({FTrunc, FFloor, FCeil, FRoundEven}).legalIf(scalars);
  table.on({FCmp, IsFPClass}).legalIf(ieee(typeIs(1, {s16, s32, s64})));
  table.on({FLdexp, StrictFLdexp})
      .legalIf(ieee(typesAre({{s16, s16}, {s32, s32}, {s64, s32}})));
  table.on(FLdexp).applyIf(ieee(typesAre({{s16, s32}})), clampHalfExponent);
  table.on(FFrexp).applyIf(typesAre({{s32, s32}, {s64, s32}}), expandFrexp);

  table.on({FSqrt, FLog2, FExp2}).legalIf(ieee(s16));
  table.on(FDiv).applyIf(scalars, expandFDiv);
  table.on(FSqrt).applyFor({s32, s64}, expandFSqrt);
  table.on({FLog, FLog2, FLog10}).applyFor(s32, expandLog);
  table.on({FExp, FExp2, FExp10}).applyFor(s32, expandExp);
  table.on({FLog, FLog10}).applyIf(ieee(s16), expandHalfLog);
  table.on({FExp, FExp10}).applyIf(ieee(s16), expandHalfExp);
  table.on(FPow).applyIf(ieee({s16, s32}), expandPow);
  table.on({FSin, FCos}).applyFor(s32, expandSinCos);

  table.on(FPExt).legalIf(ieee(typesAre({{s32, s16}, {s64, s32}})));
  table.on(FPTrunc).legalIf(ieee(typesAre({{s16, s32}, {s32, s64}})));
  table.on(FPTruncRound)
      .legalIf(ieee(typesAre({{s16, s32}, {s32, s64}})))
      .applyIf(ieee(typesAre({{s16, s64}})), roundInTwoSteps);
  table.on({UIToFP, SIToFP})
      .legalIf(
          ieee(typesAre({{s16, s16}, {s16, s32}, {s32, s32}, {s64, s32}})));
  table.on({FPToUI, FPToSI})
      .legalIf(
          ieee(typesAre({{s16, s16}, {s32, s16}, {s32, s32}, {s32, s64}})));

  excuse("AMDGPU has no instruction for this function; link a library",
         {FTan, FASin, FACos, FATan, FATan2, FSinh, FCosh, FTanh});
  excuse("AMDGPU has no instruction for this function on f64; link a library",
         {FExp, FExp2, FExp10, FLog, FLog2, FLog10, FPow, FPowI, FSin, FCos,
          FSinCos},
         [](const Key &key) { return key.getBits(0) == 64; });
  excuse("AMDGPU rounds in a given mode only to a narrower IEEE type",
         FPTruncRound);

  table.on(GetFPEnv).apply(expandGetFPEnv);
  table.on(SetFPEnv).apply(expandSetFPEnv);
  table.on(GetFPMode).apply(expandGetFPMode);
  table.on(SetFPMode).apply(expandSetFPMode);
  table.on(GetRounding).apply(expandGetRounding);
  table.on(SetRounding).apply(expandSetRounding);
}

void AMDGPUTarget::addBFloatClauses() {
  auto bfloat = [](Predicate predicate) {
    return both(std::move(predicate), [](const Key &key) {
      return isa<BFloat16Type>(getLaneType(key.types[0]));
    });
  };
  Predicate pairs = bfloat(typeIs(0, v2s16));

  table.when(features.packedBFloat, {FAdd, FMul, FMA})
      .applyIf(bfloat(typeIs(0, {s16, v2s16})), computePackedBFloats);
  table.when(features.packedBFloat, FSub).applyIf(pairs, rules::lowerFSub);
  table.when(features.bfloatConversion, FPTrunc)
      .applyIf(bfloat(typesAre({{s16, s32}, {v2s16, v2s32}})),
               roundToPackedBFloats);
  // Two results then share one conversion.
  table.when(features.bfloatConversion, {FAdd, FSub, FMul, FMA})
      .applyIf(pairs, rules::promoteFloat);

  table.on(AtomicFAdd)
      .applyIf(atomicIn(features.addsBF16Pairs, pairs), addBFloatsAtomically);
}

void AMDGPUTarget::addMemoryClauses() {
  // Buffers are reached through intrinsics, and import widens a 32-bit constant
  // address.
  auto isUnreachable = [this](const Key &key) {
    if (key.getAddressSpace() == llvm::AMDGPUAS::CONSTANT_ADDRESS)
      return key.isAtomic || (key.opcode == Store && !features.wideFlat);
    return key.getAddressSpace() > llvm::AMDGPUAS::PRIVATE_ADDRESS;
  };
  table.on({Load, ZExtLoad, SExtLoad, Store}).refuseIf(isUnreachable);
  excuse("no instruction does this access in this address space",
         {Load, ZExtLoad, SExtLoad, Store}, isUnreachable);
  table.on({Load, ZExtLoad, SExtLoad, Store}).legalIf([this](const Key &key) {
    return isLegalAccess(key);
  });

  // LLVM's IR passes have expanded the atomics that the subtarget lacks.
  constexpr Features::Spaces anywhere = {true, true, true},
                             onlyLocal = {false, false, true};
  Predicate words = typeIs(0, {s32, s64});
  table
      .on({AtomicXchg, AtomicAdd, AtomicSub, AtomicAnd, AtomicOr, AtomicXor,
           AtomicMax, AtomicMin, AtomicUMax, AtomicUMin, AtomicUIncWrap,
           AtomicUDecWrap})
      .legalIf(atomicIn(anywhere, words));
  table.on(AtomicUSubCond)
      .legalIf(atomicIn(features.subtractsIfAbove, typeIs(0, s32)));
  table.on(AtomicUSubSat)
      .legalIf(atomicIn(features.subtractsClamped, typeIs(0, s32)));
  table.on(AtomicFAdd)
      .legalIf(atomicIn(features.addsF32, typeIs(0, s32)))
      .legalIf(atomicIn(features.addsF64, typeIs(0, s64)))
      .legalIf(atomicIn(features.addsF16Pairs, ieee(v2s16)));
  table.on({AtomicFMax, AtomicFMin})
      .legalIf(atomicIn(features.ordersF32, typeIs(0, s32)))
      .legalIf(atomicIn(features.ordersF64, typeIs(0, s64)));
  table.on(AtomicCmpXchg)
      .legalIf(atomicIn(onlyLocal, words))
      .applyIf(atomicIn(anywhere, words), packCmpXchg);
  table.on(DynStackAlloc).legalIf(both(typeIs(1, s32), [](const Key &key) {
    return cast<PointerType>(key.types[0]).getAddressSpace() ==
           llvm::AMDGPUAS::PRIVATE_ADDRESS;
  }));
}
