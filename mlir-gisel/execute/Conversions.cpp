//===- Conversions.cpp - The meanings of conversions ----------------------===//

#include "mlir-gisel/execute/InstructionSet.h"

#include <cmath>

using namespace llvm;
using namespace gisel::execute;

/// Rounds toward zero and saturates. A NaN gives zero.
template <typename T>
static T toInteger(f64 x) {
  return std::isnan(x) ? 0
                       : std::clamp<f64>(x, std::numeric_limits<T>::min(),
                                         std::numeric_limits<T>::max());
}

static u32 pack(u16 low, u16 high) { return low | u32(high) << 16; }

static u16 truncateToHalf(f32 x) {
  return Half(x).toBits(RoundingMode::TowardZero);
}

static u16 roundToBFloat(f32 x) {
  u32 bits = bit_cast<u32>(x);
  return std::isnan(x) ? bits >> 16 | 0x40
                       : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

template <typename T>
static T toNormalized(f64 x) {
  return toInteger<T>(
      std::nearbyint(std::clamp(x, -1.0, 1.0) * std::numeric_limits<T>::max()));
}

static u32 insertByte(u32 word, u8 byte, u32 place) {
  unsigned shift = 8 * (place & 3);
  return (word & ~(0xffU << shift)) | u32(byte) << shift;
}

// One line for each instruction reads better than the formatter's layout.
// clang-format off

void gisel::execute::addConversions(InstructionSet &set) {
  set.add("v_cvt_f32_f16 s_cvt_f32_f16",           [](f16 a) -> f32 { return a; });
  set.add("s_cvt_hi_f32_f16",                      [](u32 a) -> f32 { return Half::fromBits(a >> 16); });
  set.add("v_cvt_f16_f32 s_cvt_f16_f32",           [](f32 a) -> f16 { return a; });
  set.add("v_cvt_f32_f64",                         [](f64 a) -> f32 { return a; });
  set.add("v_cvt_f64_f32",                         [](f32 a) -> f64 { return a; });
  set.add("v_cvt_f32_bf16",                        [](u16 a) { return pack(0, a); });

  set.add("v_cvt_f16_i16",                         [](i16 a) -> f16 { return a; });
  set.add("v_cvt_f16_u16",                         [](u16 a) -> f16 { return a; });
  set.add("v_cvt_f32_i32 s_cvt_f32_i32",           [](i32 a) -> f32 { return a; });
  set.add("v_cvt_f32_u32 s_cvt_f32_u32",           [](u32 a) -> f32 { return a; });
  set.add("v_cvt_f64_i32",                         [](i32 a) -> f64 { return a; });
  set.add("v_cvt_f64_u32",                         [](u32 a) -> f64 { return a; });
  set.add("v_cvt_f32_ubyte0",                      [](u32 a) -> f32 { return u8(a); });
  set.add("v_cvt_f32_ubyte1",                      [](u32 a) -> f32 { return u8(a >> 8); });
  set.add("v_cvt_f32_ubyte2",                      [](u32 a) -> f32 { return u8(a >> 16); });
  set.add("v_cvt_f32_ubyte3",                      [](u32 a) -> f32 { return u8(a >> 24); });

  set.add("v_cvt_i16_f16",                         [](f16 a) { return toInteger<i16>(a); });
  set.add("v_cvt_u16_f16",                         [](f16 a) { return toInteger<u16>(a); });
  set.add("v_cvt_i32_f32 s_cvt_i32_f32",           [](f32 a) { return toInteger<i32>(a); });
  set.add("v_cvt_u32_f32 s_cvt_u32_f32",           [](f32 a) { return toInteger<u32>(a); });
  set.add("v_cvt_i32_f64",                         [](f64 a) { return toInteger<i32>(a); });
  set.add("v_cvt_u32_f64",                         [](f64 a) { return toInteger<u32>(a); });
  set.add("v_cvt_flr_i32_f32 v_cvt_floor_i32_f32", [](f32 a) { return toInteger<i32>(std::floor(a)); });
  set.add("v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32", [](f32 a) { return toInteger<i32>(std::floor(a + 0.5)); });
  set.add("v_cvt_i32_i16",                         [](i16 a) -> i32 { return a; });
  set.add("v_cvt_u32_u16",                         [](u16 a) -> u32 { return a; });

  set.add("v_pack_b32_f16",                        [](f16 a, f16 b) { return pack(a.toBits(), b.toBits()); });
  set.add("v_cvt_pk_f16_f32",                      [](f32 a, f32 b) { return pack(Half(a).toBits(), Half(b).toBits()); });
  set.add("v_cvt_pk_bf16_f32",                     [](f32 a, f32 b) { return pack(roundToBFloat(a), roundToBFloat(b)); });
  set.add("v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32 s_cvt_pk_rtz_f16_f32",
                                                   [](f32 a, f32 b) { return pack(truncateToHalf(a), truncateToHalf(b)); });
  set.add("v_cvt_pknorm_i16_f32 v_cvt_pk_norm_i16_f32", [](f32 a, f32 b) { return pack(toNormalized<i16>(a), toNormalized<i16>(b)); });
  set.add("v_cvt_pknorm_u16_f32 v_cvt_pk_norm_u16_f32", [](f32 a, f32 b) { return pack(toNormalized<u16>(a), toNormalized<u16>(b)); });
  set.add("v_cvt_pk_i16_i32",                      [](i32 a, i32 b) { return pack(toInteger<i16>(a), toInteger<i16>(b)); });
  set.add("v_cvt_pk_u16_u32",                      [](u32 a, u32 b) { return pack(toInteger<u16>(a), toInteger<u16>(b)); });
  set.add("v_cvt_pk_i16_f32",                      [](f32 a, f32 b) { return pack(toInteger<i16>(a), toInteger<i16>(b)); });
  set.add("v_cvt_pk_u16_f32",                      [](f32 a, f32 b) { return pack(toInteger<u16>(a), toInteger<u16>(b)); });
  set.add("v_cvt_pk_u8_f32",                       [](f32 a, u32 place, u32 c) { return insertByte(c, toInteger<u8>(a), place); });
  set.add("v_sat_pk_u8_i16",                       [](u32 a) -> u16 { return toInteger<u8>(i16(a)) | toInteger<u8>(i16(a >> 16)) << 8; });
}

// clang-format on
