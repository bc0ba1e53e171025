//===- Samples.cpp - Each op on a universe of types -----------------------===//

#include "mlir-gisel/check/Samples.h"
#include "dialects/gmir/Runs.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

GenericOp Sample::build(MLIRContext *context, Block &block) const {
  auto &dialect = *context->getLoadedDialect<GMIRDialect>();
  Location loc = UnknownLoc::get(context);
  SmallVector<Value, 3> values;
  for (Type type : operands)
    values.push_back(block.addArgument(type, loc));
  if (constant) {
    Value &operand = values.rbegin()[constantPlace];
    Type type = operand.getType();
    block.push_back(
        isa<FloatType>(type)
            ? createOp(dialect, loc, FConstant, type, {},
                       FloatAttr::get(
                           type, APFloat(getFloatSemantics(type), *constant)))
            : createOp(dialect, loc, Constant, type, {},
                       IntegerAttr::get(type, *constant)));
    operand = block.back().getResult(0);
  }
  GenericOp op =
      createOp(dialect, loc, opcode, results, values, payload, flags);
  block.push_back(op);
  return op;
}

namespace {
/// Proposes ops, and leaves it to their verifiers to say which exist.
class Sampler {
public:
  Sampler(const Universe &universe, Opcode opcode,
          function_ref<void(const Sample &)> visit)
      : universe(universe), opcode(opcode), visit(visit),
        builder(universe.context), word(builder.getI32Type()) {}

  void run();

private:
  bool isValid(const Sample &sample) const;
  void propose(const Sample &sample) const {
    if (isValid(sample))
      visit(sample);
  }
  void propose(ArrayRef<Type> results, ArrayRef<Type> operands,
               Attribute payload = {}) const {
    propose({opcode, SmallVector<Type, 2>(results),
             SmallVector<Type, 3>(operands), payload});
  }
  bool is(std::initializer_list<Opcode> opcodes) const {
    return llvm::is_contained(opcodes, opcode);
  }

  SmallVector<Attribute> getPayloads(Type type);
  SmallVector<Flags> getFlags() const;
  /// The op with these types at its type indices.
  Sample getPlain(ArrayRef<Type> types);
  void visitConstants(Sample sample);
  void visitVariants(Sample sample);
  /// Returns whether there were any.
  bool visitVectors(Type first, Type second, ArrayRef<Type> shapes);
  void runPlain();
  void runMove(Type whole);
  void runBitcast();
  void runAggregate(Type aggregate);
  void proposeAccess(Type value, Type stored, Type pointer, unsigned align,
                     bool isAtomic = false);
  void runAccess();
  void runBlockMove();
  void runOpaque();

  const Universe &universe;
  Opcode opcode;
  function_ref<void(const Sample &)> visit;
  Builder builder;
  Type word;
};
} // namespace

bool Sampler::isValid(const Sample &sample) const {
  ScopedDiagnosticHandler silence(universe.context, [](Diagnostic &) {});
  Block block;
  Operation *op = sample.build(universe.context, block);
  return succeeded(op->getName().verifyInvariants(op));
}

// Ops whose types are independent of each other

SmallVector<Attribute> Sampler::getPayloads(Type type) {
  auto numbers = [&](std::initializer_list<int64_t> list) {
    return llvm::map_to_vector(list, [&](int64_t number) -> Attribute {
      return builder.getI64IntegerAttr(number);
    });
  };
  int64_t bits = getLaneBits(type);
  switch (opcode) {
  case ICmp:
    return llvm::map_to_vector(
        llvm::seq_inclusive(0U, getMaxEnumValForIntPredicate()),
        [&](unsigned i) -> Attribute {
          return builder.getAttr<IntPredicateAttr>(
              static_cast<IntPredicate>(i));
        });
  case FCmp:
    return {builder.getAttr<FloatPredicateAttr>(FloatPredicate::olt),
            builder.getAttr<FloatPredicateAttr>(FloatPredicate::une)};
  case IsFPClass:
    return numbers({0x155, 0x2aa, 0x0f3});
  case FPTruncRound:
    return numbers({0, 1, 2});
  case AssertAlign:
  case DynStackAlloc:
    return numbers({1});
  case AssertSExt:
  case AssertZExt:
    return numbers({(bits + 1) / 2});
  case SExtInReg:
  case UMulFix:
  case SMulFix:
  case UMulFixSat:
  case SMulFixSat:
  case UDivFix:
  case SDivFix:
  case UDivFixSat:
  case SDivFixSat:
    return numbers({1 + bits / 3, bits});
  case GroupReduce: {
    SmallVector<Attribute> groups;
    auto [first, last] = isIntLike(type)
                             ? std::pair(GroupStep::add, GroupStep::smax)
                             : std::pair(GroupStep::fadd, GroupStep::fmax);
    for (GroupStep step : llvm::enum_seq_inclusive(
             first, last, llvm::force_iteration_on_noniterable_enum))
      for (auto [scan, scope, cluster] :
           {std::tuple(GroupScan::total, GroupScope::active, 4U),
            {GroupScan::exclusive, GroupScope::active, 0U},
            {GroupScan::inclusive, GroupScope::subgroup, 0U},
            {GroupScan::total, GroupScope::workgroup, 0U}})
        groups.push_back(
            builder.getAttr<GroupAttr>(step, scan, scope, cluster));
    return groups;
  }
  case Constrain:
  case GroupMove:
  case Lanewise:
    return {builder.getStringAttr("any")};
  default:
    return {Attribute()};
  }
}

