//===- FloatArithmetic.cpp - The meanings of float instructions -----------===//
//
// Where the hardware approximates, these give the nearest number.
//
//===----------------------------------------------------------------------===//

#include "mlir-gisel/execute/InstructionSet.h"
#include "llvm/ADT/APFloat.h"

#include <cmath>

using namespace llvm;
using namespace gisel::execute;

template <typename F>
constexpr Format formatOf = Codec<F>::format;

/// The type in which the host computes with an `F`.
template <typename F>
using Host = std::conditional_t<std::is_same_v<F, f32>, f32, f64>;

template <typename F>
static u64 getBits(F value) {
  return Codec<Host<F>>::encode(value, /*clamps=*/false).bits;
}

template <typename F>
static bool isSignalling(F value) {
  return std::isnan(value) &&
         !(getBits(value) & formatOf<Host<F>>.getQuietBit());
}

/// Orders the zeros too.
static bool isBelow(f64 a, f64 b) {
  return a < b || (a == b && std::signbit(a) && !std::signbit(b));
}

namespace {
/// What a NaN among two operands does to their minimum or maximum.
enum NaNRule : u8 { Ignored, IgnoredIfQuiet, Propagated };
} // namespace

template <NaNRule Rule, bool IsMax, typename F>
static F pick(F a, F b) {
  if (!std::isnan(a) && !std::isnan(b))
    return isBelow(a, b) == IsMax ? b : a;
  if (Rule == Propagated ||
      (Rule == IgnoredIfQuiet && (isSignalling(a) || isSignalling(b))))
    return a + b;
  return std::isnan(a) ? b : a;
}

template <NaNRule Rule, bool IsFirstMax, bool IsSecondMax, typename F>
static F pickTwice(F a, F b, F c) {
  return pick<Rule, IsSecondMax>(pick<Rule, IsFirstMax>(a, b), c);
}

template <NaNRule Rule, typename F>
static F median(F a, F b, F c) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c))
    return pickTwice<Rule, false, false>(a, b, c);
  return pick<Rule, true>(pick<Rule, false>(a, b),
                          pickTwice<Rule, true, false>(a, b, c));
}

template <typename F>
static bool isInClass(Verbatim<F> number, u32 classes) {
  constexpr Format format = formatOf<F>;
  u64 magnitude = number.bits & ~format.getSignBit();
  if (format.isNaN(magnitude))
    return classes >> (magnitude & format.getQuietBit() ? 1 : 0) & 1;
  // The classes run from -inf at bit 2 to +inf at bit 9.
  unsigned fromZero = magnitude == format.getExponentMask() ? 3
                      : format.flush(magnitude)             ? 2
                                                            : magnitude != 0;
  return classes >> (number.bits == magnitude ? 6 + fromZero : 5 - fromZero) &
         1;
}

template <typename F>
static F fraction(F x) {
  F one = 1;
  F belowOne = Codec<F>::decode(Codec<F>::encode(one, false).bits - 1);
  return std::min<Host<F>>(x - std::floor(x), belowOne);
}

static i32 getExponent(f64 x) {
  return std::isfinite(x) && x != 0 ? std::ilogb(x) + 1 : 0;
}

/// The sine of `turns` whole circles, less `quarters` of one.
static f64 sine(f64 turns, f64 quarters = 0) {
  f64 rest = std::remainder(std::remainder(turns, 1) - quarters / 4, 1);
  if (std::abs(rest) > 0.25)
    rest = std::copysign(0.5, rest) - rest;
  return turns == 0 && quarters == 0 ? turns : std::sin(2 * numbers::pi * rest);
}

/// A product that is rounded, and flushed, before anything is added.
template <typename F>
static F roundProduct(F a, F b) {
  u64 bits = Codec<F>::encode(a * b, false).bits;
  return Codec<F>::decode(formatOf<F>.flush(bits));
}

static f32 multiplyLegacy(f32 a, f32 b) { return a == 0 || b == 0 ? 0 : a * b; }

static f32 dotHalves(u32 a, u32 b, f32 c) {
  return Half::fromBits(a) * Half::fromBits(b) +
         Half::fromBits(a >> 16) * Half::fromBits(b >> 16) + c;
}

//===----------------------------------------------------------------------===//
// Division
//===----------------------------------------------------------------------===//

template <typename F>
constexpr int divisionScale = sizeof(F) == 4 ? 64 : 128;

template <typename F>
static int getBiasedExponent(F x) {
  return (getBits(x) & formatOf<F>.getExponentMask()) /
         (2 * formatOf<F>.getQuietBit());
}

