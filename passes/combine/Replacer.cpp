//===- Replacer.cpp - Creates the ops of a replacement --------------------===//

#include "passes/combine/Replacer.h"
#include "dialects/gmir/BitTracer.h"
#include "dialects/gmir/Semantics.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

bool gmir::isFunctionOfOperands(GenericOp op) {
  switch (getInfo(op.getOpcode()).family) {
  case Family::Move:
  case Family::Choice:
  case Family::IntegerMath:
  case Family::FloatMath:
    return true;
  default:
    break;
  }
  if (!isa<InstrOp, IntrinsicOp>(op))
    return isa<LanewiseOp>(op);
  // A name is that of a register, or of a class that the op forces on one.
  auto instr = cast<InstrAttr>(op.getPayload());
  return instr.getTraits() == Traits::pure &&
         llvm::none_of(instr.getOperands(),
                       [](OperandAttr operand) { return operand.getName(); });
}

Replacer::Replacer(const Target &target, FuncOp func)
    : Expander(target), dominance(func) {
  if (!func.getBody().hasOneBlock())
    loops.emplace(dominance.getDomTree(&func.getBody()));
}

/// Each block has its own constants, so equal ones count as one value.
static const void *identify(Value value) {
  return isConstant(value) ? value.getDefiningOp<GenericOp>()
                                 .getPayload()
                                 .getAsOpaquePointer()
                           : value.getAsOpaquePointer();
}

uint64_t Replacer::Computation::hash() const {
  return hashOp(opcode, results[0], operands, payload, identify);
}

bool Replacer::isInLoopOf(Block *outer, Block *block) const {
  CFGLoop *loop = loops ? loops->getLoopFor(outer) : nullptr;
  return !loop || loop->contains(block);
}

bool Replacer::isInLoopOfPosition(Operation *op) const {
  return isInLoopOf(getPosition()->getBlock(), op->getBlock());
}

bool Replacer::canReuse(GenericOp known, const Computation &wanted,
                        Block *block) const {
  if (!known || !known->getBlock() || known.getOpcode() != wanted.opcode ||
      known.getPayload() != wanted.payload ||
      !llvm::equal(known->getResultTypes(), wanted.results) ||
      !llvm::all_of_zip(
          known->getOperands(), wanted.operands, [](Value x, Value y) {
            return x.getType() == y.getType() && identify(x) == identify(y);
          }))
    return false;
  if (readsFloats(wanted.opcode) ? known.getFlags() != wanted.flags
                                 : !has(wanted.flags, known.getFlags()))
    return false;
  if (known->getBlock() == block)
    return true;
  // Constants and predicates are cheaper to repeat than to keep. Lanes leave a
  // loop on different trips, so nothing more is carried out of one.
  return !wanted.operands.empty() &&
         llvm::none_of(wanted.results, isBoolLike) &&
         dominance.dominates(known->getBlock(), block) &&
         isInLoopOf(known->getBlock(), block);
}

GenericOp Replacer::findEqual(GenericOp op) {
  Computation own = {op.getOpcode(), op->getResultTypes(), op->getOperands(),
                     op.getPayload(), op.getFlags()};
  GenericOp &known = candidates[own.hash()];
  if (canReuse(known, own, op->getBlock()))
    return known;
  known = op;
  return {};
}

Value Replacer::spellMove(Type type, ValueRange sources, ArrayRef<Run> runs) {
  Value source = sources.front();
  Type from = source.getType();
  const Run &first = runs.front();
  unsigned size = getSizeInBits(from);
  if (first.source != 0 || isAggregate(from) || isAggregate(type))
    return {};
  if (runs.size() == 1 && first.length == size)
    return isVector(from) && (isPointerLike(from) || isPointerLike(type))
               ? Value()
               : castBits(source, type);
  if (!isa<IntegerType>(from) || !isa<IntegerType>(type))
    return {};
  if (runs.size() == 1 && first.offset == 0)
    return create(Trunc, type, source);
  // The caller takes the first result, and the copy is then forwarded.
  if (runs.size() == 1 && first.offset == first.length &&
      size == 2 * first.length)
    return create(Copy, type,
                  createAll(UnmergeValues, {type, type}, source)[1]);
  if (runs.size() != 2 || first.length != size)
    return {};
  if (!runs[1].readsOperand())
    return create(runs[1].source == Run::zero ? ZExt : AnyExt, type, source);
  if (runs[1].source == 1 && runs[1].length == size &&
      sources[1].getType() == from)
    return create(MergeValues, type, {source, sources[1]});
  return {};
}

Value Replacer::fold(Opcode opcode, TypeRange results, ValueRange operands,
                     Attribute payload, unsigned result) {
  Type type = results[result];
  Family family = getInfo(opcode).family;
  if ((family != Family::IntegerMath && family != Family::FloatMath) ||
      !isScalar(type) || !llvm::all_of(operands, isConstant))
    return {};
  Lane lane = {opcode,          Flags::none,
               payload,         operands.front().getType(),
               results.front(), getTarget().getModes()};
  for (Value operand : operands)
    lane.operands.emplace_back(*getConstantBits(operand));
  evaluateIntegerLane(lane);
  if (lane.results.empty() &&
      !getTarget().hasMode(FloatModes::dynamic_denormals) &&
      llvm::is_contained({FAdd,          FSub,     FMul,        FMA,
                          FDiv,          FCmp,     FPExt,       FPTrunc,
                          UIToFP,        SIToFP,   FPToUI,      FPToSI,
                          FCanonicalize, FLdexp,   FMinNum,     FMaxNum,
                          FMinimum,      FMaximum, FMinimumNum, FMaximumNum},
                         opcode))
    evaluateFloatLane(lane);
  if (lane.results.empty() || !lane.isDivisionFault.isKnownZero())
    return {};
  APInt bits = *lane.results[result].sext(getSizeInBits(type));
  // LLVM's patterns for floats look only at float constants.
  bool isFloat = opcode == UIToFP || opcode == SIToFP ||
                 (family == Family::FloatMath && opcode != FCmp &&
                  opcode != IsFPClass && opcode != FPToUI && opcode != FPToSI);
  if (!isFloat || !isa<IntegerType>(type))
    return constant(type, bits);
  return create(FConstant, type, {},
                getTarget().getAttributes().getFloat(
                    getIEEEType(getContext(), bits.getBitWidth()), bits));
}

GenericOp Replacer::createOp(Opcode opcode, TypeRange results,
                             ValueRange operands, Attribute payload,
                             Flags flags) {
  if (opcode == Repack)
    if (Value plain = spellMove(results.front(), operands,
                                decodeRuns(cast<DenseI32ArrayAttr>(payload))))
      return plain.getDefiningOp<GenericOp>();
  if (results.size() == 1)
    if (Value known = fold(opcode, results, operands, payload))
      return known.getDefiningOp<GenericOp>();
  Computation wanted = {opcode, results, operands, payload, flags};
  GenericOp known = candidates.lookup(wanted.hash());
  return canReuse(known, wanted, getPosition()->getBlock())
             ? known
             : Expander::createOp(opcode, results, operands, payload, flags);
}
