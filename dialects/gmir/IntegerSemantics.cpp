//===- IntegerSemantics.cpp - One lane of an integer op -------------------===//

#include "dialects/gmir/Semantics.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

static Number isLess(const Number &x, const Number &y, bool isSigned) {
  return isSigned ? slt(x, y) : ult(x, y);
}

static Number compare(IntPredicate predicate, const Number &x,
                      const Number &y) {
  switch (predicate) {
  case IntPredicate::eq:
    return eq(x, y);
  case IntPredicate::ne:
    return ne(x, y);
  case IntPredicate::ult:
  case IntPredicate::slt:
    return isLess(x, y, isSigned(predicate));
  case IntPredicate::ugt:
  case IntPredicate::sgt:
    return isLess(y, x, isSigned(predicate));
  case IntPredicate::uge:
  case IntPredicate::sge:
    return ~isLess(x, y, isSigned(predicate));
  case IntPredicate::ule:
  case IntPredicate::sle:
    return ~isLess(y, x, isSigned(predicate));
  }
  llvm_unreachable("unknown predicate");
}

/// The exact sum, difference or product, as a wide signed number.
static Number computeExactly(Opcode opcode, ArrayRef<Number> operands,
                             bool isSigned) {
  unsigned wide = (opcode == Mul ? 2 : 1) * operands[0].size() + 2;
  Number x = operands[0].extend(wide, isSigned),
         y = operands[1].extend(wide, isSigned);
  Number carry = operands.size() == 3 ? operands[2].zext(wide) : x.like(0);
  return opcode == Add ? x + y + carry : opcode == Sub ? x - y - carry : x * y;
}

static Number fits(const Number &exact, unsigned bits, bool isSigned) {
  return eq(exact.extract(0, bits).extend(exact.size(), isSigned), exact);
}

/// The nearest number of `bits` bits to the wider, signed number `exact`.
static Number clamp(const Number &exact, unsigned bits, bool isSigned) {
  Number most =
      isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);
  return select(fits(exact, bits, isSigned), exact.extract(0, bits),
                select(exact.sign(), ~most, most));
}

/// Adds to `lane.isPoison` whether the operands break a promise in the flags.
static void checkFlags(Lane &lane) {
  const Number &x = lane.operands.front(), &y = lane.operands.back();
  const Number &result = lane.results.front();
  auto promise = [&](Flags flag, auto holds) {
    if (has(lane.flags, flag))
      lane.isPoison = lane.isPoison | ~holds();
  };
  auto isExact = [&](bool isSigned) {
    return fits(computeExactly(lane.opcode, lane.operands, isSigned), x.size(),
                isSigned);
  };
  switch (lane.opcode) {
  case Add:
  case Sub:
  case Mul:
    promise(Flags::nuw, [&] { return isExact(false); });
    return promise(Flags::nsw, [&] { return isExact(true); });
  case PtrAdd:
    return promise(Flags::nuw, [&] { return ~ult(result, x); });
  case Shl:
    promise(Flags::nuw, [&] { return eq(lshr(result, y.zext(x.size())), x); });
    return promise(Flags::nsw,
                   [&] { return eq(ashr(result, y.zext(x.size())), x); });
  case LShr:
  case AShr:
    return promise(Flags::exact,
                   [&] { return eq(shl(result, y.zext(x.size())), x); });
  case UDiv:
  case SDiv:
    return promise(Flags::exact, [&] { return ~lane.results.back().any(); });
  case Or:
    return promise(Flags::disjoint, [&] { return ~(x & y).any(); });
  case ICmp:
    return promise(Flags::samesign, [&] { return eq(x.sign(), y.sign()); });
  default:
    return;
  }
}

/// The last result is always the remainder.
static void divide(Lane &lane) {
  const Number &x = lane.operands[0], &y = lane.operands[1];
  bool isSigned = llvm::is_contained({SDiv, SRem, SDivRem}, lane.opcode);
  lane.isDivisionFault = ~y.any();
  if (isSigned)
    lane.isDivisionFault =
        lane.isDivisionFault |
        (eq(x, APInt::getSignedMinValue(x.size())) & eq(y, y.like(-1)));
  if (lane.opcode != URem && lane.opcode != SRem)
    lane.results.push_back(
        apply(isSigned ? Primitive::SDiv : Primitive::UDiv, x, y));
  lane.results.push_back(
      apply(isSigned ? Primitive::SRem : Primitive::URem, x, y));
}

