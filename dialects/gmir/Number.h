//===- Number.h - Bits that are known or symbolic ---------------*- C++ -*-===//
//
// The meaning of each op is written once, in terms of `Number`. The interpreter
// runs it on known bits, and the prover on the terms of a solver.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_DIALECTS_GMIR_NUMBER_H
#define GISEL_DIALECTS_GMIR_NUMBER_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/APInt.h"

namespace mlir::gmir {

class Number;
struct Lane;

/// The operations of SMT-LIB's bit vectors that all others are built from.
enum class Primitive : uint8_t {
  Add,
  Sub,
  Mul,
  UDiv,
  URem,
  SDiv,
  SRem,
  And,
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  Eq,
  ULt,
  SLt,
  /// The first operand is the high part.
  Concat,
};

/// Builds the terms of a solver. At least one operand of each call is a term.
class Algebra {
public:
  virtual ~Algebra() = default;
  virtual Number apply(Primitive primitive, const Number &x,
                       const Number &y) = 0;
  virtual Number extract(const Number &x, unsigned offset, unsigned length) = 0;
  virtual Number extendSign(const Number &x, unsigned bits) = 0;
  virtual Number select(const Number &condition, const Number &ifTrue,
                        const Number &ifFalse) = 0;
  /// Gives `lane` its results, if its op is one of the solver's IEEE
  /// operations.
  virtual void applyFloat(Lane &lane) = 0;
};

/// A fixed number of bits. A truth value is a number of one bit.
class Number {
public:
  Number() : bits(APInt::getZeroWidth()) {}
  Number(APInt bits) : bits(std::move(bits)) {}
  Number(Algebra &algebra, void *term, unsigned size)
      : bits(size, 0), algebra(&algebra), term(term) {}
  static Number getZero(unsigned size) { return APInt::getZero(size); }
  static Number getBool(bool value) { return APInt(1, value); }
  /// `value`, cut or sign-extended to the size of this number.
  Number like(int64_t value) const {
    return APInt(size(), value, /*isSigned=*/true, /*implicitTrunc=*/true);
  }

  unsigned size() const { return bits.getBitWidth(); }
  bool isKnown() const { return !algebra; }
  bool isKnownZero() const { return isKnown() && bits.isZero(); }
  /// The bits of a known number.
  const APInt &operator*() const { return bits; }
  const APInt *operator->() const { return &bits; }
  Algebra *getAlgebra() const { return algebra; }
  void *getTerm() const { return term; }

  Number extract(unsigned offset, unsigned length) const;
  void insert(unsigned offset, const Number &part);
  /// These also cut.
  Number zext(unsigned to) const;
  Number sext(unsigned to) const;
  Number extend(unsigned to, bool isSigned) const {
    return isSigned ? sext(to) : zext(to);
  }
  Number sign() const { return extract(size() - 1, 1); }
  /// Whether some bit is set.
  Number any() const;

private:
  APInt bits;
  Algebra *algebra = nullptr;
  void *term = nullptr;
};

/// A shift by the size or more moves all bits out. The result of a division by
/// zero means nothing.
Number apply(Primitive primitive, const Number &x, const Number &y);
Number select(const Number &condition, const Number &ifTrue,
              const Number &ifFalse);

#define GMIR_PRIMITIVE(name, primitive)                                        \
  inline Number name(const Number &x, const Number &y) {                       \
    return apply(Primitive::primitive, x, y);                                  \
  }
GMIR_PRIMITIVE(operator+, Add)
GMIR_PRIMITIVE(operator-, Sub)
GMIR_PRIMITIVE(operator*, Mul)
GMIR_PRIMITIVE(operator&, And)
GMIR_PRIMITIVE(operator|, Or)
GMIR_PRIMITIVE(operator^, Xor)
GMIR_PRIMITIVE(shl, Shl)
GMIR_PRIMITIVE(lshr, LShr)
GMIR_PRIMITIVE(ashr, AShr)
GMIR_PRIMITIVE(eq, Eq)
GMIR_PRIMITIVE(ult, ULt)
GMIR_PRIMITIVE(slt, SLt)
GMIR_PRIMITIVE(concat, Concat)
#undef GMIR_PRIMITIVE

inline Number operator~(const Number &x) { return x ^ x.like(-1); }
inline Number ne(const Number &x, const Number &y) { return ~eq(x, y); }
/// The bits of `ifSet` where `mask` has ones, and of `ifClear` elsewhere.
Number blend(const Number &mask, const Number &ifSet, const Number &ifClear);
/// Whether the unsigned `x` is less than a `limit` of any size.
Number isBelow(const Number &x, uint64_t limit);

} // namespace mlir::gmir

#endif // GISEL_DIALECTS_GMIR_NUMBER_H
