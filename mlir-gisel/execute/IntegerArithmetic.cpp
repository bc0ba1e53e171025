//===- IntegerArithmetic.cpp - The meanings of integer instructions -------===//

#include "mlir-gisel/execute/InstructionSet.h"

using namespace llvm;
using namespace gisel::execute;

template <typename T>
constexpr unsigned widthOf = 8 * sizeof(T);

/// Most scalar instructions set SCC if their result is not zero.
template <typename T>
static Flagged<T> tested(T value) {
  return {value, value != 0};
}

/// The hardware reads only the low bits of a shift amount.
template <typename T>
static T shiftLeft(T value, u32 amount) {
  return u64(value) << amount % widthOf<T>;
}
template <typename T>
static T shiftRight(T value, u32 amount) {
  return value >> amount % widthOf<T>;
}

template <typename T>
static T extractField(T value, u32 offset, u32 width) {
  value = shiftRight(value, offset);
  if (width == 0 || width >= widthOf<T>)
    return width ? value : 0;
  return shiftRight(shiftLeft(value, -width), -width);
}

template <typename T>
static i32 findFirstFromTop(T bits) {
  return bits ? countl_zero(bits) : -1;
}
template <typename T>
static i32 findFirstFromBottom(T bits) {
  return bits ? countr_zero(bits) : -1;
}

static i64 signed24(u32 word) { return SignExtend64<24>(word); }
static i64 unsigned24(u32 word) { return word & 0xffffff; }

static u32 permuteBytes(u32 high, u32 low, u32 selectors) {
  u64 bytes = Make_64(high, low);
  u32 result = 0;
  for (unsigned at = 0; at < 32; at += 8) {
    u8 selector = selectors >> at;
    u8 byte = selector < 8    ? bytes >> 8 * selector
              : selector < 12 ? -(bytes >> (16 * (selector - 8) + 15) & 1)
                              : -u64(selector > 12);
    result |= u32(byte) << at;
  }
  return result;
}

/// The sum of `combine` on each pair of lanes of `Width` bits.
template <unsigned Width, bool IsSigned, typename Combine>
static i64 sumLanes(u32 a, u32 b, Combine combine) {
  using Word = std::conditional_t<IsSigned, i32, u32>;
  i64 sum = 0;
  for (unsigned at = 0; at < 32; at += Width)
    sum += combine(i64(extractField<Word>(a, at, Width)),
                   i64(extractField<Word>(b, at, Width)));
  return sum;
}

template <unsigned Width, typename T>
static Exact<T> dot(u32 a, u32 b, T c) {
  return sumLanes<Width, std::is_signed_v<T>>(a, b, std::multiplies()) + c;
}

static i64 distance(i64 a, i64 b) { return std::abs(a - b); }

// One line for each instruction reads better than the formatter's layout.
// clang-format off

template <typename T>
static void addOrderings(InstructionSet &set, StringRef type) {
  auto add = [&](StringRef names, auto function) { set.add(spell(names, type), function); };
  add("v_cmp_f_#",                                 [](T a, T b) { return false; });
  add("v_cmp_t_#",                                 [](T a, T b) { return true; });
  add("v_cmp_eq_# s_cmp_eq_#",                     [](T a, T b) { return a == b; });
  add("v_cmp_ne_# s_cmp_lg_#",                     [](T a, T b) { return a != b; });
  add("v_cmp_lt_# s_cmp_lt_#",                     [](T a, T b) { return a < b; });
  add("v_cmp_le_# s_cmp_le_#",                     [](T a, T b) { return a <= b; });
  add("v_cmp_gt_# s_cmp_gt_#",                     [](T a, T b) { return a > b; });
  add("v_cmp_ge_# s_cmp_ge_#",                     [](T a, T b) { return a >= b; });
  add("v_min_# v_pk_min_#",                        [](T a, T b) { return std::min(a, b); });
  add("v_max_# v_pk_max_#",                        [](T a, T b) { return std::max(a, b); });
  add("v_min3_#",                                  [](T a, T b, T c) { return std::min({a, b, c}); });
  add("v_max3_#",                                  [](T a, T b, T c) { return std::max({a, b, c}); });
  add("v_med3_#",                                  [](T a, T b, T c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); });
  add("v_minmax_#",                                [](T a, T b, T c) { return std::max(std::min(a, b), c); });
  add("v_maxmin_#",                                [](T a, T b, T c) { return std::min(std::max(a, b), c); });
}

