//===- Assembler.cpp - Builds SPIR-V values from bits ---------------------===//
//
// Whole lanes move by shuffles, and change their width by bitcasts. Other bits
// move by shifts and masks, on all lanes at once where their sources allow.
//
//===----------------------------------------------------------------------===//

#include "passes/legalize/BitMap.h"
#include "passes/legalize/Expander.h"
#include "passes/spirv/SPIRVTarget.h"

#include <deque>

using namespace mlir;
using namespace mlir::gmir;
using spv::SPIRVTarget;

namespace {
/// `length` bits from bit `from` of a lane of `source`, which go to bit `to`.
struct Field {
  Value source;
  unsigned lane;
  unsigned from;
  unsigned to;
  unsigned length;

  Type getSourceLane() const { return getLaneType(source.getType()); }
  unsigned getSourceBits() const { return getLaneBits(source.getType()); }
  bool isWholeLane() const { return length == getSourceBits(); }
  uint64_t getMask() const {
    return llvm::maskTrailingOnes<uint64_t>(length) << to;
  }
};

struct LanePlan {
  SmallVector<Field, 2> fields;
  /// The constant bits that are set.
  uint64_t ones = 0;
  uint64_t defined = 0;
};

using Plan = SmallVector<LanePlan, 4>;

/// A vector, and which of its lanes goes to each lane of a result, or -1.
struct Selection {
  Value vector;
  SmallVector<int32_t, 4> mask;
};

class Assembler {
public:
  Assembler(Expander &expander, const SPIRVTarget &target)
      : expander(expander), target(target) {}

  Value build(Type type, const BitMap &bits);

private:
  Value constant(Type type, ArrayRef<uint64_t> lanes);
  Value cast(Value value, Type type) { return expander.castBits(value, type); }
  Value getLane(Value source, unsigned lane);
  std::pair<Value, unsigned> findMember(Value source, unsigned offset,
                                        Type wanted);
  Value findWhole(Type type, const BitMap &bits);
  LanePlan planLane(const BitMap &bits);

  Value shuffle(Type type, Selection first, Selection second);
  Value gather(Type type, ArrayRef<LanePlan> plan);
  Value gatherLayer(Type type, ArrayRef<LanePlan> plan, unsigned layer);
  Value moveLayer(Type type, ArrayRef<LanePlan> plan, unsigned layer);

  Value buildFromNarrowLanes(Type type, const BitMap &bits, const Plan &plan);
  Value buildFromWideLanes(Type type, Plan plan);
  Value buildByLayers(Type type, const Plan &plan);
  Value buildEachPart(Type type, const BitMap &bits);

  Expander &expander;
  const SPIRVTarget &target;
};
} // namespace

Value Assembler::constant(Type type, ArrayRef<uint64_t> lanes) {
  SmallVector<Value> scalars;
  for (uint64_t lane : lanes)
    scalars.push_back(
        expander.constant(getLaneType(type), static_cast<int64_t>(lane)));
  return isVector(type) ? expander.create(Opcode::BuildVector, type, scalars)
                        : scalars.front();
}

Value Assembler::getLane(Value source, unsigned lane) {
  if (!isVector(source.getType()))
    return source;
  return expander.create(
      Opcode::ExtractVectorElt, getLaneType(source.getType()),
      {source, expander.constant(expander.getIntType(wordBits), lane)});
}

/// The member of `source` that has bit `offset`, and that bit's place in it. It
/// is a scalar or a vector, unless one of type `wanted` starts at that bit.
std::pair<Value, unsigned> Assembler::findMember(Value source, unsigned offset,
                                                 Type wanted) {
  SmallVector<int64_t> path;
  Type type = source.getType();
  while (isAggregate(type) && (type != wanted || offset)) {
    unsigned index = 0;
    if (auto array = dyn_cast<ArrayType>(type)) {
      unsigned each = getSizeInBits(array.getElementType());
      index = offset / each;
      offset %= each;
    }
    for (; offset >= getSizeInBits(getMemberType(type, index)); ++index)
      offset -= getSizeInBits(getMemberType(type, index));
    path.push_back(index);
    type = getMemberType(type, index);
  }
  if (!path.empty())
    source =
        expander.create(Opcode::ExtractValue, type, source,
                        DenseI64ArrayAttr::get(expander.getContext(), path));
  return {source, offset};
}

