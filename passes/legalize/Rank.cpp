//===- Rank.cpp - The measure that every rule must lower ------------------===//

#include "passes/legalize/Rank.h"
#include "passes/legalize/Target.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

namespace {
/// The tier and place of each opcode.
class OpcodeOrder {
public:
  OpcodeOrder();

  std::pair<unsigned, unsigned> operator[](Opcode opcode) const {
    return positions[opcode];
  }

private:
  /// Each of these may be expanded into those before it, at any type.
  void addTiers(ArrayRef<Opcode> opcodes) {
    for (Opcode opcode : opcodes)
      addTier(opcode);
  }

  /// Each of these may be expanded into any other at a simpler type, and into
  /// those before it at the same type.
  void addTier(ArrayRef<Opcode> opcodes) {
    ++numTiers;
    for (auto [place, opcode] : llvm::enumerate(opcodes))
      positions[opcode] = {numTiers, place};
  }

  unsigned numTiers = 0;
  std::vector<std::pair<unsigned, unsigned>> positions;
};
} // namespace

OpcodeOrder::OpcodeOrder() : positions(getOpcodeInfos().size()) {
  addTiers({AssertZExt, AssertSExt, AssertAlign, ConstantFoldBarrier, Freeze});
  addTier({And, Or, Xor});
  addTiers({Select});
  addTier({Shl, LShr, AShr, SExtInReg, SExt, ICmp, Add, Sub, UAddO, USubO,
           UAddE, USubE});
  addTiers({UMin, UMax, SMin, SMax, Abs, BSwap, BitReverse, Ctpop});
  addTier({Ctlz, Cttz, CtlzZeroUndef, CttzZeroUndef});
  addTier({Mul, UMulH, SMulH});
  addTiers({SAddO, SSubO, SAddE, SSubE, UMulO, SMulO, UBfx, SBfx, UCmp, SCmp});
  addTiers({UAddSat, USubSat, SAddSat, SSubSat, UShlSat, SShlSat, TruncSSatS,
            TruncSSatU, TruncUSatU});
  addTiers({AbdU, AbdS, UAvgFloor, UAvgCeil, SAvgFloor, SAvgCeil});
  addTier({UDiv, URem, UDivRem, SDiv, SRem, SDivRem});
  addTiers({FShr, FShl, Rotr, Rotl, PtrAdd, PtrMask, AddrSpaceCast});
  addTiers({UMulFix, SMulFix, UMulFixSat, SMulFixSat, UDivFix, SDivFix,
            UDivFixSat, SDivFixSat});

  addTiers({FNeg, FAbs, FCopySign, IsFPClass, FPExt, FCmp, FPTrunc,
            FPTruncRound, FAdd, FMul, FMA, FSub, FMAD, FCanonicalize});
  addTiers({FLdexp, FFrexp, FTrunc, FFloor, FCeil, FRoundEven, FRint,
            FNearbyInt, FRound, FModf});
  addTiers({FMinNumIEEE, FMaxNumIEEE, FMinNum, FMaxNum, FMinimumNum,
            FMaximumNum, FMinimum, FMaximum});
  addTiers({UIToFP, SIToFP, FPToUI, FPToSI, FPToUISat, FPToSISat, LRound,
            LLRound, LRint, LLRint});
  addTiers({Lanewise, FDiv, FSqrt, FRem, FExp2, FLog2, FExp, FExp10, FLog,
            FLog10, FPow, FPowI});
  addTiers({FSin, FCos, FSinCos, FTan, FASin, FACos, FATan, FATan2, FSinh,
            FCosh, FTanh});
  addTiers({StrictFAdd, StrictFMul, StrictFMA, StrictFSub, StrictFLdexp,
            StrictFDiv, StrictFSqrt, StrictFRem});

  addTiers({VecReduceAdd, VecReduceMul, VecReduceAnd, VecReduceOr, VecReduceXor,
            VecReduceUMin, VecReduceUMax, VecReduceSMin, VecReduceSMax});
  addTiers({VecReduceFAdd, VecReduceFMul, VecReduceFMin, VecReduceFMax,
            VecReduceFMinimum, VecReduceFMaximum, VecReduceSeqFAdd,
            VecReduceSeqFMul});
  addTiers({ExtractVectorElt, InsertVectorElt, VectorCompress});

  // Each kind of load may become any other of a simpler type.
  addTier(Load);
  positions[ZExtLoad] = positions[SExtLoad] = positions[Load];
  addTiers({Store, AtomicXchg, AtomicCmpXchg, AtomicCmpXchgWithSuccess});
  addTiers({MemSet, MemCpy, MemCpyInline, MemMove, DynStackAlloc, GetFPEnv,
            SetFPEnv, GetFPMode, SetFPMode, GetRounding, SetRounding});
}

/// Falls as a width is rounded up to whole words, and as it loses words.
static uint64_t measureWidth(Type type) {
  uint64_t bits = getLaneBits(type), padded = llvm::alignTo(bits, wordBits);
  return padded + (padded - bits);
}

/// The index of the type that an op computes in.
static unsigned getMainTypeIndex(Opcode opcode) {
  return llvm::is_contained(
      {ICmp, FCmp, Ctlz, Cttz, CtlzZeroUndef, CttzZeroUndef, Ctpop}, opcode);
}

Rank Rank::of(const Key &key) {
  static const OpcodeOrder order;
  Rank rank;
  std::tie(rank.tier, rank.place) = order[key.opcode];
  rank.length = key.getLength();
  if (key.memoryType) {
    rank.bulk = llvm::alignTo(getSizeInBits(key.memoryType), 8);
    rank.kinds = !key.memoryType.isInteger(rank.bulk);
  }
  for (auto [index, type] : llvm::enumerate(key.types)) {
    if (!type)
      continue;
    if (isAggregate(type))
      rank.bulk += 1 + getSizeInBits(type);
    (index == getMainTypeIndex(key.opcode) ? rank.width : rank.otherWidths) +=
        measureWidth(type);
    rank.kinds += !isa<IntegerType>(getLaneType(type));
  }
  return rank;
}

raw_ostream &gmir::operator<<(raw_ostream &os, const Rank &rank) {
  return os << "(tier " << rank.tier << ", bulk " << rank.bulk << ", length "
            << rank.length << ", width " << rank.width << ", place "
            << rank.place << ", other widths " << rank.otherWidths << ", kinds "
            << rank.kinds << ')';
}
