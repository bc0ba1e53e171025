//===- BitTracer.h - Where the bits of a value come from --------*- C++ -*-===//

#ifndef GISEL_DIALECTS_GMIR_BITTRACER_H
#define GISEL_DIALECTS_GMIR_BITTRACER_H

#include "dialects/gmir/Runs.h"

namespace mlir::gmir {

/// `length` bits of a value from bit `start` on, which are the bits of `source`
/// from `offset` on. Without a source they are zeros or undefined.
struct Span {
  Value source;
  unsigned offset;
  unsigned start;
  unsigned length;
  bool isUndefined;

  unsigned end() const { return start + length; }
  /// Whether it is all of a value of `type`.
  bool isWhole(Type type) const {
    return source && source.getType() == type && length == getSizeInBits(type);
  }
};

/// The spans of a value, in order and without gaps. No source only moves bits.
class BitMap {
public:
  ArrayRef<Span> getSpans() const { return spans; }
  unsigned size() const { return spans.empty() ? 0 : spans.back().end(); }

  bool isUndefined() const {
    return spans.size() == 1 && spans.front().isUndefined;
  }

  /// The one span, from bit 0 on, that agrees with all the defined bits.
  std::optional<Span> asOneSpan() const;
  /// The bits, if none comes from a variable. Undefined ones are zero.
  std::optional<APInt> asConstant() const;

  void reserve(size_t numSpans) { spans.reserve(numSpans); }
  void append(Value source, unsigned offset, unsigned length);
  void appendFiller(bool isUndefined, unsigned length);
  void append(const BitMap &other, unsigned offset, unsigned length);
  BitMap slice(unsigned offset, unsigned length) const;

  /// Replaces the bits from `start` on with all of `other`.
  void overwrite(unsigned start, const BitMap &other);

private:
  void push(Span span);
  size_t findSpan(unsigned bit) const;

  SmallVector<Span, 2> spans;
};

inline bool isConstant(Value value) {
  auto result = dyn_cast<OpResult>(value);
  return result && isa<ConstantOp, FConstantOp>(result.getOwner());
}

/// Whether `op` only moves bits, as an access to a constant lane also does.
inline bool movesBits(GenericOp op) {
  return op && (onlyMovesBits(op.getOpcode()) ||
                (isa<ExtractVectorEltOp, InsertVectorEltOp>(op) &&
                 isConstant(op->getOperands().back())));
}

inline bool isInsertion(Operation *op) {
  return isa<InsertOp, InsertSubvectorOp, InsertValueOp, InsertVectorEltOp>(op);
}

/// Traces values through artifacts, outside the IR.
class BitTracer {
public:
  /// The map stays valid until the next call.
  const BitMap &trace(Value value);

private:
  /// Whether `value` needs a map that does not exist yet.
  bool isPending(Value value) const;
  /// Whether all other readers of `value` have been traced.
  bool isLastReader(Operation *op, Value value) const;
  BitMap *compose(GenericOp op, unsigned result);
  void appendBits(BitMap &map, Value value, unsigned offset, unsigned length);

  BitMap *find(Value value) const { return maps.lookup(value.getImpl()); }

  llvm::SpecificBumpPtrAllocator<BitMap> allocator;
  DenseMap<const void *, BitMap *> maps;
  BitMap scratch;
};

} // namespace mlir::gmir

#endif // GISEL_DIALECTS_GMIR_BITTRACER_H
