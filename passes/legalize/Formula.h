//===- Formula.h - Ops as functions and operators ---------------*- C++ -*-===//
//
// Lets an expansion read like its formula. A literal takes the type of the term
// beside it. Integer ops read a float or a pointer as its bits, and float ops
// read an integer as a float's bits, so a rule needs no bitcasts.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_PASSES_LEGALIZE_FORMULA_H
#define GISEL_PASSES_LEGALIZE_FORMULA_H

#include "passes/legalize/Expander.h"

#include <variant>

namespace mlir::gmir {

/// A term or a literal.
class Arg {
public:
  Arg(Term term) : content(term) {}
  Arg(const APInt &bits) : content(bits) {}
  Arg(double number) : content(number) {}
  template <typename T, typename = std::enable_if_t<std::is_integral_v<T>>>
  Arg(T number) : content(static_cast<int64_t>(number)) {}

  /// Null for a literal.
  Term getTerm() const;
  /// The term, or else the one in `other`.
  Term getTermOr(const Arg &other) const {
    return getTerm() ? getTerm() : other.getTerm();
  }
  /// The term or the literal, as a value of `type`.
  Term as(Expander &expander, Type type) const;
  Term as(Term like) const { return as(like.getExpander(), like.getType()); }

private:
  std::variant<Term, int64_t, double, APInt> content;
};

//===----------------------------------------------------------------------===//
// Moving bits
//===----------------------------------------------------------------------===//

Term bitcast(Term x, Type type);
Term asInt(Term x);
Term asFloat(Term x);

/// These cut or extend each lane to `bits`.
Term anyext(Term x, unsigned bits);
Term zext(Term x, unsigned bits);
Term sext(Term x, unsigned bits);
inline Term trunc(Term x, unsigned bits) { return anyext(x, bits); }
inline Term extend(Term x, unsigned bits, bool isSigned) {
  return isSigned ? sext(x, bits) : zext(x, bits);
}

/// `length` bits of each lane, from bit `offset` on.
Term field(Term x, unsigned offset, unsigned length);
/// Each lane in fields of `bits` bits, low first. The last may be narrower.
Terms split(Term x, unsigned bits);
/// The same in the target's words.
inline Terms split(Term x) { return split(x, x.getExpander().getWordBits()); }
/// The inverse of `split`.
Term concat(ArrayRef<Term> fields);
/// Each lane above `count` zeros.
Term appendZeros(Term x, unsigned count);

/// `count` lanes from lane `first` on; a scalar if that is one.
Term getLanes(Term vector, unsigned first, unsigned count = 1);
/// A value of `type` made of all the bits of `parts`, low first.
Term join(Type type, ArrayRef<Term> parts);

/// The scalar `x` in each lane of the shape of `like`; any other `x` itself.
Term splat(Term x, Type like);

Term select(Term condition, const Arg &ifTrue, const Arg &ifFalse);

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

Term intOp(Opcode opcode, Term x);
Term intOp(Opcode opcode, const Arg &x, const Arg &y);
/// A shift, whose amount keeps its own type.
Term shift(Opcode opcode, Term x, const Arg &amount);
/// A bit count, in as few words as hold it.
Term count(Opcode opcode, Term x);
Term icmp(IntPredicate predicate, const Arg &x, const Arg &y);

/// The result and the flag of an op such as `uaddo` or `uadde`.
std::pair<Term, Term> withOverflow(Opcode opcode, Term x, Term y,
                                   Term carry = {});

#define GMIR_FORMULA(name, function, kind)                                     \
  inline Term name(const Arg &x, const Arg &y) { return function(kind, x, y); }

GMIR_FORMULA(operator+, intOp, Opcode::Add)
GMIR_FORMULA(operator-, intOp, Opcode::Sub)
GMIR_FORMULA(operator*, intOp, Opcode::Mul)
GMIR_FORMULA(operator&, intOp, Opcode::And)
GMIR_FORMULA(operator|, intOp, Opcode::Or)
GMIR_FORMULA(operator^, intOp, Opcode::Xor)
GMIR_FORMULA(umulh, intOp, Opcode::UMulH)
GMIR_FORMULA(umin, intOp, Opcode::UMin)
GMIR_FORMULA(umax, intOp, Opcode::UMax)
GMIR_FORMULA(smin, intOp, Opcode::SMin)
GMIR_FORMULA(smax, intOp, Opcode::SMax)
GMIR_FORMULA(eq, icmp, IntPredicate::eq)
GMIR_FORMULA(ne, icmp, IntPredicate::ne)
GMIR_FORMULA(ult, icmp, IntPredicate::ult)
GMIR_FORMULA(ugt, icmp, IntPredicate::ugt)
GMIR_FORMULA(uge, icmp, IntPredicate::uge)
GMIR_FORMULA(slt, icmp, IntPredicate::slt)

inline Term operator~(Term x) { return x ^ -1; }
inline Term operator-(Term x) { return 0 - x; }
inline Term shl(Term x, const Arg &n) { return shift(Opcode::Shl, x, n); }
inline Term lshr(Term x, const Arg &n) { return shift(Opcode::LShr, x, n); }
inline Term ashr(Term x, const Arg &n) { return shift(Opcode::AShr, x, n); }
/// All ones if `x` is negative, else zero.
Term signMask(Term x);
/// `x`, negated where `mask` is all ones.
inline Term negateIf(Term mask, Term x) { return (x ^ mask) - mask; }

/// The address `offset` bytes behind `base`.
Term advance(Term base, Term offset, Flags flags = Flags::none);
Term advance(Term base, const APInt &offset, Flags flags = Flags::none);

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

/// At least one of `operands` is a term.
Term floatOp(Opcode opcode, ArrayRef<Arg> operands, Flags flags = Flags::none);
Term fcmp(FloatPredicate predicate, const Arg &x, const Arg &y);
/// Converts to the IEEE format of that width.
Term fpcast(Term x, unsigned bits);
Term fpcast(Term x, Type type);
Term intToFloat(Term x, unsigned bits, bool isSigned);
Term floatToInt(Term x, unsigned bits, bool isSigned);
Term ldexp(Term x, const Arg &exponent);
Term isClass(Term x, llvm::FPClassTest classes);

GMIR_FORMULA(oeq, fcmp, FloatPredicate::oeq)
GMIR_FORMULA(olt, fcmp, FloatPredicate::olt)
GMIR_FORMULA(ole, fcmp, FloatPredicate::ole)
GMIR_FORMULA(ogt, fcmp, FloatPredicate::ogt)
GMIR_FORMULA(oge, fcmp, FloatPredicate::oge)
GMIR_FORMULA(unordered, fcmp, FloatPredicate::uno)

#undef GMIR_FORMULA

inline Term fadd(Term x, const Arg &y) { return floatOp(Opcode::FAdd, {x, y}); }
inline Term fsub(Term x, const Arg &y) { return floatOp(Opcode::FSub, {x, y}); }
inline Term fmul(Term x, const Arg &y) { return floatOp(Opcode::FMul, {x, y}); }
inline Term fma(Term x, const Arg &y, const Arg &z) {
  return floatOp(Opcode::FMA, {x, y, z});
}
inline Term fneg(Term x) { return floatOp(Opcode::FNeg, {x}); }
inline Term fabs(Term x) { return floatOp(Opcode::FAbs, {x}); }
inline Term ftrunc(Term x) { return floatOp(Opcode::FTrunc, {x}); }
inline Term copysign(Term x, Term sign) {
  return floatOp(Opcode::FCopySign, {x, sign});
}
/// `ifTrue` or `ifFalse`, in the float type of `like`.
Term selectNumber(Term condition, double ifTrue, double ifFalse, Term like);

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_FORMULA_H
