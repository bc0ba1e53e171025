//===- Meaning.h - What an instruction computes in one lane -----*- C++ -*-===//
//
// A meaning is written as a C++ function, whose signature gives the types of
// the instruction's operands:
//
//   set.add("v_mul_hi_u32", [](u32 a, u32 b) { return Hi_32(u64(a) * b); });
//
// A `bool` is the lane's bit of a mask, or SCC in a scalar instruction. If the
// instruction does not name it, it is VCC or SCC. Any other source that it does
// not name is the old value of its destination.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_EXECUTE_MEANING_H
#define GISEL_MLIR_GISEL_EXECUTE_MEANING_H

#include "mlir-gisel/execute/Memory.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/bit.h"

#include <algorithm>
#include <functional>
#include <limits>

namespace gisel::execute {

/// A half, while it is computed with. Rounding a double once more gives the
/// correctly rounded result of each operation on halves.
struct Half {
  Half(double value = 0) : value(value) {}
  operator double() const { return value; }

  static Half fromBits(u16 bits);
  /// By default, rounds as the host does at the moment.
  u16 toBits(llvm::RoundingMode mode = llvm::RoundingMode::Dynamic) const;

  double value;
};

using f16 = Half;
using f32 = float;
using f64 = double;

/// A result with a second one, for SCC or a lane mask.
template <typename T>
struct Flagged {
  T value;
  bool flag;
};

/// An exact result. It wraps to `T`, or saturates under the `clamp` modifier.
template <typename T>
struct Exact {
  Exact(i64 value) : value(value) {}
  i64 value;
};

/// The same, with a flag that says whether it was out of range.
template <typename T>
struct Carrying : Exact<T> {
  using Exact<T>::Exact;
};

/// A float as it is: neither flushed nor quieted.
template <typename T>
struct Verbatim {
  u64 bits;
};

struct Format {
  enum Kind : u8 { Unsigned, Signed, Float, VerbatimFloat, Bool };
  bool isFloat() const { return kind == Float || kind == VerbatimFloat; }
  u64 getSignBit() const { return u64(1) << (bits - 1); }

  /// For floats.
  double toDouble(u64 pattern) const;
  u64 fromDouble(double value) const;
  u64 getQuietBit() const;
  u64 getExponentMask() const { return getSignBit() - 2 * getQuietBit(); }
  bool isNaN(u64 pattern) const {
    return (pattern & ~getSignBit()) > getExponentMask();
  }
  u64 flush(u64 pattern) const {
    return pattern & getExponentMask() ? pattern : pattern & getSignBit();
  }

  Kind kind;
  u8 bits;
};

struct Outcome {
  u64 bits;
  bool flag = false;
};

/// How a C++ type stands for an operand.
template <typename T>
struct Codec {
  static constexpr Format format = {std::is_same_v<T, bool> ? Format::Bool
                                    : std::is_signed_v<T>   ? Format::Signed
                                                            : Format::Unsigned,
                                    8 * sizeof(T)};
  static T decode(u64 bits) { return static_cast<T>(bits); }
  static Outcome encode(T value, bool) { return {static_cast<u64>(value)}; }
};

template <typename T, typename Bits>
struct HostFloatCodec {
  static constexpr Format format = {Format::Float, 8 * sizeof(T)};
  static T decode(u64 bits) { return llvm::bit_cast<T>(Bits(bits)); }
  static Outcome encode(T value, bool) { return {llvm::bit_cast<Bits>(value)}; }
};
template <>
struct Codec<f32> : HostFloatCodec<f32, u32> {};
template <>
struct Codec<f64> : HostFloatCodec<f64, u64> {};

template <>
struct Codec<f16> {
  static constexpr Format format = {Format::Float, 16};
  static f16 decode(u64 bits) { return Half::fromBits(bits); }
  static Outcome encode(f16 value, bool) { return {value.toBits()}; }
};

template <typename T>
struct Codec<Verbatim<T>> {
  static constexpr Format format = {Format::VerbatimFloat,
                                    Codec<T>::format.bits};
  static Verbatim<T> decode(u64 bits) { return {bits}; }
};

template <typename T>
struct Codec<Flagged<T>> : Codec<T> {
  static Outcome encode(Flagged<T> result, bool clamps) {
    return {Codec<T>::encode(result.value, clamps).bits, result.flag};
  }
};

template <typename T>
struct Codec<Exact<T>> : Codec<T> {
  static Outcome encode(Exact<T> exact, bool clamps) {
    i64 nearest = std::clamp<i64>(exact.value, std::numeric_limits<T>::min(),
                                  std::numeric_limits<T>::max());
    return {static_cast<u64>(clamps ? nearest : exact.value),
            nearest != exact.value};
  }
};
template <typename T>
struct Codec<Carrying<T>> : Codec<Exact<T>> {};

template <template <typename> class Wrapper, typename T>
constexpr bool isWrapped = false;
template <template <typename> class Wrapper, typename T>
constexpr bool isWrapped<Wrapper, Wrapper<T>> = true;

struct Meaning {
  static constexpr unsigned maxSources = 4;
  using Sources = std::array<u64, maxSources>;

  template <typename Result, typename... Args>
  explicit Meaning(Result (*function)(Args...))
      : result(Codec<Result>::format), sources{Codec<Args>::format...},
        hasFlag(isWrapped<Flagged, Result> || isWrapped<Carrying, Result>),
        canClamp(result.isFloat() || isWrapped<Exact, Result> ||
                 isWrapped<Carrying, Result>),
        evaluate([function](const Sources &bits, bool clamps) {
          return Codec<Result>::encode(
              call(function, bits, std::index_sequence_for<Args...>()), clamps);
        }) {
    static_assert(sizeof...(Args) <= maxSources);
  }

  Format result;
  llvm::SmallVector<Format, maxSources> sources;
  bool hasFlag, canClamp;
  /// Flushes f32 denormals in every mode.
  bool alwaysFlushes = false;
  std::function<Outcome(const Sources &, bool clamps)> evaluate;

private:
  template <typename Result, typename... Args, size_t... Indices>
  static Result call(Result (*function)(Args...), const Sources &bits,
                     std::index_sequence<Indices...>) {
    return function(Codec<Args>::decode(bits[Indices])...);
  }
};

} // namespace gisel::execute

#endif // GISEL_MLIR_GISEL_EXECUTE_MEANING_H
