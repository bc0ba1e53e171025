//===- FloatRules.cpp - AMDGPU's expansions of float ops ------------------===//
//
// The hardware's reciprocal, square root, logarithm and exponential are good to
// about one unit in the last place, and flush f32 denormals.
//
//===----------------------------------------------------------------------===//

#include "passes/amdgpu/Rules.h"

#include <cmath>

namespace mlir::gmir::amdgpu {

/// Whether an f32 denormal may reach or leave the op.
static bool mayKeepDenormals(const Root &op) {
  return !op.getTarget().hasMode(FloatModes::flush_f32);
}

static Term reciprocal(Term x) { return callIntrinsic("llvm.amdgcn.rcp", x); }

static Term getFraction(Term x) {
  return callIntrinsic("llvm.amdgcn.frexp.mant", x);
}

static Term getExponent(Term x, Type type) {
  return x.getExpander()
      .call({Opcode::Intrinsic, "llvm.amdgcn.frexp.exp"}, type, x)
      .front();
}

//===----------------------------------------------------------------------===//
// Division and square root
//===----------------------------------------------------------------------===//

static Term fixUpQuotient(Term quotient, Term x, Term y) {
  return callIntrinsic("llvm.amdgcn.div.fixup", {quotient, y, x});
}

/// Two bits for f32, then two for f16 and f64. Set bits keep denormals.
constexpr int64_t denormalField = getModeField(4, 4);
constexpr int64_t keepF32Denormals = 0b0011, keepOtherDenormals = 0b1100;

static bool isOne(Term x, bool isNegative = false) {
  return getConstantBits(x) ==
         APFloat::getOne(getFloatSemantics(x.getType()), isNegative)
             .bitcastToAPInt();
}

static Term divideHalf(Term x, Term y) {
  // No reciprocal of an f16 comes within one unit of an f32 of a tie.
  if (isOne(x) || isOne(x, /*isNegative=*/true))
    return fpcast(reciprocal(fpcast(isOne(x) ? y : fneg(y), 32)), x.getType());
  Term dividend = fpcast(x, 32), divisor = fpcast(y, 32);
  Term inverse = reciprocal(divisor), negated = fneg(divisor);
  Term quotient = fmul(dividend, inverse);
  quotient = fma(fma(negated, quotient, dividend), inverse, quotient);
  // Nudged to the side of the true quotient, it cannot round as a false tie.
  Term error = fmul(fma(negated, quotient, dividend), inverse);
  quotient = fadd(error & APInt::getHighBitsSet(32, 9), quotient);
  return fixUpQuotient(fpcast(quotient, x.getType()), x, y);
}

/// Newton's method on operands that the hardware has scaled into a safe range.
static Term divideScaled(const Root &op) {
  Term x = op[0], y = op[1];
  Type types[] = {x.getType(), op.expander.getIntType(1)};
  auto scale = [&](int64_t isDividend) {
    return op.expander.call(
        {Opcode::Intrinsic, "llvm.amdgcn.div.scale", Traits::pure, isDividend},
        types, {x, y});
  };
  Term divisor = scale(0)[0], negated = fneg(divisor);
  Terms dividend = scale(1);
  Term inverse = reciprocal(divisor);

  // The f32 residuals can be denormal. Strict ops stay between the mode
  // changes.
  const Target &target = op.getTarget();
  Term savedMode;
  if (op.bits() == 32 && target.hasMode(FloatModes::dynamic_denormals)) {
    savedMode = readField(op.expander, denormalField);
    writeField(denormalField, savedMode | keepF32Denormals);
  } else if (op.bits() == 32 && target.hasMode(FloatModes::flush_f32)) {
    int64_t mode =
        target.hasMode(FloatModes::flush_f16_f64) ? 0 : keepOtherDenormals;
    Type word = op.expander.getIntType(32);
    savedMode = op.expander.constant(word, mode);
    writeField(denormalField,
               op.expander.constant(word, mode | keepF32Denormals));
  }
  Flags flags = savedMode ? Flags::nofpexcept : Flags::none;
  auto mulAdd = [&](Term a, Term b, const Arg &c) {
    return floatOp(savedMode ? Opcode::StrictFMA : Opcode::FMA, {a, b, c},
                   flags);
  };

  for (unsigned bits = 0; bits < op.bits(); bits += 32)
    inverse = mulAdd(mulAdd(negated, inverse, 1.0), inverse, inverse);
  Term quotient = floatOp(savedMode ? Opcode::StrictFMul : Opcode::FMul,
                          {dividend[0], inverse}, flags);
  Term error = mulAdd(negated, quotient, dividend[0]);
  if (op.bits() == 32) {
    quotient = mulAdd(error, inverse, quotient);
    error = mulAdd(negated, quotient, dividend[0]);
  }
  if (savedMode)
    writeField(denormalField, savedMode);
  return fixUpQuotient(callIntrinsic("llvm.amdgcn.div.fmas",
                                     {error, inverse, quotient, dividend[1]}),
                       x, y);
}

GMIR_RULE(expandFDiv) {
  Term x = op[0], y = op[1];
  bool isHalf = op.bits() == 16;
  if (!op.has(Flags::afn) && !(isHalf && op.has(Flags::arcp)))
    return isHalf ? divideHalf(x, y) : divideScaled(op);

  Term inverse = reciprocal(y);
  if (op.bits() < 64 && isOne(x, /*isNegative=*/true))
    return fneg(inverse);
  if (op.bits() < 64)
    return isOne(x) ? inverse
                    : floatOp(Opcode::FMul, {x, inverse}, op.getFlags());
  // The f64 reciprocal has only about half its bits right.
  Term negated = fneg(y);
  for (int round = 0; round < 2; ++round)
    inverse = fma(fma(negated, inverse, 1.0), inverse, inverse);
  Term quotient = fmul(x, inverse);
  return fma(fma(negated, quotient, x), inverse, quotient);
}

/// Goldschmidt's iteration, and `rounds` steps of Newton's method.
static Term refineSquareRoot(Term x, unsigned rounds) {
  Term inverse = callIntrinsic("llvm.amdgcn.rsq", x);
  Term root = fmul(x, inverse), half = fmul(inverse, 0.5);
  Term error = fma(fneg(half), root, 0.5);
  root = fma(root, error, root);
  half = fma(half, error, half);
  while (rounds--)
    root = fma(fma(fneg(root), root, x), half, root);
  return root;
}

GMIR_RULE(expandFSqrt) {
  bool isFloat = op.bits() == 32;
  if (isFloat && op.has(Flags::afn))
    return callIntrinsic("llvm.amdgcn.sqrt", op[0]);

  // Scaling keeps the residuals of a tiny operand from underflowing. LLVM
  // makes worse code of a choice between zero and a power of two.
  int halfScale = isFloat ? 33 : 129;
  Term isTiny = olt(op[0], isFloat ? 0x1p-64 : 0x1p-767);
  Term zero = op.expander.constant(op.expander.getIntType(32), 0);
  Term x = ldexp(op[0], select(isTiny, 2 * halfScale, zero));
  Term unscale = select(isTiny, -halfScale, zero);

  Term root = ldexp(refineSquareRoot(x, isFloat ? 1 : 2), unscale);
  return select(isClass(x, llvm::fcZero | llvm::fcPosInf), x, root);
}

//===----------------------------------------------------------------------===//
// Rounding modes
//===----------------------------------------------------------------------===//

/// From f64 to f16. Only rounding to nearest is spoilt by doing it twice.
GMIR_RULE(roundInTwoSteps) {
  if (op.getImmediate() ==
      llvm::to_underlying(llvm::RoundingMode::NearestTiesToEven))
    return fpcast(op[0], op.getType());
  // All tiny numbers round alike, but a denormal f32 might be flushed.
  Term x = op[0];
  if (op.getTarget().hasMode(FloatModes::flush_f32 |
                             FloatModes::dynamic_denormals)) {
    Term least = op.expander.fconstant(x.getType(), 0x1p-100);
    x = select(ogt(fabs(x), 0.0) & olt(fabs(x), least), copysign(least, x), x);
  }
  Type single = op.expander.getFloatType(withLaneBits(op.getType(), 32));
  return op.expander.create(
      op.opcode, op.getType(),
      op.expander.create(op.opcode, single, x, op.getPayload()),
      op.getPayload());
}

GMIR_RULE(relaxStrictOp) {
  return floatOp(op.is(Opcode::StrictFMul) ? Opcode::FMul : Opcode::FRem,
                 {op[0], op[1]});
}

/// The plain op is right when rounding to nearest. Otherwise it may be one unit
/// off, so the number at or below the true result is found on the fractions,
/// and one sum rounds from just above that.
GMIR_RULE(roundInAnyMode) {
  bool divides = op.is(Opcode::StrictFDiv);
  auto compute = [&](Term x, Term y) {
    return divides ? floatOp(Opcode::FDiv, {x, y})
                   : floatOp(Opcode::FSqrt, {x});
  };
  auto decompose = [&](Term number) {
    Term exponent = getExponent(number, op.expander.getIntType(32));
    return std::pair(fabs(getFraction(number)), exponent);
  };
  Term last = op[divides], plain = compute(op[0], last);
  auto [x, exponent] = decompose(op[0]);
  Term y, isOrdinary = isClass(x, llvm::fcPosNormal);
  if (divides) {
    Term lower;
    std::tie(y, lower) = decompose(last);
    exponent = exponent - lower;
    isOrdinary = isOrdinary & isClass(y, llvm::fcPosNormal);
  } else {
    x = ldexp(x, exponent & 1);
    exponent = ashr(exponent, 1);
    isOrdinary = isOrdinary & ogt(op[0], 0.0);
  }

  auto getExcess = [divides, x = x, y](Term guess) {
    return fma(guess, divides ? y : guess, fneg(x));
  };
  Term guess = compute(x, y), floor = asFloat(asInt(guess) - 1);
  for (Term higher : {guess, asFloat(asInt(guess) + 1)})
    floor = asFloat(select(ole(getExcess(higher), 0.0), higher, floor));
  Term sticky = selectNumber(oeq(getExcess(floor), 0.0), 0.0, 0x1p-100, x);
  Term sum = floatOp(Opcode::StrictFAdd,
                     {copysign(floor, plain), copysign(sticky, plain)});
  Term directed =
      op.expander.create(Opcode::StrictFLdexp, sum.getType(), {sum, exponent});
  Term mode = readField(op.expander, getModeField(op.bits() == 32 ? 0 : 2, 2));
  return select(isOrdinary & ne(mode, 0), directed, plain);
}

//===----------------------------------------------------------------------===//
// Exponents and extremes
//===----------------------------------------------------------------------===//

GMIR_RULE(expandFrexp) {
  return {getFraction(op[0]), getExponent(op[0], op.getType(1))};
}

/// An exponent beyond 16 bits gives an f16 what the nearest one within does.
GMIR_RULE(clampHalfExponent) {
  return op.retype(1, {}, [&](Term exponent) {
    return op.expander.create(Opcode::TruncSSatS, op.expander.getIntType(16),
                              exponent);
  });
}

/// In IEEE mode the hardware passes a signalling NaN on, so it is quieted
/// first.
GMIR_RULE(expandMinMax) {
  bool isMin = op.is(Opcode::FMinNum, Opcode::FMinimumNum);
  if (op.getTarget().hasMode(FloatModes::no_ieee))
    return floatOp(isMin ? Opcode::FMinNum : Opcode::FMaxNum, {op[0], op[1]},
                   op.getFlags());
  auto quiet = [&](Term x) {
    std::optional<APInt> bits = getConstantBits(x);
    bool isQuiet =
        op.has(Flags::nnan) ||
        (bits && !APFloat(getFloatSemantics(x.getType()), *bits).isSignaling());
    return isQuiet ? x : floatOp(Opcode::FCanonicalize, {x}, op.getFlags());
  };
  return floatOp(isMin ? Opcode::FMinNumIEEE : Opcode::FMaxNumIEEE,
                 {quiet(op[0]), quiet(op[1])}, op.getFlags());
}

/// The hardware puts -0 below +0, as these ops do.
GMIR_RULE(expandMinimum) {
  bool isMin = op.is(Opcode::FMinimum);
  Term result = floatOp(isMin ? Opcode::FMinNumIEEE : Opcode::FMaxNumIEEE,
                        {op[0], op[1]}, op.getFlags());
  return op.has(Flags::nnan)
             ? result
             : select(unordered(op[0], op[1]), std::nan(""), result);
}

//===----------------------------------------------------------------------===//
// Logarithms, powers and angles
//===----------------------------------------------------------------------===//

/// `x * factor` as a rounded product and what the rounding lost.
static std::pair<Term, Term> multiplyExactly(Term x, double factor) {
  double high = static_cast<float>(factor);
  Term product = fmul(x, high);
  return {product, fma(x, factor - high, fma(x, high, fneg(product)))};
}

/// The logarithm to base 2 of the op's base.
static double getBinaryLog(const Root &op) {
  if (op.is(Opcode::FLog, Opcode::FExp))
    return llvm::numbers::log2e;
  return op.is(Opcode::FLog10, Opcode::FExp10)
             ? llvm::numbers::ln10 / llvm::numbers::ln2
             : 1.0;
}

static Term log2Normal(Term x) { return callIntrinsic("llvm.amdgcn.log", x); }
static Term exp2Normal(Term x) { return callIntrinsic("llvm.amdgcn.exp2", x); }
static Term fract(Term x) { return callIntrinsic("llvm.amdgcn.fract", x); }

/// In f32 no half is denormal, and 13 more bits cover each error.
GMIR_RULE(expandHalfLog) {
  if (op.has(Flags::afn))
    return fmul(floatOp(Opcode::FLog2, {op[0]}), 1 / getBinaryLog(op));
  return fpcast(fmul(log2Normal(fpcast(op[0], 32)), 1 / getBinaryLog(op)),
                op.getType());
}

GMIR_RULE(expandHalfExp) {
  if (op.has(Flags::afn))
    return floatOp(Opcode::FExp2, {fmul(op[0], getBinaryLog(op))});
  return fpcast(exp2Normal(fmul(fpcast(op[0], 32), getBinaryLog(op))),
                op.getType());
}

GMIR_RULE(expandLog) {
  Term x = op[0], isDenormal;
  if (mayKeepDenormals(op)) {
    isDenormal = olt(x, 0x1p-126);
    x = fmul(x, selectNumber(isDenormal, 0x1p33, 1.0, x));
  }
  Term result = log2Normal(x);

  double factor = 1 / getBinaryLog(op);
  if (!op.is(Opcode::FLog2) && op.has(Flags::afn))
    return isDenormal ? fma(result, factor,
                            selectNumber(isDenormal, -33 * factor, 0.0, x))
                      : fmul(result, factor);
  if (!op.is(Opcode::FLog2)) {
    auto [product, error] = multiplyExactly(result, factor);
    Term sum = fadd(product, error);
    result = op.has(Flags::nnan | Flags::ninf)
                 ? sum
                 : select(olt(fabs(result), HUGE_VAL), sum, result);
  }
  if (isDenormal)
    result = fsub(result, selectNumber(isDenormal, 33 * factor, 0.0, x));
  return result;
}

GMIR_RULE(expandExp) {
  Term x = op[0];
  if (op.is(Opcode::FExp2)) {
    if (!mayKeepDenormals(op))
      return exp2Normal(x);
    Term isDenormal = olt(x, -126.0);
    Term raised = fadd(x, selectNumber(isDenormal, 64.0, 0.0, x));
    return fmul(exp2Normal(raised), selectNumber(isDenormal, 0x1p-64, 1.0, x));
  }

  double factor = getBinaryLog(op);
  if (op.has(Flags::afn) && !mayKeepDenormals(op))
    return exp2Normal(fmul(x, factor));
  if (op.has(Flags::afn)) {
    // The square root of a denormal is normal.
    Term root = exp2Normal(fmul(x, factor / 2));
    return fmul(root, root);
  }
  auto [power, error] = multiplyExactly(x, factor);
  Term whole = floatOp(Opcode::FRoundEven, {power});
  Term result = ldexp(exp2Normal(fadd(fsub(power, whole), error)),
                      floatToInt(whole, 32, /*isSigned=*/true));
  // Far outside the range of f32, the steps above lose their meaning.
  constexpr double limit = 256;
  return select(olt(x, -limit), 0.0, select(ogt(x, limit), HUGE_VAL, result));
}

GMIR_RULE(expandPow) {
  bool isHalf = op.bits() == 16;
  Term x = fpcast(op[0], 32), y = fpcast(op[1], 32);
  Flags flags = op.getFlags() & Flags::afn;
  // The legacy product of zero and anything is zero, as pow(1, y) and pow(x, 0)
  // need.
  Term power =
      callIntrinsic("llvm.amdgcn.fmul.legacy",
                    {y, isHalf ? log2Normal(fabs(x))
                               : floatOp(Opcode::FLog2, {fabs(x)}, flags)});
  Term result =
      isHalf ? exp2Normal(power) : floatOp(Opcode::FExp2, {power}, flags);

  // An infinity has a NaN for a fraction, and so counts as even.
  result =
      select(oeq(fract(fmul(fabs(y), 0.5)), 0.5), copysign(result, x), result);
  if (!op.has(Flags::nnan))
    result = select(isClass(x, llvm::fcNegNormal | llvm::fcNegSubnormal) &
                        fcmp(FloatPredicate::une, ftrunc(y), y),
                    std::nan(""), result);
  return fpcast(result, op.getType());
}

/// The hardware takes angles in turns.
GMIR_RULE(expandSinCos) {
  Term turns = fmul(op[0], llvm::numbers::inv_pi / 2);
  if (getFeatures(op.getTarget()).reducedTrigRange)
    turns = fract(turns);
  return callIntrinsic(
      op.is(Opcode::FSin) ? "llvm.amdgcn.sin" : "llvm.amdgcn.cos", turns);
}

} // namespace mlir::gmir::amdgpu
