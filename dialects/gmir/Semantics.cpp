//===- Semantics.cpp - Lanes, poison and the ops that move bits -----------===//

#include "dialects/gmir/Semantics.h"
#include "dialects/gmir/Runs.h"

using namespace mlir;
using namespace mlir::gmir;

using Results = SmallVector<Bits, 2>;

Bits Bits::extract(unsigned offset, unsigned length) const {
  Bits part(value.extractBits(length, offset));
  part.poison = poison.extractBits(length, offset);
  part.culprit = culprit;
  return part;
}

void Bits::insert(unsigned offset, const Bits &part) {
  value.insertBits(part.value, offset);
  poison.insertBits(part.poison, offset);
  if (part.hasPoison())
    culprit = part.culprit;
}

void Bits::poisonAll(Operation *cause) {
  poison.setAllBits();
  culprit = cause;
}

APInt Evaluator::getGarbage(unsigned bits) {
  SmallVector<uint64_t, 2> words(std::max(1U, APInt::getNumWords(bits)));
  std::generate(words.begin(), words.end(), std::ref(random));
  return {bits, words};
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

/// The poison of a lane's first result, for the ops that keep it per bit.
static std::optional<APInt> getBitwisePoison(const Lane &lane,
                                             ArrayRef<Bits> operands) {
  const Bits &x = operands.front(), &y = operands.back();
  switch (lane.opcode) {
  // A bit that one operand decides is not poison: that is what masking is for.
  case Opcode::And:
    return (x.poison & (y.poison | y.value)) | (y.poison & x.value);
  case Opcode::Or:
    return (x.poison & (y.poison | ~y.value)) | (y.poison & ~x.value);
  case Opcode::Xor:
    return x.poison | y.poison;
  case Opcode::AShr:
  case Opcode::BitReverse:
  case Opcode::BSwap:
  case Opcode::FShl:
  case Opcode::FShr:
  case Opcode::LShr:
  case Opcode::SBfx:
  case Opcode::SExt:
  case Opcode::SExtInReg:
  case Opcode::Shl:
  case Opcode::UBfx:
    break;
  default:
    return std::nullopt;
  }

  // Poison moves as the bits do, if the amounts have none.
  Lane shadow = {lane.opcode,     Flags::none, lane.payload, lane.operandType,
                 lane.resultType, lane.modes,  lane.operands};
  size_t moved =
      lane.opcode == Opcode::FShl || lane.opcode == Opcode::FShr ? 2 : 1;
  if (llvm::any_of(operands.drop_front(moved), std::mem_fn(&Bits::hasPoison)))
    return std::nullopt;
  for (size_t i = 0; i < moved; ++i)
    shadow.operands[i] = operands[i].poison;
  evaluateIntegerLane(shadow);
  return shadow.results.front();
}

FailureOr<Results> Evaluator::evaluateLane(Operation *op, Lane lane,
                                           ArrayRef<Bits> operands,
                                           ArrayRef<unsigned> resultBits) {
  if (lane.opcode == Opcode::Select) {
    Bits chosen = operands[operands[0].value.isOne() ? 1 : 2];
    if (operands[0].hasPoison())
      chosen.poisonAll(operands[0].culprit);
    return Results{chosen};
  }

  lane.modes = modes;
  for (const Bits &operand : operands)
    lane.operands.push_back(operand.value);
  evaluateIntegerLane(lane);
  if (lane.outcome == Lane::UnknownOp)
    evaluateFloatLane(lane);
  if (lane.outcome == Lane::UnknownOp)
    return op->emitError("the interpreter does not know this op");
  if (lane.outcome == Lane::DivisionFault)
    return op->emitError("division by zero, or of the least number by -1");

  Results results;
  for (auto [index, bits] : llvm::enumerate(resultBits))
    results.push_back(lane.outcome == Lane::Defined
                          ? lane.results[index].sextOrTrunc(bits)
                          : getGarbage(bits));
  const Bits *tainted = llvm::find_if(operands, std::mem_fn(&Bits::hasPoison));
  if (tainted == operands.end() && lane.outcome != Lane::Poison)
    return results;
  for (Bits &result : results)
    result.poisonAll(tainted == operands.end() ? op : tainted->culprit);
  if (lane.outcome == Lane::Defined)
    if (std::optional<APInt> poison = getBitwisePoison(lane, operands))
      results.front().poison = *poison;
  return results;
}

FailureOr<Results> Evaluator::evaluateLanes(GenericOp op,
                                            ArrayRef<Bits> operands) {
  Type first = op->getOperand(0).getType();
  Lane lane = {op.getOpcode(), op.getFlags(), op.getPayload(),
               getLaneType(first), getLaneType(op->getResult(0).getType())};
  // A scalar beside vectors counts for each lane; a condition, for them all.
  if (!isVector(first) && isa<SelectOp>(op))
    return evaluateLane(op, lane, operands, {});

  Results results;
  SmallVector<unsigned, 2> resultBits;
  for (Type type : op->getResultTypes()) {
    results.emplace_back(APInt::getZero(getSizeInBits(type)));
    resultBits.push_back(getLaneBits(type));
  }
  for (unsigned i = 0; i < getNumLanes(first); ++i) {
    SmallVector<Bits, 3> inputs;
    for (auto [type, operand] :
         llvm::zip_equal(op->getOperandTypes(), operands))
      inputs.push_back(isVector(type) ? operand.extract(i * getLaneBits(type),
                                                        getLaneBits(type))
                                      : operand);
    FailureOr<Results> outputs = evaluateLane(op, lane, inputs, resultBits);
    if (failed(outputs))
      return failure();
    for (auto [result, output] : llvm::zip_equal(results, *outputs))
      result.insert(i * output.size(), output);
  }
  return results;
}

FailureOr<Bits> Evaluator::reduce(GenericOp op, Opcode step,
                                  ArrayRef<Bits> operands) {
  Type type = op->getResult(0).getType();
  unsigned bits = getSizeInBits(type);
  bool hasStart = operands.size() == 2;
  Bits result = operands.front().extract(0, bits);
  for (unsigned at = hasStart ? 0 : bits; at < operands.back().size();
       at += bits) {
    FailureOr<Results> next =
        evaluateLane(op, {step, Flags::none, {}, type, type},
                     {result, operands.back().extract(at, bits)}, bits);
    if (failed(next))
      return failure();
    result = next->front();
  }
  return result;
}

/// Whether an op that moves bits has a flag that its operand breaks.
static bool breaksFlags(GenericOp op, const APInt &from, const APInt &to) {
  if (!isa<TruncOp, ZExtOp>(op))
    return false;
  Flags flags = op.getFlags();
  unsigned bits = to.getBitWidth();
  return (has(flags, Flags::nneg) && from.isNegative()) ||
         (has(flags, Flags::nuw) && !from.isIntN(bits)) ||
         (has(flags, Flags::nsw) && !from.isSignedIntN(bits));
}

static Bits compress(ArrayRef<Bits> operands, unsigned laneBits) {
  Bits result = operands[2];
  unsigned next = 0;
  for (unsigned lane = 0; lane < operands[1].size(); ++lane)
    if (operands[1].value[lane])
      result.insert(next++ * laneBits,
                    operands[0].extract(lane * laneBits, laneBits));
  return result;
}

FailureOr<Results> Evaluator::evaluate(GenericOp op, ArrayRef<Bits> operands) {
  Opcode opcode = op.getOpcode();
  if (std::optional<APInt> constant = getConstantBits(op->getResult(0)))
    return Results{*constant};
  if (std::optional<Opcode> step = getReductionStep(opcode)) {
    FailureOr<Bits> result = reduce(op, *step, operands);
    return failed(result) ? FailureOr<Results>() : Results{*result};
  }

  if (onlyMovesBits(opcode)) {
    Results results;
    for (unsigned i = 0; i < op->getNumResults(); ++i)
      results.push_back(moveBits(op, i, operands, 0));
    if (op.getFlags() == Flags::none || operands.empty())
      return results;
    unsigned lanes = getNumLanes(op->getResult(0).getType());
    unsigned from = operands[0].size() / lanes, to = results[0].size() / lanes;
    for (unsigned i = 0; i < lanes; ++i) {
      Bits lane = results[0].extract(i * to, to);
      if (breaksFlags(op, operands[0].value.extractBits(from, i * from),
                      lane.value))
        lane.poisonAll(op);
      results[0].insert(i * to, lane);
    }
    return results;
  }

  switch (opcode) {
  case Opcode::ExtractVectorElt:
  case Opcode::InsertVectorElt: {
    const Bits &index = operands.back();
    Bits result = moveBits(op, 0, operands, index.value.getLimitedValue());
    if (index.hasPoison())
      result.poisonAll(index.culprit);
    return Results{result};
  }
  case Opcode::VectorCompress:
    return Results{compress(operands, getLaneBits(op->getResult(0).getType()))};
  case Opcode::Freeze:
    return Results{operands[0].value};
  case Opcode::AssertAlign:
  case Opcode::AssertSExt:
  case Opcode::AssertZExt:
  case Opcode::ConstantFoldBarrier:
  case Opcode::Constrain:
    return Results{operands[0]};
  default:
    return evaluateLanes(op, operands);
  }
}
