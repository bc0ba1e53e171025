//===- Solver.cpp - Numbers as terms of Z3 --------------------------------===//

#include "mlir-gisel/check/Solver.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::gmir;

Solver::Solver() {
  Z3_config config = Z3_mk_config();
  context = Z3_mk_context(config);
  Z3_del_config(config);
}

Solver::~Solver() {
  if (model)
    Z3_model_dec_ref(context, model);
  Z3_del_context(context);
}

Z3_ast Solver::get(const Number &number) {
  if (!number.isKnown())
    return static_cast<Z3_ast>(number.getTerm());
  return Z3_mk_numeral(context,
                       llvm::toString(*number, 10, /*Signed=*/false).c_str(),
                       Z3_mk_bv_sort(context, number.size()));
}

Z3_ast Solver::getTruth(const Number &number) {
  return Z3_mk_eq(context, get(number), get(Number::getBool(true)));
}

Number Solver::fromBits(Z3_ast term) {
  return {*this, term,
          Z3_get_bv_sort_size(context, Z3_get_sort(context, term))};
}

Number Solver::fromTruth(Z3_ast term) {
  return fromBits(Z3_mk_ite(context, term, get(Number::getBool(true)),
                            get(Number::getBool(false))));
}

Number Solver::createVariable(unsigned bits) {
  return bits ? fromBits(Z3_mk_fresh_const(context, "x",
                                           Z3_mk_bv_sort(context, bits)))
              : Number();
}

Number Solver::apply(Primitive primitive, const Number &x, const Number &y) {
  // In the order of `Primitive`.
  static constexpr Z3_ast (*builders[])(Z3_context, Z3_ast, Z3_ast) = {
      Z3_mk_bvadd,  Z3_mk_bvsub,  Z3_mk_bvmul,  Z3_mk_bvudiv, Z3_mk_bvurem,
      Z3_mk_bvsdiv, Z3_mk_bvsrem, Z3_mk_bvand,  Z3_mk_bvor,   Z3_mk_bvxor,
      Z3_mk_bvshl,  Z3_mk_bvlshr, Z3_mk_bvashr, Z3_mk_eq,     Z3_mk_bvult,
      Z3_mk_bvslt,  Z3_mk_concat};
  Z3_ast left = get(x),
         term = builders[llvm::to_underlying(primitive)](context, left, get(y));
  return llvm::is_contained({Primitive::Eq, Primitive::ULt, Primitive::SLt},
                            primitive)
             ? fromTruth(term)
             : fromBits(term);
}

Number Solver::extract(const Number &x, unsigned offset, unsigned length) {
  return fromBits(Z3_mk_extract(context, offset + length - 1, offset, get(x)));
}

Number Solver::extendSign(const Number &x, unsigned bits) {
  return fromBits(Z3_mk_sign_ext(context, bits - x.size(), get(x)));
}

Number Solver::select(const Number &condition, const Number &ifTrue,
                      const Number &ifFalse) {
  return fromBits(
      Z3_mk_ite(context, getTruth(condition), get(ifTrue), get(ifFalse)));
}

Z3_sort Solver::getFloatSort(Type type) {
  hasFloats = true;
  unsigned precision = APFloat::semanticsPrecision(getFloatSemantics(type));
  return Z3_mk_fpa_sort(context, getSizeInBits(type) - precision, precision);
}

Z3_ast Solver::getFloat(const Number &number, Type type) {
  return Z3_mk_fpa_to_fp_bv(context, get(number), getFloatSort(type));
}

/// Z3 leaves the bits of a NaN open.
Number Solver::fromFloat(Z3_ast term, Type type) {
  return select(fromTruth(Z3_mk_fpa_is_nan(context, term)),
                APFloat::getQNaN(getFloatSemantics(type)).bitcastToAPInt(),
                fromBits(Z3_mk_fpa_to_ieee_bv(context, term)));
}

