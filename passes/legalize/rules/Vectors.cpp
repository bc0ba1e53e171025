//===- Vectors.cpp - Rules that split vectors and aggregates --------------===//

#include "passes/legalize/rules/Rules.h"

namespace mlir::gmir::rules {

/// The op on `action.size` lanes at a time, and on the lanes that are left.
GMIR_RULE(splitLanes) {
  SmallVector<Terms, 2> pieces(op.getNumResults());
  unsigned length = op.key.getLength();
  for (unsigned first = 0; first < length; first += op.action.size) {
    unsigned count = std::min(op.action.size, length - first);
    SmallVector<Value, 3> operands;
    for (unsigned i = 0; i < op.getNumOperands(); ++i)
      operands.push_back(isa<VectorType>(op[i].getType())
                             ? getLanes(op[i], first, count)
                             : op[i]);
    SmallVector<Type, 2> types;
    for (unsigned i = 0; i < op.getNumResults(); ++i)
      types.push_back(getLanesOf(getLaneType(op.getType(i)), count));
    Terms results = op.expander.createAll(op.opcode, types, operands,
                                          op.getPayload(), op.getFlags());
    for (auto [list, result] : llvm::zip_equal(pieces, results))
      list.push_back(result);
  }
  Results results;
  for (auto [index, list] : llvm::enumerate(pieces))
    results.push_back(join(op.getType(index), list));
  return results;
}

/// An op that treats all bits alike works on the target's pieces of its type.
GMIR_RULE(splitPieces) {
  Layout layout = op.getTarget().getPieces(op.getType());
  SmallVector<Value> pieces;
  for (const Part &part : layout)
    pieces.push_back(op.retype(0, part.type, [&](Term operand) {
                         return op.expander.getPart(operand, part);
                       }).front());
  return op.expander.joinParts(op.getType(), layout, pieces);
}

static Term reduce(const Root &op, Term x, Term y) {
  return op.expander.create(getReductionStep(op.opcode).value_or(op.opcode),
                            x.getType(), {x, y}, {}, op.getFlags());
}

/// Folds the lanes beyond the last power of two onto the first ones, until one
/// is left. The cuts stay on register boundaries, so packed lanes stay packed.
GMIR_RULE(lowerReduction) {
  Term lanes = op[0];
  for (unsigned count = getNumLanes(lanes.getType()); count > 1;) {
    unsigned kept = llvm::bit_floor(count - 1), folded = count - kept;
    Terms parts = {
        reduce(op, getLanes(lanes, 0, folded), getLanes(lanes, kept, folded))};
    if (folded < kept)
      parts.push_back(getLanes(lanes, folded, kept - folded));
    lanes = join(getLanesOf(op.getType(), kept), parts);
    count = kept;
  }
  return lanes;
}

GMIR_RULE(lowerOrderedReduction) {
  Term result = op[0];
  for (unsigned i = 0; i < getNumLanes(op[1].getType()); ++i)
    result = reduce(op, result, getLanes(op[1], i));
  return result;
}

GMIR_RULE(resizeLaneIndex) {
  return op.retype(2, {},
                   [&](Term index) { return zext(index, op.action.size); });
}

/// Chooses among `values` by the bits of `index` from `lowestBit` up.
static Term pick(Terms values, Term index, unsigned lowestBit) {
  for (unsigned bit = lowestBit; values.size() > 1; ++bit) {
    Term isOdd = ne(index & (int64_t{1} << bit), 0);
    Terms chosen;
    for (size_t i = 0; i < values.size(); i += 2)
      chosen.push_back(i + 1 < values.size()
                           ? select(isOdd, values[i + 1], values[i])
                           : values[i]);
    values = std::move(chosen);
  }
  return values.front();
}

static Terms getEachLane(Term vector) {
  Terms lanes;
  for (unsigned i = 0; i < getNumLanes(vector.getType()); ++i)
    lanes.push_back(getLanes(vector, i));
  return lanes;
}

/// Whether several lanes of the first operand fill a word.
static bool isPacked(const Root &op) {
  return op[0].bits() < op.getWordBits() &&
         op.getWordBits() % op[0].bits() == 0;
}

/// The last operand, in enough words to name each lane.
static Term getLaneIndex(const Root &op) {
  return zext(op[op.getNumOperands() - 1],
              op.getTarget().getCountBits(op.key.getLength()));
}

/// What is shifted as one: a word, or `action.size` bits if that is more.
static unsigned getShiftedBits(const Root &op) {
  return std::max(op.action.size, op.getWordBits());
}

/// Where in those bits the packed lane `index` starts.
static Term getPositionInWord(const Root &op, Term index) {
  unsigned bits = op[0].bits();
  return shl(trunc(index, op.getWordBits()) & (getShiftedBits(op) / bits - 1),
             llvm::Log2_32(bits));
}

GMIR_RULE(lowerLaneExtract) {
  Term vector = op[0], index = getLaneIndex(op);
  unsigned bits = vector.bits();
  if (!isPacked(op))
    return pick(getEachLane(vector), index, 0);
  Terms words;
  for (const Part &part : getWordLayout(vector.getType(), getShiftedBits(op)))
    words.push_back(op.expander.getPart(vector, part));
  Term word = pick(words, index, llvm::Log2_32(getShiftedBits(op) / bits));
  return trunc(lshr(word, getPositionInWord(op, index)), bits);
}

GMIR_RULE(lowerLaneInsert) {
  Term vector = op[0], element = op[1], index = getLaneIndex(op);
  unsigned bits = vector.bits(), wordSize = getShiftedBits(op);
  // A few bools tend to be predicates, and many to come packed from memory.
  constexpr unsigned fewBools = 16;
  if (!isPacked(op) || (bits == 1 && op.key.getLength() <= fewBools)) {
    Terms lanes = getEachLane(vector);
    for (auto [i, lane] : llvm::enumerate(lanes))
      lane = select(eq(index, i), element, lane);
    return join(op.getType(), lanes);
  }
  Term position = getPositionInWord(op, index);
  Term wide = anyext(element, wordSize);
  Term mask = shl(Arg(APInt::getLowBitsSet(wordSize, bits)).as(wide), position);
  Term keep = ~mask, moved = shl(wide, position) & mask;
  Term wordIndex = lshr(index, llvm::Log2_32(wordSize / bits));
  Layout layout = getWordLayout(vector.getType(), wordSize);
  SmallVector<Value> words;
  for (auto [i, part] : llvm::enumerate(layout)) {
    Term word = op.expander.getPart(vector, part);
    Term updated = (word & keep) | moved;
    words.push_back(
        layout.size() == 1 ? updated : select(eq(wordIndex, i), updated, word));
  }
  return op.expander.joinParts(op.getType(), layout, words);
}

/// For a target that indexes vectors of up to `action.size` lanes, which is a
/// power of two: picks one such piece, and then a lane of it.
GMIR_RULE(extractFromPieces) {
  Term vector = op[0], index = op[1];
  unsigned length = op.key.getLength(), bits = vector.bits();
  unsigned lanes = std::min(op.action.size, llvm::bit_ceil(length));
  Type lane = op.getTarget().getPieces(op.getType()).front().type;
  Terms pieces;
  for (unsigned first = 0; first < length; first += lanes) {
    Runs runs;
    for (unsigned i = first; i < first + lanes; ++i) {
      unsigned kept = i < length ? bits : 0;
      runs.append(
          {{0, i * bits, kept}, {Run::undef, 0, getLaneBits(lane) - kept}});
    }
    pieces.push_back(
        op.expander.repack(VectorType::get(lanes, lane), vector, runs));
  }
  Term piece = pick(pieces, index, llvm::Log2_32(lanes));
  return trunc(
      op.expander.create(op.opcode, lane, {piece, index & (lanes - 1)}), bits);
}

GMIR_RULE(insertBySelect) {
  Term index = op[2];
  SmallVector<Value> numbers;
  for (unsigned i = 0; i < op.key.getLength(); ++i)
    numbers.push_back(op.expander.constant(index.getType(), i));
  Term lanes =
      op.expander.create(Opcode::BuildVector,
                         withLaneType(op.getType(), index.getType()), numbers);
  return select(eq(splat(index, op.getType()), lanes),
                splat(op[1], op.getType()), op[0]);
}

GMIR_RULE(lowerCompress) {
  Term result = op[2];
  Term next = op.expander.constant(
      op.expander.getIntType(op.getTarget().getCountBits(op.key.getLength())),
      0);
  for (unsigned i = 0; i < op.key.getLength(); ++i) {
    Term isChosen = getLanes(op[1], i);
    isChosen = intOp(Opcode::Freeze, isChosen);
    Term inserted = op.expander.create(Opcode::InsertVectorElt, op.getType(),
                                       {result, getLanes(op[0], i), next});
    result = select(isChosen, inserted, result);
    next = next + zext(isChosen, next.bits());
  }
  return result;
}

} // namespace mlir::gmir::rules
