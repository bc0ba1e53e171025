//===- Simplify.cpp - Regroups the moves that splitting leaves ------------===//
//
// A rule sees only its own op, so it masks and shifts bits that must be
// gathered anyway. One sweep turns such ops into moves, and logic on gathered
// bits into logic on their sources, while write-out can still gain from that.
//
//===----------------------------------------------------------------------===//

#include "passes/legalize/BitKnowledge.h"
#include "passes/legalize/Formula.h"
#include "passes/legalize/Steps.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

namespace {
class Simplifier {
public:
  Simplifier(const Target &target, BitTracer &tracer)
      : target(target), tracer(tracer), known(target, tracer), expander(target),
        wordSize(target.getWordBits()) {}

  void run(Block &block);

private:
  /// Each of these gives the op's replacement, or null.
  Value simplify(GenericOp op);
  Value turnIntoMove(GenericOp op, Value x, const APInt &constant);
  Value computeInWords(GenericOp op);
  Value computeInFields(GenericOp op);

  void exposeLane(GenericOp op);

  /// Undefined bits count as zeros.
  std::optional<APInt> findConstant(Value value);
  Term getWordAt(Value source, int64_t start);

  const Target &target;
  BitTracer &tracer;
  BitKnowledge known;
  Expander expander;
  unsigned wordSize;
  /// The ops on words that stand for ops on bools in this block.
  DenseMap<std::tuple<unsigned, Value, int64_t, Value, int64_t>, Value> words;
  /// The first of each constant in this block.
  DenseMap<std::pair<Type, Attribute>, Value> constants;
};
} // namespace

std::optional<APInt> Simplifier::findConstant(Value value) {
  auto op = value.getDefiningOp<GenericOp>();
  if (auto constant = dyn_cast_if_present<ConstantOp>(op.getOperation()))
    return constant.getValue().getValue();
  return isArtifact(op) ? tracer.trace(value).asConstant() : std::nullopt;
}

static bool hasOneRealUse(Value value) {
  return llvm::hasNItems(
      value.user_begin(), value.user_end(), 1, [](Operation *user) {
        return !isDebugInstr(user) && !isArtifact(dyn_cast<GenericOp>(user));
      });
}

/// A mask or a shift of bits that write-out has to gather anyway is free.
Value Simplifier::turnIntoMove(GenericOp op, Value x, const APInt &constant) {
  auto source = x.getDefiningOp<RepackOp>();
  if (!source || !isa<IntegerType>(x.getType()) || !hasOneRealUse(x))
    return {};
  const BitMap &bits = tracer.trace(x);
  unsigned size = bits.size();
  if (std::optional<Span> whole = bits.asOneSpan();
      whole && whole->offset % size == 0)
    return {};
  // Whole words need no gathering, and one shift moves them all.
  if (!isa<AndOp>(op) && size > wordSize && constant.ult(wordSize) &&
      llvm::all_of(bits.getSpans(), [this](const Span &span) {
        return span.source && (span.start | span.offset) % wordSize == 0;
      }))
    return {};
  Runs runs;
  unsigned first = 0, length = 0;
  if (isa<AndOp>(op) && constant.isShiftedMask(first, length)) {
    runs = {{Run::zero, 0, first},
            {0, first, length},
            {Run::zero, 0, size - first - length}};
  } else if (isa<ShlOp, LShrOp>(op) && constant.ult(size)) {
    unsigned by = constant.getZExtValue();
    runs = isa<ShlOp>(op) ? Runs{{Run::zero, 0, by}, {0, 0, size - by}}
                          : Runs{{0, by, size - by}, {Run::zero, 0, by}};
  } else {
    return {};
  }
  expander.moveTo(op);
  return expander.repack(x.getType(), x, runs);
}

/// A word's worth of `source` from bit `start` on, which may be negative.
Term Simplifier::getWordAt(Value source, int64_t start) {
  auto below = static_cast<uint32_t>(std::max<int64_t>(-start, 0));
  auto first = static_cast<uint32_t>(start + below);
  uint32_t length = std::min<uint64_t>(wordSize - below,
                                       getSizeInBits(source.getType()) - first);
  return expander.repack(expander.getIntType(wordSize), source,
                         {{Run::undef, 0, below},
                          {0, first, length},
                          {Run::undef, 0, wordSize - below - length}});
}

/// Logic on bools that are bits of data is done on their words, where one op
/// serves all the lanes and nothing crosses to a predicate.
Value Simplifier::computeInWords(GenericOp op) {
  std::array<Span, 2> bits = {};
  unsigned count = 0;
  for (Value operand : op->getOperands()) {
    if (isa<XorOp>(op) && findConstant(operand) == APInt::getAllOnes(1))
      continue;
    if (!isArtifact(operand.getDefiningOp<GenericOp>()))
      return {};
    Span &bit = bits[count++] = tracer.trace(operand).getSpans().front();
    if (!bit.source || isBoolLike(bit.source.getType()) ||
        isAggregate(bit.source.getType()) || getConstantBits(bit.source))
      return {};
  }
  Opcode opcode = op.getOpcode();
  if (count == 0 || !target.isLegal({opcode, {expander.getIntType(wordSize)}}))
    return {};

  expander.moveTo(op);
  unsigned place = bits[0].offset % wordSize;
  auto getStart = [&](const Span &bit) {
    return bit.source ? int64_t{bit.offset} - place : 0;
  };
  Value &word = words[{opcode, bits[0].source, getStart(bits[0]),
                       bits[1].source, getStart(bits[1])}];
  if (!word) {
    Term x = getWordAt(bits[0].source, getStart(bits[0]));
    word = count == 2
               ? intOp(opcode, x, getWordAt(bits[1].source, getStart(bits[1])))
           : opcode == Xor ? ~x
                           : intOp(opcode, x);
  }
  return field(Term(expander, word), place, 1);
}