/// Brings `x`, which is the numerator or the denominator, into a range where
/// Newton's method is exact. The flag says that the quotient has been scaled.
template <typename F>
static Flagged<F> scaleForDivision(F x, F denominator, F numerator) {
  constexpr int scale = divisionScale<F>, hugeRatio = sizeof(F) == 4 ? 96 : 768,
                tinyExponent = sizeof(F) == 4 ? 23 : 53;
  constexpr F least = std::numeric_limits<F>::min();
  auto scaled = [&](int by, bool applies = true) {
    return applies ? std::ldexp(x, by) : x;
  };
  if (numerator == 0 || denominator == 0)
    return {std::numeric_limits<F>::quiet_NaN(), false};
  bool isDenominator = std::abs(x) == std::abs(denominator);
  bool isInverseTiny = std::abs(denominator) > 1 / least;
  bool isQuotientTiny = std::abs(numerator / denominator) < least;
  if (getBiasedExponent(numerator) - getBiasedExponent(denominator) >=
      hugeRatio)
    return {scaled(scale, isDenominator), true};
  if (std::abs(denominator) < least)
    return {scaled(scale), false};
  if (isInverseTiny)
    return {scaled(-scale, isDenominator || !isQuotientTiny), isQuotientTiny};
  if (isQuotientTiny)
    return {scaled(scale, !isDenominator), true};
  return {scaled(scale, getBiasedExponent(numerator) <= tinyExponent), false};
}

/// The last step, which takes that scale out again and rounds only once.
template <typename F>
static F finishDivision(Verbatim<F> x, Verbatim<F> y, Verbatim<F> z,
                        bool isScaled) {
  F a = Codec<F>::decode(x.bits), b = Codec<F>::decode(y.bits),
    c = Codec<F>::decode(z.bits);
  if (!isScaled)
    return std::fma(a, b, c);
  bool isInexact = false;
  auto widen = [&](F x) {
    APFloat number(x);
    number.convert(APFloat::IEEEquad(), RoundingMode::TowardZero, &isInexact);
    return number;
  };
  APFloat sum = widen(a);
  // An odd last bit stands for all that was cut off.
  if (sum.fusedMultiplyAdd(widen(b), widen(c), RoundingMode::TowardZero) &
      APFloat::opInexact)
    sum = APFloat(APFloat::IEEEquad(), sum.bitcastToAPInt() | 1);
  sum = scalbn(sum, std::abs(c) >= 1 ? divisionScale<F> : -divisionScale<F>,
               RoundingMode::TowardZero);
  sum.convert(APFloat(a).getSemantics(), RoundingMode::NearestTiesToEven,
              &isInexact);
  return sum.convertToDouble();
}

template <typename F>
static F fixUpQuotient(F quotient, F denominator, F numerator) {
  f64 ratio = f64(numerator) / denominator;
  bool isOrdinary = std::isfinite(numerator) && std::isfinite(denominator) &&
                    numerator != 0 && denominator != 0;
  // The steps give no number if the quotient is far out of range.
  F rounded = Codec<F>::decode(formatOf<F>.fromDouble(ratio));
  bool isLost =
      !std::isfinite(quotient) && (rounded == 0 || std::isinf(rounded));
  return isOrdinary && !isLost ? std::copysign(f64(quotient), ratio) : ratio;
}

/// The 53 bits of 2/pi, counted from `segment`, that matter for reducing `x`.
static f64 getReductionBits(f64 x, u32 segment) {
  constexpr unsigned precision = 1200, guardBits = 32;
  static const APInt twoOverPi = [] {
    // Machin's formula, in fixed point.
    APInt one = APInt::getOneBitSet(2 * (precision + guardBits) + 8,
                                    precision + guardBits);
    auto arctanOfInverse = [&](u64 n) {
      APInt sum(one.getBitWidth(), 0), power = one.udiv(n);
      for (u64 k = 1; !power.isZero(); k += 2, power = power.udiv(n * n))
        sum += k % 4 == 1 ? power.udiv(k) : -power.udiv(k);
      return sum;
    };
    APInt pi = arctanOfInverse(5) * 16 - arctanOfInverse(239) * 4;
    return one.shl(precision + 1).udiv(pi);
  }();
  int exponent = getBiasedExponent(x);
  int end = 53 * (1 + (segment & 31)) + std::max(exponent - 1077, 0);
  APInt bits = end <= int(precision) ? twoOverPi.lshr(precision - end)
                                     : twoOverPi.shl(end - precision);
  return std::ldexp(f64(bits.extractBitsAsZExtValue(53, 0)),
                    (exponent >= 1968 ? 128 : 0) - end);
}

// One line for each instruction reads better than the formatter's layout.
// clang-format off

