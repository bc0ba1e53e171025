//===- Expander.cpp - Creates the ops of an expansion ---------------------===//

#include "passes/legalize/Expander.h"
#include "dialects/gmir/Limits.h"
#include "passes/legalize/BitMap.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::gmir;

Expander::Expander(const Target &target)
    : target(target),
      dialect(*target.getContext()->getLoadedDialect<GMIRDialect>()),
      word(IntegerType::get(target.getContext(), target.getWordBits())) {}

void Expander::moveTo(Operation *op) {
  position = op;
  created.clear();
  constants.clear();
}

/// The lane type of the first operand, or else of the first result, if either
/// is a float.
static FloatType getOwnFloatType(Operation *op) {
  for (TypeRange types :
       {TypeRange(op->getOperands()), TypeRange(op->getResults())})
    if (!types.empty())
      if (auto own = dyn_cast<FloatType>(getLaneType(types.front())))
        return own;
  return {};
}

Type Expander::getFloatType(Type like) const {
  FloatType ownFloatType = getOwnFloatType(position);
  if (!ownFloatType || isa<FloatType>(getLaneType(like)))
    return like;
  unsigned bits = getLaneBits(like);
  return withLaneType(like, bits == getSizeInBits(ownFloatType)
                                ? ownFloatType
                                : getIEEEType(getContext(), bits));
}

GenericOp Expander::createOp(Opcode opcode, TypeRange results,
                             ValueRange operands, Attribute payload,
                             Flags flags) {
  // Nothing else can stop a target that loops by itself.
  if (assembly && created.size() > assembly->budget)
    llvm::reportFatalInternalError(
        "write-out is faulty: it creates ops without end");
  GenericOp op = gmir::createOp(dialect, position->getLoc(), opcode, results,
                                operands, payload, flags);
  position->getBlock()->getOperations().insert(position->getIterator(), op);
  return created.emplace_back(op);
}

Terms Expander::createAll(Opcode opcode, ArrayRef<Type> results,
                          ArrayRef<Value> operands, Attribute payload,
                          Flags flags) {
  Terms terms;
  for (Value result :
       createOp(opcode, results, operands, payload, flags)->getResults())
    terms.emplace_back(*this, result);
  return terms;
}

Term Expander::constant(Type type, const APInt &bits) {
  if (unsigned length = getVectorLength(type))
    return create(
        Opcode::BuildVector, type,
        SmallVector<Value>(length, constant(getLaneType(type), bits)));
  AttributeCache &attributes = target.getAttributes();
  return isa<IntegerType, PointerType, HandleType>(type)
             ? getConstant(Opcode::Constant, type, attributes.getInteger(bits))
             : getConstant(Opcode::FConstant, type,
                           attributes.getFloat(type, bits));
}

Term Expander::getConstant(Opcode opcode, Type type, Attribute payload) {
  Value &known = constants[{type, payload}];
  if (!known)
    known = create(opcode, type, {}, payload);
  return {*this, known};
}

Term Expander::constant(Type type, int64_t number) {
  return constant(type, APInt(getLaneBits(type), number, /*isSigned=*/true,
                              /*implicitTrunc=*/true));
}

Term Expander::fconstant(Type type, double number) {
  APFloat value(number);
  bool losesInfo = false;
  value.convert(getFloatSemantics(type), APFloat::rmNearestTiesToEven,
                &losesInfo);
  if (!isa<IntegerType>(type))
    return constant(type, value.bitcastToAPInt());
  Type kind = getIEEEType(getContext(), getLaneBits(type));
  return getConstant(
      Opcode::FConstant, type,
      target.getAttributes().getFloat(kind, value.bitcastToAPInt()));
}

Terms Expander::call(const Call &call, ArrayRef<Type> results,
                     ArrayRef<Value> operands) {
  AttributeCache &attributes = target.getAttributes();
  auto get = [&](OperandKind kind, OperandFlags flags, int64_t number = 0) {
    return attributes.get<OperandAttr>(kind, flags, StringAttr(), number);
  };
  SmallVector<OperandAttr> list(results.size(),
                                get(OperandKind::value, OperandFlags::def));
  for (int64_t immediate : call.immediates)
    list.push_back(get(OperandKind::imm, OperandFlags::none, immediate));
  list.insert(call.immediatesFirst ? list.end() : list.begin() + results.size(),
              operands.size(), get(OperandKind::value, OperandFlags::none));
  return createAll(
      call.opcode, results, operands,
      attributes.get<InstrAttr>(call.traits, Flags::none,
                                StringAttr::get(getContext(), call.name),
                                ArrayRef(list), call.memory));
}

