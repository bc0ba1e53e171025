//===- Facts.cpp - What is known of each value ----------------------------===//

#include "passes/combine/Facts.h"
#include "passes/combine/Pattern.h"
#include "passes/legalize/Steps.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using llvm::KnownBits;

static bool hasKnownBits(Type type) {
  return isScalar(type) && getSizeInBits(type) <= 64;
}

Facts::Facts(const Target &target, BitTracer &tracer, ArrayRef<Block *> blocks)
    : target(target), tracer(tracer) {
  if (llvm::any_of(blocks, [](Block *block) { return !block->args_empty(); }))
    findDivergentArguments(blocks);
}

void Facts::findDivergentArguments(ArrayRef<Block *> blocks) {
  SmallVector<Value, 64> pending;
  auto add = [&](ValueRange values) {
    for (Value value : values)
      if (divergent.insert(value).second)
        pending.push_back(value);
  };
  for (Block *block : blocks) {
    if (!block->args_empty() && target.joinsLanes(*block))
      add(block->getArguments());
    for (Operation &op : *block)
      if (target.isUniform(&op) == false)
        add(op.getResults());
  }
  while (!pending.empty()) {
    for (OpOperand &use : pending.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      if (user->getNumSuccessors()) {
        if (Value argument = getReceiver(use))
          add(argument);
      } else if (!target.isUniform(user)) {
        add(user->getResults());
      }
    }
  }
}

/// An input that comes round a loop has no fact yet.
Fact Facts::join(BlockArgument argument) {
  std::optional<Fact> all;
  for (BlockOperand &edge : argument.getOwner()->getUses()) {
    auto input = facts.find(
        getPassedValues(edge)[argument.getArgNumber()].getAsOpaquePointer());
    if (input == facts.end()) {
      all.reset();
      break;
    }
    const Fact &own = input->second;
    if (!all)
      all = own;
    all->known = all->known.intersectWith(own.known);
    all->signBits = std::min(all->signBits, own.signBits);
    all->isCanonical &= own.isCanonical;
    all->isNeverNaN &= own.isNeverNaN;
  }
  Fact fact = all.value_or(Fact());
  fact.isUniform = !divergent.contains(argument);
  fact.depth = 1;
  return fact;
}

Fact &Facts::operator[](Value value) {
  if (auto found = facts.find(value.getAsOpaquePointer()); found != facts.end())
    return found->second;
  auto argument = dyn_cast<BlockArgument>(value);
  Fact fact = argument ? join(argument) : Fact();
  if (!fact.known.getBitWidth() && hasKnownBits(value.getType()))
    fact.known = KnownBits(getSizeInBits(value.getType()));
  return facts[value.getAsOpaquePointer()] = fact;
}

void Facts::estimate(GenericOp op) {
  Fact fact;
  fact.isUniform = true;
  for (Value operand : op->getOperands()) {
    const Fact &own = (*this)[operand];
    fact.isUniform &= own.isUniform;
    fact.depth = std::max(fact.depth, own.depth + 1);
  }
  fact.isUniform = target.isUniform(op).value_or(fact.isUniform);
  fact.price = target.getPrice(op, fact.isUniform);
  for (Value result : op->getResults()) {
    if (hasKnownBits(result.getType()))
      fact.known = KnownBits(getSizeInBits(result.getType()));
    facts[result.getAsOpaquePointer()] = fact;
  }
}

