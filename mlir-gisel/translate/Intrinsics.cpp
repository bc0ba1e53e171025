//===- Intrinsics.cpp - Translates the intrinsics of all targets ----------===//

#include "mlir-gisel/translate/InstructionTranslator.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
namespace ID = llvm::Intrinsic;

/// The op with the same operands and results. An operand that must be a
/// constant becomes its immediate.
static std::optional<Opcode> getPlainOpcode(ID::ID intrinsic) {
  static const DenseMap<ID::ID, std::optional<Opcode>> opcodes = {
      {ID::smin, SMin},
      {ID::smax, SMax},
      {ID::umin, UMin},
      {ID::umax, UMax},
      {ID::scmp, SCmp},
      {ID::ucmp, UCmp},
      {ID::bswap, BSwap},
      {ID::bitreverse, BitReverse},
      {ID::ctpop, Ctpop},
      {ID::fshl, FShl},
      {ID::fshr, FShr},
      {ID::uadd_sat, UAddSat},
      {ID::sadd_sat, SAddSat},
      {ID::usub_sat, USubSat},
      {ID::ssub_sat, SSubSat},
      {ID::ushl_sat, UShlSat},
      {ID::sshl_sat, SShlSat},
      {ID::uadd_with_overflow, UAddO},
      {ID::sadd_with_overflow, SAddO},
      {ID::usub_with_overflow, USubO},
      {ID::ssub_with_overflow, SSubO},
      {ID::umul_with_overflow, UMulO},
      {ID::smul_with_overflow, SMulO},
      {ID::umul_fix, UMulFix},
      {ID::smul_fix, SMulFix},
      {ID::umul_fix_sat, UMulFixSat},
      {ID::smul_fix_sat, SMulFixSat},
      {ID::udiv_fix, UDivFix},
      {ID::sdiv_fix, SDivFix},
      {ID::udiv_fix_sat, UDivFixSat},
      {ID::sdiv_fix_sat, SDivFixSat},
      {ID::ptrmask, PtrMask},
      {ID::fabs, FAbs},
      {ID::copysign, FCopySign},
      {ID::canonicalize, FCanonicalize},
      {ID::fma, FMA},
      {ID::fmuladd, FMA},
      {ID::sqrt, FSqrt},
      {ID::minnum, FMinNum},
      {ID::maxnum, FMaxNum},
      {ID::minimum, FMinimum},
      {ID::maximum, FMaximum},
      {ID::minimumnum, FMinimumNum},
      {ID::maximumnum, FMaximumNum},
      {ID::floor, FFloor},
      {ID::ceil, FCeil},
      {ID::trunc, FTrunc},
      {ID::round, FRound},
      {ID::roundeven, FRoundEven},
      {ID::rint, FRint},
      {ID::nearbyint, FNearbyInt},
      {ID::lround, LRound},
      {ID::llround, LLRound},
      {ID::lrint, LRint},
      {ID::llrint, LLRint},
      {ID::fptoui_sat, FPToUISat},
      {ID::fptosi_sat, FPToSISat},
      {ID::exp, FExp},
      {ID::exp2, FExp2},
      {ID::exp10, FExp10},
      {ID::log, FLog},
      {ID::log2, FLog2},
      {ID::log10, FLog10},
      {ID::pow, FPow},
      {ID::powi, FPowI},
      {ID::sin, FSin},
      {ID::cos, FCos},
      {ID::tan, FTan},
      {ID::asin, FASin},
      {ID::acos, FACos},
      {ID::atan, FATan},
      {ID::atan2, FATan2},
      {ID::sinh, FSinh},
      {ID::cosh, FCosh},
      {ID::tanh, FTanh},
      {ID::sincos, FSinCos},
      {ID::modf, FModf},
      {ID::ldexp, FLdexp},
      {ID::frexp, FFrexp},
      {ID::is_fpclass, IsFPClass},
      {ID::vector_reduce_add, VecReduceAdd},
      {ID::vector_reduce_mul, VecReduceMul},
      {ID::vector_reduce_and, VecReduceAnd},
      {ID::vector_reduce_or, VecReduceOr},
      {ID::vector_reduce_xor, VecReduceXor},
      {ID::vector_reduce_umin, VecReduceUMin},
      {ID::vector_reduce_umax, VecReduceUMax},
      {ID::vector_reduce_smin, VecReduceSMin},
      {ID::vector_reduce_smax, VecReduceSMax},
      {ID::vector_reduce_fmin, VecReduceFMin},
      {ID::vector_reduce_fmax, VecReduceFMax},
      {ID::vector_reduce_fminimum, VecReduceFMinimum},
      {ID::vector_reduce_fmaximum, VecReduceFMaximum},
      {ID::vector_extract, ExtractSubvector},
      {ID::vector_insert, InsertSubvector},
      {ID::experimental_vector_compress, VectorCompress}};
  return opcodes.lookup(intrinsic);
}

Value InstructionTranslator::multiplyWithoutCarry(Value x, Value y) {
  Type type = x.getType();
  unsigned bits = getLaneBits(type);
  Value result = getInteger(type, APInt::getZero(bits));
  for (unsigned i = 0; i < bits; ++i) {
    Value bit =
        create(And, type, {y, getInteger(type, APInt::getOneBitSet(bits, i))});
    result = create(Xor, type, {result, create(Mul, type, {x, bit})});
  }
  return result;
}

static std::optional<Opcode> getConstrainedOpcode(ID::ID intrinsic) {
  switch (intrinsic) {
#define INSTRUCTION(NAME, ARGUMENTS, ROUNDS, INTRINSIC)                        \
  case ID::INTRINSIC:                                                          \
    return getInstructionOpcode(llvm::Instruction::NAME);
#define FUNCTION(NAME, ARGUMENTS, ROUNDS, INTRINSIC)                           \
  case ID::INTRINSIC:                                                          \
    return getPlainOpcode(ID::NAME);
#include "llvm/IR/ConstrainedOps.def"
  default:
    return std::nullopt;
  }
}

