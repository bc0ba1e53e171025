//===- Transcendentals.cpp - Functions on a shader's f64 ------------------===//
//
// Vulkan has them only for f32. Each is a Taylor series on a reduced argument,
// and is within 4 units in the last place where the driver's sums, products,
// quotients and square roots are exact.
//
//===----------------------------------------------------------------------===//

#include "passes/spirv/Rules.h"
#include <cmath>

namespace mlir::gmir::spv {

namespace {
/// The sum of two numbers, of which the second is below the last place of the
/// first.
template <typename Number>
struct Sum {
  Number high, low;
};
using Pair = Sum<Term>;
} // namespace

constexpr Sum<double> ln2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56},
                      log2e = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56},
                      log2Of10 = {0x1.a934f0979a371p+1, 0x1.7f2495fb7fa6dp-53},
                      log10e = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57},
                      halfPi = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54},
                      twoThirds = {0x1.5555555555555p-1, 0x1.5555555555555p-55};

constexpr unsigned fractionBits = 52, exponentBits = 11;
constexpr int bias = 1023;

static Term fdiv(const Arg &x, Term y) { return floatOp(Opcode::FDiv, {x, y}); }
static Term fsqrt(Term x) { return floatOp(Opcode::FSqrt, {x}); }

static Term clamp(Term x, double limit) {
  return select(ogt(x, limit), limit, select(olt(x, -limit), -limit, x));
}

static Pair spread(Sum<double> constant, Term like) {
  return {Arg(constant.high).as(like), Arg(constant.low).as(like)};
}

/// Exact, if `x` is the larger.
static Pair addExactly(Term x, Term y) {
  Term sum = fadd(x, y);
  return {sum, fsub(y, fsub(sum, x))};
}

/// Vulkan's `fma` need not be fused, so this multiplies halves.
static Pair multiplyExactly(Term x, Term y) {
  auto halve = [](Term number) -> Pair {
    Term high = asFloat(number & -(int64_t{1} << (fractionBits / 2 + 1)));
    return {high, fsub(number, high)};
  };
  Pair a = halve(x), b = halve(y);
  Term product = fmul(x, y), error = fsub(fmul(a.high, b.high), product);
  for (Term part :
       {fmul(a.high, b.low), fmul(a.low, b.high), fmul(a.low, b.low)})
    error = fadd(error, part);
  return {product, error};
}

static Pair multiply(Pair x, Pair y) {
  Pair product = multiplyExactly(x.high, y.high);
  return addExactly(product.high,
                    fma(x.high, y.low, fma(x.low, y.high, product.low)));
}

/// For an `x` that is the larger, or zero.
static Pair add(Pair x, Pair y) {
  Pair sum = addExactly(x.high, y.high);
  return addExactly(sum.high, fadd(sum.low, fadd(x.low, y.low)));
}

/// The sum of `getCoefficient(i)` times `x` to the `i`, for each `i` below
/// `count`.
static Term evaluate(Term x, int count,
                     function_ref<double(int)> getCoefficient) {
  Term sum = Arg(getCoefficient(count - 1)).as(x);
  for (int i = count - 2; i >= 0; --i)
    sum = fma(sum, x, Arg(getCoefficient(i)).as(x));
  return sum;
}

static double overFactorial(int n) {
  return n > 1 ? overFactorial(n - 1) / n : 1;
}

/// exp(x) - 1, for an `x` of at most ln 2 / 2.
static Term expm1OfSmall(Term x) {
  return fma(fmul(x, x),
             evaluate(x, 12, [](int i) { return overFactorial(i + 2); }), x);
}

/// Any larger exponent gives zero or infinity.
constexpr double largestExponent = 2000;

/// 2 to the `power + extra`.
static Term exp2(Pair power, int extra = 0) {
  Term bounded = clamp(power.high, largestExponent);
  Term whole = floatOp(Opcode::FRoundEven, {bounded});
  Term rest = fadd(fsub(bounded, whole),
                   select(oeq(bounded, power.high), power.low, 0.0));
  Term scale = floatToInt(select(unordered(whole, whole), 0.0, whole), wordBits,
                          /*isSigned=*/true);
  return ldexp(fadd(expm1OfSmall(fmul(rest, ln2.high)), 1.0), scale + extra);
}

