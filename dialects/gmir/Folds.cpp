//===- Folds.cpp - Canonical forms of the ops that move bits --------------===//
//
// A move is an op with operands that only moves bits. Once it is folded, no
// move reads another, and none gives just its source or a constant. Each form
// has exactly the bits of the value that it replaces, undefined ones included,
// so the order of the rewrites does not matter. docs/convergence.md has the
// measure.
//
//===----------------------------------------------------------------------===//

#include "dialects/gmir/BitTracer.h"
#include "dialects/gmir/Limits.h"
#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

static bool isMove(Operation *op) {
  return movesBits(dyn_cast_if_present<GenericOp>(op)) && op->getNumOperands();
}

static bool isMoved(Value value) { return isMove(value.getDefiningOp()); }

/// The moves that `start` is linked with, each behind those that it reads.
/// Empty if they form a cycle, as they may in a block that is never reached.
static SmallVector<Operation *> collectWeb(Operation *start) {
  SetVector<Operation *> web;
  web.insert(start);
  DenseMap<Operation *, unsigned> numUnordered;
  // An insertion waits for the other readers of its base, so that the tracer
  // can update that map in place.
  SmallVector<Operation *> ready[2], ordered;
  auto release = [&](Operation *op) { ready[isInsertion(op)].push_back(op); };
  for (size_t i = 0; i < web.size(); ++i) {
    Operation *op = web[i];
    for (Value operand : llvm::make_filter_range(op->getOperands(), isMoved)) {
      web.insert(operand.getDefiningOp());
      ++numUnordered[op];
    }
    web.insert_range(llvm::make_filter_range(op->getUsers(), isMove));
    if (!numUnordered.contains(op))
      release(op);
  }
  while (!ready[0].empty() || !ready[1].empty()) {
    ordered.push_back(ready[ready[0].empty()].pop_back_val());
    for (Operation *user : ordered.back()->getUsers())
      if (isMove(user) && --numUnordered[user] == 0)
        release(user);
  }
  return ordered.size() == web.size() ? ordered : SmallVector<Operation *>();
}

static bool hasUndefinedBits(const BitMap &bits) {
  return llvm::any_of(bits.getSpans(),
                      [](const Span &span) { return span.isUndefined; });
}

/// Whether a value with these bits needs no move.
static bool isPlain(Type type, const BitMap &bits) {
  ArrayRef<Span> spans = bits.getSpans();
  return spans.empty() || bits.isUndefined() ||
         (spans.size() == 1 && spans.front().isWhole(type)) ||
         (isScalar(type) && !hasUndefinedBits(bits) && bits.asConstant());
}

namespace {
/// Builds the one form of a value that its type and its bits decide.
class FormBuilder {
public:
  FormBuilder(PatternRewriter &rewriter, Location loc)
      : rewriter(rewriter), loc(loc),
        dialect(*loc.getContext()->getLoadedDialect<GMIRDialect>()) {}

  Value buildPlain(Type type, const BitMap &bits);
  Value buildMove(Type type, const BitMap &bits);

private:
  Value create(Opcode opcode, Type type, ValueRange operands,
               Attribute payload = {}) {
    return rewriter
        .insert(createOp(dialect, loc, opcode, type, operands, payload))
        ->getResult(0);
  }

  // Each gives null unless it can build exactly these bits.
  Value buildCast(Type type, const BitMap &bits);
  Value buildFromPlainParts(Type type, const BitMap &bits);
  Value buildFromLanes(Type type, const BitMap &bits);
  Value buildMember(Type type, const BitMap &bits);
  Value buildRepack(Type type, const BitMap &bits);

  PatternRewriter &rewriter;
  Location loc;
  GMIRDialect &dialect;
};
} // namespace

Value FormBuilder::buildPlain(Type type, const BitMap &bits) {
  if (bits.getSpans().empty() || bits.isUndefined())
    return create(ImplicitDef, type, {});
  if (bits.getSpans().front().isWhole(type))
    return bits.getSpans().front().source;
  APInt number = bits.asConstant().value_or(APInt());
  if (isa<FloatType>(type))
    return create(
        FConstant, type, {},
        rewriter.getFloatAttr(type, APFloat(getFloatSemantics(type), number)));
  return create(
      Constant, type, {},
      rewriter.getIntegerAttr(rewriter.getIntegerType(bits.size()), number));
}

