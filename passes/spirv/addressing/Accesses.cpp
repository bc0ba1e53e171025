//===- Accesses.cpp - Rewrites an access for its variable's type ----------===//

#include "passes/spirv/addressing/Accesses.h"
#include "dialects/gmir/Storage.h"
#include "passes/legalize/Steps.h"
#include "passes/spirv/Rules.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

constexpr int64_t wordBytes = wordBits / 8;

namespace {
/// Some of the bytes of an access, and the element that they lie in.
struct Piece {
  Term address;
  Type type;
  unsigned bits;
  /// Where in the element they start. Null if they fill it.
  Term position = {};
};

class AccessRewriter {
public:
  AccessRewriter(Expander &expander, const Access &access, Type type,
                 Value buffer)
      : expander(expander), access(access), memory(access.getMemory()),
        type(type), buffer(buffer) {}

  LogicalResult run();

private:
  Term getElementAddress(ArrayRef<Offset> path);
  Offset divide(Offset offset, int64_t unit);
  SmallVector<Piece> splitIntoElements(const Offset &offset);
  SmallVector<Piece> splitIntoWords(const Offset &offset);
  Term load(ArrayRef<Piece> pieces);
  void store(ArrayRef<Piece> pieces);

  Expander &expander;
  const Access &access;
  MemoryAttr memory;
  Type type;
  Value buffer;
};
} // namespace

Term AccessRewriter::getElementAddress(ArrayRef<Offset> path) {
  SmallVector<Value> operands = {access.source->getResult(0)};
  if (buffer)
    operands.push_back(buffer);
  for (const Offset &index : path)
    operands.push_back(index.build(expander));
  return expander.create(Opcode::ElementPtr, operands.front().getType(),
                         operands);
}

/// `offset` over a power of two, rounded down.
Offset AccessRewriter::divide(Offset offset, int64_t unit) {
  if (offset.getStride() % unit == 0)
    return offset.takeMultiples(unit);
  return {0, {{lshr(offset.build(expander), llvm::Log2_64(unit)), 1}}};
}

SmallVector<Piece> AccessRewriter::splitIntoElements(const Offset &offset) {
  SmallVector<Piece> pieces;
  for (const Element &element : findElements(type, offset, memory))
    pieces.push_back({getElementAddress(element.path), element.type,
                      static_cast<unsigned>(getSizeInBits(element.type))});
  return pieces;
}

/// For an array of words, or of vectors of them.
SmallVector<Piece> AccessRewriter::splitIntoWords(const Offset &offset) {
  Type word = expander.getIntType(wordBits);
  int64_t lanes = getNumLanes(getMemberType(type, 0));
  bool isPlaceKnown = offset.getStride() % wordBytes == 0;
  SmallVector<Piece> pieces;
  for (uint64_t done = 0, size = getStoredBytes(memory.getType());
       done < size;) {
    Offset at = offset + done, index = divide(at, wordBytes);
    SmallVector<Offset, 2> path = {divide(index, lanes)};
    if (lanes > 1 && index.getStride() % lanes)
      path.push_back({0, {{index.build(expander) & (lanes - 1), 1}}});
    else if (lanes > 1)
      path.push_back({index.constant & (lanes - 1)});

    int64_t place = at.constant & (wordBytes - 1);
    uint64_t bytes = std::min<uint64_t>(
        size - done, isPlaceKnown ? wordBytes - place : access.getAlign());
    Piece &piece = pieces.emplace_back(
        Piece{getElementAddress(path), word, static_cast<unsigned>(8 * bytes)});
    if (bytes < wordBytes)
      piece.position = isPlaceKnown
                           ? expander.constant(word, 8 * place)
                           : shl(at.build(expander) & (wordBytes - 1), 3);
    done += bytes;
  }
  return pieces;
}

Term AccessRewriter::load(ArrayRef<Piece> pieces) {
  Terms values;
  for (const Piece &piece : pieces) {
    Term value = expander.create(
        Opcode::Load, piece.type, piece.address,
        getAlignedAccess(memory, MemoryFlags::load, piece.type));
    if (std::optional<APInt> known =
            piece.position ? getConstantBits(piece.position) : std::nullopt)
      value = field(value, known->getZExtValue(), piece.bits);
    else if (piece.position)
      value = trunc(lshr(value, piece.position), piece.bits);
    values.push_back(value);
  }
  // The last byte may hold bits beyond the value.
  Type result = access.op->getResult(0).getType();
  unsigned left = getSizeInBits(result);
  Runs runs;
  for (auto [index, piece] : llvm::enumerate(pieces)) {
    runs.push_back(
        {static_cast<int32_t>(index), 0, std::min(piece.bits, left)});
    left -= std::min(piece.bits, left);
  }
  return expander.repack(result, llvm::to_vector_of<Value>(values), runs);
}

void AccessRewriter::store(ArrayRef<Piece> pieces) {
  Value value = access.op->getOperand(0);
  unsigned size = getSizeInBits(value.getType()), done = 0;
  for (const Piece &piece : pieces) {
    unsigned length = std::min(piece.bits, size - done);
    Term part = expander.repack(
        piece.position ? expander.getIntType(piece.bits) : piece.type, value,
        {{0, done, length}, {Run::zero, 0, piece.bits - length}});
    if (piece.position)
      storeIntoWord(piece.address, memory, part, piece.position);
    else
      expander.createAll(
          Opcode::Store, {}, {part, piece.address},
          getAlignedAccess(memory, MemoryFlags::store, piece.type));
    done += length;
  }
}

LogicalResult AccessRewriter::run() {
  Operation *op = access.op;
  Offset offset = access.address.bytes;
  // The alignment may say more about the offset than its steps do.
  if (auto array = dyn_cast<ArrayType>(type);
      array && !isAggregate(array.getElementType())) {
    int64_t unit = getLaneBits(array.getElementType()) / 8;
    if (offset.getStride() % unit &&
        access.getAlign() >= static_cast<uint64_t>(unit))
      offset = {0, {{divide(offset, unit).steps.front().index, unit}}};
  }
  SmallVector<Piece> pieces = splitIntoElements(offset);
  if (memory.isAtomic() &&
      (pieces.empty() ||
       (pieces.front().bits < wordBits && pieces.front().type.isInteger())))
    return emitErrorAbout(
        op, "a shader's atomic access must be to an aligned i32, or to a "
            "variable that holds an i64 there");
  if (pieces.empty())
    pieces = splitIntoWords(offset);

  if (!isa<LoadOp, StoreOp>(op)) {
    getAddressOperand(op).set(pieces.front().address);
    cast<GenericOp>(op).setPayload(memory.getPiece(pieces.front().type, 0));
    return success();
  }
  if (isa<LoadOp>(op))
    op->getResult(0).replaceAllUsesWith(load(pieces));
  else
    store(pieces);
  op->erase();
  return success();
}

LogicalResult spv::rewriteAccess(Expander &expander, const Access &access,
                                 Type type, Value buffer) {
  return AccessRewriter(expander, access, type, buffer).run();
}