template <typename F>
static void addComparisons(InstructionSet &set, StringRef type) {
  auto add = [&](StringRef names, auto function) { set.add(spell(names, type), function); };
  add("v_cmp_f_#",                                 [](F a, F b) { return false; });
  add("v_cmp_t_# v_cmp_tru_#",                     [](F a, F b) { return true; });
  add("v_cmp_eq_# s_cmp_eq_#",                     [](F a, F b) { return a == b; });
  add("v_cmp_lt_# s_cmp_lt_#",                     [](F a, F b) { return a < b; });
  add("v_cmp_le_# s_cmp_le_#",                     [](F a, F b) { return a <= b; });
  add("v_cmp_gt_# s_cmp_gt_#",                     [](F a, F b) { return a > b; });
  add("v_cmp_ge_# s_cmp_ge_#",                     [](F a, F b) { return a >= b; });
  add("v_cmp_lg_# s_cmp_lg_#",                     [](F a, F b) { return a < b || a > b; });
  add("v_cmp_o_# s_cmp_o_#",                       [](F a, F b) { return !std::isnan(a) && !std::isnan(b); });
  add("v_cmp_u_# s_cmp_u_#",                       [](F a, F b) { return std::isnan(a) || std::isnan(b); });
  add("v_cmp_neq_# s_cmp_neq_#",                   [](F a, F b) { return !(a == b); });
  add("v_cmp_nlt_# s_cmp_nlt_#",                   [](F a, F b) { return !(a < b); });
  add("v_cmp_nle_# s_cmp_nle_#",                   [](F a, F b) { return !(a <= b); });
  add("v_cmp_ngt_# s_cmp_ngt_#",                   [](F a, F b) { return !(a > b); });
  add("v_cmp_nge_# s_cmp_nge_#",                   [](F a, F b) { return !(a >= b); });
  add("v_cmp_nlg_# s_cmp_nlg_#",                   [](F a, F b) { return !(a < b || a > b); });
  add("v_cmp_class_#",                             isInClass<F>);
}

template <typename F>
static void addExtrema(InstructionSet &set, StringRef type) {
  auto add = [&](StringRef names, auto function) { set.add(spell(names, type), function); };
  add("v_min_# v_pk_min_# s_min_#",                pick<IgnoredIfQuiet, false, F>);
  add("v_max_# v_pk_max_# s_max_#",                pick<IgnoredIfQuiet, true, F>);
  add("v_min3_#",                                  pickTwice<IgnoredIfQuiet, false, false, F>);
  add("v_max3_#",                                  pickTwice<IgnoredIfQuiet, true, true, F>);
  add("v_minmax_#",                                pickTwice<IgnoredIfQuiet, false, true, F>);
  add("v_maxmin_#",                                pickTwice<IgnoredIfQuiet, true, false, F>);
  add("v_med3_#",                                  median<IgnoredIfQuiet, F>);
  add("v_min_num_# v_pk_min_num_# s_min_num_#",    pick<Ignored, false, F>);
  add("v_max_num_# v_pk_max_num_# s_max_num_#",    pick<Ignored, true, F>);
  add("v_min3_num_#",                              pickTwice<Ignored, false, false, F>);
  add("v_max3_num_#",                              pickTwice<Ignored, true, true, F>);
  add("v_minmax_num_#",                            pickTwice<Ignored, false, true, F>);
  add("v_maxmin_num_#",                            pickTwice<Ignored, true, false, F>);
  add("v_med3_num_#",                              median<Ignored, F>);
  add("v_minimum_# v_pk_minimum_# s_minimum_#",    pick<Propagated, false, F>);
  add("v_maximum_# v_pk_maximum_# s_maximum_#",    pick<Propagated, true, F>);
  add("v_minimum3_# v_pk_minimum3_#",              pickTwice<Propagated, false, false, F>);
  add("v_maximum3_# v_pk_maximum3_#",              pickTwice<Propagated, true, true, F>);
  add("v_minimummaximum_#",                        pickTwice<Propagated, false, true, F>);
  add("v_maximumminimum_#",                        pickTwice<Propagated, true, false, F>);
}

