//===- Assembler.cpp - Builds AMDGPU registers from bits ------------------===//
//
// Whole words move for free, as subregisters. Any other word is put together
// from fields, by the cheapest of a pack, a funnel shift, a byte permute, or
// shifts and masks.
//
//===----------------------------------------------------------------------===//

#include "passes/amdgpu/AMDGPUTarget.h"
#include "passes/legalize/BitKnowledge.h"
#include "passes/legalize/Expander.h"

using namespace mlir;
using namespace mlir::gmir;
using amdgpu::AMDGPUTarget;

constexpr unsigned halfBits = wordBits / 2;

static uint32_t getMask(unsigned start, unsigned length) {
  return llvm::maskTrailingOnes<uint32_t>(length) << start;
}

namespace {
/// The bits of a word that come from one word of a source, all moved alike.
struct Field {
  Value source;
  /// Which word of the source.
  unsigned index;
  /// To the left.
  int shift;
  /// Where the bits go.
  uint32_t mask;

  bool sharesWord(const Field &other) const {
    return source == other.source && index == other.index;
  }
};

struct WordPlan {
  SmallVector<Field, 4> fields;
  /// The constant bits that are set.
  uint32_t ones = 0;
  uint32_t defined = 0;

  explicit WordPlan(const BitMap &bits);

  uint32_t getVariableBits() const;
};

class Assembler {
public:
  Assembler(Expander &expander, const amdgpu::Features &features, Type pair)
      : expander(expander), features(features), bit(expander.getIntType(1)),
        half(expander.getIntType(halfBits)),
        word(expander.getIntType(wordBits)), pair(pair) {}

  Value build(Type type, const BitMap &bits);

private:
  Value cast(Value value, Type type) { return expander.castBits(value, type); }
  Value unmerge(Value source, Type part, unsigned index);
  Value getWord(Value source, unsigned index);
  Value findWhole(Type type, const BitMap &bits);

  Value buildBool(const BitMap &bits);
  Value buildHighHalf(const BitMap &bits);
  Value buildPair(const BitMap &bits);
  Value buildFromParts(Opcode opcode, Type type, Type part, const BitMap &bits);
  Value buildWord(const BitMap &bits);
  Value buildByFunnel(const WordPlan &plan);
  Value buildByPermute(const WordPlan &plan);
  Value buildByShifts(const WordPlan &plan);
  bool needsMask(const Field &field, const WordPlan &plan);
  unsigned countShiftOps(const WordPlan &plan);
  bool isPairOfHalves(const BitMap &bits) const;

  Value constant(uint32_t number) { return expander.constant(word, number); }
  Value apply(Opcode opcode, Value value, uint32_t number) {
    return expander.create(opcode, word, {value, constant(number)});
  }

  Expander &expander;
  const amdgpu::Features &features;
  Type bit, half, word, pair;
};
} // namespace

WordPlan::WordPlan(const BitMap &bits) {
  for (const Span &span : bits.getSpans()) {
    if (!span.isUndefined)
      defined |= getMask(span.start, span.length);
    if (!span.source)
      continue;
    if (std::optional<APInt> known = getConstantBits(span.source)) {
      ones |= known->extractBitsAsZExtValue(span.length, span.offset)
              << span.start;
      continue;
    }
    for (unsigned done = 0; done < span.length;) {
      unsigned from = (span.offset + done) % wordBits, to = span.start + done;
      unsigned length = std::min(span.length - done, wordBits - from);
      Field field = {span.source, (span.offset + done) / wordBits,
                     static_cast<int>(to - from), getMask(to, length)};
      Field *twin = llvm::find_if(fields, [&](const Field &other) {
        return other.sharesWord(field) && other.shift == field.shift;
      });
      if (twin == fields.end())
        fields.push_back(field);
      else
        twin->mask |= field.mask;
      done += length;
    }
  }
}

uint32_t WordPlan::getVariableBits() const {
  uint32_t bits = 0;
  for (const Field &field : fields)
    bits |= field.mask;
  return bits;
}

