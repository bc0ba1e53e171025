//===- Intrinsics.cpp - Translates the intrinsics of all targets ----------===//

#include "mlir-gisel/translate/FunctionTranslator.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
namespace ID = llvm::Intrinsic;

/// The op with the same operands and results. An operand that must be a
/// constant becomes its immediate.
static std::optional<Opcode> getPlainOpcode(ID::ID intrinsic) {
  static const DenseMap<ID::ID, Opcode> opcodes = {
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
  auto found = opcodes.find(intrinsic);
  return found == opcodes.end() ? std::nullopt : std::optional(found->second);
}

static int64_t getImmediate(llvm::IntrinsicInst &call, unsigned index) {
  return cast<llvm::ConstantInt>(call.getArgOperand(index))->getSExtValue();
}

/// Sums one product of whole matrices for each inner index, in that order.
Value FunctionTranslator::multiplyMatrices(llvm::IntrinsicInst &call,
                                           Type type) {
  Value lhs = get(call.getArgOperand(0)), rhs = get(call.getArgOperand(1)), sum;
  unsigned rows = getImmediate(call, 2), inner = getImmediate(call, 3),
           length = getNumLanes(type);
  bool isInteger = isIntLike(type);
  for (unsigned k = 0; k < inner; ++k) {
    Value column = shuffle(lhs, lhs, length,
                           [&](unsigned i) { return k * rows + i % rows; });
    Value row = shuffle(rhs, rhs, length,
                        [&](unsigned i) { return i / rows * inner + k; });
    Value product =
        create(isInteger ? Mul : FMul, type, {column, row}, {}, getFlags(call));
    sum = sum ? create(isInteger ? Add : FAdd, type, {sum, product}, {},
                       getFlags(call))
              : product;
  }
  return sum;
}

/// A load or a store, column by column.
Value FunctionTranslator::accessMatrix(llvm::IntrinsicInst &call, Type type) {
  bool isStore = !type;
  unsigned first = isStore, rows = getImmediate(call, first + 3),
           columns = getImmediate(call, first + 4);
  llvm::Type *lane =
      (isStore ? call.getArgOperand(0) : &call)->getType()->getScalarType();
  llvm::Type *column = llvm::FixedVectorType::get(lane, rows);
  uint64_t laneBytes = symbols.layout.getTypeAllocSize(lane);
  llvm::Align align =
      call.getParamAlign(first).value_or(symbols.layout.getABITypeAlign(lane));
  MemoryAttr memory = getAccess(
      isStore ? MemoryFlags::store : MemoryFlags::load, column,
      llvm::commonAlignment(align, laneBytes), getImmediate(call, first + 2));
  SmallVector<Value> loaded;
  for (unsigned i = 0; i < columns; ++i) {
    Value address = get(call.getArgOperand(first));
    if (i)
      address = addScaled(address, get(call.getArgOperand(first + 1)),
                          i * laneBytes, Flags::none);
    if (!isStore) {
      loaded.push_back(create(Load, getType(column), address, memory));
      continue;
    }
    Value matrix = get(call.getArgOperand(0));
    createOp(Store, {},
             {shuffle(matrix, matrix, rows,
                      [&](unsigned row) { return i * rows + row; }),
              address},
             memory);
  }
  return isStore ? Value() : create(ConcatVectors, type, loaded);
}

std::optional<Value>
FunctionTranslator::translateVectorIntrinsic(llvm::IntrinsicInst &call,
                                             Type type) {
  auto argument = [&](unsigned index) {
    return get(call.getArgOperand(index));
  };
  unsigned length = type ? getNumLanes(type) : 0;
  ID::ID intrinsic = call.getIntrinsicID();
  switch (intrinsic) {
  case ID::vector_reduce_fadd:
  case ID::vector_reduce_fmul: {
    bool isSum = intrinsic == ID::vector_reduce_fadd;
    Flags flags = getFlags(call);
    if (!has(flags, Flags::reassoc))
      return create(isSum ? VecReduceSeqFAdd : VecReduceSeqFMul, type,
                    get(call.args()), {}, flags);
    Value lanes = create(isSum ? VecReduceFAdd : VecReduceFMul, type,
                         argument(1), {}, flags);
    return create(isSum ? FAdd : FMul, type, {argument(0), lanes}, {}, flags);
  }
  case ID::vector_reverse:
    return shuffle(argument(0), argument(0), length,
                   [&](unsigned i) { return length - 1 - i; });
  case ID::vector_splice_left:
  case ID::vector_splice_right: {
    unsigned distance = getImmediate(call, 2);
    unsigned first =
        intrinsic == ID::vector_splice_left ? distance : length - distance;
    return shuffle(argument(0), argument(1), length,
                   [&](unsigned i) { return first + i; });
  }
  case ID::vector_interleave2:
    return shuffle(argument(0), argument(1), length,
                   [&](unsigned i) { return i % 2 * length / 2 + i / 2; });
  case ID::vector_deinterleave2: {
    unsigned half = getNumLanes(getMemberType(type, 0));
    return create(BuildAggregate, type,
                  {shuffle(argument(0), argument(0), half,
                           [](unsigned i) { return 2 * i; }),
                   shuffle(argument(0), argument(0), half,
                           [](unsigned i) { return 2 * i + 1; })});
  }
  case ID::stepvector:
    return create(BuildVector, type,
                  llvm::map_to_vector(llvm::seq(length), [&](unsigned i) {
                    return getInteger(
                        getLaneType(type),
                        APInt(32, i).zextOrTrunc(getLaneBits(type)));
                  }));
  case ID::matrix_transpose: {
    unsigned rows = getImmediate(call, 1), columns = getImmediate(call, 2);
    return shuffle(argument(0), argument(0), length, [&](unsigned i) {
      return i % columns * rows + i / columns;
    });
  }
  case ID::matrix_multiply:
    return multiplyMatrices(call, type);
  case ID::matrix_column_major_load:
  case ID::matrix_column_major_store:
    return accessMatrix(call, type);
  default:
    return std::nullopt;
  }
}

Value FunctionTranslator::translateIntrinsic(llvm::IntrinsicInst &call,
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

  std::optional<Opcode> opcode = getPlainOpcode(intrinsic);
  StringRef name = intrinsic ? ID::getBaseName(intrinsic)
                             : call.getCalledFunction()->getName();
  SmallVector<Value> operands;
  Attribute payload;
  for (llvm::Use &argument : call.args()) {
    if (argument->getType()->isMetadataTy() || argument->getType()->isTokenTy())
      return refuse(name);
    if (opcode && isa<llvm::ConstantInt>(argument) &&
        (call.paramHasAttr(argument.getOperandNo(), llvm::Attribute::ImmArg) ||
         opcode == ExtractSubvector || opcode == InsertSubvector))
      payload = builder.getI64IntegerAttr(
          getImmediate(call, argument.getOperandNo()));
    else
      operands.push_back(get(argument));
  }
  if (!opcode) {
    Traits traits = call.mayHaveSideEffects()    ? Traits::none
                    : call.doesNotAccessMemory() ? Traits::pure
                                                 : Traits::removable;
    unsigned numResults = isa_and_present<StructType>(type)
                              ? getNumMembers(type)
                              : type != nullptr;
    payload = getPlainInstr(
        builder.getContext(),
        bitEnumSet(traits, Traits::convergent, call.isConvergent()), name,
        numResults, operands.size());
  }
  if (!type) {
    createOp(Intrinsic, {}, operands, payload);
    return {};
  }
  return isa<StructType>(type) ? createPacked(opcode.value_or(Intrinsic), type,
                                              operands, payload, getFlags(call))
                               : create(opcode.value_or(Intrinsic), type,
                                        operands, payload, getFlags(call));
}