SmallVector<Flags> Sampler::getFlags() const {
  if (is({Add, Sub, Mul, Shl, Trunc}))
    return {Flags::none, Flags::nuw, Flags::nsw};
  if (is({LShr, AShr, UDiv, SDiv}))
    return {Flags::none, Flags::exact};
  if (is({Or, ICmp, PtrAdd}))
    return {Flags::none, opcode == Or     ? Flags::disjoint
                         : opcode == ICmp ? Flags::samesign
                                          : Flags::nuw};
  if (readsFloats(opcode))
    return {Flags::none, Flags::afn, Flags::nnan | Flags::nsz | Flags::arcp};
  return {Flags::none};
}

Sample Sampler::getPlain(ArrayRef<Type> types) {
  OperationName name =
      universe.context->getLoadedDialect<GMIRDialect>()->getOperationName(
          opcode);
  unsigned numOperands = name.hasTrait<OpTrait::ZeroOperands>()         ? 0
                         : name.hasTrait<OpTrait::OneOperand>()         ? 1
                         : name.hasTrait<OpTrait::NOperands<3>::Impl>() ? 3
                                                                        : 2;
  Sample sample = {opcode, {}, {}, getPayloads(types[0]).front()};
  const OpcodeInfo &info = getInfo(opcode);
  auto get = [&](unsigned index) {
    return index < types.size() ? types[index] : word;
  };
  for (unsigned i = 0; i < (name.hasTrait<OpTrait::OneResult>() ? 1 : 2); ++i)
    sample.results.push_back(get(info.getResultTypeIndex(i)));
  for (unsigned i = 0; i < numOperands; ++i)
    sample.operands.push_back(
        opcode == Lanewise ? types[1] : get(info.getOperandTypeIndex(i)));
  return sample;
}

/// A rule may ask whether any scalar operand is a constant.
void Sampler::visitConstants(Sample sample) {
  for (auto [place, type] : llvm::enumerate(llvm::reverse(sample.operands))) {
    SmallVector<APInt, 3> numbers;
    if (isa<FloatType>(type))
      numbers = {APFloat::getOne(getFloatSemantics(type)).bitcastToAPInt(),
                 (-APFloat::getOne(getFloatSemantics(type))).bitcastToAPInt(),
                 APFloat::getSNaN(getFloatSemantics(type)).bitcastToAPInt()};
    else if (auto integer = dyn_cast<IntegerType>(type))
      numbers = {
          APInt::getSignMask(integer.getWidth()) |
          APInt::getAllOnes(integer.getWidth()).lshr(integer.getWidth() / 2)};
    sample.constantPlace = place;
    for (const APInt &number : numbers) {
      sample.constant = number;
      visit(sample);
    }
  }
}