/// The value, if it is a source or a member of one.
Value Assembler::findWhole(Type type, const BitMap &bits) {
  std::optional<Span> span = bits.asOneSpan();
  if (!span || getConstantBits(span->source))
    return {};
  auto [member, offset] = findMember(span->source, span->offset, type);
  Type from = member.getType();
  if (offset || getSizeInBits(from) != bits.size())
    return {};
  bool isBlocked = from != type &&
                   (isAggregate(type) || isBoolLike(type) || isBoolLike(from));
  return isBlocked ? Value() : cast(member, type);
}

LanePlan Assembler::planLane(const BitMap &bits) {
  LanePlan plan;
  for (const Span &span : bits.getSpans()) {
    if (!span.isUndefined)
      plan.defined |= llvm::maskTrailingOnes<uint64_t>(span.length)
                      << span.start;
    if (!span.source)
      continue;
    if (std::optional<APInt> known = getConstantBits(span.source)) {
      plan.ones |= known->extractBitsAsZExtValue(span.length, span.offset)
                   << span.start;
      continue;
    }
    for (unsigned done = 0; done < span.length;) {
      auto [source, offset] = findMember(span.source, span.offset + done, {});
      unsigned each = getLaneBits(source.getType());
      // Without i64, the bits of an f64 can be reached only as two words.
      if (each > std::max(bits.size(), target.getWidestInteger())) {
        source = cast(getLane(source, offset / each),
                      VectorType::get(2, expander.getIntType(wordBits)));
        offset %= each;
        each = wordBits;
      }
      unsigned length = std::min(span.length - done, each - offset % each);
      plan.fields.push_back(
          {source, offset / each, offset % each, span.start + done, length});
      done += length;
    }
  }
  return plan;
}

/// The lanes that either selection provides.
Value Assembler::shuffle(Type type, Selection first, Selection second) {
  if (getNumLanes(first.vector.getType()) <
      getNumLanes(second.vector.getType()))
    std::swap(first, second);
  Type operands = first.vector.getType();
  auto length = static_cast<int32_t>(getNumLanes(operands));
  if (second.vector.getType() != operands) {
    Selection grown = {second.vector, SmallVector<int32_t, 4>(length, -1)};
    std::iota(grown.mask.begin(),
              grown.mask.begin() + getNumLanes(second.vector.getType()), 0);
    second.vector = shuffle(operands, grown, grown);
  }
  for (auto [own, other] : llvm::zip_equal(first.mask, second.mask))
    if (own < 0 && other >= 0)
      own = length + other;
  return expander.create(
      Opcode::ShuffleVector, type, {first.vector, second.vector},
      DenseI32ArrayAttr::get(expander.getContext(), first.mask));
}

/// The one lane type of the sources in `layer`; null if there is none.
static Type getLayerType(ArrayRef<LanePlan> plan, unsigned layer) {
  Type common;
  for (const LanePlan &lane : plan) {
    if (layer >= lane.fields.size())
      continue;
    if (common && common != lane.fields[layer].getSourceLane())
      return {};
    common = lane.fields[layer].getSourceLane();
  }
  return common;
}

/// For lanes that are constants or whole lanes of sources.
Value Assembler::gather(Type type, ArrayRef<LanePlan> plan) {
  Type lane = getLaneType(type);
  if (Type own = getLayerType(plan, 0);
      own && own != lane && target.isHoldable(withLaneType(type, own)))
    return cast(gather(withLaneType(type, own), plan), type);

  SmallVector<Value> scalars;
  std::deque<Selection> selections;
  Selection ofScalars = {{}, SmallVector<int32_t, 4>(plan.size(), -1)};
  for (auto [index, own] : llvm::enumerate(plan)) {
    const Field *field = own.fields.empty() ? nullptr : &own.fields.front();
    if (!field || !isVector(field->source.getType()) || !isVector(type)) {
      scalars.push_back(field ? cast(getLane(field->source, field->lane), lane)
                              : constant(lane, own.ones));
      ofScalars.mask[index] = own.defined ? static_cast<int32_t>(index) : -1;
      continue;
    }
    scalars.push_back(constant(lane, 0));
    Value vector =
        cast(field->source, withLaneType(field->source.getType(), lane));
    auto known = llvm::find_if(selections, [&](const Selection &other) {
      return other.vector == vector;
    });
    Selection &selection =
        known != selections.end()
            ? *known
            : selections.emplace_back(
                  Selection{vector, SmallVector<int32_t, 4>(plan.size(), -1)});
    selection.mask[index] = static_cast<int32_t>(field->lane);
  }
  if (!isVector(type))
    return scalars.front();
  if (selections.empty())
    return expander.create(Opcode::BuildVector, type, scalars);

  auto isProvided = [](int32_t index) { return index >= 0; };
  size_t numScalars = llvm::count_if(ofScalars.mask, isProvided);
  if (numScalars > 1) {
    ofScalars.vector = expander.create(Opcode::BuildVector, type, scalars);
    selections.push_back(ofScalars);
  }
  for (; selections.size() > 1;
       selections.erase(selections.begin(), selections.begin() + 2)) {
    Selection merged = {shuffle(type, selections[0], selections[1]), {}};
    for (auto [index, first, second] :
         llvm::enumerate(selections[0].mask, selections[1].mask))
      merged.mask.push_back(
          first >= 0 || second >= 0 ? static_cast<int32_t>(index) : -1);
    selections.push_back(std::move(merged));
  }
  const Selection &all = selections.front();
  bool isInPlace = all.vector.getType() == type &&
                   llvm::all_of(llvm::enumerate(all.mask), [](auto entry) {
                     return entry.value() < 0 ||
                            static_cast<size_t>(entry.value()) == entry.index();
                   });
  Value result = isInPlace ? all.vector : shuffle(type, all, all);
  if (numScalars != 1)
    return result;
  int32_t index = *llvm::find_if(ofScalars.mask, isProvided);
  return expander.create(
      Opcode::InsertVectorElt, type,
      {result, scalars[index], constant(expander.getIntType(wordBits), index)});
}