/// `K` is the 16-bit constant of the forms that have one.
template <typename T, typename K>
static void addScalarOrderings(InstructionSet &set, StringRef type) {
  auto add = [&](StringRef names, auto function) { set.add(spell(names, type), function); };
  add("s_cmpk_eq_#",                               [](T a, K b) { return a == b; });
  add("s_cmpk_lg_#",                               [](T a, K b) { return a != b; });
  add("s_cmpk_lt_#",                               [](T a, K b) { return a < b; });
  add("s_cmpk_le_#",                               [](T a, K b) { return a <= b; });
  add("s_cmpk_gt_#",                               [](T a, K b) { return a > b; });
  add("s_cmpk_ge_#",                               [](T a, K b) { return a >= b; });
  add("s_min_#",                                   [](T a, T b) { return Flagged<T>{std::min(a, b), a < b}; });
  add("s_max_#",                                   [](T a, T b) { return Flagged<T>{std::max(a, b), a >= b}; });
}

template <typename T>
static void addScalarLogic(InstructionSet &set, StringRef width) {
  using S = std::make_signed_t<T>;
  auto add = [&](StringRef names, auto function) { set.add(spell(names, width), function); };
  add("s_mov_b#",                                  [](T a) { return a; });
  add("s_cmov_b#",                                 [](T a, T old, bool scc) { return scc ? a : old; });
  add("s_cselect_b#",                              [](T a, T b, bool scc) { return scc ? a : b; });
  add("s_not_b#",                                  [](T a) { return tested(~a); });
  add("s_and_b#",                                  [](T a, T b) { return tested(a & b); });
  add("s_or_b#",                                   [](T a, T b) { return tested(a | b); });
  add("s_xor_b#",                                  [](T a, T b) { return tested(a ^ b); });
  add("s_nand_b#",                                 [](T a, T b) { return tested(~(a & b)); });
  add("s_nor_b#",                                  [](T a, T b) { return tested(~(a | b)); });
  add("s_xnor_b#",                                 [](T a, T b) { return tested(~(a ^ b)); });
  add("s_andn2_b# s_and_not1_b#",                  [](T a, T b) { return tested(a & ~b); });
  add("s_orn2_b# s_or_not1_b#",                    [](T a, T b) { return tested(a | ~b); });
  add("s_lshl_b#",                                 [](T a, u32 n) { return tested(shiftLeft(a, n)); });
  add("s_lshr_b#",                                 [](T a, u32 n) { return tested(shiftRight(a, n)); });
  add("s_ashr_i#",                                 [](S a, u32 n) { return tested(shiftRight(a, n)); });
  add("s_bfe_u#",                                  [](T a, u32 field) { return tested(extractField(a, field, field >> 16 & 127)); });
  add("s_bfe_i#",                                  [](S a, u32 field) { return tested(extractField(a, field, field >> 16 & 127)); });
  add("s_bfm_b# v_bfm_b#",                         [](u32 size, u32 n) { return shiftLeft(shiftLeft(T(1), size) - 1, n); });
  add("s_brev_b# v_bfrev_b#",                      [](T a) { return reverseBits(a); });
  add("s_bcnt0_i32_b#",                            [](T a) { return tested(popcount(~a)); });
  add("s_bcnt1_i32_b#",                            [](T a) { return tested(popcount(a)); });
  add("s_ff0_i32_b#",                              [](T a) { return findFirstFromBottom(~a); });
  add("s_ff1_i32_b# s_ctz_i32_b# v_ffbl_b# v_ctz_i32_b#",   [](T a) { return findFirstFromBottom(a); });
  add("s_flbit_i32_b# s_clz_i32_u# v_ffbh_u# v_clz_i32_u#", [](T a) { return findFirstFromTop(a); });
  add("s_bitcmp0_b#",                              [](T a, u32 n) { return (shiftRight(a, n) & 1) == 0; });
  add("s_bitcmp1_b#",                              [](T a, u32 n) { return (shiftRight(a, n) & 1) == 1; });
  add("s_bitset0_b#",                              [](u32 n, T old) { return old & ~shiftLeft(T(1), n); });
  add("s_bitset1_b#",                              [](u32 n, T old) { return old | shiftLeft(T(1), n); });
}