unsigned Facts::countSignBits(GenericOp op, Value value) {
  int size = static_cast<int>(getSizeInBits(value.getType()));
  auto of = [&](unsigned index) -> int {
    return (*this)[op->getOperand(index)].signBits;
  };
  auto amount = [&](unsigned index) {
    std::optional<APInt> known = getConstantBits(op->getOperand(index));
    return known ? static_cast<int>(known->getLimitedValue(size)) : -1;
  };
  auto fitting = [&](uint64_t bits) {
    return size + 1 - static_cast<int>(bits);
  };
  auto count = [&]() -> int {
    switch (op.getOpcode()) {
    case SExt:
    case Trunc:
      return of(0) + size -
             static_cast<int>(getSizeInBits(op->getOperand(0).getType()));
    case SExtInReg:
    case AssertSExt:
      return std::max(of(0), fitting(Key::of(op).immediate));
    case SExtLoad:
      return fitting(getSizeInBits(Key::of(op).memoryType));
    case SBfx:
      return amount(2) > 0 ? fitting(amount(2)) : 1;
    case AShr:
      return of(0) + std::max(amount(1), 0);
    case Shl:
      return amount(1) < 0 ? 1 : of(0) - amount(1);
    case And:
    case Or:
    case Xor:
    case SMin:
    case SMax:
    case UMin:
    case UMax:
      return std::min(of(0), of(1));
    case Select:
      return std::min(of(1), of(2));
    case Add:
    case Sub:
      return std::min(of(0), of(1)) - 1;
    case Mul:
      return of(0) + of(1) - size - 1;
    case SRem:
      return std::max(of(0), of(1));
    case Copy:
      return of(0);
    default:
      return 1;
    }
  };
  return std::clamp(count(), 1, size);
}

void Facts::classifyFloat(GenericOp op, Fact &fact) {
  auto inherit = [&](ValueRange sources) {
    fact.isCanonical = llvm::all_of(
        sources, [&](Value source) { return (*this)[source].isCanonical; });
    fact.isNeverNaN = llvm::all_of(
        sources, [&](Value source) { return (*this)[source].isNeverNaN; });
  };
  Type type = op->getResult(0).getType();
  switch (op.getOpcode()) {
  case Constant:
  case FConstant:
    if (isFloatLike(type)) {
      APFloat number(getFloatSemantics(type),
                     *getConstantBits(op->getResult(0)));
      fact.isCanonical = !number.isSignaling() && !number.isDenormal();
      fact.isNeverNaN = !number.isNaN();
    }
    return;
  case Copy:
  case FNeg:
  case FAbs:
  case FCopySign:
    inherit(op->getOperand(0));
    break;
  case BuildVector:
    return inherit(op->getOperands());
  case UnmergeValues:
    if (type == getLaneType(op->getOperand(0).getType()))
      inherit(op->getOperands());
    return;
  case Select:
    inherit(op->getOperands().drop_front());
    break;
  case FMinNumIEEE:
  case FMaxNumIEEE:
    // These quiet a NaN, but may pass a denormal on.
    inherit(op->getOperands());
    fact.isCanonical |= target.getModes() == FloatModes::none;
    break;
  case FCanonicalize:
    inherit(op->getOperands());
    fact.isCanonical = true;
    break;
  case UIToFP:
  case SIToFP:
    fact.isNeverNaN = true;
    [[fallthrough]];
  default:
    fact.isCanonical = target.givesCanonicalFloats(op);
  }
  fact.isNeverNaN |= has(op.getFlags(), Flags::nnan);
}

void Facts::derive(GenericOp op) {
  auto estimated = facts.find(op->getResult(0).getAsOpaquePointer());
  uint32_t limit = estimated == facts.end() ? ~0U : estimated->second.price;
  estimate(op);
  auto recall = [&](Value value) -> const KnownBits & {
    return (*this)[value].known;
  };
  for (Value result : op->getResults()) {
    Fact fact = (*this)[result];
    fact.price = std::min(fact.price, limit);
    if (hasKnownBits(result.getType()) && !readsFloats(op.getOpcode())) {
      fact.known = BitKnowledge(target, tracer, recall).of(result);
      fact.signBits =
          std::max(countSignBits(op, result), fact.known.countMinSignBits());
    }
    if (result == op->getResult(0) || op.getOpcode() == UnmergeValues)
      classifyFloat(op, fact);
    (*this)[result] = fact;
  }
}