/// The source lanes of each lane's field number `layer`, as integers.
Value Assembler::gatherLayer(Type type, ArrayRef<LanePlan> plan,
                             unsigned layer) {
  Plan sources(plan.size());
  for (auto [source, lane] : llvm::zip_equal(sources, plan))
    if (layer < lane.fields.size())
      source = {{lane.fields[layer]}, 0, UINT64_MAX};
  return gather(withLaneBits(type, getSizeInBits(getLayerType(plan, layer))),
                sources);
}

/// Each lane's field number `layer` in its place, with zeros in the other
/// defined bits.
Value Assembler::moveLayer(Type type, ArrayRef<LanePlan> plan, unsigned layer) {
  Value value = gatherLayer(type, plan, layer);
  unsigned from = getLaneBits(value.getType()), to = getLaneBits(type);
  SmallVector<uint64_t> zeros(plan.size()), right = zeros, left = zeros,
                                            masks = zeros;
  bool needsMask = false;
  for (auto [i, lane] : llvm::enumerate(plan)) {
    if (layer < lane.fields.size()) {
      const Field &field = lane.fields[layer];
      masks[i] = field.getMask();
      right[i] = field.from - std::min(field.from, field.to);
      left[i] = field.to - std::min(field.from, field.to);
    }
    uint64_t possible =
        llvm::maskTrailingOnes<uint64_t>(from) >> right[i] << left[i];
    needsMask |= (possible & lane.defined & ~masks[i] & ~lane.ones) != 0;
  }
  if (from == 1)
    return expander.create(
        Opcode::Select, type,
        {value, constant(type, masks), constant(type, zeros)});

  auto apply = [&](Opcode opcode, ArrayRef<uint64_t> operand) {
    value = expander.create(opcode, value.getType(),
                            {value, constant(value.getType(), operand)});
  };
  if (to == 1) {
    for (uint64_t &position : right)
      position = uint64_t{1} << position;
    apply(Opcode::And, right);
    return expander.create(
        Opcode::ICmp, type, {value, constant(value.getType(), zeros)},
        IntPredicateAttr::get(expander.getContext(), IntPredicate::ne));
  }
  if (right != zeros)
    apply(Opcode::LShr, right);
  if (from != to)
    value =
        expander.create(from < to ? Opcode::ZExt : Opcode::Trunc, type, value);
  if (left != zeros)
    apply(Opcode::Shl, left);
  if (needsMask)
    apply(Opcode::And, masks);
  return value;
}

static unsigned countLayers(const Plan &plan) {
  size_t count = 0;
  for (const LanePlan &lane : plan)
    count = std::max(count, lane.fields.size());
  return count;
}

Value Assembler::buildByLayers(Type type, const Plan &plan) {
  unsigned count = countLayers(plan);
  for (unsigned layer = 0; layer < count; ++layer)
    if (!getLayerType(plan, layer))
      return {};
  if (isBoolLike(type))
    return llvm::any_of(plan,
                        [](const LanePlan &lane) {
                          return lane.defined && lane.fields.empty();
                        })
               ? Value()
               : moveLayer(type, plan, 0);

  Value result = moveLayer(type, plan, 0);
  for (unsigned layer = 1; layer < count; ++layer)
    result = expander.create(Opcode::Or, type,
                             {result, moveLayer(type, plan, layer)});
  auto ones =
      llvm::map_to_vector(plan, [](const LanePlan &lane) { return lane.ones; });
  if (*llvm::max_element(ones) == 0)
    return result;
  return expander.create(Opcode::Or, type, {result, constant(type, ones)});
}