/// Rounds down, which is one of the two directions that LLVM allows.
static void computeFixedPoint(Lane &lane) {
  auto is = [&](std::initializer_list<Opcode> opcodes) {
    return llvm::is_contained(opcodes, lane.opcode);
  };
  bool isSigned = is({SMulFix, SMulFixSat, SDivFix, SDivFixSat});
  unsigned bits = lane.operands[0].size();
  Number x = lane.operands[0].extend(2 * bits + 2, isSigned),
         y = lane.operands[1].extend(2 * bits + 2, isSigned);
  Number scale = x.like(cast<IntegerAttr>(lane.payload).getInt()), exact;
  if (is({UMulFix, SMulFix, UMulFixSat, SMulFixSat})) {
    exact = ashr(x * y, scale);
  } else {
    lane.isDivisionFault = ~y.any();
    Number wasRoundedUp =
        apply(Primitive::SRem, shl(x, scale), y).any() & (x ^ y).sign();
    exact =
        apply(Primitive::SDiv, shl(x, scale), y) - wasRoundedUp.zext(x.size());
  }
  bool clamps = is({UMulFixSat, SMulFixSat, UDivFixSat, SDivFixSat});
  lane.results = {clamps ? clamp(exact, bits, isSigned) : exact};
}

static void computeWithOverflow(Lane &lane, Opcode opcode, bool isSigned) {
  Number exact = computeExactly(opcode, lane.operands, isSigned);
  lane.results = {exact, ~fits(exact, lane.operands[0].size(), isSigned)};
}

/// `Ctpop` counts ones; the others count zeros from one end.
static Number count(Opcode opcode, const Number &x) {
  unsigned bits = x.size(), resultBits = llvm::bit_width(bits) + 1;
  Number result = APInt(resultBits, opcode == Ctpop ? 0 : bits);
  for (unsigned zeros : llvm::reverse(llvm::seq(bits))) {
    Number bit = x.extract(opcode == Ctlz ? bits - 1 - zeros : zeros, 1);
    result = opcode == Ctpop ? result + bit.zext(resultBits)
                             : select(bit, result.like(zeros), result);
  }
  return result;
}

static Number reverse(const Number &x, unsigned unit) {
  Number result = x.like(0);
  for (unsigned at = 0; at < x.size(); at += unit)
    result.insert(x.size() - at - unit, x.extract(at, unit));
  return result;
}

static Number funnel(bool isLeft, const Number &high, const Number &low,
                     const Number &amount) {
  unsigned bits = high.size();
  Number wide = amount.zext(std::max(amount.size(), 32U));
  Number by = apply(Primitive::URem, wide, wide.like(bits)).zext(2 * bits);
  return isLeft ? shl(concat(high, low), by).extract(bits, bits)
                : lshr(concat(high, low), by).extract(0, bits);
}

static Number extractField(Lane &lane) {
  const Number &x = lane.operands[0];
  unsigned wide = std::max(x.size(), lane.operands[1].size()) + 1;
  Number position = lane.operands[1].zext(wide),
         width = lane.operands[2].zext(wide);
  lane.isPoison = ~isBelow(position + width, x.size() + 1);
  Number mask = ~shl(x.like(-1), width.zext(x.size()));
  Number field = lshr(x, position.zext(x.size())) & mask;
  if (lane.opcode == UBfx)
    return field;
  Number isNegative = (field & ~lshr(mask, x.like(1))).any();
  return select(isNegative, field | ~mask, field);
}

Number gmir::isInClass(const Number &bits, const llvm::fltSemantics &format,
                       llvm::FPClassTest classes) {
  unsigned fractionBits = APFloat::semanticsPrecision(format) - 1;
  Number exponent = bits.extract(fractionBits, bits.size() - 1 - fractionBits);
  Number isLeast = ~exponent.any(), isMost = ~(~exponent).any();
  Number hasFraction = bits.extract(0, fractionBits).any(),
         isQuiet = bits.extract(fractionBits - 1, 1);
  auto wants = [&](llvm::FPClassTest both) {
    llvm::FPClassTest own = classes & both;
    return select(bits.sign(), Number::getBool(own & ~llvm::fcPositive),
                  Number::getBool(own & ~llvm::fcNegative));
  };
  Number nan = select(isQuiet, wants(llvm::fcQNan), wants(llvm::fcSNan));
  return select(
      isLeast,
      select(hasFraction, wants(llvm::fcSubnormal), wants(llvm::fcZero)),
      select(isMost, select(hasFraction, nan, wants(llvm::fcInf)),
             wants(llvm::fcNormal)));
}

