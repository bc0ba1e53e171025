//===- Legality.cpp - The Vulkan and OpenCL tables ------------------------===//
//
// Lists what is legal beyond Selection.cpp, and what SPIR-V expands in a way of
// its own. All else follows passes/legalize/rules/StandardRules.cpp.
//
//===----------------------------------------------------------------------===//

#include "passes/spirv/Rules.h"
#include "passes/spirv/SPIRVTarget.h"
#include "passes/spirv/Selection.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using namespace mlir::gmir::spv;

static bool isNumber(Type type) {
  return (isScalar(type) || isVector(type)) && !isBoolLike(type) &&
         !isPointerLike(type);
}

static bool isInteger(Type type) { return isIntLike(type) && isNumber(type); }
static bool isWord(Type type) { return getLaneType(type).isInteger(wordBits); }
static bool isBFloat(Type type) { return getLaneType(type).isBF16(); }
static bool isFloat(Type type) { return isa<FloatType>(getLaneType(type)); }
/// SPIR-V computes nothing in bfloat.
static bool isIEEE(Type type) { return isFloat(type) && !isBFloat(type); }
static bool isDouble(Type type) { return getLaneType(type).isF64(); }
static bool isSingle(Type type) { return getLaneType(type).isF32(); }

/// The types at the first indices pass these tests.
static Predicate typesPass(std::initializer_list<bool (*)(Type)> list) {
  return [tests = llvm::to_vector(list)](const Key &key) {
    return llvm::all_of(llvm::zip(tests, key.types), [](auto pair) {
      return std::get<0>(pair)(std::get<1>(pair));
    });
  };
}

void SPIRVTarget::addMoveClauses() {
  Predicate holdable = [this](const Key &key) {
    return llvm::all_of(
        key.types, [this](Type type) { return !type || isHoldable(type); });
  };

  table.on({Intrinsic, Fence, AddressOf, Alloca, ElementPtr, GlobalValue})
      .legal();
  // Undefined bits become zeros, because SPIR-V cannot freeze them.
  table
      .on({Constant, FConstant, Freeze, BuildVector, BuildAggregate,
           ExtractValue, InsertValue})
      .legalIf(holdable);
  table.on(ShuffleVector)
      .legalIf(both(holdable, typesPass({isVector, isVector})));
  table.on(Bitcast).legalIf(both(holdable, typesPass({isNumber, isNumber})));
  table.on({Trunc, AnyExt, ZExt, SExt})
      .legalIf(both(holdable, typesPass({isInteger})));
  table.on({PtrToInt, IntToPtr}).legalIf(both(holdable, [](const Key &key) {
    return key.getBits(0) == key.getBits(1);
  }));
  table.on(Select).legalIf(both(
      holdable, [](const Key &key) { return !isAggregate(key.types[0]); }));

  Predicate isIndexedVector = [this](const Key &key) {
    return !key.hasConstant && isWord(key.types[2]) && getLanesPerOp(key) > 1;
  };
  table.on({ExtractVectorElt, InsertVectorElt})
      .legalIf(both(holdable, [](const Key &key) {
        return key.hasConstant || isWord(key.types[2]);
      }));
  table.on(ExtractVectorElt)
      .applyIf(isIndexedVector, rules::extractFromPieces, 0,
               features.getLongestVector(UINT_MAX));
  table.on(InsertVectorElt).applyIf(isIndexedVector, rules::insertBySelect);
  table.on({VecReduceAnd, VecReduceOr})
      .legalIf(both(holdable, typesPass({isBoolLike, isVector})));
}

void SPIRVTarget::addIntegerClauses() {
  Predicate native = [this](const Key &key) { return isNative(key); };
  Predicate integers = both(native, typesPass({isInteger}));
  Predicate words = both(native, typesPass({isWord}));

  for (const OpcodeInfo &info : getOpcodeInfos())
    table.on(info.opcode).legalIf([this](const Key &key) {
      if (!key.types[0] || !isNative(key) ||
          selectInstruction(features, key.opcode, getLaneType(key.types[0]))
              .empty())
        return false;
      // PoCL cannot read a shift by an amount of another type.
      if (features.isShader &&
          llvm::is_contained({Shl, LShr, AShr}, key.opcode))
        return isInteger(key.types[1]);
      if (key.opcode == FLdexp)
        return isWord(key.types[1]);
      return !key.types[1] || key.types[1] == key.types[0];
    });

  table.on(ICmp).legalIf(both(native, typesPass({isBoolLike, isInteger})));
  table.when(features.carry, {UAddO, USubO}).legalIf(words);
  table.on({UAddO, USubO, UAddE, USubE}).applyIf(integers, rules::lowerCarry);
  table.when(features.extendedMultiply, {UMulH, SMulH}).legalIf(words);
  table.on({UDivRem, SDivRem}).applyIf(integers, rules::splitDivRem);
  table.on(SRem).applyIf(integers, rules::lowerSignedRemainder);
  table.on(BitReverse).applyIf(words, rules::reverseBySwaps);

  // The selection completes these, in two instructions each.
  table.when(features.isShader, {Ctlz, Cttz})
      .legalIf(both(native, typesPass({isWord, isWord})));
  table.when(features.isShader, SExtInReg).legalIf(words);

  // An access chain may have to step through bytes.
  table.when(features.int8, PtrAdd).legalIf(both(native, [](const Key &key) {
    return key.getBits(0) == key.getBits(1);
  }));
  table.on(AddrSpaceCast).legalIf(native);
  table.when(features.isShader, AddrSpaceCast).apply(rules::dropHint);
}

