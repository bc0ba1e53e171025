//===- BitTracer.cpp - Where the bits of a value come from ----------------===//

#include "dialects/gmir/BitTracer.h"

using namespace mlir;
using namespace mlir::gmir;

void BitMap::push(Span span) {
  if (span.length == 0)
    return;
  span.start = size();
  if (!spans.empty()) {
    Span &last = spans.back();
    if (last.source == span.source && last.isUndefined == span.isUndefined &&
        (!span.source || last.offset + last.length == span.offset)) {
      last.length += span.length;
      return;
    }
  }
  spans.push_back(span);
}

void BitMap::append(Value source, unsigned offset, unsigned length) {
  push({source, offset, 0, length, false});
}

void BitMap::appendFiller(bool isUndefined, unsigned length) {
  push({Value(), 0, 0, length, isUndefined});
}

size_t BitMap::findSpan(unsigned bit) const {
  return llvm::partition_point(
             spans, [bit](const Span &span) { return span.end() <= bit; }) -
         spans.begin();
}

void BitMap::append(const BitMap &other, unsigned offset, unsigned length) {
  unsigned end = offset + length;
  for (size_t i = other.findSpan(offset); offset < end; ++i) {
    Span span = other.spans[i];
    span.length = std::min(span.end(), end) - offset;
    span.offset += offset - span.start;
    offset += span.length;
    push(span);
  }
}

BitMap BitMap::slice(unsigned offset, unsigned length) const {
  BitMap part;
  part.append(*this, offset, length);
  return part;
}

void BitMap::overwrite(unsigned start, const BitMap &other) {
  if (other.spans.empty())
    return;
  // Rebuild the spans that are touched, and their neighbours, which may merge.
  unsigned end = start + other.size();
  size_t first = findSpan(start ? start - 1 : 0);
  size_t last = findSpan(std::min(end, size() - 1));
  unsigned base = spans[first].start;
  BitMap middle = slice(base, start - base);
  middle.append(other, 0, other.size());
  middle.append(*this, end, spans[last].end() - end);
  for (Span &span : middle.spans)
    span.start += base;

  size_t kept = std::min(last + 1 - first, middle.spans.size());
  Span *rest = std::copy_n(middle.spans.begin(), kept, spans.begin() + first);
  rest = spans.erase(rest, spans.begin() + last + 1);
  spans.insert(rest, middle.spans.begin() + kept, middle.spans.end());
}

std::optional<Span> BitMap::asOneSpan() const {
  std::optional<Span> whole;
  for (const Span &span : spans) {
    if (span.isUndefined)
      continue;
    if (!span.source || span.offset < span.start)
      return std::nullopt;
    unsigned offset = span.offset - span.start;
    if (whole && (whole->source != span.source || whole->offset != offset))
      return std::nullopt;
    whole = {span.source, offset, 0, size(), false};
  }
  if (whole && whole->offset + size() > getSizeInBits(whole->source.getType()))
    return std::nullopt;
  return whole;
}

std::optional<APInt> BitMap::asConstant() const {
  if (llvm::any_of(spans, [](const Span &span) {
        return span.source && !isConstant(span.source);
      }))
    return std::nullopt;
  APInt bits(size(), 0);
  for (const Span &span : spans)
    if (std::optional<APInt> known =
            span.source ? getConstantBits(span.source) : std::nullopt)
      bits.insertBits(known->extractBits(span.length, span.offset), span.start);
  return bits;
}

bool BitTracer::isPending(Value value) const {
  auto result = dyn_cast<OpResult>(value);
  return result && movesBits(dyn_cast<GenericOp>(result.getOwner())) &&
         !find(value);
}

void BitTracer::appendBits(BitMap &map, Value value, unsigned offset,
                           unsigned length) {
  if (const BitMap *known = find(value))
    map.append(*known, offset, length);
  else
    map.append(value, offset, length);
}

bool BitTracer::isLastReader(Operation *op, Value value) const {
  constexpr unsigned maxReaders = 8;
  unsigned count = 0;
  return llvm::all_of(value.getUses(), [&](OpOperand &use) {
    Operation *reader = use.getOwner();
    return ++count <= maxReaders &&
           (reader == op
                ? use.getOperandNumber() == 0
                : reader->getNumResults() == 1 && find(reader->getResult(0)));
  });
}

BitMap *BitTracer::compose(GenericOp op, unsigned result) {
  // A lane access is traced only if its index is a constant.
  uint64_t lane = 0;
  if (isa<ExtractVectorEltOp, InsertVectorEltOp>(op))
    lane = getConstantBits(op->getOperands().back())->getLimitedValue();
  Runs runs = getRuns(op, result, lane);

  // The last reader of a map updates it in place, so that a chain of
  // insertions does not copy it at each step.
  if (isInsertion(op)) {
    Value base = op->getOperand(0);
    const Run *inserted =
        llvm::find_if(runs, [](const Run &run) { return run.source == 1; });
    if (BitMap *map = find(base);
        map && isLastReader(op, base) && inserted != runs.end()) {
      maps.erase(base.getImpl());
      BitMap part;
      appendBits(part, op->getOperand(1), 0, inserted->length);
      map->overwrite(inserted == runs.begin() ? 0 : runs.front().length, part);
      return map;
    }
  }

  auto *map = new (allocator.Allocate()) BitMap();
  map->reserve(runs.size());
  for (const Run &run : runs)
    if (run.readsOperand())
      appendBits(*map, op->getOperand(run.source), run.offset, run.length);
    else
      map->appendFiller(run.source == Run::undef, run.length);
  return map;
}

const BitMap &BitTracer::trace(Value value) {
  if (const BitMap *known = find(value))
    return *known;
  if (!movesBits(value.getDefiningOp<GenericOp>())) {
    scratch = BitMap();
    scratch.append(value, 0, getSizeInBits(value.getType()));
    return scratch;
  }

  // A chain of artifacts can be longer than the call stack is deep.
  SmallVector<Value, 32> stack = {value};
  while (true) {
    auto next = cast<OpResult>(stack.back());
    size_t depth = stack.size();
    for (OpOperand &operand : next.getOwner()->getOpOperands())
      if (isPending(operand.get()))
        stack.push_back(operand.get());
    if (stack.size() != depth)
      continue;
    BitMap *map =
        compose(cast<GenericOp>(next.getOwner()), next.getResultNumber());
    maps[stack.back().getImpl()] = map;
    if (depth == 1)
      return *map;
    // A value that several ops read is listed once for each.
    do
      stack.pop_back();
    while (find(stack.back()));
  }
}
