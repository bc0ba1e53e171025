//===- OpenCL.cpp - The table of OpenCL C's built-in functions ------------===//
//
// Whatever takes integers becomes generic ops, so that it works for a width
// that the target lacks. Selection.cpp turns them back into OpenCL.std.
//
//===----------------------------------------------------------------------===//

#include "passes/spirv/builtins/Call.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using namespace mlir::gmir::spv;

static Term readVariable(const Call &call) {
  StringRef variable =
      llvm::StringSwitch<StringRef>(call.name)
          .Case("get_global_id", "GlobalInvocationId")
          .Case("get_local_id", "LocalInvocationId")
          .Case("get_group_id", "WorkgroupId")
          .Case("get_global_offset", "GlobalOffset")
          .Case("get_global_size", "GlobalSize")
          .Case("get_local_size", "WorkgroupSize")
          .Case("get_enqueued_local_size", "EnqueuedWorkgroupSize")
          .Case("get_num_groups", "NumWorkgroups")
          .Case("get_global_linear_id", "GlobalLinearId")
          .Case("get_local_linear_id", "LocalInvocationIndex")
          .Case("get_work_dim", "WorkDim");
  return call.read(variable,
                   variable.ends_with("Size") || variable == "NumWorkgroups");
}

static Term callSameName(const Call &call) {
  return call.lanewise("CL." + call.name);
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

static Term compare(const Call &call) {
  FloatPredicate predicate =
      llvm::StringSwitch<FloatPredicate>(call.name)
          .Case("isequal", FloatPredicate::oeq)
          .Case("isnotequal", FloatPredicate::une)
          .Case("isgreater", FloatPredicate::ogt)
          .Case("isgreaterequal", FloatPredicate::oge)
          .Case("isless", FloatPredicate::olt)
          .Case("islessequal", FloatPredicate::ole)
          .Case("islessgreater", FloatPredicate::one)
          .Case("isordered", FloatPredicate::ord)
          .Cases({"isunordered", "isnan"}, FloatPredicate::uno);
  return toTruth(call, fcmp(predicate, call[0], call.arguments.back()));
}

static Term classify(const Call &call) {
  return toTruth(
      call, isClass(call[0], llvm::StringSwitch<llvm::FPClassTest>(call.name)
                                 .Case("isfinite", llvm::fcFinite)
                                 .Case("isinf", llvm::fcInf)
                                 .Case("isnormal", llvm::fcNormal)));
}

static Term testSigns(const Call &call) {
  return zext(
      call.expander.create(call.name == "all" ? VecReduceAnd : VecReduceOr,
                           call.expander.getIntType(1), slt(call[0], 0)),
      getLaneBits(call.type));
}

static Term shuffleLanes(const Call &call) {
  Term mask = call.arguments.back();
  ArrayRef<Term> sources = ArrayRef(call.arguments).drop_back();
  unsigned length = sources.size() * getNumLanes(call[0].getType());
  Type lane = getLaneType(call.type);
  Term all = join(VectorType::get(length, lane), sources),
       indices = zext(mask, wordBits) & (length - 1);
  Terms lanes;
  for (unsigned i = 0; i < getNumLanes(mask.getType()); ++i)
    lanes.push_back(call.expander.create(ExtractVectorElt, lane,
                                         {all, getLanes(indices, i)}));
  return join(call.type, lanes);
}

constexpr Builtin builtins[] = {
    // Work-items
    {"get_global_id get_local_id get_group_id get_global_offset "
     "get_global_size "
     "get_local_size get_enqueued_local_size get_num_groups",
     "i=i", readVariable},
    {"get_work_dim get_global_linear_id get_local_linear_id",
     "i=", readVariable},
    {"barrier work_group_barrier mem_fence read_mem_fence write_mem_fence "
     "atomic_work_item_fence",
     "v=i", synchronize},

    // Maths
    {"acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh "
     "cospi degrees erf erfc exp exp2 exp10 expm1 fabs floor lgamma log log2 "
     "log10 log1p logb radians rint round rsqrt sign sin sinh sinpi sqrt tan "
     "tanh tanpi tgamma trunc half_cos half_exp half_exp2 half_exp10 half_log "
     "half_log2 half_log10 half_recip half_rsqrt half_sin half_sqrt half_tan "
     "native_cos native_exp native_exp2 native_exp10 native_log native_log2 "
     "native_log10 native_recip native_rsqrt native_sin native_sqrt native_tan",
     "f=f", callSameName},
    {"atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag pow powr "
     "remainder step half_divide half_powr native_divide native_powr",
     "f=ff", callSameName},
    {"fma mad mix smoothstep", "f=fff", callSameName},
    {"ldexp pown rootn", "f=fi", callSameName},
    {"ilogb", "i=f", callSameName},
    {"max min", "f=ff",
     [](const Call &call) { return call.lanewise("CL.f" + call.name); }},
    {"clamp", "f=fff",
     [](const Call &call) { return call.lanewise("CL.fclamp"); }},
    {"nextafter", "f=ff", stepTowards},
    {"nan", "f=i",
     [](const Call &call) {
       return call[0] |
              APFloat::getQNaN(getFloatSemantics(call.type)).bitcastToAPInt();
     }},
    {"fract frexp modf sincos", "f=fp", storeSecondResult},
    {"lgamma_r", "f=fp",
     [](const Call &call) { return call.whole("CL.lgamma_r"); }},
    {"remquo", "f=ffp",
     [](const Call &call) { return call.whole("CL.remquo"); }},

    // Geometry
    {"dot", "f=ff", dotProduct},
    {"length normalize fast_length fast_normalize", "f=f",
     [](const Call &call) { return call.whole("CL." + call.name); }},
    {"cross distance fast_distance", "f=ff",
     [](const Call &call) { return call.whole("CL." + call.name); }},

    // Integers
    {"abs", "i=i",
     [](const Call &call) {
       return call.isSigned ? intOp(Abs, call[0]) : call[0];
     }},
    {"abs_diff", "i=ii", applyBySign<AbdS, AbdU>},
    {"add_sat", "i=ii", applyBySign<SAddSat, UAddSat>},
    {"sub_sat", "i=ii", applyBySign<SSubSat, USubSat>},
    {"hadd", "i=ii", applyBySign<SAvgFloor, UAvgFloor>},
    {"rhadd", "i=ii", applyBySign<SAvgCeil, UAvgCeil>},
    {"max", "i=ii", applyBySign<SMax, UMax>},
    {"min", "i=ii", applyBySign<SMin, UMin>},
    {"mul_hi", "i=ii", applyBySign<SMulH, UMulH>},
    {"rotate", "i=ii", applyBySign<Rotl, Rotl>},
    {"clamp", "i=iii", clampInteger},
    {"clz", "i=i", countBits<Ctlz>},
    {"ctz", "i=i", countBits<Cttz>},
    {"popcount", "i=i", countBits<Ctpop>},
    {"mad_hi", "i=iii",
     [](const Call &call) {
       return applyBySign<SMulH, UMulH>(call) + call[2];
     }},
    {"mad_sat", "i=iii", multiplyAddSaturating},
    {"upsample", "i=ii",
     [](const Call &call) { return concat({call[1], call[0]}); }},
    {"mad24 mul24", "i=ii",
     [](const Call &call) {
       return call.lanewise((call.isSigned ? "CL.s_" : "CL.u_") + call.name);
     }},

    // Relations
    {"isequal isnotequal isgreater isgreaterequal isless islessequal "
     "islessgreater "
     "isordered isunordered isnan",
     "i=f", compare},
    {"isfinite isinf isnormal", "i=f", classify},
    {"signbit", "i=f",
     [](const Call &call) { return toTruth(call, slt(call[0], 0)); }},
    {"all any", "i=i", testSigns},
    {"bitselect", "n=nnn",
     [](const Call &call) {
       return call[0] ^ ((call[0] ^ call[1]) & call[2]);
     }},
    {"select", "n=nni",
     [](const Call &call) {
       return select(isVector(call.type) ? slt(call[2], 0) : ne(call[2], 0),
                     call[1], call[0]);
     }},
    {"shuffle", "n=ni", shuffleLanes},
    {"shuffle2", "n=nni", shuffleLanes},
    {"convert_*", "n=n", convert},

    // Memory
    {"vload*", "n=ip", loadVector},
    {"vstore*", "v=nip", storeVector},
    {"prefetch", "v=pi", [](const Call &) { return Term(); }},
    {"atomic_load*", "n=p", loadAtomically},
    {"atomic_store* atomic_init", "v=pn", storeAtomically},
    {"atomic_flag_clear*", "v=p", storeAtomically},
    {"atomic_cmpxchg atom_cmpxchg", "i=pii", exchangeIfEqual},
    {"atomic_compare_exchange_*", "i=ppn", exchangeIfEqual},
    {"atomic_* atom_*", "n=p", updateAtomically},
};

ArrayRef<Builtin> spv::getOpenCLBuiltins() { return builtins; }
