//===- OpenCL.cpp - The table of OpenCL C's built-in functions ------------===//
//
// Whatever takes integers becomes generic ops, so that it works for a width
// that the target lacks. Selection.cpp turns them back into OpenCL.std.
//
//===----------------------------------------------------------------------===//

#include "passes/spirv/builtins/Call.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using namespace mlir::gmir::spv;

static Term callSameName(const Call &call) {
  return call.lanewise("CL." + call.name);
}

static Term callWhole(const Call &call) {
  return call.whole("CL." + call.name);
}

static Term callBySign(const Call &call) {
  return call.lanewise((call.isSigned ? "CL.s_" : "CL.u_") + call.name);
}

template <Opcode Signed, Opcode Unsigned>
static Term applyBySign(const Call &call) {
  return intOp(call.isSigned ? Signed : Unsigned, call[0], call.spread(1));
}

template <Opcode Count>
static Term countBits(const Call &call) {
  return intOp(Count, call[0]);
}

static Term clampInteger(const Call &call) {
  Term x = applyBySign<SMax, UMax>(call);
  return intOp(call.isSigned ? SMin : UMin, x, call.spread(2));
}

static Term multiplyAddSaturating(const Call &call) {
  auto widen = [&](Term x) { return extend(x, 2 * x.bits(), call.isSigned); };
  return call.expander.create(call.isSigned ? TruncSSatS : TruncUSatU,
                              call.type,
                              widen(call[0]) * widen(call[1]) + widen(call[2]));
}

/// The neighbour of a half, which must not be found in a wider format.
static Term stepTowards(const Call &call) {
  Term x = call[0], y = call[1];
  if (x.bits() > 16)
    return callSameName(call);
  Term grows = ~(olt(x, y) ^ ogt(x, 0.0));
  Term next = select(oeq(x, 0.0), asInt(copysign(Arg(1).as(x), y)),
                     select(grows, x + 1, x - 1));
  return select(unordered(x, y), fadd(x, y), select(oeq(x, y), y, next));
}

/// True is 1 in a scalar, and -1 in a vector.
static Term toTruth(const Call &call, Term bools) {
  return extend(bools, getLaneBits(call.type), isVector(call.type));
}

template <FloatPredicate Predicate>
static Term compare(const Call &call) {
  return toTruth(call, fcmp(Predicate, call[0], call.arguments.back()));
}

template <llvm::FPClassTest Classes>
static Term classify(const Call &call) {
  return toTruth(call, isClass(call[0], Classes));
}

static Term testSigns(const Call &call) {
  Opcode opcode = call.name == "all" ? VecReduceAnd : VecReduceOr;
  return call.toResult(
      call.expander.create(opcode, call.getBool(), slt(call[0], 0)));
}

static Term shuffleLanes(const Call &call) {
  Term mask = call.arguments.back();
  ArrayRef<Term> sources = ArrayRef(call.arguments).drop_back();
  unsigned length = sources.size() * getNumLanes(call[0].getType());
  Type lane = getLaneType(call.type);
  Term all = join(VectorType::get(length, lane), sources),
       indices = mask & (length - 1);
  // PoCL crashes on some extensions of the whole mask.
  Terms lanes;
  for (unsigned i = 0; i < getNumLanes(mask.getType()); ++i)
    lanes.push_back(call.expander.create(
        ExtractVectorElt, lane, {all, zext(getLanes(indices, i), wordBits)}));
  return join(call.type, lanes);
}

/// The names of the packed ones spell the signs.
static Term dotOfBytes(const Call &call) {
  auto [start, signs] = call.name.split("packed_");
  return signs.empty()
             ? dotOfIntegers(call, call.isSigned, call.parameters[1].isSigned)
             : dotOfIntegers(call, signs[0] == 's', signs[1] == 's');
}

static Term extractField(const Call &call) {
  return call.expander.create(call.name.ends_with("_signed") ? SBfx : UBfx,
                              call.type,
                              {call[0], call.spread(1), call.spread(2)});
}

static Term insertField(const Call &call) {
  Term ones = Arg(-1).as(call[0]), offset = call.spread(2),
       count = call.spread(3);
  Term mask = shl(lshr(ones, ones.bits() - count), offset);
  return select(eq(count, 0), call[0],
                (call[0] & ~mask) | (shl(call[1], offset) & mask));
}

