//===- Meaning.cpp - Floats as bit patterns -------------------------------===//

#include "mlir-gisel/execute/Meaning.h"
#include "llvm/ADT/APFloat.h"

#include <cfenv>
#include <cmath>

using namespace llvm;
using namespace gisel::execute;

/// How far the fraction of a half lies from that of a double.
constexpr unsigned fractionShift = 42;

Half Half::fromBits(u16 bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  // A conversion would quiet a signalling NaN.
  if (exponent == 31)
    return bit_cast<f64>(u64(bits >> 15) << 63 | u64(0x7ff) << 52 |
                         u64(fraction) << fractionShift);
  double magnitude = exponent ? std::ldexp(1024 + fraction, exponent - 25)
                              : std::ldexp(fraction, -24);
  return bits >> 15 ? -magnitude : magnitude;
}

static RoundingMode getHostRounding() {
  switch (std::fegetround()) {
  case FE_UPWARD:
    return RoundingMode::TowardPositive;
  case FE_DOWNWARD:
    return RoundingMode::TowardNegative;
  case FE_TOWARDZERO:
    return RoundingMode::TowardZero;
  default:
    return RoundingMode::NearestTiesToEven;
  }
}

u16 Half::toBits(RoundingMode mode) const {
  APFloat number(value);
  bool isInexact = false;
  number.convert(APFloat::IEEEhalf(),
                 mode == RoundingMode::Dynamic ? getHostRounding() : mode,
                 &isInexact);
  return number.bitcastToAPInt().getZExtValue();
}

double Format::toDouble(u64 pattern) const {
  return bits == 16   ? Codec<f16>::decode(pattern).value
         : bits == 32 ? Codec<f32>::decode(pattern)
                      : Codec<f64>::decode(pattern);
}

u64 Format::fromDouble(double value) const {
  return bits == 16   ? Half(value).toBits()
         : bits == 32 ? bit_cast<u32>(f32(value))
                      : bit_cast<u64>(value);
}

u64 Format::getQuietBit() const {
  return u64(1) << (bits == 16 ? 9 : bits == 32 ? 22 : 51);
}