/// Varies what the key leaves out but a rule may look at.
void Sampler::visitVariants(Sample sample) {
  for (Attribute payload : getPayloads(sample.results.front())) {
    sample.payload = payload;
    for (Flags flags : getFlags()) {
      sample.flags = flags;
      visit(sample);
    }
  }
  sample.flags = Flags::none;
  if (llvm::none_of(sample.operands, isVector))
    visitConstants(sample);
  bool takesIndex = is({ExtractVectorElt, InsertVectorElt});
  if (takesIndex) {
    for (unsigned bits : {7, 64}) {
      Sample other = sample;
      other.operands.back() = builder.getIntegerType(bits);
      visit(other);
    }
  } else if (!is({Shl, LShr, AShr, FShl, FShr})) {
    return;
  }
  auto last = dyn_cast<IntegerType>(sample.operands.back());
  unsigned limit = takesIndex ? getNumLanes(sample.operands.front())
                              : getLaneBits(sample.operands.front());
  for (unsigned number : {0U, 2 * limit / 3, limit}) {
    if (!last || !llvm::isUIntN(last.getWidth(), number))
      continue;
    sample.constant = APInt(last.getWidth(), number);
    visit(sample);
  }
}

bool Sampler::visitVectors(Type first, Type second, ArrayRef<Type> shapes) {
  constexpr unsigned longestWithVariants = 5;
  bool hasSecond = getInfo(opcode).typeIndices.contains('1'), found = false;
  // Which of the two types are vectors.
  for (unsigned mask : {0b01, 0b10, 0b11}) {
    auto get = [&](Type shape) {
      return getPlain({mask & 1 ? withLaneType(shape, first) : first,
                       mask & 2 ? withLaneType(shape, second) : second});
    };
    if ((!hasSecond && mask != 0b01) || !isValid(get(VectorType::get(2, word))))
      continue;
    found = true;
    for (Type shape : shapes)
      getNumLanes(shape) <= longestWithVariants ? visitVariants(get(shape))
                                                : visit(get(shape));
  }
  return found;
}

void Sampler::runPlain() {
  bool hasSecond = getInfo(opcode).typeIndices.contains('1');
  DenseSet<std::pair<Type, Type>> scalarsDone, vectorsDone;
  for (Type lane : universe.lanes) {
    bool isLandmark = llvm::is_contained(universe.landmarks, lane);
    SmallVector<Type> shapes = universe.getShapes(lane), partners = {lane};
    if (hasSecond)
      partners.append(universe.landmarks);
    for (bool isSecond : {false, true}) {
      // The first partner that fits gets each length.
      ArrayRef<Type> wanted = ArrayRef(shapes).drop_front();
      for (Type partner : partners) {
        std::pair types =
            isSecond ? std::pair(partner, lane) : std::pair(lane, partner);
        if (Sample sample = getPlain({types.first, types.second});
            scalarsDone.insert(types).second && isValid(sample))
          visitVariants(sample);
        if (wanted.empty() ||
            (partner != lane && isLandmark && isSecond && wanted.size() <= 4))
          continue;
        bool isDone = vectorsDone.contains(types) && partner == lane;
        if (isDone || visitVectors(types.first, types.second, wanted)) {
          vectorsDone.insert(types);
          wanted = wanted.take_front(isLandmark ? 4 : 0);
        }
      }
    }
  }
  if (is({Copy, Freeze, Select, ImplicitDef, ConstantFoldBarrier}))
    for (Type aggregate : universe.aggregates)
      propose(getPlain({aggregate, builder.getI1Type()}));
}

// Ops that move bits

void Sampler::runMove(Type whole) {
  Type lane = getLaneType(whole);
  unsigned size = getSizeInBits(whole), length = getNumLanes(whole);
  llvm::SmallSetVector<Type, 8> parts;
  parts.insert_range(
      std::array<Type, 4>{lane, word, builder.getI16Type(),
                          builder.getIntegerType((size + 1) / 2)});
  if (length > 2)
    parts.insert_range(std::array<Type, 2>{
        VectorType::get(2, lane), VectorType::get((length + 1) / 2, lane)});

  if (opcode == BuildVectorTrunc)
    return propose(whole, SmallVector<Type>(length, word));
  if (opcode == ShuffleVector) {
    SmallVector<int32_t> mask = {-1};
    for (unsigned i = 0; i <= length; ++i)
      mask.push_back(static_cast<int32_t>((3 * i + 1) % (2 * length)));
    for (ArrayRef own : {ArrayRef(mask), ArrayRef(mask).take_back(length)})
      propose(getLanesOf(lane, own.size()), {whole, whole},
              builder.getDenseI32ArrayAttr(own));
    return;
  }
  if (opcode == Repack) {
    unsigned fifth = size / 5;
    Runs runs = {{1, size - fifth, fifth},
                 {Run::zero, 0, fifth},
                 {0, 3, size - 3 * fifth},
                 {Run::undef, 0, fifth}};
    return propose(whole, {whole, whole}, encodeRuns(universe.context, runs));
  }
  for (Type part : parts) {
    unsigned own = getSizeInBits(part);
    if (own >= size && part != lane)
      continue;
    unsigned unit = is({Extract, Insert}) ? 1 : getLaneBits(whole);
    Attribute start = builder.getI64IntegerAttr((size - own) / unit);
    if (is({Extract, ExtractSubvector}))
      propose(part, whole, start);
    else if (is({Insert, InsertSubvector}))
      propose(whole, {whole, part}, start);
    else if (size % own == 0 && opcode == UnmergeValues)
      propose(SmallVector<Type>(size / own, part), whole);
    else if (size % own == 0)
      propose(whole, SmallVector<Type>(size / own, part));
  }
}