constexpr Builtin builtins[] = {
    // Work-items
    {"get_global_id", "i=w", readVariable, "GlobalInvocationId"},
    {"get_local_id", "i=w", readVariable, "LocalInvocationId"},
    {"get_group_id", "i=w", readVariable, "WorkgroupId"},
    {"get_global_offset", "i=w", readVariable, "GlobalOffset"},
    {"get_global_size", "i=w", readVariable, "GlobalSize"},
    {"get_local_size", "i=w", readVariable, "WorkgroupSize"},
    {"get_enqueued_local_size", "i=w", readVariable, "EnqueuedWorkgroupSize"},
    {"get_num_groups", "i=w", readVariable, "NumWorkgroups"},
    {"get_global_linear_id", "i=", readVariable, "GlobalLinearId"},
    {"get_local_linear_id", "i=", readVariable, "LocalInvocationIndex"},
    {"get_work_dim", "i=", readVariable, "WorkDim"},
    {"barrier mem_fence read_mem_fence write_mem_fence", "v=w", synchronize},
    {"work_group_barrier sub_group_barrier", "v=w|w", synchronize},
    {"atomic_work_item_fence", "v=www", synchronize},

    // Maths
    {"acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh "
     "cospi degrees erf erfc exp exp2 exp10 expm1 fabs floor lgamma log log2 "
     "log10 log1p logb radians rint round rsqrt sign sin sinh sinpi sqrt tan "
     "tanh tanpi tgamma trunc half_cos half_exp half_exp2 half_exp10 half_log "
     "half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt half_tan "
     "native_cos native_exp native_exp2 native_exp10 native_log native_log2 "
     "native_log10 native_recip native_rsqrt native_sin native_sqrt native_tan",
     "f=r", callSameName},
    {"atan2 atan2pi copysign fdim fmod hypot maxmag minmag pow powr "
     "remainder half_divide half_powr native_divide native_powr",
     "f=rr", callSameName},
    {"fmax fmin", "f=rs", callSameName},
    {"step", "f=sr", callSameName},
    {"fma mad", "f=rrr", callSameName},
    {"mix", "f=rrs", callSameName},
    {"smoothstep", "f=s0r", callSameName},
    {"ldexp pown rootn", "f=rk", callSameName},
    {"ilogb", "i=f", callSameName},
    {"max", "f=rs", callSameName, "fmax"},
    {"min", "f=rs", callSameName, "fmin"},
    {"clamp", "f=rss", callSameName, "fclamp"},
    {"nextafter", "f=rr", stepTowards},
    {"nan", "f=u",
     [](const Call &call) {
       return call[0] |
              APFloat::getQNaN(getFloatSemantics(call.type)).bitcastToAPInt();
     }},
    {"fract modf sincos", "f=rR", storeSecondResult},
    {"frexp", "f=rK", storeSecondResult},
    {"lgamma_r", "f=rK", callWhole},
    {"remquo", "f=rrK", callWhole},

    // Geometry
    {"dot", "f=g0", dotProduct},
    {"length normalize fast_length fast_normalize", "f=g", callWhole},
    {"cross", "f=cr", callWhole},
    {"distance fast_distance", "f=g0", callWhole},

    // Integers
    {"abs", "i=r",
     [](const Call &call) {
       return call.isSigned ? intOp(Abs, call[0]) : call[0];
     }},
    {"abs_diff", "i=rr", applyBySign<AbdS, AbdU>},
    {"add_sat", "i=rr", applyBySign<SAddSat, UAddSat>},
    {"sub_sat", "i=rr", applyBySign<SSubSat, USubSat>},
    {"hadd", "i=rr", applyBySign<SAvgFloor, UAvgFloor>},
    {"rhadd", "i=rr", applyBySign<SAvgCeil, UAvgCeil>},
    {"max", "i=rs", applyBySign<SMax, UMax>},
    {"min", "i=rs", applyBySign<SMin, UMin>},
    {"mul_hi", "i=rr", applyBySign<SMulH, UMulH>},
    {"rotate", "i=rr", applyBySign<Rotl, Rotl>},
    {"clamp", "i=rss", clampInteger},
    {"clz", "i=r", countBits<Ctlz>},
    {"ctz", "i=r", countBits<Cttz>},
    {"popcount", "i=r", countBits<Ctpop>},
    {"mad_hi", "i=rrr",
     [](const Call &call) {
       return applyBySign<SMulH, UMulH>(call) + call[2];
     }},
    {"mad_sat", "i=rrr", multiplyAddSaturating},
    {"upsample", "i=iu",
     [](const Call &call) { return concat({call[1], call[0]}); }},
    {"dot dot_4x8packed_(ss|su|us|uu)_u?int", "i=ii", dotOfBytes},
    {"dot_acc_sat dot_acc_sat_4x8packed_(ss|su|us|uu)_u?int", "i=iii",
     dotOfBytes},
    {"bit_reverse", "i=r", countBits<BitReverse>},
    {"bitfield_extract_(un)?signed", "i=ibb", extractField},
    {"bitfield_insert", "i=rrbb", insertField},
    {"mad24", "i=qrr", callBySign},
    {"mul24", "i=qr", callBySign},

    // Relations
    {"isequal", "i=f0", compare<FloatPredicate::oeq>},
    {"isnotequal", "i=f0", compare<FloatPredicate::une>},
    {"isgreater", "i=f0", compare<FloatPredicate::ogt>},
    {"isgreaterequal", "i=f0", compare<FloatPredicate::oge>},
    {"isless", "i=f0", compare<FloatPredicate::olt>},
    {"islessequal", "i=f0", compare<FloatPredicate::ole>},
    {"islessgreater", "i=f0", compare<FloatPredicate::one>},
    {"isordered", "i=f0", compare<FloatPredicate::ord>},
    {"isunordered", "i=f0", compare<FloatPredicate::uno>},
    {"isnan", "i=f", compare<FloatPredicate::uno>},
    {"isfinite", "i=f", classify<llvm::fcFinite>},
    {"isinf", "i=f", classify<llvm::fcInf>},
    {"isnormal", "i=f", classify<llvm::fcNormal>},
    {"signbit", "i=f",
     [](const Call &call) { return toTruth(call, slt(call[0], 0)); }},
    {"all any", "i=j", testSigns},
    {"bitselect", "n=rrr",
     [](const Call &call) {
       return call[0] ^ ((call[0] ^ call[1]) & call[2]);
     }},
    {"select", "n=rrm",
     [](const Call &call) {
       return select(isVector(call.type) ? slt(call[2], 0) : ne(call[2], 0),
                     call[1], call[0]);
     }},
    {"shuffle", "n=nu", shuffleLanes},
    {"shuffle2", "n=n0u", shuffleLanes},
    {"convert_(u?(char|short|int|long))(2|3|4|8|16)?(_sat)?(_rt[ezpn])?", "i=n",
     convert},
    {"convert_(half|float|double)(2|3|4|8|16)?(_rt[ezpn])?", "f=n", convert},

    {"__builtin_spirv_(Clamp)?Convert(E4M3|E5M2)To(FP|BF)16(EXT|INTEL)", "f=i",
     convertSmallFloat},
    {"__builtin_spirv_(Clamp)?Convert(FP|BF)16To(E4M3|E5M2)(EXT|INTEL)", "i=f",
     convertSmallFloat},

    // Memory
    {"vload(2|3|4|8|16)", "n=zD", loadVector},
    {"vload(a?_half)(2|3|4|8|16)?", "f=zH", loadVector},
    {"vstore(2|3|4|8|16)", "v=nzD", storeVector},
    {"vstore(a?_half)(2|3|4|8|16)?(_rt[ezpn])?", "v=fzH", storeVector},
    {"prefetch", "v=pz", [](const Call &) { return Term(); }},

    // Atomics
    {"atom(ic)?_(add|sub|xchg|min|max|and|or|xor) atomic_exchange "
     "atomic_fetch_(add|sub|min|max|and|or|xor)",
     "n=Dn", updateAtomically},
    {"atomic_exchange_explicit "
     "atomic_fetch_(add|sub|min|max|and|or|xor)_explicit",
     "n=Dnw|w", updateAtomically},
    {"atom(ic)?_(inc|dec)", "i=D", updateAtomically},
    {"atom(ic)?_cmpxchg", "i=Drr", exchangeIfEqual},
    {"atomic_compare_exchange_(strong|weak)", "i=pEe", exchangeIfEqual},
    {"atomic_compare_exchange_(strong|weak)_explicit", "i=pEeww|w",
     exchangeIfEqual},
    {"atomic_load", "n=D", loadAtomically},
    {"atomic_load_explicit", "n=Dw|w", loadAtomically},
    {"atomic_store atomic_init", "v=pe", storeAtomically},
    {"atomic_store_explicit", "v=pew|w", storeAtomically},
    {"atomic_flag_test_and_set", "i=W", updateAtomically},
    {"atomic_flag_test_and_set_explicit", "i=Ww|w", updateAtomically},
    {"atomic_flag_clear", "v=W", storeAtomically},
    {"atomic_flag_clear_explicit", "v=Ww|w", storeAtomically},
};

ArrayRef<Builtin> spv::getOpenCLBuiltins() { return builtins; }
