//===- Semantics.cpp - Lanes, bit moves and poison ------------------------===//

#include "dialects/gmir/Semantics.h"
#include "dialects/gmir/Runs.h"

using namespace mlir;
using namespace mlir::gmir;

Bits Bits::extract(unsigned offset, unsigned length) const {
  Bits part(value.extract(offset, length));
  part.poison = poison.extract(offset, length);
  part.culprit = culprit;
  return part;
}

void Bits::insert(unsigned offset, const Bits &part) {
  value.insert(offset, part.value);
  poison.insert(offset, part.poison);
  if (part.hasPoison())
    culprit = part.culprit;
}

void Bits::poisonIf(const Number &condition, Operation *cause) {
  if (condition.isKnownZero())
    return;
  poison = poison | condition.sext(size());
  culprit = cause;
}

Bits gmir::select(const Number &condition, const Bits &ifTrue,
                  const Bits &ifFalse) {
  Bits chosen(select(condition, ifTrue.value, ifFalse.value));
  chosen.poison = select(condition, ifTrue.poison, ifFalse.poison);
  chosen.culprit = condition.isKnownZero() ? ifFalse.culprit : ifTrue.culprit;
  return chosen;
}

Number Evaluator::getGarbage(unsigned bits) {
  SmallVector<uint64_t, 2> words(std::max(1U, APInt::getNumWords(bits)));
  std::generate(words.begin(), words.end(), std::ref(random));
  return APInt(bits, words);
}

LogicalResult Evaluator::checkDivision(Operation *op, const Number &) {
  return op->emitError("division by zero, or of the least number by -1");
}

Bits Evaluator::moveBits(GenericOp op, unsigned result, ArrayRef<Bits> operands,
                         uint64_t index) {
  Bits bits(APInt::getZero(getSizeInBits(op->getResult(result).getType())));
  unsigned start = 0;
  for (const Run &run : getRuns(op, result, index)) {
    if (run.readsOperand())
      bits.insert(start, operands[run.source].extract(run.offset, run.length));
    else if (run.source == Run::undef)
      bits.insert(start, getGarbage(run.length));
    start += run.length;
  }
  return bits;
}

Bits Evaluator::accessLane(GenericOp op, ArrayRef<Bits> operands) {
  const Number &index = operands.back().value;
  unsigned length = getNumLanes(op->getOperand(0).getType());
  Bits result =
      moveBits(op, 0, operands, index.isKnown() ? index->getLimitedValue() : 0);
  for (unsigned lane = 1; lane < length && !index.isKnown(); ++lane)
    result =
        select(isBelow(index, lane), result, moveBits(op, 0, operands, lane));
  result.poisonIf(~isBelow(index, length), op);
  result.dependOn(operands.back());
  return result;
}

/// Gives a lane's first result its poison, for the ops that keep it per bit.
static bool trackPoison(const Lane &lane, ArrayRef<Bits> operands,
                        Bits &result) {
  const Bits &x = operands.front(), &y = operands.back();
  size_t moved = 1;
  switch (lane.opcode) {
  // A bit that one operand decides is not poison: that is what masking is for.
  case Opcode::And:
    result.poison = (x.poison & (y.poison | y.value)) | (y.poison & x.value);
    return true;
  case Opcode::Or:
    result.poison = (x.poison & (y.poison | ~y.value)) | (y.poison & ~x.value);
    return true;
  case Opcode::Xor:
    result.poison = x.poison | y.poison;
    return true;
  case Opcode::FShl:
  case Opcode::FShr:
    moved = 2;
    break;
  case Opcode::AShr:
  case Opcode::BitReverse:
  case Opcode::BSwap:
  case Opcode::LShr:
  case Opcode::SBfx:
  case Opcode::SExt:
  case Opcode::SExtInReg:
  case Opcode::Shl:
  case Opcode::UBfx:
    break;
  default:
    return false;
  }

  // Poison moves as the bits do, if the amounts have none.
  Lane shadow = {lane.opcode,     Flags::none, lane.payload, lane.operandType,
                 lane.resultType, lane.modes,  lane.operands};
  for (size_t i = 0; i < moved; ++i)
    shadow.operands[i] = operands[i].poison;
  evaluateIntegerLane(shadow);
  result.poison = shadow.results.front();
  for (const Bits &amount : operands.drop_front(moved))
    result.dependOn(amount);
  return true;
}