void Solver::applyFloat(Lane &lane) {
  if (lane.modes != FloatModes::none)
    return;
  Z3_ast nearest = Z3_mk_fpa_rne(context);
  auto operand = [&](unsigned index) {
    return getFloat(lane.operands[index], lane.operandType);
  };
  auto give = [&](Z3_ast term) {
    lane.results = {fromFloat(term, lane.resultType)};
  };
  auto convert = [&](Z3_ast term, Z3_sort sort) {
    return Z3_mk_fpa_to_fp_float(context, nearest, term, sort);
  };
  switch (lane.opcode) {
  case Opcode::FPExt:
  case Opcode::FPTrunc:
    return give(convert(operand(0), getFloatSort(lane.resultType)));
  case Opcode::FAdd:
    return give(Z3_mk_fpa_add(context, nearest, operand(0), operand(1)));
  case Opcode::FMul:
    return give(Z3_mk_fpa_mul(context, nearest, operand(0), operand(1)));
  case Opcode::UIToFP:
  case Opcode::SIToFP: {
    Number number = lane.operands[0].extend(lane.operands[0].size() + 2,
                                            lane.opcode == Opcode::SIToFP);
    return give(Z3_mk_fpa_to_fp_signed(context, nearest, get(number),
                                       getFloatSort(lane.resultType)));
  }
  case Opcode::FLdexp: {
    // In f64, the product of a narrower float and a power of two is exact.
    if (getSizeInBits(lane.operandType) == 64)
      return;
    Type wide = Float64Type::get(lane.operandType.getContext());
    Number power =
               lane.operands[1].sext(std::max(lane.operands[1].size(), 16U)),
           limit = power.like(500);
    power = select(slt(power, ~limit), ~limit,
                   select(slt(limit, power), limit, power));
    Z3_ast factor = getFloat(
        concat((power + power.like(1023)).zext(12), Number::getZero(52)), wide);
    return give(
        convert(Z3_mk_fpa_mul(context, nearest,
                              convert(operand(0), getFloatSort(wide)), factor),
                getFloatSort(lane.resultType)));
  }
  case Opcode::FCmp: {
    Z3_ast x = operand(0), y = operand(1);
    Number isEqual = fromTruth(Z3_mk_fpa_eq(context, x, y)),
           isGreater = fromTruth(Z3_mk_fpa_gt(context, x, y)),
           isLess = fromTruth(Z3_mk_fpa_lt(context, x, y));
    Number outcomes = concat(concat(~(isEqual | isGreater | isLess), isLess),
                             concat(isGreater, isEqual));
    lane.results = {
        (outcomes & outcomes.like(llvm::to_underlying(
                        cast<FloatPredicateAttr>(lane.payload).getValue())))
            .any()};
    return;
  }
  default:
    return;
  }
}

std::optional<bool> Solver::canHold(const Number &condition, unsigned effort) {
  Z3_tactic tactic = Z3_mk_tactic(context, hasFloats ? "qffpbv" : "qfbv");
  Z3_tactic_inc_ref(context, tactic);
  Z3_solver solver = Z3_mk_solver_from_tactic(context, tactic);
  Z3_solver_inc_ref(context, solver);
  Z3_params limits = Z3_mk_params(context);
  Z3_params_inc_ref(context, limits);
  Z3_params_set_uint(context, limits, Z3_mk_string_symbol(context, "rlimit"),
                     effort);
  Z3_solver_set_params(context, solver, limits);

  Z3_solver_assert(context, solver, getTruth(condition));
  Z3_lbool answer = Z3_solver_check(context, solver);
  if (answer == Z3_L_TRUE) {
    if (model)
      Z3_model_dec_ref(context, model);
    model = Z3_solver_get_model(context, solver);
    Z3_model_inc_ref(context, model);
  }
  Z3_params_dec_ref(context, limits);
  Z3_solver_dec_ref(context, solver);
  Z3_tactic_dec_ref(context, tactic);
  return answer == Z3_L_UNDEF ? std::nullopt
                              : std::optional(answer == Z3_L_TRUE);
}

APInt Solver::resolve(const Number &number) {
  if (number.isKnown())
    return *number;
  Z3_ast value = nullptr;
  Z3_model_eval(context, model, get(number), /*model_completion=*/true, &value);
  return {number.size(), StringRef(Z3_get_numeral_string(context, value)),
          /*radix=*/10};
}