/// `N` is the type of an exponent.
template <typename F, typename N>
static void addArithmetic(InstructionSet &set, StringRef type) {
  auto add = [&](StringRef names, auto function) { set.add(spell(names, type), function); };
  add("v_add_# v_pk_add_# s_add_#",                [](F a, F b) -> F { return a + b; });
  add("v_sub_# s_sub_#",                           [](F a, F b) -> F { return a - b; });
  add("v_subrev_#",                                [](F a, F b) -> F { return b - a; });
  add("v_mul_# v_pk_mul_# s_mul_#",                [](F a, F b) -> F { return a * b; });
  add("v_fma_# v_fma_legacy_# v_fmac_# v_fmaak_# v_fmamk_# v_pk_fma_# v_pk_fmac_# s_fmac_# s_fmaak_# s_fmamk_#",
                                                   [](F a, F b, F c) -> F { return std::fma(Host<F>(a), Host<F>(b), Host<F>(c)); });
  add("v_floor_# s_floor_#",                       [](F a) -> F { return std::floor(a); });
  add("v_ceil_# s_ceil_#",                         [](F a) -> F { return std::ceil(a); });
  add("v_trunc_# s_trunc_#",                       [](F a) -> F { return std::trunc(a); });
  add("v_rndne_# s_rndne_#",                       [](F a) -> F { return std::isfinite(a) ? std::copysign(a - std::remainder(a, 1), a) : f64(a); });
  add("v_fract_#",                                 fraction<F>);
  add("v_ldexp_#",                                 [](F a, N n) -> F { return std::ldexp(Host<F>(a), n); });
  add("v_frexp_mant_#",                            [](F a) -> F { return std::ldexp(Host<F>(a), -getExponent(a)); });
  add("v_frexp_exp_i32_# v_frexp_exp_i16_#",       [](F a) -> N { return getExponent(a); });
  add("v_div_fixup_# v_div_fixup_legacy_#",        fixUpQuotient<F>);
}

template <typename F>
static void addFlushing(InstructionSet &set, StringRef type) {
  auto add = [&](StringRef names, auto function) { set.add(spell(names, type), function).alwaysFlushes = true; };
  add("v_mad_# v_mac_# v_madak_# v_madmk_# v_mad_legacy_#", [](F a, F b, F c) -> F { return roundProduct(a, b) + c; });
  add("v_rcp_# v_rcp_iflag_# v_s_rcp_#",           [](F a) -> F { return 1 / a; });
  add("v_sqrt_# v_s_sqrt_#",                       [](F a) -> F { return std::sqrt(a); });
  add("v_rsq_# v_s_rsq_#",                         [](F a) -> F { return 1 / std::sqrt(f64(a)); });
  add("v_exp_# v_s_exp_#",                         [](F a) -> F { return std::exp2(f64(a)); });
  add("v_log_# v_s_log_#",                         [](F a) -> F { return std::log2(f64(a)); });
  add("v_sin_#",                                   [](F a) -> F { return sine(a); });
  add("v_cos_#",                                   [](F a) -> F { return sine(a, -1); });
}

static void addOthers(InstructionSet &set) {
  set.add("v_mul_legacy_f32 v_mul_dx9_zero_f32",   multiplyLegacy);
  set.add("v_mad_legacy_f32 v_mac_legacy_f32",     [](f32 a, f32 b, f32 c) { return multiplyLegacy(a, b) + c; }).alwaysFlushes = true;
  set.add("v_fma_legacy_f32 v_fmac_legacy_f32 v_fma_dx9_zero_f32 v_fmac_dx9_zero_f32",
                                                   [](f32 a, f32 b, f32 c) { return a == 0 || b == 0 ? c : std::fma(a, b, c); });
  set.add("v_fma_mix_f32",                         [](f32 a, f32 b, f32 c) { return std::fma(a, b, c); });
  set.add("v_fma_mixlo_f16 v_fma_mixhi_f16",       [](f32 a, f32 b, f32 c) -> f16 { return std::fma(a, b, c); });
  set.add("v_mad_mix_f32",                         [](f32 a, f32 b, f32 c) { return roundProduct(a, b) + c; }).alwaysFlushes = true;
  set.add("v_mad_mixlo_f16 v_mad_mixhi_f16",       [](f32 a, f32 b, f32 c) -> f16 { return roundProduct(a, b) + c; }).alwaysFlushes = true;
  set.add("v_dot2_f32_f16 v_dot2c_f32_f16 v_dot2acc_f32_f16", dotHalves);
  set.add("v_trig_preop_f64",                      getReductionBits);
  set.add("v_div_scale_f32",                       scaleForDivision<f32>);
  set.add("v_div_scale_f64",                       scaleForDivision<f64>);
  set.add("v_div_fmas_f32",                        finishDivision<f32>);
  set.add("v_div_fmas_f64",                        finishDivision<f64>);
}

// clang-format on

template <typename F, typename N>
static void addFamilies(InstructionSet &set, StringRef type) {
  addComparisons<F>(set, type);
  addExtrema<F>(set, type);
  addArithmetic<F, N>(set, type);
  addFlushing<F>(set, type);
}

void gisel::execute::addFloatArithmetic(InstructionSet &set) {
  addFamilies<f16, i16>(set, "f16");
  addFamilies<f32, i32>(set, "f32");
  addFamilies<f64, i32>(set, "f64");
  // These come last: the legacy forms of f32 are not those of f16.
  addOthers(set);
}