static bool isConstant(Value value) {
  auto vector = value.getDefiningOp<BuildVectorOp>();
  return vector ? llvm::all_of(vector.getParts(), isConstant)
                : getConstantBits(value).has_value();
}

FailureOr<BitsList> Evaluator::evaluateLane(Operation *op, Lane lane,
                                            ArrayRef<Bits> operands,
                                            ArrayRef<unsigned> resultBits) {
  if (lane.opcode == Opcode::Select) {
    Bits chosen = select(operands[0].value, operands[1], operands[2]);
    chosen.dependOn(operands[0]);
    // A choice between constants is how a bool becomes bits of a word.
    if (chosen.hasPoison() &&
        llvm::all_of(op->getOperands().drop_front(), isConstant))
      chosen.poison = chosen.poison & (operands[1].value ^ operands[2].value);
    return BitsList{chosen};
  }

  lane.modes = modes;
  for (const Bits &operand : operands)
    lane.operands.push_back(operand.value);
  evaluateIntegerLane(lane);
  if (lane.results.empty())
    evaluateFloatLane(lane);
  if (lane.results.empty())
    return op->emitError("the interpreter does not know this op");
  if (!lane.isDivisionFault.isKnownZero() &&
      failed(checkDivision(op, lane.isDivisionFault)))
    return failure();

  BitsList results;
  const Bits *tainted = llvm::find_if(operands, std::mem_fn(&Bits::hasPoison));
  for (auto [number, bits] : llvm::zip(lane.results, resultBits)) {
    Bits &result = results.emplace_back(number.sext(bits));
    if (!lane.isUnspecified.isKnownZero())
      result.value = select(lane.isUnspecified, getGarbage(bits), result.value);
    if (tainted != operands.end() && !trackPoison(lane, operands, result))
      for (const Bits &operand : operands)
        result.dependOn(operand);
    result.poisonIf(lane.isPoison, op);
    if (tainted != operands.end())
      result.culprit = tainted->culprit;
  }
  return results;
}

FailureOr<BitsList> Evaluator::evaluateLanes(GenericOp op,
                                             ArrayRef<Bits> operands) {
  Type first = op->getOperand(0).getType();
  Lane lane = {op.getOpcode(), op.getFlags(), op.getPayload(),
               getLaneType(first), getLaneType(op->getResult(0).getType())};
  SmallVector<unsigned, 2> resultBits;
  for (Type type : op->getResultTypes())
    resultBits.push_back(getLaneBits(type));
  // A scalar beside vectors counts for each lane; a condition, for them all.
  if (!isVector(first))
    return evaluateLane(op, lane, operands, resultBits);

  BitsList results;
  for (Type type : op->getResultTypes())
    results.emplace_back(APInt::getZero(getSizeInBits(type)));
  for (unsigned i = 0; i < getNumLanes(first); ++i) {
    SmallVector<Bits, 3> inputs;
    for (auto [type, operand] :
         llvm::zip_equal(op->getOperandTypes(), operands))
      inputs.push_back(isVector(type) ? operand.extract(i * getLaneBits(type),
                                                        getLaneBits(type))
                                      : operand);
    FailureOr<BitsList> outputs = evaluateLane(op, lane, inputs, resultBits);
    if (failed(outputs))
      return failure();
    for (auto [result, output] : llvm::zip_equal(results, *outputs))
      result.insert(i * output.size(), output);
  }
  return results;
}

