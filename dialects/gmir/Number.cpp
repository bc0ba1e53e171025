//===- Number.cpp - Bits that are known or symbolic -----------------------===//

#include "dialects/gmir/Number.h"

using namespace mlir;
using namespace mlir::gmir;

static APInt compute(Primitive primitive, const APInt &x, const APInt &y) {
  switch (primitive) {
    // clang-format off
  case Primitive::Add:    return x + y;
  case Primitive::Sub:    return x - y;
  case Primitive::Mul:    return x * y;
  case Primitive::UDiv:   return y.isZero() ? y : x.udiv(y);
  case Primitive::URem:   return y.isZero() ? y : x.urem(y);
  case Primitive::SDiv:   return y.isZero() ? y : x.sdiv(y);
  case Primitive::SRem:   return y.isZero() ? y : x.srem(y);
  case Primitive::And:    return x & y;
  case Primitive::Or:     return x | y;
  case Primitive::Xor:    return x ^ y;
  case Primitive::Shl:    return x.shl(y);
  case Primitive::LShr:   return x.lshr(y);
  case Primitive::AShr:   return x.ashr(y);
  case Primitive::Eq:     return {1, x == y};
  case Primitive::ULt:    return {1, x.ult(y)};
  case Primitive::SLt:    return {1, x.slt(y)};
  case Primitive::Concat: return x.concat(y);
    // clang-format on
  }
  llvm_unreachable("unknown primitive");
}

Number gmir::apply(Primitive primitive, const Number &x, const Number &y) {
  if (x.isKnown() && y.isKnown())
    return compute(primitive, *x, *y);
  const Number &term = x.isKnown() ? y : x, &other = x.isKnown() ? x : y;
  // A value without poison must be known to have none.
  if (primitive == Primitive::And && other.isKnownZero())
    return other;
  if ((primitive == Primitive::Or && other.isKnownZero()) || other.size() == 0)
    return term;
  return term.getAlgebra()->apply(primitive, x, y);
}

Number gmir::select(const Number &condition, const Number &ifTrue,
                    const Number &ifFalse) {
  if (condition.isKnown())
    return condition->isZero() ? ifFalse : ifTrue;
  if (ifTrue.isKnown() && ifFalse.isKnown() && *ifTrue == *ifFalse)
    return ifTrue;
  return condition.getAlgebra()->select(condition, ifTrue, ifFalse);
}

Number gmir::blend(const Number &mask, const Number &ifSet,
                   const Number &ifClear) {
  return mask.isKnownZero() ? ifClear : (mask & ifSet) | (~mask & ifClear);
}

Number gmir::isBelow(const Number &x, uint64_t limit) {
  if (!llvm::isUIntN(x.size(), limit))
    return Number::getBool(true);
  return ult(x, APInt(x.size(), limit));
}

Number Number::extract(unsigned offset, unsigned length) const {
  if (length == 0 || length == size())
    return length ? *this : Number();
  return algebra ? algebra->extract(*this, offset, length)
                 : bits.extractBits(length, offset);
}

void Number::insert(unsigned offset, const Number &part) {
  if (isKnown() && part.isKnown())
    return bits.insertBits(*part, offset);
  unsigned end = offset + part.size();
  *this = concat(extract(end, size() - end), concat(part, extract(0, offset)));
}

Number Number::zext(unsigned to) const {
  if (to <= size())
    return extract(0, to);
  return algebra ? concat(getZero(to - size()), *this) : bits.zext(to);
}

Number Number::sext(unsigned to) const {
  if (to <= size())
    return extract(0, to);
  return algebra ? algebra->extendSign(*this, to) : bits.sext(to);
}

Number Number::any() const {
  return algebra ? ne(*this, like(0)) : getBool(!bits.isZero());
}
