//===- Verifiers.cpp - Verifiers of the generic ops -----------------------===//

#include "dialects/gmir/OpSupport.h"
#include "dialects/gmir/Runs.h"

using namespace mlir;
using namespace mlir::gmir;

LogicalResult gmir::verifyWider(Operation *op, Type wide, Type narrow) {
  if (getLaneBits(wide) <= getLaneBits(narrow))
    return op->emitOpError("needs ") << wide << " to be wider than " << narrow;
  return success();
}

LogicalResult gmir::verifySameSize(Operation *op, Type from, Type to) {
  if (getSizeInBits(from) != getSizeInBits(to))
    return op->emitOpError("needs ")
           << from << " and " << to << " to have the same size";
  return success();
}

LogicalResult gmir::verifyWholeBytes(Operation *op, Type type) {
  if (getLaneBits(type) % 8)
    return op->emitOpError("needs lanes of whole bytes");
  return success();
}

LogicalResult gmir::verifyElementOf(Operation *op, Type element, Type vector) {
  if (element != getLaneType(vector))
    return op->emitOpError("needs ")
           << element << " to be a lane of " << vector;
  return success();
}

LogicalResult gmir::verifyBitCount(Operation *op, uint64_t count,
                                   uint64_t least, Type type) {
  if (count < least || count > getLaneBits(type))
    return op->emitOpError("needs a bit count from ")
           << least << " to " << getLaneBits(type);
  return success();
}

LogicalResult gmir::verifyParts(Operation *op, TypeRange parts, Type whole) {
  if (parts.empty() || !llvm::all_equal(parts) ||
      parts.size() * getSizeInBits(parts.front()) != getSizeInBits(whole))
    return op->emitOpError("needs parts of one type that add up to ") << whole;
  if (isa<BuildVectorOp, ConcatVectorsOp>(op))
    return verifyElementOf(op, getLaneType(parts.front()), whole);
  return success();
}

LogicalResult gmir::verifyFits(Operation *op, Type part, uint64_t start,
                               Type whole) {
  uint64_t unit = 1;
  if (isa<ExtractSubvectorOp, InsertSubvectorOp>(op)) {
    if (failed(verifyElementOf(op, getLaneType(part), whole)))
      return failure();
    unit = getLaneBits(whole);
  }
  if (llvm::SaturatingMultiplyAdd(start, unit, getSizeInBits(part)) >
      getSizeInBits(whole))
    return op->emitOpError("reaches past the end of ") << whole;
  return success();
}

LogicalResult gmir::verifyMember(Operation *op, Type member,
                                 ArrayRef<int64_t> path, Type aggregate) {
  if (path.empty() || findMember(aggregate, path).first != member)
    return op->emitOpError("needs a path to a member of type ") << member;
  return success();
}

LogicalResult gmir::verifyAccess(Operation *op, MemoryAttr memory, Type value) {
  bool extends = isa<ZExtLoadOp, SExtLoadOp>(op);
  bool loads = !isa<StoreOp>(op), stores = !extends && !isa<LoadOp>(op);
  if (loads != bitEnumContainsAny(memory.getFlags(), MemoryFlags::load) ||
      stores != bitEnumContainsAny(memory.getFlags(), MemoryFlags::store))
    return op->emitOpError("has the wrong kind of memory access");

  Type stored = memory.getType();
  if (!stored)
    return op->emitOpError("needs a type in memory");
  if (isAggregate(stored) || isAggregate(value)) {
    if (isAggregate(stored) != isAggregate(value) || memory.isAtomic())
      return op->emitOpError("needs a plain access to an aggregate in memory");
    return verifySameSize(op, stored, value);
  }
  if (loads && stores) {
    if (!memory.isAtomic())
      return op->emitOpError("needs an atomic ordering");
    return verifySameSize(op, stored, value);
  }
  if (!extends && getSizeInBits(stored) == getSizeInBits(value))
    return success();
  if (isVector(value) && getNumLanes(stored) != getNumLanes(value))
    return op->emitOpError("needs as many lanes in memory as in ") << value;
  if (getSizeInBits(stored) >= getSizeInBits(value))
    return op->emitOpError("needs ") << value << " to be wider than " << stored;
  return success();
}

