//===- Tiers.td - The order in which ops may expand --------*- tablegen -*-===//
//
// An op may be expanded into those of an earlier tier, at any type. Within a
// tier, it may be expanded into any other at a simpler type, and into those in
// front of it at the same type.
//
//===----------------------------------------------------------------------===//

include "dialects/gmir/Ops.td"

// A tier for each of `ops`.
class each<list<GenericOp> ops> {
  list<list<GenericOp>> tiers = !foreach(op, ops, [op]<GenericOp>);
}

defvar tiers = !listconcat(
  each<[AssertZExtOp, AssertSExtOp, AssertAlignOp, ConstantFoldBarrierOp,
        FreezeOp]>.tiers,
  [[AndOp, OrOp, XorOp]],
  each<[SelectOp]>.tiers,
  [[ShlOp, LShrOp, AShrOp, SExtInRegOp, SExtOp, ICmpOp, AddOp, SubOp, UAddOOp,
    USubOOp, UAddEOp, USubEOp]],
  each<[UMinOp, UMaxOp, SMinOp, SMaxOp, AbsOp, BSwapOp, BitReverseOp,
        CtpopOp]>.tiers,
  [[CtlzOp, CttzOp, CtlzZeroUndefOp, CttzZeroUndefOp]],
  [[MulOp, UMulHOp, SMulHOp]],
  each<[SAddOOp, SSubOOp, SAddEOp, SSubEOp, UMulOOp, SMulOOp, UBfxOp, SBfxOp,
        UCmpOp, SCmpOp]>.tiers,
  each<[UAddSatOp, USubSatOp, SAddSatOp, SSubSatOp, UShlSatOp, SShlSatOp,
        TruncSSatSOp, TruncSSatUOp, TruncUSatUOp]>.tiers,
  each<[AbdUOp, AbdSOp, UAvgFloorOp, UAvgCeilOp, SAvgFloorOp,
        SAvgCeilOp]>.tiers,
  [[UDivOp, URemOp, UDivRemOp, SDivOp, SRemOp, SDivRemOp]],
  each<[FShrOp, FShlOp, RotrOp, RotlOp, PtrAddOp, PtrMaskOp,
        AddrSpaceCastOp]>.tiers,
  each<[UMulFixOp, SMulFixOp, UMulFixSatOp, SMulFixSatOp, UDivFixOp, SDivFixOp,
        UDivFixSatOp, SDivFixSatOp]>.tiers,

  each<[FNegOp, FAbsOp, FCopySignOp, IsFPClassOp, FPExtOp, FCmpOp, FPTruncOp,
        FPTruncRoundOp, FAddOp, FMulOp, FMAOp, FSubOp, FMADOp,
        FCanonicalizeOp]>.tiers,
  each<[FLdexpOp, FFrexpOp, FTruncOp, FFloorOp, FCeilOp, FRoundEvenOp, FRintOp,
        FNearbyIntOp, FRoundOp, FModfOp]>.tiers,
  each<[FMinNumIEEEOp, FMaxNumIEEEOp, FMinNumOp, FMaxNumOp, FMinimumNumOp,
        FMaximumNumOp, FMinimumOp, FMaximumOp]>.tiers,
  each<[UIToFPOp, SIToFPOp, FPToUIOp, FPToSIOp, FPToUISatOp, FPToSISatOp,
        LRoundOp, LLRoundOp, LRintOp, LLRintOp]>.tiers,
  each<[LanewiseOp, FDivOp, FSqrtOp, FRemOp, FExp2Op, FLog2Op, FExpOp, FExp10Op,
        FLogOp, FLog10Op, FPowOp, FPowIOp]>.tiers,
  each<[FSinOp, FCosOp, FSinCosOp, FTanOp, FASinOp, FACosOp, FATanOp, FATan2Op,
        FSinhOp, FCoshOp, FTanhOp]>.tiers,
  each<[StrictFAddOp, StrictFMulOp, StrictFMAOp, StrictFSubOp, StrictFLdexpOp,
        StrictFDivOp, StrictFSqrtOp, StrictFRemOp]>.tiers,

  each<[VecReduceAddOp, VecReduceMulOp, VecReduceAndOp, VecReduceOrOp,
        VecReduceXorOp, VecReduceUMinOp, VecReduceUMaxOp, VecReduceSMinOp,
        VecReduceSMaxOp]>.tiers,
  each<[VecReduceFAddOp, VecReduceFMulOp, VecReduceFMinOp, VecReduceFMaxOp,
        VecReduceFMinimumOp, VecReduceFMaximumOp, VecReduceSeqFAddOp,
        VecReduceSeqFMulOp]>.tiers,
  each<[ExtractVectorEltOp, InsertVectorEltOp, VectorCompressOp]>.tiers,

  // Each kind of load may become any other of a simpler type.
  [[LoadOp, ZExtLoadOp, SExtLoadOp]],
  each<[StoreOp, AtomicXchgOp, AtomicCmpXchgOp,
        AtomicCmpXchgWithSuccessOp]>.tiers,
  each<[MemSetOp, MemCpyOp, MemCpyInlineOp, MemMoveOp, DynStackAllocOp,
        GetFPEnvOp, SetFPEnvOp, GetFPModeOp, SetFPModeOp, GetRoundingOp,
        SetRoundingOp]>.tiers,
  each<[GroupMoveOp, GroupReduceOp]>.tiers);

// No rule replaces these, and none replaces a move.
defvar unranked = !listconcat(
  !instances<MachineOp>(), !instances<AtomicRMWOp>(),
  [ConstantOp, FConstantOp, AddressOfOp, AllocaOp, ElementPtrOp, ConstrainOp,
   TerminatorResultOp]);