FailureOr<BitsList> Evaluator::reduce(GenericOp op, Opcode step,
                                      ArrayRef<Bits> operands) {
  Type type = op->getResult(0).getType();
  unsigned bits = getSizeInBits(type);
  bool hasStart = operands.size() == 2;
  FailureOr<BitsList> result = BitsList{operands.front().extract(0, bits)};
  for (unsigned at = hasStart ? 0 : bits;
       at < operands.back().size() && succeeded(result); at += bits)
    result = evaluateLane(op, {step, Flags::none, {}, type, type},
                          {result->front(), operands.back().extract(at, bits)},
                          bits);
  return result;
}

/// Poisons the lanes of a `trunc` or `zext` that break its flags.
static void checkFlags(GenericOp op, const Bits &operand, Bits &result) {
  unsigned lanes = getNumLanes(op->getResult(0).getType());
  unsigned from = operand.size() / lanes, to = result.size() / lanes;
  for (unsigned i = 0; i < lanes; ++i) {
    Number source = operand.value.extract(i * from, from);
    Bits lane = result.extract(i * to, to);
    if (has(op.getFlags(), Flags::nneg))
      lane.poisonIf(source.sign(), op);
    if (has(op.getFlags(), Flags::nuw))
      lane.poisonIf(ne(lane.value.zext(from), source), op);
    if (has(op.getFlags(), Flags::nsw))
      lane.poisonIf(ne(lane.value.sext(from), source), op);
    result.insert(i * to, lane);
  }
}

static Bits compress(ArrayRef<Bits> operands, unsigned laneBits) {
  Bits result = operands[2];
  Number next = Number::getZero(32);
  for (unsigned from = 0; from < operands[1].size(); ++from) {
    Number isChosen = operands[1].value.extract(from, 1);
    Bits lane = operands[0].extract(from * laneBits, laneBits);
    for (unsigned to = 0; to <= from; ++to)
      result.insert(to * laneBits,
                    select(isChosen & eq(next, next.like(to)), lane,
                           result.extract(to * laneBits, laneBits)));
    next = next + isChosen.zext(32);
  }
  result.dependOn(operands[1]);
  return result;
}

FailureOr<BitsList> Evaluator::evaluate(GenericOp op, ArrayRef<Bits> operands) {
  Opcode opcode = op.getOpcode();
  if (isa_and_present<MemoryAttr>(op.getPayload()) || isBlockMove(op))
    return runAccess(op, operands);
  if (isa<ConstantOp, FConstantOp>(op))
    return BitsList{*getConstantBits(op->getResult(0))};
  if (std::optional<Opcode> step = getReductionStep(opcode))
    return reduce(op, *step, operands);
  if (onlyMovesBits(opcode)) {
    BitsList results;
    for (unsigned i = 0; i < op->getNumResults(); ++i)
      results.push_back(moveBits(op, i, operands, 0));
    if (op.getFlags() != Flags::none && isa<TruncOp, ZExtOp>(op))
      checkFlags(op, operands[0], results[0]);
    return results;
  }
  if (operands.empty() || op->getNumResults() == 0)
    return op->emitError("the interpreter does not know this op");

  switch (opcode) {
  case Opcode::ExtractVectorElt:
  case Opcode::InsertVectorElt:
    return BitsList{accessLane(op, operands)};
  case Opcode::VectorCompress:
    return BitsList{
        compress(operands, getLaneBits(op->getResult(0).getType()))};
  case Opcode::Freeze:
    if (!operands[0].hasPoison())
      return BitsList{operands[0]};
    return BitsList{blend(operands[0].poison, getGarbage(operands[0].size()),
                          operands[0].value)};
  case Opcode::AssertAlign:
  case Opcode::AssertSExt:
  case Opcode::AssertZExt:
  case Opcode::ConstantFoldBarrier:
  case Opcode::Constrain:
    return BitsList{operands[0]};
  default:
    return evaluateLanes(op, operands);
  }
}