static Term exp(Term x, Sum<double> log2OfBase, int extra = 0) {
  x = clamp(x, largestExponent);
  return exp2(multiply({x, Arg(0.0).as(x)}, spread(log2OfBase, x)), extra);
}

GMIR_RULE(expandDoubleExp) {
  if (op.is(Opcode::FExp2))
    return exp2({op[0], Arg(0.0).as(op[0])});
  return exp(op[0], op.is(Opcode::FExp) ? log2e : log2Of10);
}

/// A positive `x` as a power of two and the natural logarithm of the rest,
/// which is 2 atanh((m - 1) / (m + 1)).
static std::pair<Pair, Pair> splitLogarithm(Term x) {
  Terms parts = x.getExpander().createAll(
      Opcode::FFrexp, {x.getType(), withLaneBits(x.getType(), wordBits)}, x);
  Term isLow = olt(parts[0], llvm::numbers::inv_sqrt2);
  Term m = select(isLow, fmul(parts[0], 2.0), parts[0]);
  Term power =
      intToFloat(parts[1] - zext(isLow, wordBits), 64, /*isSigned=*/true);

  Term above = fsub(m, 1.0);
  Pair below = addExactly(Arg(2.0).as(x), above);
  Term first = fdiv(above, below.high);
  Pair back = multiplyExactly(first, below.high);
  Term error =
      fsub(fsub(fsub(above, back.high), back.low), fmul(first, below.low));
  Pair s = {first, fdiv(error, below.high)}, square = multiply(s, s);

  Term tail =
      fmul(square.high,
           evaluate(square.high, 11, [](int i) { return 2.0 / (2 * i + 5); }));
  Pair factor = add(spread(twoThirds, x), {tail, Arg(0.0).as(x)});
  return {{power, Arg(0.0).as(x)},
          add({fmul(s.high, 2.0), fmul(s.low, 2.0)},
              multiply(multiply(square, s), factor))};
}

static Pair log2(Term x) {
  auto [power, rest] = splitLogarithm(x);
  return add(power, multiply(rest, spread(log2e, x)));
}

GMIR_RULE(expandDoubleLog) {
  Term x = op[0];
  Pair result = log2(x);
  if (!op.is(Opcode::FLog2))
    result = multiply(result, spread(ln2, x));
  if (op.is(Opcode::FLog10))
    result = multiply(result, spread(log10e, x));
  Term special =
      select(oeq(x, 0.0), -HUGE_VAL, select(ogt(x, 0.0), x, std::nan("")));
  return select(ogt(x, 0.0) & olt(x, HUGE_VAL), result.high, special);
}

Term powOfDoubles(Term base, Term exponent) {
  // The logarithm of any base but 1 is at least 2^-53.
  return exp2(
      multiply(log2(base), {clamp(exponent, 0x1p70), Arg(0.0).as(base)}));
}

/// A magnitude as a number of quarter turns, and an angle of at most half of
/// one. Of 2 / pi, only a window of bits matters for each exponent.
static std::pair<Term, Term> reduceAngle(Term x) {
  constexpr StringLiteral twoOverPi =
      "a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561"
      "b7246e3a424dd2e006492eea09d1921cfe1deb1cb129a73ee88235f52ebb4484"
      "e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980f"
      "ef2f118b5a0a6d1f6d367ecf27cb09b74f463f669e5fea2d7527bac7ebe5f17b"
      "3d0739f78a5292ea6bfb5fb11f8d5d0856033046fc7b6bab";
  constexpr unsigned known = 4 * twoOverPi.size(), window = 192, kept = 128;
  Term exponent =
      umax(zext(field(x, fractionBits, exponentBits), wordBits), bias - 1);
  Term digits =
      shl(Arg(APInt(known + 64, twoOverPi, 16))
              .as(x.getExpander(), withLaneBits(x.getType(), known + 64)),
          exponent - (bias + fractionBits + 2 - 64));
  Term significand = zext(trunc(x, fractionBits), window) |
                     APInt::getOneBitSet(window, fractionBits);
  // The top two bits count quarter turns.
  Term turns = significand * field(digits, known + 64 - window, window);
  Term rest = field(turns, window - 2 - kept, kept);
  Term quarters = zext(field(turns, window - 2, 2), wordBits) +
                  zext(field(rest, kept - 1, 1), wordBits);
  Term fraction = fmul(intToFloat(rest, 64, /*isSigned=*/true),
                       std::ldexp(1.0, -static_cast<int>(kept)));
  Term isSmall = olt(x, halfPi.high / 2);
  return {select(isSmall, 0, quarters),
          select(isSmall, x,
                 fma(fraction, halfPi.high, fmul(fraction, halfPi.low)))};
}