Value Assembler::unmerge(Value source, Type part, unsigned index) {
  SmallVector<Type, 32> parts(
      getSizeInBits(source.getType()) / getSizeInBits(part), part);
  return expander.createOp(Opcode::UnmergeValues, parts, source)
      ->getResult(index);
}

/// A word of `source`, of its natural type if it has one. A bool is 0 or 1.
Value Assembler::getWord(Value source, unsigned index) {
  Type type = source.getType();
  unsigned size = getSizeInBits(type), laneBits = getLaneBits(type);
  if (size < wordBits)
    return expander.create(size == 1 ? Opcode::ZExt : Opcode::AnyExt, word,
                           cast(source, expander.getIntType(size)));
  if (size == wordBits)
    return source;
  if (!isa<VectorType>(type))
    return unmerge(source, word, index);
  if (laneBits == halfBits)
    return unmerge(source,
                   getLaneType(type) == half
                       ? pair
                       : VectorType::get(2, getLaneType(type)),
                   index);
  unsigned words = laneBits / wordBits;
  return getWord(unmerge(source, getLaneType(type), index / words),
                 index % words);
}

/// The value, if it is a source, or a lane or an equal share of one.
Value Assembler::findWhole(Type type, const BitMap &bits) {
  std::optional<Span> span = bits.asOneSpan();
  if (!span)
    return {};
  Value source = span->source;
  Type from = source.getType();
  unsigned size = bits.size(), whole = getSizeInBits(from);
  if (whole == size) {
    // A bitcast cannot make or lose pointers.
    bool isBlocked = from != type && ((isVector(from) && isPointerLike(from)) ||
                                      (isVector(type) && isPointerLike(type)));
    return isBlocked ? Value() : cast(source, type);
  }
  if (size % wordBits || span->offset % size || whole % size)
    return {};
  if (size == wordBits)
    return cast(getWord(source, span->offset / size), type);
  if (isVector(from) && getLaneBits(from) == size && !isVector(type))
    return cast(unmerge(source, getLaneType(from), span->offset / size), type);
  if (getLaneType(from) == getLaneType(type))
    return unmerge(source, type, span->offset / size);
  return {};
}

Value Assembler::buildBool(const BitMap &bits) {
  const Span &span = bits.getSpans().front();
  Value tested = apply(Opcode::And,
                       cast(getWord(span.source, span.offset / wordBits), word),
                       1U << span.offset % wordBits);
  // LLVM turns `ne` into a truncation, which its selector then mishandles if
  // there are 16-bit registers.
  IntPredicate predicate =
      features.true16 ? IntPredicate::ugt : IntPredicate::ne;
  return expander.create(
      Opcode::ICmp, bit, {tested, constant(0)},
      IntPredicateAttr::get(expander.getContext(), predicate));
}

/// An instruction can read a high half in place, if it is spelled as a shift.
Value Assembler::buildHighHalf(const BitMap &bits) {
  std::optional<Span> span = bits.asOneSpan();
  if (!features.partialOperands || !span || isConstant(span->source) ||
      span->offset % wordBits != halfBits)
    return {};
  Value whole = cast(getWord(span->source, span->offset / wordBits), word);
  return expander.create(
      Opcode::Trunc, half,
      expander.create(Opcode::LShr, word, {whole, constant(halfBits)}));
}

/// Whether the word is best built from two aligned halves or constants.
bool Assembler::isPairOfHalves(const BitMap &bits) const {
  if (!features.packed16 || bits.asConstant())
    return features.packed16;
  BitMap low = bits.slice(0, halfBits), high = bits.slice(halfBits, halfBits);
  auto isHalf = [](const BitMap &lane) {
    if (std::optional<APInt> known = lane.asConstant())
      return lane.isUndefined() || !known->isZero();
    std::optional<Span> span = lane.asOneSpan();
    return span && span->offset % halfBits == 0;
  };
  if (!isHalf(low) || !isHalf(high))
    return false;
  // LLVM's combiner ignores the order of truncated lanes of one vector.
  const Span &first = low.getSpans().front(), &second = high.getSpans().front();
  return !first.source || first.source != second.source ||
         !isVector(first.source.getType()) || first.offset % wordBits ||
         second.offset % wordBits ||
         getLaneBits(first.source.getType()) == halfBits;
}