/// For lanes that are each made of several whole lanes.
Value Assembler::buildFromNarrowLanes(Type type, const BitMap &bits,
                                      const Plan &plan) {
  Type narrow = getLayerType(plan, 0);
  if (countLayers(plan) < 2 || !narrow || narrow.isInteger(1))
    return {};
  unsigned each = getSizeInBits(narrow);
  for (const LanePlan &lane : plan)
    for (const Field &field : lane.fields)
      if (!field.isWholeLane() || field.length != each || field.to % each)
        return {};
  Type vector = VectorType::get(bits.size() / each, narrow);
  return target.isHoldable(vector) ? cast(expander.assemble(vector, bits), type)
                                   : Value();
}

/// For lanes that are aligned shares of wider lanes. If all take the same
/// share, a conversion does better.
Value Assembler::buildFromWideLanes(Type type, Plan plan) {
  Type lane = getLaneType(type);
  unsigned each = getSizeInBits(lane);
  SmallVector<Field *> fields;
  for (LanePlan &own : plan) {
    if (own.fields.empty())
      continue;
    Field &field = *fields.emplace_back(own.fields.data());
    unsigned shares = field.getSourceBits() / each;
    if (field.length != each || field.from % each ||
        !target.isHoldable(getLanesOf(lane, shares)))
      return {};
  }
  if (each == 1 || llvm::all_of(fields, [&](Field *field) {
        return field->from == fields.front()->from;
      }))
    return {};

  for (Field *field : fields) {
    unsigned shares = field->getSourceBits() / each;
    Type whole =
        getLanesOf(lane, shares * getNumLanes(field->source.getType()));
    if (target.isHoldable(whole))
      *field = {cast(field->source, whole),
                field->lane * shares + field->from / each, 0, 0, each};
    else
      *field = {
          cast(getLane(field->source, field->lane), getLanesOf(lane, shares)),
          field->from / each, 0, 0, each};
  }
  return gather(type, plan);
}

/// Builds each lane or member on its own.
Value Assembler::buildEachPart(Type type, const BitMap &bits) {
  bool hasLanes = !isAggregate(type);
  SmallVector<Value> parts;
  for (unsigned offset = 0; offset < bits.size();) {
    Type part =
        hasLanes ? getLaneType(type) : getMemberType(type, parts.size());
    unsigned size = getSizeInBits(part);
    parts.push_back(expander.assemble(part, bits.slice(offset, size)));
    offset += size;
  }
  return expander.create(
      hasLanes ? Opcode::BuildVector : Opcode::BuildAggregate, type, parts);
}

Value Assembler::build(Type type, const BitMap &bits) {
  if (Value whole = findWhole(type, bits))
    return whole;
  if (isAggregate(type))
    return buildEachPart(type, bits);

  Plan plan;
  unsigned each = getLaneBits(type);
  bool onlyMovesLanes = true;
  for (unsigned offset = 0; offset < bits.size(); offset += each) {
    const LanePlan &lane =
        plan.emplace_back(planLane(bits.slice(offset, each)));
    onlyMovesLanes &= lane.fields.empty() || (lane.fields[0].isWholeLane() &&
                                              lane.fields[0].length == each);
  }
  if (onlyMovesLanes)
    return gather(type, plan);
  if (Value joined = buildFromNarrowLanes(type, bits, plan))
    return joined;
  if (Value shared = buildFromWideLanes(type, plan))
    return shared;

  Type integers = withLaneBits(type, each);
  if (type == integers) {
    if (Value layered = buildByLayers(type, plan))
      return layered;
  } else if (target.isHoldable(integers)) {
    return cast(expander.assemble(integers, bits), type);
  } else if (!isVector(type)) {
    return cast(expander.assemble(
                    VectorType::get(2, expander.getIntType(wordBits)), bits),
                type);
  }
  return buildEachPart(type, bits);
}

Value SPIRVTarget::assemble(Expander &expander, Type type,
                            const BitMap &bits) const {
  return isHoldable(type) ? Assembler(expander, *this).build(type, bits)
                          : Value();
}