void Sampler::runBitcast() {
  for (Type type : universe.getTypes()) {
    unsigned size = getSizeInBits(type);
    llvm::SmallSetVector<Type, 16> others;
    others.insert(builder.getIntegerType(size));
    for (Type lane : universe.landmarks)
      if (size % getSizeInBits(lane) == 0)
        others.insert(getLanesOf(lane, size / getSizeInBits(lane)));
    for (Type other : others) {
      visit({Bitcast, {type}, {other}});
      visit({Bitcast, {other}, {type}});
    }
  }
}

void Sampler::runAggregate(Type aggregate) {
  SmallVector<Type> members;
  for (unsigned i = 0; i < getNumMembers(aggregate); ++i) {
    Type member = members.emplace_back(getMemberType(aggregate, i));
    if (opcode == ExtractValue)
      propose(member, aggregate, builder.getDenseI64ArrayAttr(i));
    else if (opcode == InsertValue)
      propose(aggregate, {aggregate, member}, builder.getDenseI64ArrayAttr(i));
  }
  if (opcode == BuildAggregate)
    propose(aggregate, members);
}

// Memory

static MemoryAttr getAccess(MemoryFlags flags, Type stored, unsigned align,
                            bool isAtomic = false) {
  return MemoryAttr::get(stored.getContext(), flags, stored, align,
                         isAtomic ? Ordering::monotonic : Ordering::not_atomic,
                         Ordering::not_atomic, /*origin=*/-1, /*offset=*/0);
}

void Sampler::proposeAccess(Type value, Type stored, Type pointer,
                            unsigned align, bool isAtomic) {
  if (opcode == Store)
    return propose({}, {value, pointer},
                   getAccess(MemoryFlags::store, stored, align, isAtomic));
  Sample sample = getPlain({value, pointer, builder.getI1Type()});
  sample.payload = getAccess(sample.operands.size() == 1
                                 ? MemoryFlags::load
                                 : MemoryFlags::load | MemoryFlags::store,
                             stored, align, isAtomic);
  propose(sample);
}

void Sampler::runAccess() {
  for (Type pointer : universe.pointers)
    for (unsigned align : universe.alignments)
      for (Type lane : universe.landmarks)
        for (Type type : {lane, getLanesOf(lane, 2)})
          if (getSizeInBits(type) % 8 == 0)
            proposeAccess(type, type, pointer, align, /*isAtomic=*/true);
  if (!is({Load, ZExtLoad, SExtLoad, Store}))
    return;

  Type global = *llvm::find_if(universe.landmarks, isPointerLike);
  for (Type type : universe.getTypes())
    proposeAccess(type, type, global, 4);
  for (Type pointer : universe.pointers) {
    for (unsigned align : universe.alignments) {
      for (unsigned bytes : universe.byteCounts) {
        Type whole = builder.getIntegerType(8 * bytes);
        proposeAccess(whole, whole, pointer, align);
        proposeAccess(builder.getIntegerType(llvm::alignTo(8 * bytes + 1, 32)),
                      whole, pointer, align);
        for (unsigned unit : {2, 4})
          if (Type type = getLanesOf(builder.getIntegerType(8 * unit),
                                     std::max(1U, bytes / unit));
              bytes % unit == 0)
            proposeAccess(type, type, pointer, align);
      }
      for (Type aggregate : universe.aggregates)
        proposeAccess(aggregate, aggregate, pointer, align);
    }
  }
  for (Type stored : universe.lanes)
    for (Type value : universe.landmarks)
      for (unsigned length : {1, 3})
        if (getSizeInBits(stored) < getSizeInBits(value))
          proposeAccess(getLanesOf(value, length), getLanesOf(stored, length),
                        global, 2);
}