/// The ops with one result that cannot fault.
static std::optional<Number> computeTotal(Lane &lane) {
  const Number &x = lane.operands.front(), &y = lane.operands.back();
  unsigned bits = x.size(), resultBits = getSizeInBits(lane.resultType);
  auto immediate = [&] { return cast<IntegerAttr>(lane.payload).getInt(); };
  auto exact = [&](Opcode opcode, bool isSigned) {
    return computeExactly(opcode, lane.operands, isSigned);
  };
  auto mean = [&](bool isSigned, bool roundsUp) {
    return computeExactly(Add, {x, y, Number::getBool(roundsUp)}, isSigned)
        .extract(1, bits);
  };
  auto order = [&](bool isSigned) {
    return isLess(y, x, isSigned).zext(2) - isLess(x, y, isSigned).zext(2);
  };
  auto amount = [&](unsigned size) {
    lane.isPoison = ~isBelow(y, bits);
    return y.zext(size);
  };
  auto shiftAndClamp = [&](bool isSigned) {
    return clamp(shl(x.extend(2 * bits, isSigned), amount(2 * bits)), bits,
                 isSigned);
  };
  auto countOfNonZero = [&](Opcode opcode) {
    lane.isUnspecified = ~x.any();
    return count(opcode, x);
  };
  auto withSign = [&](const Number &sign) {
    return concat(sign, x.extract(0, bits - 1));
  };
  switch (lane.opcode) {
    // clang-format off
  case Add:           return x + y;
  case Sub:           return x - y;
  case Mul:           return x * y;
  case And:           return x & y;
  case Or:            return x | y;
  case Xor:           return x ^ y;
  case Abs:           return select(x.sign(), x.like(0) - x, x);
  case UMulH:         return exact(Mul, false).extract(bits, bits);
  case SMulH:         return exact(Mul, true).extract(bits, bits);
  case UMin:          return select(ult(x, y), x, y);
  case UMax:          return select(ult(x, y), y, x);
  case SMin:          return select(slt(x, y), x, y);
  case SMax:          return select(slt(x, y), y, x);
  case AbdU:          return select(ult(x, y), y - x, x - y);
  case AbdS:          return select(slt(x, y), y - x, x - y);
  case UAvgFloor:     return mean(false, false);
  case UAvgCeil:      return mean(false, true);
  case SAvgFloor:     return mean(true, false);
  case SAvgCeil:      return mean(true, true);
  case UAddSat:       return clamp(exact(Add, false), bits, false);
  case SAddSat:       return clamp(exact(Add, true), bits, true);
  case USubSat:       return clamp(exact(Sub, false), bits, false);
  case SSubSat:       return clamp(exact(Sub, true), bits, true);
  case Shl:           return shl(x, amount(bits));
  case LShr:          return lshr(x, amount(bits));
  case AShr:          return ashr(x, amount(bits));
  case UShlSat:       return shiftAndClamp(false);
  case SShlSat:       return shiftAndClamp(true);
  case Rotl:          return funnel(true, x, x, y);
  case Rotr:          return funnel(false, x, x, y);
  case FShl:          return funnel(true, x, lane.operands[1], y);
  case FShr:          return funnel(false, x, lane.operands[1], y);
  case Ctlz:
  case Cttz:
  case Ctpop:         return count(lane.opcode, x);
  case CtlzZeroUndef: return countOfNonZero(Ctlz);
  case CttzZeroUndef: return countOfNonZero(Cttz);
  case BitReverse:    return reverse(x, 1);
  case BSwap:         return reverse(x, 8);
  case SExt:          return x.sext(resultBits);
  case SExtInReg:     return x.extract(0, immediate()).sext(bits);
  case UBfx:
  case SBfx:          return extractField(lane);
  case TruncSSatS:    return clamp(x, resultBits, true);
  case TruncSSatU:    return clamp(x, resultBits, false);
  case TruncUSatU:    return clamp(x.zext(bits + 1), resultBits, false);
  case UCmp:          return order(false);
  case SCmp:          return order(true);
  case PtrAdd:        return x + y.sext(bits);
  case PtrMask:       return x & ~(~y).zext(bits);
  case FNeg:          return withSign(~x.sign());
  case FAbs:          return withSign(Number::getBool(false));
  case FCopySign:     return withSign(y.sign());
    // clang-format on
  case ICmp:
    return compare(cast<IntPredicateAttr>(lane.payload).getValue(), x, y);
  case IsFPClass:
    return isInClass(x, getFloatSemantics(lane.operandType),
                     static_cast<llvm::FPClassTest>(immediate()));
  default:
    return std::nullopt;
  }
}

void gmir::evaluateIntegerLane(Lane &lane) {
  switch (lane.opcode) {
  case UAddO:
  case UAddE:
    return computeWithOverflow(lane, Add, /*isSigned=*/false);
  case SAddO:
  case SAddE:
    return computeWithOverflow(lane, Add, /*isSigned=*/true);
  case USubO:
  case USubE:
    return computeWithOverflow(lane, Sub, /*isSigned=*/false);
  case SSubO:
  case SSubE:
    return computeWithOverflow(lane, Sub, /*isSigned=*/true);
  case UMulO:
  case SMulO:
    return computeWithOverflow(lane, Mul, lane.opcode == SMulO);
  case UMulFix:
  case SMulFix:
  case UMulFixSat:
  case SMulFixSat:
  case UDivFix:
  case SDivFix:
  case UDivFixSat:
  case SDivFixSat:
    return computeFixedPoint(lane);
  case UDiv:
  case SDiv:
  case URem:
  case SRem:
  case UDivRem:
  case SDivRem:
    divide(lane);
    break;
  default:
    if (std::optional<Number> result = computeTotal(lane))
      lane.results.push_back(std::move(*result));
  }
  if (!lane.results.empty() && lane.flags != Flags::none)
    checkFlags(lane);
}