static void addScalarSums(InstructionSet &set) {
  set.add("s_movk_i32 s_sext_i32_i16",             [](i16 k) -> i32 { return k; });
  set.add("s_sext_i32_i8",                         [](i8 a) -> i32 { return a; });
  set.add("s_cmovk_i32",                           [](i16 k, i32 old, bool scc) -> i32 { return scc ? k : old; });
  set.add("s_add_u32 s_add_co_u32",                [](u32 a, u32 b) -> Carrying<u32> { return i64(a) + b; });
  set.add("s_sub_u32 s_sub_co_u32",                [](u32 a, u32 b) -> Carrying<u32> { return i64(a) - b; });
  set.add("s_add_i32 s_add_co_i32",                [](i32 a, i32 b) -> Carrying<i32> { return i64(a) + b; });
  set.add("s_sub_i32 s_sub_co_i32",                [](i32 a, i32 b) -> Carrying<i32> { return i64(a) - b; });
  set.add("s_addk_i32 s_addk_co_i32",              [](i16 k, i32 old) -> Carrying<i32> { return i64(old) + k; });
  set.add("s_addc_u32 s_add_co_ci_u32",            [](u32 a, u32 b, bool c) -> Carrying<u32> { return i64(a) + b + c; });
  set.add("s_subb_u32 s_sub_co_ci_u32",            [](u32 a, u32 b, bool c) -> Carrying<u32> { return i64(a) - b - c; });
  set.add("s_lshl1_add_u32",                       [](u32 a, u32 b) -> Carrying<u32> { return i64(a) * 2 + b; });
  set.add("s_lshl2_add_u32",                       [](u32 a, u32 b) -> Carrying<u32> { return i64(a) * 4 + b; });
  set.add("s_lshl3_add_u32",                       [](u32 a, u32 b) -> Carrying<u32> { return i64(a) * 8 + b; });
  set.add("s_lshl4_add_u32",                       [](u32 a, u32 b) -> Carrying<u32> { return i64(a) * 16 + b; });
  set.add("s_add_nc_u64",                          [](u64 a, u64 b) { return a + b; });
  set.add("s_sub_nc_u64",                          [](u64 a, u64 b) { return a - b; });
  set.add("s_mul_u64",                             [](u64 a, u64 b) { return a * b; });
  set.add("s_mulk_i32",                            [](i16 k, u32 old) { return old * k; });
  set.add("s_abs_i32",                             [](i32 a) { return tested<u32>(distance(a, 0)); });
  set.add("s_absdiff_i32",                         [](u32 a, u32 b) { return tested<u32>(distance(i32(a - b), 0)); });
  set.add("s_pack_ll_b32_b16",                     [](u32 a, u32 b) { return (a & 0xffff) | b << 16; });
  set.add("s_pack_lh_b32_b16",                     [](u32 a, u32 b) { return (a & 0xffff) | (b & 0xffff0000); });
  set.add("s_pack_hl_b32_b16",                     [](u32 a, u32 b) { return a >> 16 | b << 16; });
  set.add("s_pack_hh_b32_b16",                     [](u32 a, u32 b) { return a >> 16 | (b & 0xffff0000); });
}

template <typename T>
static void addVectorLogic(InstructionSet &set, StringRef width) {
  using S = std::make_signed_t<T>;
  auto add = [&](StringRef names, auto function) { set.add(spell(names, width), function); };
  add("v_mov_b# v_accvgpr_read_b# v_accvgpr_write_b# v_accvgpr_mov_b#", [](T a) { return a; });
  add("v_cndmask_b#",                              [](T a, T b, bool c) { return c ? b : a; });
  add("v_not_b#",                                  [](T a) -> T { return ~a; });
  add("v_and_b#",                                  [](T a, T b) -> T { return a & b; });
  add("v_or_b#",                                   [](T a, T b) -> T { return a | b; });
  add("v_xor_b#",                                  [](T a, T b) -> T { return a ^ b; });
  add("v_xnor_b#",                                 [](T a, T b) -> T { return ~(a ^ b); });
  add("v_lshlrev_b# v_pk_lshlrev_b#",              [](u16 n, T a) { return shiftLeft(a, n); });
  add("v_lshrrev_b# v_pk_lshrrev_b#",              [](u16 n, T a) { return shiftRight(a, n); });
  add("v_ashrrev_i# v_pk_ashrrev_i#",              [](u16 n, S a) { return shiftRight(a, n); });
}