void Sampler::runBlockMove() {
  for (Type pointer : universe.pointers) {
    for (unsigned align : universe.alignments) {
      Type byte = builder.getI8Type();
      SmallVector<MemoryAttr> memory = {
          getAccess(MemoryFlags::store, byte, align)};
      if (opcode != MemSet)
        memory.push_back(getAccess(MemoryFlags::load, byte, align));
      SmallVector<int64_t, 1> isTail(opcode != MemCpyInline);
      InstrAttr plain =
          getPlainInstr(universe.context, Traits::none, "", 0, 3, isTail);
      Sample sample = {opcode,
                       {},
                       {pointer, opcode == MemSet ? byte : pointer, word},
                       builder.getAttr<InstrAttr>(Traits::none, Flags::none,
                                                  StringAttr(),
                                                  plain.getOperands(), memory)};
      visit(sample);
      for (unsigned bytes : universe.byteCounts) {
        sample.constant = APInt(32, bytes);
        visit(sample);
      }
    }
  }
}

/// The key of such an op is its opcode alone.
void Sampler::runOpaque() {
  bool reads = is({GetFPEnv, GetFPMode, GetRounding}),
       writes = is({SetFPEnv, SetFPMode, SetRounding});
  Type type = is({GetFPEnv, SetFPEnv}) ? builder.getI64Type() : word;
  visit({opcode, SmallVector<Type, 2>(reads, type),
         SmallVector<Type, 3>(writes, type),
         getPlainInstr(universe.context, Traits::none, "", reads, writes)});
}

void Sampler::run() {
  if (is({MemCpy, MemCpyInline, MemMove, MemSet}))
    return runBlockMove();
  if (getInfo(opcode).isMachineOp())
    return runOpaque();
  if (llvm::is_contained({Family::Access, Family::Atomic},
                         getInfo(opcode).family))
    return runAccess();
  if (opcode == Bitcast)
    return runBitcast();
  if (is({BuildAggregate, ExtractValue, InsertValue})) {
    for (Type aggregate : universe.aggregates)
      runAggregate(aggregate);
  } else if (is({BuildVector, BuildVectorTrunc, ConcatVectors, Extract,
                 ExtractSubvector, Insert, InsertSubvector, MergeValues, Repack,
                 ShuffleVector, UnmergeValues})) {
    for (Type type : universe.getTypes())
      runMove(type);
  } else if (is({Constant, FConstant})) {
    for (Type lane : universe.lanes) {
      unsigned bits = getSizeInBits(lane);
      if (opcode == Constant)
        propose(lane, {},
                IntegerAttr::get(builder.getIntegerType(bits),
                                 APInt::getAllOnes(bits).udiv(3)));
      else if (isa<FloatType>(lane))
        propose(lane, {}, FloatAttr::get(lane, 1.5));
    }
  } else if (opcode == GroupMove) {
    SmallVector<Type, 0> types = universe.getTypes();
    types.append(universe.aggregates);
    for (Type type : types)
      propose(type, {type, word}, getPayloads(type).front());
  } else if (opcode == AddressOf) {
    propose(universe.pointers.front(), {},
            FlatSymbolRefAttr::get(universe.context, "any"));
  } else if (opcode == Alloca) {
    propose(universe.pointers.front(), {},
            builder.getAttr<ObjectAttr>(word, 4));
  } else if (opcode == TerminatorResult) {
    // Its verifier would look for the terminator.
    visit({opcode, {word}, {}, builder.getI64IntegerAttr(0)});
  } else {
    runPlain();
  }
}

void Universe::forEachSample(Opcode opcode,
                             function_ref<void(const Sample &)> visit) const {
  Sampler(*this, opcode, visit).run();
  for (GenericOp op : examples)
    if (op.getOpcode() == opcode)
      visit({opcode, SmallVector<Type, 2>(op->getResultTypes()),
             SmallVector<Type, 3>(op->getOperandTypes()), op.getPayload()});
}
