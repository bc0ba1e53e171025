//===- IntegerSemantics.cpp - One lane of each integer op -----------------===//

#include "dialects/gmir/Semantics.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
namespace APIntOps = llvm::APIntOps;

static APInt getBool(bool value) { return {1, value}; }

static bool compare(IntPredicate predicate, const APInt &x, const APInt &y) {
  switch (predicate) {
  case IntPredicate::eq:
    return x == y;
  case IntPredicate::ne:
    return x != y;
  case IntPredicate::ugt:
    return x.ugt(y);
  case IntPredicate::uge:
    return x.uge(y);
  case IntPredicate::ult:
    return x.ult(y);
  case IntPredicate::ule:
    return x.ule(y);
  case IntPredicate::sgt:
    return x.sgt(y);
  case IntPredicate::sge:
    return x.sge(y);
  case IntPredicate::slt:
    return x.slt(y);
  case IntPredicate::sle:
    return x.sle(y);
  }
  llvm_unreachable("unknown predicate");
}

/// The exact sum, difference or product, as a wide signed number.
static APInt computeExactly(Opcode opcode, ArrayRef<APInt> operands,
                            bool isSigned) {
  unsigned wide = 2 * operands[0].getBitWidth() + 2;
  auto widen = [&](const APInt &x) {
    return isSigned ? x.sext(wide) : x.zext(wide);
  };
  APInt x = widen(operands[0]), y = widen(operands[1]);
  uint64_t carry = operands.size() == 3 && operands[2].isOne();
  return opcode == Add ? x + y + carry : opcode == Sub ? x - y - carry : x * y;
}

static bool fits(const APInt &exact, unsigned bits, bool isSigned) {
  return isSigned ? exact.isSignedIntN(bits) : exact.isIntN(bits);
}

/// The nearest number of `bits` bits to the signed number `exact`.
static APInt clamp(const APInt &exact, unsigned bits, bool isSigned) {
  if (isSigned)
    return exact.truncSSat(bits);
  return exact.isNegative() ? APInt::getZero(bits) : exact.truncUSat(bits);
}

/// Whether the operands break a promise in the flags.
static bool breaksFlags(const Lane &lane) {
  const APInt &x = lane.operands.front(), &y = lane.operands.back();
  const APInt &result = lane.results.front();
  auto promises = [&](Flags flag) { return has(lane.flags, flag); };
  auto wraps = [&](bool isSigned) {
    return !fits(computeExactly(lane.opcode, lane.operands, isSigned),
                 x.getBitWidth(), isSigned);
  };
  switch (lane.opcode) {
  case Add:
  case Sub:
  case Mul:
    return (promises(Flags::nuw) && wraps(false)) ||
           (promises(Flags::nsw) && wraps(true));
  case PtrAdd:
    return promises(Flags::nuw) && result.ult(x);
  case Shl:
    return (promises(Flags::nuw) && result.lshr(y) != x) ||
           (promises(Flags::nsw) && result.ashr(y) != x);
  case LShr:
  case AShr:
    return promises(Flags::exact) && result.shl(y) != x;
  case UDiv:
  case SDiv:
    return promises(Flags::exact) && result * y != x;
  case Or:
    return promises(Flags::disjoint) && x.intersects(y);
  case ICmp:
    return promises(Flags::samesign) && x.isNegative() != y.isNegative();
  default:
    return false;
  }
}

static void divide(Lane &lane) {
  const APInt &x = lane.operands[0], &y = lane.operands[1];
  bool isSigned = llvm::is_contained({SDiv, SRem, SDivRem}, lane.opcode);
  if (y.isZero() || (isSigned && x.isMinSignedValue() && y.isAllOnes())) {
    lane.outcome = Lane::DivisionFault;
    return;
  }
  if (lane.opcode != URem && lane.opcode != SRem)
    lane.results.push_back(isSigned ? x.sdiv(y) : x.udiv(y));
  lane.results.push_back(isSigned ? x.srem(y) : x.urem(y));
}

/// Rounds down, which is one of the two directions that LLVM allows.
static void computeFixedPoint(Lane &lane) {
  auto is = [&](std::initializer_list<Opcode> opcodes) {
    return llvm::is_contained(opcodes, lane.opcode);
  };
  bool isSigned = is({SMulFix, SMulFixSat, SDivFix, SDivFixSat});
  unsigned bits = lane.operands[0].getBitWidth();
  unsigned scale = cast<IntegerAttr>(lane.payload).getInt();
  APInt exact = computeExactly(Mul, lane.operands, isSigned).ashr(scale);
  if (is({UDivFix, SDivFix, UDivFixSat, SDivFixSat})) {
    if (lane.operands[1].isZero()) {
      lane.outcome = Lane::DivisionFault;
      return;
    }
    auto widen = [&](const APInt &x) {
      return computeExactly(Add, {x, APInt::getZero(bits)}, isSigned);
    };
    exact =
        APIntOps::RoundingSDiv(widen(lane.operands[0]).shl(scale),
                               widen(lane.operands[1]), APInt::Rounding::DOWN);
  }
  bool clamps = is({UMulFixSat, SMulFixSat, UDivFixSat, SDivFixSat});
  lane.results = {clamps ? clamp(exact, bits, isSigned) : exact};
}