LogicalResult gmir::verifyInstr(Operation *op, InstrAttr instr,
                                StringRef shape) {
  if (instr.getNumResults() != op->getNumResults() ||
      instr.getNumUses() != op->getNumOperands())
    return op->emitOpError("has other values than its instruction lists");
  if (llvm::any_of(instr.getOperands(), [](OperandAttr operand) {
        return operand.getKind() == OperandKind::block;
      }))
    return op->emitOpError("cannot name a block");

  bool anyShape = shape == "*";
  if (anyShape != static_cast<bool>(instr.getName()))
    return op->emitOpError(anyShape ? "needs a name" : "takes no name");
  if (anyShape)
    return success();

  std::string found;
  for (OperandAttr operand : instr.getOperands())
    found += operand.isResult() ? 'd' : operand.isUse() ? 'u' : 'x';
  if (found != shape)
    return op->emitOpError("has the wrong kinds of operands");
  size_t accesses = isa<MemSetOp>(op)                              ? 1
                    : isa<MemCpyOp, MemCpyInlineOp, MemMoveOp>(op) ? 2
                                                                   : 0;
  if (instr.getMemory().size() < accesses)
    return op->emitOpError("needs a memory access for each address");
  for (size_t i = 0; i < accesses; ++i)
    if (!isa<PointerType>(op->getOperand(i).getType()))
      return op->emitOpError("needs a pointer as operand ") << i;
  return success();
}

LogicalResult SelectOp::verify() {
  unsigned length = getVectorLength(getCondition().getType());
  if (length && length != getVectorLength(getType()))
    return emitOpError("needs one condition, or one for each lane");
  return success();
}

LogicalResult BuildVectorTruncOp::verify() {
  if (getParts().size() != getVectorLength(getType()))
    return emitOpError("needs one operand for each lane");
  return verifyWider(*this, getParts().front().getType(), getType());
}

LogicalResult BuildAggregateOp::verify() {
  if (getMembers().size() != getNumMembers(getType()))
    return emitOpError("needs one operand for each member");
  for (auto [index, member] : llvm::enumerate(getMembers()))
    if (member.getType() != getMemberType(getType(), index))
      return emitOpError("has the wrong type for member ") << index;
  return success();
}

LogicalResult GroupAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                GroupStep, GroupScan scan, GroupScope scope,
                                unsigned cluster) {
  if (cluster && (!llvm::isPowerOf2_32(cluster) || scan != GroupScan::total ||
                  scope != GroupScope::active))
    return emitError() << "a cluster is a power of two, and only for the total "
                          "of the active invocations";
  return success();
}

LogicalResult GroupReduceOp::verify() {
  bool needsFloats = getGroup().getStep() >= GroupStep::fadd;
  if (needsFloats ? !isa<FloatType>(getLaneType(getType()))
                  : !isIntLike(getType()))
    return emitOpError("needs ") << (needsFloats ? "floats" : "integers");
  return success();
}

LogicalResult LanewiseOp::verify() {
  auto hasOtherLength = [this](Type type) {
    return getVectorLength(type) != getVectorLength(getType());
  };
  if (getNumOperands() == 0 || llvm::any_of(getOperandTypes(), hasOtherLength))
    return emitOpError("needs operands with as many lanes as the result");
  return success();
}

LogicalResult ShuffleVectorOp::verify() {
  if (getMask().size() != getNumLanes(getType()))
    return emitOpError("needs one mask entry for each lane of the result");
  int64_t limit = int64_t{2} * getNumLanes(getLhs().getType());
  for (int32_t lane : getMask())
    if (lane < -1 || lane >= limit)
      return emitOpError("has no lane ") << lane << " to pick";
  return verifyElementOf(*this, getLaneType(getType()), getLhs().getType());
}

LogicalResult RepackOp::verify() {
  uint64_t total = 0;
  for (const Run &run : decodeRuns(getRunsAttr())) {
    bool inside = run.source >= Run::zero;
    if (run.readsOperand())
      inside = static_cast<size_t>(run.source) < getSources().size() &&
               uint64_t{run.offset} + run.length <=
                   getSizeInBits(getSources()[run.source].getType());
    if (!inside || run.length == 0)
      return emitOpError("has a run that is empty or lies in no operand");
    total += run.length;
  }
  if (getRuns().size() % 3 || total != getSizeInBits(getType()))
    return emitOpError("needs runs that add up to ") << getType();
  return success();
}