void SPIRVTarget::addFloatClauses() {
  Predicate native = [this](const Key &key) { return isNative(key); };
  Predicate singles = both(native, typesPass({isSingle}));

  table.on(FCmp).legalIf(both(native, typesPass({isBoolLike, isIEEE})));
  // Some drivers go from f64 to f16 through f32, and round twice.
  table.on({FPExt, FPTrunc})
      .legalIf(
          both(both(native, typesPass({isIEEE, isIEEE})), [](const Key &key) {
            return key.getBits(1) <= 2 * key.getBits(0);
          }));
  table.on(FPExt).legalIf(both(native, typesPass({isSingle, isBFloat})));
  // No mode of Vulkan's says how this rounds.
  table.when(!features.isShader, FPTrunc)
      .legalIf(both(native, typesPass({isBFloat, isSingle})));
  table.on({UIToFP, SIToFP})
      .legalIf(both(native, typesPass({isIEEE, isInteger})));
  table.on({FPToUI, FPToSI})
      .legalIf(both(native, typesPass({isInteger, isIEEE})));
  table.when(!features.isShader, {FPToUISat, FPToSISat})
      .legalIf(both(both(native, typesPass({isInteger, isIEEE})),
                    [](const Key &key) { return key.getBits(1) >= wordBits; }));
  table.on(Lanewise).legalIf(both(native, [this](const Key &key) {
    return llvm::none_of(key.types, [&](Type type) {
      return type && (isBFloat(type) ||
                      (getLaneType(type).isF16() && !features.isShader));
    });
  }));

  // lavapipe turns a choice between -1 and 0 into one between -1 and -0.
  table.when(features.isShader, SIToFP)
      .applyIf(both(native, typesPass({isIEEE, isBoolLike})),
               rules::widenSigned, 1, wordBits);
  table.when(features.isShader, FATan2).applyIf(singles, expandATan2);
  table.when(features.isShader, FPow).applyIf(singles, expandPow);
  table.when(features.isShader, {FExp10, FLog10}).applyIf(singles, changeBase);

  if (features.isShader) {
    Predicate doubles = both(native, typesPass({isDouble}));
    table.on({FExp, FExp2, FExp10}).applyIf(doubles, expandDoubleExp);
    table.on({FLog, FLog2, FLog10}).applyIf(doubles, expandDoubleLog);
    table.on(FPow).applyIf(doubles, expandPow);
    table.on({FSin, FCos, FTan}).applyIf(doubles, expandDoubleCircular);
    table.on({FASin, FACos, FATan}).applyIf(doubles, expandDoubleArc);
    table.on(FATan2).applyIf(doubles, expandATan2);
    table.on({FSinh, FCosh, FTanh}).applyIf(doubles, expandDoubleHyperbolic);
  }
  // SPIR-V computes only in typed floats.
  table.on({FAdd, FMul, FMA, FDiv, FPExt, FPTrunc, UIToFP, SIToFP})
      .refuseIf([](const Key &key) { return !isFloat(key.types[0]); });
}