Value Assembler::buildPair(const BitMap &bits) {
  if (isPairOfHalves(bits))
    return buildFromParts(Opcode::BuildVector, pair, half, bits);
  return cast(buildWord(bits), pair);
}

Value Assembler::buildFromParts(Opcode opcode, Type type, Type part,
                                const BitMap &bits) {
  unsigned step = getSizeInBits(part);
  SmallVector<Value, 32> parts;
  for (unsigned offset = 0; offset < bits.size(); offset += step)
    parts.push_back(expander.assemble(part, bits.slice(offset, step)));
  return expander.create(opcode, type, parts);
}

bool Assembler::needsMask(const Field &field, const WordPlan &plan) {
  // These ops clear bits even if an operand is poison.
  uint32_t possible = field.source.getType() == bit ? 1 : ~0U;
  if (field.source.getType() == word &&
      isa_and_present<AndOp, LShrOp, ZExtLoadOp>(field.source.getDefiningOp()))
    possible =
        BitKnowledge(/*depth=*/1).of(field.source).getMaxValue().getZExtValue();
  possible =
      field.shift < 0 ? possible >> -field.shift : possible << field.shift;
  return possible & plan.defined & ~field.mask & ~plan.ones;
}

unsigned Assembler::countShiftOps(const WordPlan &plan) {
  unsigned count = plan.fields.size() - (plan.ones == 0);
  for (const Field &field : plan.fields)
    count += (field.shift != 0) + needsMask(field, plan);
  return count;
}

Value Assembler::buildByShifts(const WordPlan &plan) {
  Value result;
  for (const Field &field : plan.fields) {
    Value term;
    if (field.source.getType() == bit && field.shift) {
      term = expander.create(Opcode::Select, word,
                             {field.source, constant(field.mask), constant(0)});
    } else {
      term = cast(getWord(field.source, field.index), word);
      if (field.shift)
        term = apply(field.shift < 0 ? Opcode::LShr : Opcode::Shl, term,
                     std::abs(field.shift));
      if (needsMask(field, plan))
        term = apply(Opcode::And, term, field.mask);
    }
    result = result ? expander.create(Opcode::Or, word, {result, term}) : term;
  }
  return plan.ones ? apply(Opcode::Or, result, plan.ones) : result;
}

/// For the end of one word followed by the start of another.
Value Assembler::buildByFunnel(const WordPlan &plan) {
  if (plan.fields.size() != 2 || plan.ones)
    return {};
  const Field &low = plan.fields[0], &high = plan.fields[1];
  if (high.shift - low.shift != static_cast<int>(wordBits))
    return {};
  Value result = expander.create(Opcode::FShr, word,
                                 {cast(getWord(high.source, high.index), word),
                                  cast(getWord(low.source, low.index), word),
                                  constant(-low.shift)});
  uint32_t wanted = plan.getVariableBits();
  return wanted == plan.defined ? result : apply(Opcode::And, result, wanted);
}