Term Expander::repack(Type type, ArrayRef<Value> sources, ArrayRef<Run> runs) {
  Runs kept(runs);
  llvm::erase_if(kept, [](const Run &run) { return run.length == 0; });
  return create(Opcode::Repack, type, sources,
                target.getAttributes().getRuns(kept));
}

/// The operand of a `build_vector` that holds bit `offset`, and the bit's place
/// in it; any other value itself. No rule changes a `build_vector` or makes a
/// lane a constant, so what is constant does not depend on which have run.
static std::pair<Value, unsigned> findLane(Value whole, unsigned offset) {
  auto vector = whole.getDefiningOp<BuildVectorOp>();
  if (!vector)
    return {whole, offset};
  unsigned laneBits = getLaneBits(whole.getType());
  return {vector.getOperand(offset / laneBits), offset % laneBits};
}

Term Expander::getPart(Value whole, const Part &part) {
  unsigned size = getSizeInBits(part.type);
  if (part.type == whole.getType() && part.length == size)
    return {*this, whole};
  if (isScalar(part.type)) {
    auto [scalar, offset] = findLane(whole, part.offset);
    // LLVM's combiner finds a clamp only between float constants.
    if (auto number = scalar.getDefiningOp<FConstantOp>();
        number && number.getType() == part.type && !offset &&
        part.length == size)
      return getConstant(Opcode::FConstant, part.type, number.getValue());
    if (std::optional<APInt> bits = getConstantBits(scalar);
        bits && offset + part.length <= bits->getBitWidth())
      return constant(part.type,
                      bits->extractBits(part.length, offset).sext(size));
  }
  Runs runs;
  unsigned shares = part.getNumShares(), share = part.length / shares;
  for (unsigned i = 0; i < shares; ++i)
    runs.append({{0, part.offset + i * share, share},
                 {Run::undef, 0, size / shares - share}});
  return repack(part.type, whole, runs);
}

Term Expander::joinParts(Type type, ArrayRef<Part> layout, ValueRange parts) {
  Runs runs;
  for (auto [index, part] : llvm::enumerate(layout))
    for (unsigned i = 0, shares = part.getNumShares(); i < shares; ++i)
      runs.push_back({static_cast<int32_t>(index), i * getLaneBits(part.type),
                      part.length / shares});
  return repack(type, SmallVector<Value, 16>(parts), runs);
}

Value Expander::assemble(Type type, const BitMap &bits) {
  constexpr size_t opsPerBit = 32;
  bool hasLanes = !isAggregate(type);
  Complexity own = {hasLanes ? 0 : getExtent(type).nesting, bits.size(),
                    hasLanes ? getLaneBits(type) : 0,
                    hasLanes && !isIntLike(type), isVector(type)};
  if (assembly && own >= assembly->complexity) {
    hasFaultyPart = true;
    return undef(type);
  }
  // The ops of a part also count against each value around it.
  size_t budget = std::min(created.size() + opsPerBit * (bits.size() + 1),
                           assembly ? assembly->budget : SIZE_MAX);
  Value value;
  {
    llvm::SaveAndRestore inner(assembly, {{own, budget}});
    value = target.assemble(*this, type, bits);
  }
  return !assembly && std::exchange(hasFaultyPart, false) ? Value() : value;
}

Value Expander::castBits(Value value, Type type) {
  Type from = value.getType();
  if (from == type)
    return value;
  Type integer = getIntType(getSizeInBits(type));
  if (isa<PointerType>(from))
    return castBits(create(Opcode::PtrToInt, integer, value), type);
  if (isa<PointerType>(type))
    return create(Opcode::IntToPtr, type, castBits(value, integer));
  return create(Opcode::Bitcast, type, value);
}