/// Logic on two words that are gathered alike from separate values is done on
/// those values, so that at most the result is gathered.
Value Simplifier::computeInFields(GenericOp op) {
  Type word = expander.getIntType(wordSize);
  std::array<SmallVector<Span, 4>, 2> fields;
  for (auto [operand, own] : llvm::zip_equal(op->getOperands(), fields)) {
    if (operand.getType() != word || !operand.getDefiningOp<RepackOp>())
      return {};
    llvm::append_range(own, tracer.trace(operand).getSpans());
    if (own.back().isUndefined)
      own.pop_back();
  }
  if (fields[0].size() < fields[1].size())
    std::swap(fields[0], fields[1]);
  auto isSeparate = [](const Span &span) {
    return span.source && !span.offset && span.length >= 8 &&
           !isConstant(span.source);
  };
  auto areAlike = [&](const Span &x, const Span &y) {
    return x.length == y.length && isSeparate(y);
  };
  if (fields[0].size() < 2 || !llvm::all_of(fields[0], isSeparate) ||
      !std::equal(fields[0].begin(), fields[0].begin() + fields[1].size(),
                  fields[1].begin(), areAlike))
    return {};

  expander.moveTo(op);
  Terms results;
  for (auto [i, x] : llvm::enumerate(fields[0])) {
    // Undefined bits count as the op's neutral element.
    Term result = getWordAt(x.source, 0);
    if (i < fields[1].size())
      result = intOp(op.getOpcode(), result, getWordAt(fields[1][i].source, 0));
    results.push_back(trunc(result, x.length));
  }
  return anyext(concat(results), wordSize);
}

/// A lane access whose index turns out constant must become an artifact before
/// anything is traced to it.
void Simplifier::exposeLane(GenericOp op) {
  OpOperand &index = op->getOpOperands().back();
  if (getConstantBits(index.get()))
    return;
  if (std::optional<APInt> lane = findConstant(index.get())) {
    expander.moveTo(op);
    index.set(expander.constant(index.get().getType(), *lane));
  }
}

Value Simplifier::simplify(GenericOp op) {
  switch (Opcode opcode = op.getOpcode()) {
  case Constant:
  case FConstant: {
    Value own = op->getResult(0);
    auto [first, isNew] =
        constants.try_emplace({own.getType(), op.getPayload()}, own);
    return isNew ? Value() : first->second;
  }
  case Instr:
    return target.simplify(expander, cast<InstrOp>(*op), known);
  case ExtractVectorElt:
  case InsertVectorElt:
    exposeLane(op);
    return {};
  case Freeze:
    return op->getResult(0).getType().isInteger(1) ? computeInWords(op)
                                                   : Value();
  case And:
  case LShr:
  case Shl:
    if (std::optional<APInt> bits = findConstant(op->getOperand(1)))
      if (Value moved = turnIntoMove(op, op->getOperand(0), *bits))
        return moved;
    if (opcode != And)
      return {};
    [[fallthrough]];
  case Or:
  case Xor:
    return op->getResult(0).getType().isInteger(1) ? computeInWords(op)
                                                   : computeInFields(op);
  default:
    return {};
  }
}

void Simplifier::run(Block &block) {
  words.clear();
  constants.clear();
  // No reader of an op has been traced yet, so the tracer's maps stay right.
  for (GenericOp op : llvm::make_early_inc_range(block.getOps<GenericOp>())) {
    Value replacement = simplify(op);
    if (!replacement)
      continue;
    op->getResult(0).replaceAllUsesWith(replacement);
    op.erase();
  }
}

/// The size of the sources, if `op` lays them end to end and only the last one
/// may have another size. Otherwise zero.
static unsigned getJoinStep(Operation *op) {
  if (isa<BuildVectorOp, ConcatVectorsOp, MergeValuesOp>(op))
    return getSizeInBits(op->getOperand(0).getType());
  auto repack = dyn_cast<RepackOp>(op);
  Runs runs = repack ? decodeRuns(repack.getRunsAttr()) : Runs();
  for (auto [index, run] : llvm::enumerate(runs))
    if (run.source != static_cast<int32_t>(index) || run.offset ||
        (run.length != runs.front().length && &run != &runs.back()))
      return 0;
  return runs.empty() || runs.back().length > runs.front().length
             ? 0
             : runs.front().length;
}

/// Replaces each piece that a rule has taken out of `join` with the result that
/// went into it.
static void skipJoin(Operation *join) {
  unsigned step = getJoinStep(join);
  if (!step)
    return;
  for (Operation *user : join->getUsers()) {
    auto piece = dyn_cast<RepackOp>(user);
    if (!piece || piece.getRuns().size() != 3 || piece->getNumOperands() != 1)
      continue;
    Run run = decodeRuns(piece.getRunsAttr()).front();
    if (!run.readsOperand() || run.offset % step || run.length > step)
      continue;
    Value source = join->getOperand(run.offset / step);
    if (source.getType() == piece.getType() &&
        !isArtifact(source.getDefiningOp<GenericOp>()))
      piece.replaceAllUsesWith(source);
  }
}

void gmir::simplify(ArrayRef<Block *> blocks, const Target &target,
                    BitTracer &tracer) {
  for (Block *block : blocks)
    for (Operation &op : *block)
      skipJoin(&op);
  Simplifier simplifier(target, tracer);
  for (Block *block : blocks)
    simplifier.run(*block);
}