void SPIRVTarget::addMemoryClauses() {
  auto isAtomicInteger = [this](const Key &key) {
    Type type = key.types[0];
    return (type.isInteger(32) || type.isInteger(64)) && isHoldable(type) &&
           8 * key.align >= getSizeInBits(type);
  };
  table
      .on({AtomicXchg, AtomicAdd, AtomicSub, AtomicAnd, AtomicOr, AtomicXor,
           AtomicMax, AtomicMin, AtomicUMax, AtomicUMin, AtomicCmpXchg})
      .legalIf(isAtomicInteger);

  auto isAtomicFloat = [this](const Key &key) {
    Type type = key.types[0];
    return isIEEE(type) && isScalar(type) && isHoldable(type) &&
           type == key.memoryType && 8 * key.align >= getSizeInBits(type) &&
           // A shader's variable may have to hold words.
           (!features.isShader || key.getBits(0) > 16);
  };
  table.when(features.allows("SPV_EXT_shader_atomic_float_add"), AtomicFAdd)
      .legalIf(both(isAtomicFloat, [this](const Key &key) {
        return key.getBits(0) > 16 ||
               features.allows("SPV_EXT_shader_atomic_float16_add");
      }));
  table
      .when(features.allows("SPV_EXT_shader_atomic_float_min_max"),
            {AtomicFMin, AtomicFMax})
      .legalIf(isAtomicFloat);
  table.when(!features.isShader && features.int8, MemCpy).legal();
  RuleSet &accesses = table.on({Load, ZExtLoad, SExtLoad, Store});
  accesses.legalIf([=](const Key &key) {
    Type type = key.types[0];
    if (type != key.memoryType || isAggregate(type) || isBoolLike(type) ||
        !isHoldable(type))
      return false;
    return key.isAtomic
               ? isAtomicInteger(key)
               : 8 * key.align >= getLaneBits(type) || isa<HandleType>(type);
  });
  // A shader's accesses were resolved to legal ones before.
  accesses.refuseIf([this](const Key &key) {
    return features.isShader ||
           (key.isAtomic && getSizeInBits(key.memoryType) < wordBits);
  });
  accesses.applyIf(
      [this](const Key &key) {
        Type stored = key.memoryType;
        return key.types[0].isInteger(wordBits) &&
               (stored.isInteger(8) || stored.isInteger(16)) &&
               !isHoldable(stored) && 8 * key.align >= getSizeInBits(stored);
      },
      accessThroughWord);
}

static bool isBitwise(GroupStep step) {
  return step >= GroupStep::all && step <= GroupStep::parity;
}

static bool isSelective(GroupStep step) {
  return step >= GroupStep::umin && step <= GroupStep::smax;
}

/// Each device that has groups at all has them for words and pairs of words.
void SPIRVTarget::addGroupClauses() {
  auto isWhole = [this](const Key &key) {
    Type type = key.types[0];
    return isNumber(type) && isHoldable(type) && key.getBits(0) >= wordBits &&
           (features.isShader || isScalar(type));
  };
  table.on(GroupMove)
      .legalIf(isWhole)
      .refuseIf([](const Key &key) { return holdsHandle(key.types[0]); })
      .apply(moveByWords);

  table.on(GroupReduce).add([=](const Key &key) -> std::optional<Action> {
    unsigned bits = key.getBits(0);
    GroupStep step = key.getGroupStep();
    if (isWhole(key) || (bits == 1 && isNative(key) && isBitwise(step) &&
                         key.getGroupScope() == GroupScope::active))
      return Action{Action::Legal};
    if (key.getLength() == 1 || key.getLength() > getLanesPerOp(key))
      return std::nullopt;
    if (isFloat(key.types[0]))
      return Action::rewrite(rules::promoteFloat);
    if (bits % wordBits)
      return Action::rewrite(isSelective(step) ? widenAtTop : rules::widenAny,
                             0, llvm::alignTo(bits, wordBits));
    if (isBitwise(step))
      return Action::rewrite(rules::splitPieces);
    if (step == GroupStep::add)
      return Action::rewrite(sumByDigits);
    return key.getGroupScope() == GroupScope::workgroup
               ? Action()
               : Action::rewrite(scanByShuffles);
  });
}

void SPIRVTarget::addExcuses() {
  excuse("a handle cannot pass to another invocation", GroupMove);
  excuse(
      "a workgroup multiplies and compares only integers that the target has",
      GroupReduce, [](const Key &key) {
        return key.getGroupScope() == GroupScope::workgroup;
      });
  excuse("SPIR-V has no constrained floats",
         {StrictFAdd, StrictFSub, StrictFMul, StrictFDiv, StrictFRem, StrictFMA,
          StrictFSqrt, StrictFLdexp, FPTruncRound});
  excuse("SPIR-V has no signalling NaNs", {FMinNumIEEE, FMaxNumIEEE});
  SmallVector<Opcode> floats = {UIToFP, SIToFP};
  for (const OpcodeInfo &info : getOpcodeInfos())
    if (readsFloats(info.opcode))
      floats.push_back(info.opcode);
  excuse("SPIR-V computes only in typed floats", floats, [](const Key &key) {
    bool converts = key.opcode == UIToFP || key.opcode == SIToFP;
    bool both = key.opcode == FPExt || key.opcode == FPTrunc;
    return ((converts || both) && isIntLike(key.types[0])) ||
           (!converts &&
            isIntLike(key.types[getInfo(key.opcode).getOperandTypeIndex(0)]));
  });
  if (!features.isShader)
    return;
  excuse("a shader's accesses are resolved before the rules run",
         {Load, ZExtLoad, SExtLoad, Store});
}