template <typename T>
static void addVectorSums(InstructionSet &set, StringRef type) {
  auto add = [&](StringRef names, auto function) { set.add(spell(names, type), function); };
  add("v_add_# v_add_nc_# v_pk_add_#",             [](T a, T b) -> Exact<T> { return i64(a) + b; });
  add("v_sub_# v_sub_nc_# v_pk_sub_#",             [](T a, T b) -> Exact<T> { return i64(a) - b; });
  add("v_subrev_# v_subrev_nc_#",                  [](T a, T b) -> Exact<T> { return i64(b) - a; });
}

static void addCarries(InstructionSet &set) {
  set.add("v_add_co_u32",                          [](u32 a, u32 b) -> Carrying<u32> { return i64(a) + b; });
  set.add("v_sub_co_u32",                          [](u32 a, u32 b) -> Carrying<u32> { return i64(a) - b; });
  set.add("v_subrev_co_u32",                       [](u32 a, u32 b) -> Carrying<u32> { return i64(b) - a; });
  set.add("v_addc_co_u32 v_add_co_ci_u32",         [](u32 a, u32 b, bool c) -> Carrying<u32> { return i64(a) + b + c; });
  set.add("v_subb_co_u32 v_sub_co_ci_u32",         [](u32 a, u32 b, bool c) -> Carrying<u32> { return i64(a) - b - c; });
  set.add("v_subbrev_co_u32 v_subrev_co_ci_u32",   [](u32 a, u32 b, bool c) -> Carrying<u32> { return i64(b) - a - c; });
}

static void addProducts(InstructionSet &set) {
  set.add("v_mul_lo_u16 v_pk_mul_lo_u16",          [](u16 a, u16 b) -> u16 { return u32(a) * b; });
  set.add("v_mul_lo_u32 s_mul_i32",                [](u32 a, u32 b) { return a * b; });
  set.add("v_mul_hi_u32 s_mul_hi_u32",             [](u32 a, u32 b) { return Hi_32(u64(a) * b); });
  set.add("v_mul_hi_i32 s_mul_hi_i32",             [](i32 a, i32 b) { return Hi_32(i64(a) * b); });
  set.add("v_mul_u32_u24",                         [](u32 a, u32 b) -> Exact<u32> { return unsigned24(a) * unsigned24(b); });
  set.add("v_mul_i32_i24",                         [](u32 a, u32 b) -> Exact<i32> { return signed24(a) * signed24(b); });
  set.add("v_mul_hi_u32_u24",                      [](u32 a, u32 b) { return Hi_32(unsigned24(a) * unsigned24(b)); });
  set.add("v_mul_hi_i32_i24",                      [](u32 a, u32 b) { return Hi_32(signed24(a) * signed24(b)); });
  set.add("v_mad_u32_u24",                         [](u32 a, u32 b, u32 c) -> Exact<u32> { return unsigned24(a) * unsigned24(b) + c; });
  set.add("v_mad_i32_i24",                         [](u32 a, u32 b, i32 c) -> Exact<i32> { return signed24(a) * signed24(b) + c; });
  set.add("v_mad_u16 v_mad_legacy_u16 v_pk_mad_u16", [](u16 a, u16 b, u16 c) -> Exact<u16> { return i64(a) * b + c; });
  set.add("v_mad_i16 v_mad_legacy_i16 v_pk_mad_i16", [](i16 a, i16 b, i16 c) -> Exact<i16> { return i64(a) * b + c; });
  set.add("v_mad_u32_u16",                         [](u16 a, u16 b, u32 c) -> Exact<u32> { return i64(a) * b + c; });
  set.add("v_mad_i32_i16",                         [](i16 a, i16 b, i32 c) -> Exact<i32> { return i64(a) * b + c; });
  // The flag is bit 64 of the sum.
  set.add("v_mad_u64_u32 v_mad_co_u64_u32",        [](u32 a, u32 b, u64 c) { return Flagged<u64>{u64(a) * b + c, u64(a) * b + c < c}; });
  set.add("v_mad_i64_i32 v_mad_co_i64_i32",        [](i32 a, i32 b, i64 c) { return Flagged<u64>{i64(a) * b + u64(c), c < -(i64(a) * b)}; });
  set.add("v_dot2_u32_u16",                        dot<16, u32>);
  set.add("v_dot2_i32_i16 v_dot2c_i32_i16",        dot<16, i32>);
  set.add("v_dot4_u32_u8",                         dot<8, u32>);
  set.add("v_dot4_i32_i8 v_dot4c_i32_i8",          dot<8, i32>);
  set.add("v_dot8_u32_u4",                         dot<4, u32>);
  set.add("v_dot8_i32_i4 v_dot8c_i32_i4",          dot<4, i32>);
}