/// A strict op if there is one. Otherwise, as in SelectionDAG, the plain op.
Value InstructionTranslator::translateConstrained(
    llvm::ConstrainedFPIntrinsic &call, Type type) {
  SmallVector<Value> operands =
      get({call.arg_begin(), call.arg_begin() + call.getNonMetadataArgCount()});
  Flags flags = getFlags(call);
  if (auto *test = dyn_cast<llvm::ConstrainedFPCmpIntrinsic>(&call))
    return compare(test->getPredicate(), type, operands, flags);

  std::optional<Opcode> opcode = getConstrainedOpcode(call.getIntrinsicID());
  if (!opcode)
    return translateOpaque(call, type);
  static constexpr std::pair<Opcode, Opcode> strictOpcodes[] = {
      {FAdd, StrictFAdd},   {FSub, StrictFSub},    {FMul, StrictFMul},
      {FDiv, StrictFDiv},   {FRem, StrictFRem},    {FMA, StrictFMA},
      {FSqrt, StrictFSqrt}, {FLdexp, StrictFLdexp}};
  for (auto [plain, strict] : strictOpcodes)
    if (plain == opcode)
      return create(
          strict, type, operands, {},
          bitEnumSet(flags, Flags::nofpexcept,
                     call.getExceptionBehavior() == llvm::fp::ebIgnore));
  return create(*opcode, type, operands, {}, flags);
}

void InstructionTranslator::copyMemory(llvm::MemCpyInst &call) {
  llvm::Type *byte = llvm::Type::getInt8Ty(call.getContext());
  MemoryAttr memory[] = {
      getAccess(MemoryFlags::store, byte, call.getDestAlign().valueOrOne(),
                call.isVolatile()),
      getAccess(MemoryFlags::load, byte, call.getSourceAlign().valueOrOne(),
                call.isVolatile())};
  InstrAttr plain =
      getPlainInstr(builder.getContext(), Traits::none, "", /*numResults=*/0,
                    /*numUses=*/3, /*immediates=*/int64_t{0});
  createOp(MemCpy, {}, get(llvm::drop_end(call.args())),
           builder.getAttr<InstrAttr>(Traits::none, Flags::none,
                                      plain.getName(), plain.getOperands(),
                                      ArrayRef(memory)));
}

Value InstructionTranslator::translateIntrinsic(llvm::IntrinsicInst &call,
                                                Type type) {
  ID::ID intrinsic = call.getIntrinsicID();
  switch (intrinsic) {
  case ID::assume:
  case ID::donothing:
  case ID::experimental_convergence_anchor:
  case ID::experimental_convergence_entry:
  case ID::experimental_convergence_loop:
  case ID::experimental_noalias_scope_decl:
  case ID::fake_use:
  case ID::invariant_end:
  case ID::lifetime_end:
  case ID::lifetime_start:
  case ID::prefetch:
  case ID::pseudoprobe:
  case ID::sideeffect:
  case ID::var_annotation:
    return {};
  case ID::invariant_start:
    return create(ImplicitDef, type, {});
  case ID::annotation:
  case ID::arithmetic_fence:
  case ID::expect:
  case ID::expect_with_probability:
  case ID::launder_invariant_group:
  case ID::ptr_annotation:
  case ID::strip_invariant_group:
    return get(call.getArgOperand(0));
  case ID::abs:
    return create(Abs, type, get(call.getArgOperand(0)));
  case ID::clmul: {
    Value x = get(call.getArgOperand(0));
    return multiplyWithoutCarry(x, get(call.getArgOperand(1)));
  }
  case ID::fptrunc_round: {
    auto *mode =
        cast<llvm::MetadataAsValue>(call.getArgOperand(1))->getMetadata();
    llvm::RoundingMode rounding =
        llvm::convertStrToRoundingMode(cast<llvm::MDString>(mode)->getString())
            .value_or(llvm::RoundingMode::Invalid);
    return create(FPTruncRound, type, get(call.getArgOperand(0)),
                  builder.getI64IntegerAttr(llvm::to_underlying(rounding)));
  }
  case ID::ctlz:
    return create(getImmediate(call, 1) ? CtlzZeroUndef : Ctlz, type,
                  get(call.getArgOperand(0)));
  case ID::cttz:
    return create(getImmediate(call, 1) ? CttzZeroUndef : Cttz, type,
                  get(call.getArgOperand(0)));
  default:
    break;
  }
  if (std::optional<Value> result = translateVectorIntrinsic(call, type))
    return *result;

  if (auto *constrained = dyn_cast<llvm::ConstrainedFPIntrinsic>(&call))
    return translateConstrained(*constrained, type);
  std::optional<Opcode> opcode = getPlainOpcode(intrinsic);
  if (!opcode)
    return translateOpaque(call, type);

  SmallVector<Value> operands;
  Attribute payload;
  for (llvm::Use &argument : call.args()) {
    if (isa<llvm::ConstantInt>(argument) &&
        (call.paramHasAttr(argument.getOperandNo(), llvm::Attribute::ImmArg) ||
         opcode == ExtractSubvector || opcode == InsertSubvector))
      payload = builder.getI64IntegerAttr(
          getImmediate(call, argument.getOperandNo()));
    else
      operands.push_back(get(argument));
  }
  return isa<StructType>(type)
             ? createPacked(*opcode, type, operands, payload, getFlags(call))
             : create(*opcode, type, operands, payload, getFlags(call));
}
