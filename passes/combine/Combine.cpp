//===- Combine.cpp - One identity, with its condition ---------------------===//

#include "passes/combine/Combine.h"
#include "passes/legalize/Steps.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using llvm::ConstantRange;
using llvm::KnownBits;

static APInt getBits(Value constant) {
  return constant ? *getConstantBits(constant) : APInt();
}

Match::Match(Expander &expander, Facts &facts, Phase phase, Value root,
             const Bindings &bindings)
    : expander(expander), target(expander.getTarget()), root(expander, root),
      x(expander, bindings.variables[0]), y(expander, bindings.variables[1]),
      z(expander, bindings.variables[2]), w(expander, bindings.variables[3]),
      p(expander, bindings.variables[4]), q(expander, bindings.variables[5]),
      a(getBits(bindings.constants[0])), b(getBits(bindings.constants[1])),
      c(getBits(bindings.constants[2])), bits(getLaneBits(root.getType())),
      facts(facts), phase(phase), bindings(bindings) {}

Flags Match::getSharedFlags() const {
  Flags flags = getFlags();
  for (GenericOp op : bindings.ops)
    if (op.getOpcode() != FNeg)
      flags &= op.getFlags();
  return flags;
}

bool Match::isOnlyResult() const {
  return llvm::all_of(getOp(0)->getResults(), [&](Value result) {
    return result == root || isUnused(result);
  });
}

bool Match::isOnlyLowWordRead() const {
  constexpr size_t maxValues = 16;
  llvm::SmallSetVector<Value, maxValues> values;
  values.insert(root);
  for (size_t i = 0; i < values.size(); ++i) {
    for (OpOperand &use : values[i].getUses()) {
      Operation *user = use.getOwner();
      if (Value argument = getReceiver(use);
          argument && values.size() < maxValues) {
        values.insert(argument);
        continue;
      }
      std::optional<APInt> mask = isa<AndOp>(user)
                                      ? getConstantBits(user->getOperand(1))
                                      : std::nullopt;
      if (isDebugInstr(user) || (mask && mask->isIntN(wordBits)) ||
          (isa<TruncOp>(user) &&
           getLaneBits(user->getResult(0).getType()) <= wordBits))
        continue;
      if (!isa<AddOp, SubOp, MulOp, AndOp, OrOp, XorOp, ShlOp>(user) ||
          values.size() == maxValues)
        return false;
      // A shift by a word or more leaves only the low one.
      if (!isa<ShlOp>(user) || !getConstantBits(user->getOperand(1)) ||
          getConstantBits(user->getOperand(1))->ult(bits - wordBits))
        values.insert(user->getResult(0));
    }
  }
  return true;
}

bool Match::isJustBehind(unsigned op) const {
  constexpr unsigned maxDistance = 32;
  unsigned distance = 0;
  for (Operation *between = getOp(0)->getPrevNode();
       between && distance < maxDistance; between = between->getPrevNode()) {
    if (between == getOp(op))
      return true;
    if (isDebugInstr(between))
      continue;
    if (!wouldOpBeTriviallyDead(between))
      return false;
    ++distance;
  }
  return false;
}

bool Match::isOnlyAccessed() const {
  return llvm::all_of(Value(root).getUses(), [](OpOperand &use) {
    Operation *user = use.getOwner();
    return isa<LoadOp, ZExtLoadOp, SExtLoadOp, ReturnOp>(user) ||
           isDebugInstr(user) ||
           (isa<StoreOp>(user) && use.getOperandNumber() == 1);
  });
}

bool Match::hasReader(Opcode opcode) const {
  return llvm::any_of(Value(root).getUsers(), [&](Operation *user) {
    auto op = dyn_cast<GenericOp>(user);
    return op && op.getOpcode() == opcode;
  });
}

GenericOp Match::getOnlyReader(unsigned op) const {
  auto readers = llvm::make_filter_range(Value(getValue(op)).getUsers(),
                                         std::not_fn(isDebugInstr));
  return llvm::hasSingleElement(readers) ? dyn_cast<GenericOp>(*readers.begin())
                                         : GenericOp();
}

KnownBits Match::getKnownBits(Term value) const {
  if (const KnownBits &known = facts[value].known; known.getBitWidth())
    return known;
  std::optional<APInt> splat = getLaneConstant(value);
  return splat ? KnownBits::makeConstant(*splat) : KnownBits(value.bits());
}

ConstantRange Match::getRange(Term value, bool isSigned) const {
  ConstantRange range =
      ConstantRange::fromKnownBits(getKnownBits(value), isSigned);
  unsigned signBits = facts[value].signBits;
  if (signBits == 1)
    return range;
  return range.intersectWith(ConstantRange::getFull(value.bits() + 1 - signBits)
                                 .signExtend(value.bits()),
                             isSigned ? ConstantRange::Signed
                                      : ConstantRange::Unsigned);
}

bool Match::fits(Term value, unsigned width, bool isSigned) const {
  return isSigned ? value.bits() < width + facts[value].signBits
                  : getKnownBits(value).countMaxActiveBits() <= width;
}

Term Match::peel(Term value, const APInt &demanded) const {
  constexpr unsigned maxSteps = 4;
  unsigned width = demanded.getActiveBits();
  for (unsigned step = 0; step < maxSteps; ++step) {
    auto op = Value(value).getDefiningOp<GenericOp>();
    if (!op)
      break;
    auto operand = [&](unsigned i) {
      return Term(expander, op->getOperand(i));
    };
    Term next;
    switch (Opcode opcode = op.getOpcode()) {
    case And:
    case Or:
    case Xor:
      for (unsigned side : {1, 0})
        if (KnownBits other = getKnownBits(operand(1 - side));
            demanded.isSubsetOf(opcode == And ? other.One : other.Zero))
          next = operand(side);
      break;
    case SExtInReg:
      if (width <= Key::of(op).immediate)
        next = operand(0);
      break;
    case SExt:
    case ZExt:
    case AnyExt:
      if (auto cut = op->getOperand(0).getDefiningOp<TruncOp>();
          cut && cut.getValue().getType() == value.getType() &&
          width <= operand(0).bits())
        next = {expander, cut.getValue()};
      break;
    default:
      break;
    }
    if (!next)
      break;
    value = next;
  }
  return value;
}

Term Match::rebuild(Opcode opcode, ArrayRef<Arg> operands, Flags flags) const {
  SmallVector<Value, 3> values;
  for (const Arg &operand : operands)
    values.push_back(operand.getTerm() ? operand.getTerm() : operand.as(root));
  return expander.create(
      opcode, root.getType(), values,
      opcode == getOpcode() ? getOp(0).getPayload() : Attribute(), flags);
}