GMIR_RULE(expandDoubleCircular) {
  Term x = op[0];
  auto [quarters, angle] = reduceAngle(fabs(x));
  Term square = fmul(angle, angle), opposite = fneg(square);
  Term sine =
      fma(fmul(angle, opposite),
          evaluate(opposite, 8, [](int i) { return overFactorial(2 * i + 3); }),
          angle);
  Term cosine =
      evaluate(opposite, 9, [](int i) { return overFactorial(2 * i); });
  auto sineAfter = [&](Term turned) {
    Term value = select(field(turned, 0, 1), cosine, sine);
    return select(field(turned, 1, 1), fneg(value), value);
  };
  Term result = op.is(Opcode::FSin) ? sineAfter(quarters)
                : op.is(Opcode::FCos)
                    ? sineAfter(quarters + 1)
                    : fdiv(sineAfter(quarters), sineAfter(quarters + 1));
  if (!op.is(Opcode::FCos))
    result = select(slt(x, 0), fneg(result), result);
  return select(olt(fabs(x), HUGE_VAL), result, std::nan(""));
}

Term atan2OfDoubles(Term y, Term x) {
  constexpr double tanOfEighthPi = llvm::numbers::sqrt2 - 1;
  Term size = fabs(x), isSteep = ogt(y, size);
  Term ratio = fdiv(select(isSteep, size, y), select(isSteep, y, size));
  Term isLarge = ogt(ratio, tanOfEighthPi);
  Term t = select(isLarge, fdiv(fsub(ratio, 1.0), fadd(ratio, 1.0)), ratio);
  Term opposite = fneg(fmul(t, t));
  Term angle =
      fma(fmul(t, opposite),
          evaluate(opposite, 20, [](int i) { return 1.0 / (2 * i + 3); }), t);
  auto plus = [](double quarters, Term rest) {
    return fadd(fadd(rest, quarters * halfPi.low), quarters * halfPi.high);
  };
  angle = select(isLarge, plus(0.5, angle), angle);
  angle = select(isSteep, plus(1, fneg(angle)), angle);
  return select(olt(x, 0.0), plus(2, fneg(angle)), angle);
}

GMIR_RULE(expandDoubleArc) {
  Term x = op[0], size = fabs(x), one = Arg(1.0).as(x);
  if (op.is(Opcode::FATan))
    return copysign(atan2OfDoubles(size, one), x);
  Term other = fsqrt(fmul(fsub(one, size), fadd(one, size)));
  Term result = op.is(Opcode::FASin) ? copysign(atan2OfDoubles(size, other), x)
                                     : atan2OfDoubles(other, x);
  return select(ole(size, 1.0), result, std::nan(""));
}

GMIR_RULE(expandDoubleHyperbolic) {
  // Beyond this, tanh is 1.
  constexpr double saturated = 20;
  Term x = op[0],
       size = op.is(Opcode::FTanh) ? clamp(fabs(x), saturated) : fabs(x);
  Term half = exp(size, log2e, -1), inverse = fdiv(0.25, half);
  Term cosh = fadd(half, inverse);
  if (op.is(Opcode::FCosh))
    return cosh;
  Term square = fmul(size, size);
  Term series =
      fma(fmul(size, square),
          evaluate(square, 9, [](int i) { return overFactorial(2 * i + 3); }),
          size);
  Term sinh = select(olt(size, 1.0), series, fsub(half, inverse));
  return copysign(op.is(Opcode::FSinh) ? sinh : fdiv(sinh, cosh), x);
}

} // namespace mlir::gmir::spv