static void addCombinations(InstructionSet &set) {
  set.add("v_add3_u32",                            [](u32 a, u32 b, u32 c) { return a + b + c; });
  set.add("v_or3_b32",                             [](u32 a, u32 b, u32 c) { return a | b | c; });
  set.add("v_xor3_b32",                            [](u32 a, u32 b, u32 c) { return a ^ b ^ c; });
  set.add("v_and_or_b32",                          [](u32 a, u32 b, u32 c) { return (a & b) | c; });
  set.add("v_xad_u32",                             [](u32 a, u32 b, u32 c) { return (a ^ b) + c; });
  set.add("v_lshl_add_u32",                        [](u32 a, u32 n, u32 c) { return shiftLeft(a, n) + c; });
  set.add("v_lshl_add_u64",                        [](u64 a, u32 n, u64 c) { return shiftLeft(a, n & 7) + c; });
  set.add("v_add_lshl_u32",                        [](u32 a, u32 b, u32 n) { return shiftLeft(a + b, n); });
  set.add("v_lshl_or_b32",                         [](u32 a, u32 n, u32 c) { return shiftLeft(a, n) | c; });
  set.add("v_bfi_b32",                             [](u32 mask, u32 a, u32 b) { return (mask & a) | (~mask & b); });
  set.add("v_bfe_u32",                             [](u32 a, u32 n, u32 size) { return extractField(a, n, size & 31); });
  set.add("v_bfe_i32",                             [](i32 a, u32 n, u32 size) { return extractField(a, n, size & 31); });
  set.add("v_alignbit_b32",                        [](u32 a, u32 b, u32 n) { return Lo_32(Make_64(a, b) >> (n & 31)); });
  set.add("v_alignbyte_b32",                       [](u32 a, u32 b, u32 n) { return Lo_32(Make_64(a, b) >> 8 * (n & 3)); });
  set.add("v_perm_b32",                            permuteBytes);
  set.add("v_bcnt_u32_b32",                        [](u32 a, u32 b) { return popcount(a) + b; });
  set.add("v_ffbh_i32 v_cls_i32 s_flbit_i32 s_cls_i32", [](i32 a) { return findFirstFromTop<u32>(a < 0 ? ~a : a); });
  set.add("s_flbit_i32_i64 s_cls_i32_i64",         [](i64 a) { return findFirstFromTop<u64>(a < 0 ? ~a : a); });
  set.add("v_sad_u8",                              [](u32 a, u32 b, u32 c) -> Exact<u32> { return sumLanes<8, false>(a, b, distance) + c; });
  set.add("v_sad_u16",                             [](u32 a, u32 b, u32 c) -> Exact<u32> { return sumLanes<16, false>(a, b, distance) + c; });
  set.add("v_sad_u32",                             [](u32 a, u32 b, u32 c) -> Exact<u32> { return distance(a, b) + c; });
}

// clang-format on

void gisel::execute::addIntegerArithmetic(InstructionSet &set) {
  addOrderings<u16>(set, "u16");
  addOrderings<i16>(set, "i16");
  addOrderings<u32>(set, "u32");
  addOrderings<i32>(set, "i32");
  addOrderings<u64>(set, "u64");
  addOrderings<i64>(set, "i64");
  addScalarOrderings<u32, u16>(set, "u32");
  addScalarOrderings<i32, i16>(set, "i32");
  addScalarLogic<u32>(set, "32");
  addScalarLogic<u64>(set, "64");
  addScalarSums(set);
  addVectorLogic<u16>(set, "16");
  addVectorLogic<u32>(set, "32");
  addVectorLogic<u64>(set, "64");
  addVectorSums<u16>(set, "u16");
  addVectorSums<i16>(set, "i16");
  addVectorSums<u32>(set, "u32");
  addVectorSums<i32>(set, "i32");
  addCarries(set);
  addProducts(set);
  addCombinations(set);
}