static void computeWithOverflow(Lane &lane, Opcode opcode, bool isSigned) {
  APInt exact = computeExactly(opcode, lane.operands, isSigned);
  unsigned bits = lane.operands[0].getBitWidth();
  lane.results = {exact, getBool(!fits(exact, bits, isSigned))};
}

/// The ops with one result that cannot fault.
static std::optional<APInt> computeTotal(Lane &lane) {
  const APInt &x = lane.operands.front(), &y = lane.operands.back();
  unsigned bits = x.getBitWidth(), resultBits = getSizeInBits(lane.resultType);
  auto number = [](int64_t value) {
    return APInt(64, value, /*isSigned=*/true);
  };
  auto shifted = [&](const APInt &result) {
    if (y.uge(bits))
      lane.outcome = Lane::Poison;
    return result;
  };
  auto countOfNonZero = [&](unsigned count) {
    if (x.isZero())
      lane.outcome = Lane::Unspecified;
    return number(count);
  };
  auto funnel = [&](unsigned start) {
    return x.concat(lane.operands[1]).extractBits(bits, start);
  };

  switch (lane.opcode) {
    // clang-format off
  case Add:           return x + y;
  case Sub:           return x - y;
  case Mul:           return x * y;
  case And:           return x & y;
  case Or:            return x | y;
  case Xor:           return x ^ y;
  case Abs:           return x.abs();
  case UMulH:         return APIntOps::mulhu(x, y);
  case SMulH:         return APIntOps::mulhs(x, y);
  case UMin:          return APIntOps::umin(x, y);
  case UMax:          return APIntOps::umax(x, y);
  case SMin:          return APIntOps::smin(x, y);
  case SMax:          return APIntOps::smax(x, y);
  case AbdU:          return APIntOps::abdu(x, y);
  case AbdS:          return APIntOps::abds(x, y);
  case UAvgFloor:     return APIntOps::avgFloorU(x, y);
  case UAvgCeil:      return APIntOps::avgCeilU(x, y);
  case SAvgFloor:     return APIntOps::avgFloorS(x, y);
  case SAvgCeil:      return APIntOps::avgCeilS(x, y);
  case UAddSat:       return x.uadd_sat(y);
  case SAddSat:       return x.sadd_sat(y);
  case USubSat:       return x.usub_sat(y);
  case SSubSat:       return x.ssub_sat(y);
  case Shl:           return shifted(x.shl(y));
  case LShr:          return shifted(x.lshr(y));
  case AShr:          return shifted(x.ashr(y));
  case UShlSat:       return shifted(x.ushl_sat(y));
  case SShlSat:       return shifted(x.sshl_sat(y));
  case Rotl:          return x.rotl(y);
  case Rotr:          return x.rotr(y);
  case FShl:          return funnel(bits - y.urem(bits));
  case FShr:          return funnel(y.urem(bits));
  case Ctlz:          return number(x.countl_zero());
  case Cttz:          return number(x.countr_zero());
  case CtlzZeroUndef: return countOfNonZero(x.countl_zero());
  case CttzZeroUndef: return countOfNonZero(x.countr_zero());
  case Ctpop:         return number(x.popcount());
  case BitReverse:    return x.reverseBits();
  case BSwap:         return bits == 8 ? x : x.byteSwap();
  case SExt:          return x.sext(resultBits);
  case TruncSSatS:    return clamp(x, resultBits, true);
  case TruncSSatU:    return clamp(x, resultBits, false);
  case TruncUSatU:    return x.truncUSat(resultBits);
  case UCmp:          return number(x.ugt(y) - x.ult(y));
  case SCmp:          return number(x.sgt(y) - x.slt(y));
  case PtrAdd:        return x + y.sextOrTrunc(bits);
  case PtrMask:       return x & ~(~y).zextOrTrunc(bits);
    // clang-format on
  case ICmp:
    return getBool(
        compare(cast<IntPredicateAttr>(lane.payload).getValue(), x, y));
  case SExtInReg:
    return x.trunc(cast<IntegerAttr>(lane.payload).getInt()).sext(bits);
  case UBfx:
  case SBfx: {
    unsigned position = lane.operands[1].getLimitedValue(bits);
    unsigned width = y.getLimitedValue(bits + 1);
    if (position + width > bits)
      lane.outcome = Lane::Poison;
    if (position + width > bits || width == 0)
      return APInt::getZero(bits);
    APInt field = x.extractBits(width, position);
    return lane.opcode == SBfx ? field.sext(bits) : field.zext(bits);
  }
  default:
    return std::nullopt;
  }
}

void gmir::evaluateIntegerLane(Lane &lane) {
  lane.outcome = Lane::Defined;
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
    if (std::optional<APInt> result = computeTotal(lane))
      lane.results = {*result};
    else
      lane.outcome = Lane::UnknownOp;
  }
  if (lane.outcome == Lane::Defined && breaksFlags(lane))
    lane.outcome = Lane::Poison;
}