/// For whole bytes. One permute reads two words.
Value Assembler::buildByPermute(const WordPlan &plan) {
  constexpr unsigned numBytes = wordBits / 8;
  constexpr uint32_t zeroByte = 0x0c, firstHighByte = 4;
  SmallVector<Field, 4> words;
  std::array<std::pair<int, unsigned>, numBytes> origins;
  origins.fill({-1, 0});
  for (const Field &field : plan.fields) {
    Field *known = llvm::find_if(
        words, [&](const Field &other) { return other.sharesWord(field); });
    if (known == words.end())
      known = &words.emplace_back(field);
    for (unsigned byte = 0; byte < numBytes; ++byte) {
      uint32_t mask = getMask(8 * byte, 8);
      if (!(field.mask & mask))
        continue;
      if (field.shift % 8 || (field.mask & mask) != (plan.defined & mask))
        return {};
      origins[byte] = {known - words.begin(), byte - field.shift / 8};
    }
  }
  // Most shifts fuse with the `or` that follows them.
  unsigned numPermutes = llvm::divideCeil(words.size(), 2);
  if (countShiftOps(plan) <= 2 * numPermutes + (plan.ones != 0))
    return {};

  Value result;
  for (int first = 0; first < static_cast<int>(words.size()); first += 2) {
    uint32_t selector = 0;
    for (auto [byte, origin] : llvm::enumerate(origins)) {
      uint32_t choice = origin.first == first ? origin.second
                        : origin.first == first + 1
                            ? origin.second + firstHighByte
                            : zeroByte;
      selector |= choice << 8 * byte;
    }
    auto read = [&](size_t i) {
      const Field &field = words[std::min(i, words.size() - 1)];
      return cast(getWord(field.source, field.index), word);
    };
    Value part = expander
                     .call({Opcode::Intrinsic, "llvm.amdgcn.perm"}, word,
                           {read(first + 1), read(first), constant(selector)})
                     .front();
    result = result ? expander.create(Opcode::Or, word, {result, part}) : part;
  }
  return plan.ones ? apply(Opcode::Or, result, plan.ones) : result;
}

/// `bits` has at most a word, and is not a constant.
Value Assembler::buildWord(const BitMap &bits) {
  WordPlan plan(bits);
  if (plan.fields.empty())
    return constant(plan.ones);
  if (Value funnelled = buildByFunnel(plan))
    return funnelled;
  bool readsHalves = llvm::any_of(plan.fields, [](const Field &field) {
    return getSizeInBits(field.source.getType()) == halfBits;
  });
  if (plan.fields.size() == 2 && readsHalves && bits.size() == wordBits &&
      isPairOfHalves(bits))
    return cast(buildPair(bits), word);
  if (Value permuted = buildByPermute(plan))
    return permuted;
  return buildByShifts(plan);
}

Value Assembler::build(Type type, const BitMap &bits) {
  const Target &target = expander.getTarget();
  unsigned size = bits.size();
  if (bits.isUndefined() && target.isHoldable(type))
    return expander.undef(type);
  if (std::optional<APInt> known = bits.asConstant()) {
    // The selector puts only a float constant into a float's inline operand.
    if (const Span &span = bits.getSpans().front(); span.isWhole(type))
      if (auto number = span.source.getDefiningOp<FConstantOp>();
          number && target.isLegal(Key::of(number)))
        return expander.create(Opcode::FConstant, type, {}, number.getValue());
    if (target.isLegal({Opcode::Constant, {type}}))
      return expander.constant(type, *known);
  } else if (llvm::none_of(bits.getSpans(), [](const Span &span) {
               return span.source && isConstant(span.source);
             })) {
    if (Value whole = findWhole(type, bits))
      return whole;
  }

  if (isa<VectorType>(type)) {
    Type lane = getLaneType(type);
    if (getSizeInBits(lane) >= wordBits)
      return buildFromParts(Opcode::BuildVector, type, lane, bits);
    if (size == wordBits)
      return cast(buildPair(bits), type);
    return buildFromParts(Opcode::ConcatVectors, type, VectorType::get(2, lane),
                          bits);
  }

  Type integer = expander.getIntType(size);
  if (size == 1)
    return buildBool(bits);
  if (Value high = size == halfBits ? buildHighHalf(bits) : Value())
    return cast(high, type);
  if (size < wordBits)
    return cast(expander.create(Opcode::Trunc, integer, buildWord(bits)), type);
  if (size == wordBits)
    return cast(buildWord(bits), type);
  // Address matching looks for an extension, not for a merge with zero.
  if (const Span &top = bits.getSpans().back();
      size == 2 * wordBits && !top.source && top.start <= wordBits)
    return cast(expander.create(
                    top.isUndefined ? Opcode::AnyExt : Opcode::ZExt, integer,
                    expander.assemble(word, bits.slice(0, wordBits))),
                type);
  return cast(buildFromParts(Opcode::MergeValues, integer, word, bits), type);
}

Value AMDGPUTarget::assemble(Expander &expander, Type type,
                             const BitMap &bits) const {
  return Assembler(expander, features, pair).build(type, bits);
}