Value FormBuilder::buildCast(Type type, const BitMap &bits) {
  Value source = bits.getSpans().front().source;
  if (!source || isAggregate(type) || isAggregate(source.getType()))
    return {};
  Type from = source.getType();
  if (bits.getSpans().size() == 1 && bits.getSpans().front().isWhole(from) &&
      !isPointerLike(from) && !isPointerLike(type))
    return create(Bitcast, type, source);
  if (getVectorLength(from) != getVectorLength(type))
    return {};

  unsigned each = getLaneBits(type), own = getLaneBits(from),
           kept = std::min(each, own);
  bool leavesUndefined = bits.getSpans().back().isUndefined;
  BitMap resized;
  for (unsigned lane : llvm::seq(getNumLanes(type))) {
    resized.append(source, lane * own, kept);
    resized.appendFiller(leavesUndefined, each - kept);
  }
  if (!llvm::equal(resized.getSpans(), bits.getSpans(),
                   [](const Span &a, const Span &b) {
                     return a.source == b.source && a.length == b.length &&
                            (a.source ? a.offset == b.offset
                                      : a.isUndefined == b.isUndefined);
                   }))
    return {};
  if (isIntLike(from) && isIntLike(type))
    return create(each < own        ? Trunc
                  : leavesUndefined ? AnyExt
                                    : ZExt,
                  type, source);
  if (leavesUndefined)
    return {};
  if (isPointerLike(from) && isIntLike(type))
    return create(PtrToInt, type, source);
  return isIntLike(from) && isPointerLike(type) ? create(IntToPtr, type, source)
                                                : Value();
}

Value FormBuilder::buildFromPlainParts(Type type, const BitMap &bits) {
  if (isScalar(type))
    return {};
  bool hasLanes = isVector(type);
  SmallVector<std::pair<Type, BitMap>, 4> parts;
  unsigned offset = 0;
  for (unsigned i : llvm::seq<unsigned>(hasLanes ? getNumLanes(type)
                                                 : getNumMembers(type))) {
    Type part = hasLanes ? getLaneType(type) : getMemberType(type, i);
    BitMap own = bits.slice(offset, getSizeInBits(part));
    offset += own.size();
    // No value can stand for padding.
    if (isa<PaddingType>(part) || !isPlain(part, own))
      return {};
    parts.emplace_back(part, std::move(own));
  }
  return create(hasLanes ? BuildVector : BuildAggregate, type,
                llvm::map_to_vector(parts, [&](const auto &part) {
                  return buildPlain(part.first, part.second);
                }));
}

Value FormBuilder::buildFromLanes(Type type, const BitMap &bits) {
  if (isAggregate(type))
    return {};
  unsigned each = getLaneBits(type);
  llvm::SmallSetVector<Value, 2> sources;
  SmallVector<int32_t> mask;
  for (const Span &span : bits.getSpans()) {
    if (span.length % each || (!span.source && !span.isUndefined))
      return {};
    unsigned first = 0;
    if (span.source) {
      Type own = span.source.getType();
      sources.insert(span.source);
      if (!isVector(own) || getLaneType(own) != getLaneType(type) ||
          own != sources.front().getType() || span.offset % each ||
          sources.size() > 2)
        return {};
      first = span.offset / each +
              (span.source == sources.front() ? 0 : getNumLanes(own));
    }
    for (unsigned i : llvm::seq(span.length / each))
      mask.push_back(span.source ? static_cast<int32_t>(first + i) : -1);
  }
  if (isVector(type))
    return create(ShuffleVector, type, {sources.front(), sources.back()},
                  rewriter.getDenseI32ArrayAttr(mask));
  return create(ExtractVectorElt, type,
                {sources.front(), create(Constant, rewriter.getI32Type(), {},
                                         rewriter.getI32IntegerAttr(mask[0]))});
}

Value FormBuilder::buildMember(Type type, const BitMap &bits) {
  const Span &span = bits.getSpans().front();
  if (bits.getSpans().size() != 1 || !span.source)
    return {};
  SmallVector<int64_t> path;
  uint64_t offset = span.offset;
  for (Type own = span.source.getType(); own != type || offset;) {
    if (!isAggregate(own))
      return {};
    unsigned index = 0;
    if (auto array = dyn_cast<ArrayType>(own)) {
      index = offset / getSizeInBits(array.getElementType());
      offset %= getSizeInBits(array.getElementType());
    }
    for (; offset >= getSizeInBits(getMemberType(own, index)); ++index)
      offset -= getSizeInBits(getMemberType(own, index));
    path.push_back(index);
    own = getMemberType(own, index);
  }
  return create(ExtractValue, type, span.source,
                rewriter.getDenseI64ArrayAttr(path));
}

Value FormBuilder::buildRepack(Type type, const BitMap &bits) {
  llvm::MapVector<Value, int32_t> sources;
  Runs runs;
  for (const Span &span : bits.getSpans())
    runs.push_back(
        span.source
            ? Run{sources.try_emplace(span.source, sources.size())
                      .first->second,
                  span.offset, span.length}
            : Run{span.isUndefined ? Run::undef : Run::zero, 0, span.length});
  return create(Repack, type, llvm::to_vector(sources.keys()),
                encodeRuns(loc.getContext(), runs));
}

Value FormBuilder::buildMove(Type type, const BitMap &bits) {
  for (auto build : {&FormBuilder::buildFromPlainParts, &FormBuilder::buildCast,
                     &FormBuilder::buildFromLanes, &FormBuilder::buildMember})
    if (Value value = (this->*build)(type, bits))
      return value;
  return buildRepack(type, bits);
}

namespace {
/// Rewrites all the moves that one is linked with. One trace serves them all,
/// so a chain takes linear time from whichever end the driver starts.
struct FoldMoves : RewritePattern {
  explicit FoldMoves(MLIRContext *context)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, context) {}

  LogicalResult matchAndRewrite(Operation *start,
                                PatternRewriter &rewriter) const override;
};
} // namespace

static bool isTooLarge(Operation *op) {
  return llvm::any_of(llvm::concat<Value>(op->getOperands(), op->getResults()),
                      [](Value value) {
                        return !getExtent(value.getType()).checkValue().empty();
                      });
}

LogicalResult FoldMoves::matchAndRewrite(Operation *start,
                                         PatternRewriter &rewriter) const {
  SmallVector<Operation *> web =
      isMove(start) ? collectWeb(start) : SmallVector<Operation *>();
  BitTracer tracer;
  if (web.empty() || llvm::any_of(web, isTooLarge) ||
      (web.size() == 1 && !llvm::all_of(start->getResults(), [&](Value result) {
         return isPlain(result.getType(), tracer.trace(result));
       })))
    return failure();

  // All are traced before any is changed.
  DenseMap<Value, Value> plain, moved;
  DenseSet<Operation *> kept;
  for (Operation *op : web) {
    rewriter.setInsertionPoint(op);
    FormBuilder builder(rewriter, op->getLoc());
    bool canStay = llvm::all_of(op->getOperands(), [&](Value operand) {
      return !isMoved(operand) || plain.contains(operand);
    });
    for (Value result : op->getResults()) {
      const BitMap &bits = tracer.trace(result);
      if (isPlain(result.getType(), bits))
        plain[result] = builder.buildPlain(result.getType(), bits);
      else if (llvm::all_of(result.getUsers(), isMove))
        continue;
      else if (canStay)
        kept.insert(op);
      else
        moved[result] = builder.buildMove(result.getType(), bits);
    }
  }
  // Checked first, as a lane access turns into a move once its index is folded.
  auto readsMove = [](Value form) {
    return llvm::any_of(form.getDefiningOp()->getOperands(), isMoved);
  };
  if (llvm::any_of(plain.values(), isMoved) ||
      llvm::any_of(moved.values(), readsMove))
    llvm::reportFatalInternalError("a fold leaves a move that reads a move");

  for (Operation *op : llvm::reverse(web)) {
    for (Value result : op->getResults())
      if (Value form = plain.lookup_or(result, moved.lookup(result)))
        rewriter.replaceAllUsesWith(result, form);
    if (!kept.contains(op))
      rewriter.eraseOp(op);
  }
  return success();
}

void GMIRDialect::getCanonicalizationPatterns(
    RewritePatternSet &patterns) const {
  patterns.add<FoldMoves>(getContext());
}
