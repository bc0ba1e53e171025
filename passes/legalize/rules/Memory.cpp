//===- Memory.cpp - Rules for loads, stores and atomics -------------------===//

#include "dialects/gmir/Storage.h"
#include "passes/legalize/rules/Rules.h"

namespace mlir::gmir::rules {

Term offsetBy(Term address, uint64_t bytes) {
  if (bytes == 0)
    return address;
  Expander &expander = address.getExpander();
  Term offset = expander.constant(expander.getIntType(address.bits()),
                                  static_cast<int64_t>(bytes));
  // The whole access lies in one object.
  return advance(address, offset, Flags::nuw | Flags::nusw | Flags::inbounds);
}

namespace {
struct Access {
  MemoryAttr memory;
  /// The register, and which bits of the stored value it holds.
  Part part;
};
} // namespace

/// The legal accesses that cover exactly the bytes of a load or store.
static SmallVector<Access> planAccesses(const Root &op) {
  auto whole = op.getPayload<MemoryAttr>();
  uint64_t size = llvm::divideCeil(getSizeInBits(whole.getType()), 8);
  SmallVector<Access> accesses;
  for (unsigned done = 0; done < size;) {
    Type stored = op.getTarget().getAccessType(
        op.key, size - done, llvm::MinAlign(whole.getAlign(), done));
    unsigned bits = getSizeInBits(stored);
    Type held = op.getTarget().getAccessRegister(stored);
    accesses.push_back({whole.getPiece(stored, done), {held, 8 * done, bits}});
    done += bits / 8;
  }
  return accesses;
}

GMIR_RULE(splitLoad) {
  Type stored = op.key.memoryType;
  unsigned size = getSizeInBits(stored);
  bool isSigned = op.is(Opcode::SExtLoad);
  // Whether the last access can extend the whole value.
  bool extendsLast = isSigned && size % 8 == 0 && !isVector(op.getType());

  Layout layout;
  SmallVector<Value> values;
  for (auto [memory, part] : planAccesses(op)) {
    bool extends = part.type != memory.getType();
    Opcode opcode = extends ? Opcode::ZExtLoad : Opcode::Load;
    Term address = offsetBy(op[0], part.offset / 8);
    if (extends && part.offset + part.length == size && extendsLast) {
      opcode = Opcode::SExtLoad;
      size += getSizeInBits(part.type) - part.length;
      part.length = getSizeInBits(part.type);
    }
    values.push_back(op.expander.create(opcode, part.type, address, memory));
    part.length = std::min(part.length, size - part.offset);
    layout.push_back(part);
  }

  if (!isVector(op.getType()) ||
      getSizeInBits(stored) == getSizeInBits(op.getType()))
    stored = op.expander.getIntType(size);
  Term value = op.expander.joinParts(stored, layout, values);
  if (size == getSizeInBits(op.getType()))
    return value;
  return op.is(Opcode::Load) ? anyext(value, op.bits())
                             : extend(value, op.bits(), isSigned);
}

GMIR_RULE(splitStore) {
  Term value = op[0];
  Type stored = op.key.memoryType;
  unsigned size = getSizeInBits(stored);
  if (isVector(value.getType()) && size < getSizeInBits(value.getType()))
    value = trunc(value, getLaneBits(stored));

  for (auto [memory, part] : planAccesses(op)) {
    unsigned length = std::min(part.length, size - part.offset);
    unsigned held = getSizeInBits(part.type);
    Term piece = op.expander.repack(part.type, value,
                                    {{0, part.offset, length},
                                     {Run::zero, 0, part.length - length},
                                     {Run::undef, 0, held - part.length}});
    op.expander.createAll(Opcode::Store, {},
                          {piece, offsetBy(op[1], part.offset / 8)}, memory);
  }
  return {};
}

/// Leaves the padding alone.
GMIR_RULE(splitAggregateAccess) {
  auto whole = op.getPayload<MemoryAttr>();
  Layout layout;
  SmallVector<Value> loaded;
  unsigned done = 0;
  for (auto [type, offset] : getStoredLeaves(whole.getType())) {
    Part part = {type, done, static_cast<unsigned>(getSizeInBits(type))};
    done += part.length;
    layout.push_back(part);
    MemoryAttr memory = whole.getPiece(type, offset);
    if (op.is(Opcode::Load))
      loaded.push_back(op.expander.create(Opcode::Load, type,
                                          offsetBy(op[0], offset), memory));
    else
      op.expander.createAll(
          Opcode::Store, {},
          {op.expander.getPart(op[0], part), offsetBy(op[1], offset)}, memory);
  }
  if (op.is(Opcode::Store))
    return {};
  return op.expander.joinParts(op.getType(), layout, loaded);
}

GMIR_RULE(lowerCmpXchgWithSuccess) {
  Term old = op.expander.create(Opcode::AtomicCmpXchg, op.getType(),
                                {op[0], op[1], op[2]}, op.getPayload());
  return {old, eq(old, op[1])};
}

/// Whether the last `bytes` of `size` take one access through each address.
static bool isOneAccess(const Root &op, uint64_t size, uint64_t bytes) {
  return llvm::all_of(
      llvm::enumerate(op.getPayload<InstrAttr>().getMemory()), [&](auto each) {
        MemoryAttr memory = each.value();
        Key key = {
            each.index() ? Opcode::Load : Opcode::Store,
            {op.expander.getIntType(8 * bytes), op[each.index()].getType()}};
        key.memoryType = key.types[0];
        return !memory.isVolatile() &&
               getSizeInBits(op.getTarget().getAccessType(
                   key, bytes,
                   llvm::MinAlign(memory.getAlign(), size - bytes))) ==
                   8 * bytes;
      });
}

/// Calls `visit` for each piece of the op's bytes.
static void forEachPiece(const Root &op,
                         function_ref<void(uint64_t, Type)> visit) {
  // Short pieces keep few registers live at a time.
  constexpr uint64_t limit = 64, widest = 16;
  auto take = [&](uint64_t start, uint64_t bytes) {
    visit(start, VectorType::get(bytes, op.expander.getIntType(8)));
  };
  uint64_t size = getConstantBits(op[2]).value_or(APInt()).getLimitedValue();
  // An uneven tail may start early, and so repeat some bytes.
  uint64_t tail = size % widest, rounded = llvm::bit_ceil(tail);
  bool overlaps = tail % 4 && tail != rounded && rounded < size &&
                  isOneAccess(op, size, rounded);
  uint64_t end = overlaps ? size - tail : size;
  for (uint64_t done = 0; done < end; done += limit)
    take(done, std::min(limit, end - done));
  if (overlaps)
    take(size - rounded, rounded);
}

GMIR_RULE(lowerMemCopy) {
  ArrayRef<MemoryAttr> memory = op.getPayload<InstrAttr>().getMemory();
  SmallVector<std::pair<uint64_t, Term>> loaded;
  auto storeLoaded = [&] {
    for (auto [offset, bytes] : loaded)
      op.expander.createAll(Opcode::Store, {}, {bytes, offsetBy(op[0], offset)},
                            memory[0].getPiece(bytes.getType(), offset));
    loaded.clear();
  };
  forEachPiece(op, [&](uint64_t offset, Type type) {
    loaded.emplace_back(
        offset, op.expander.create(Opcode::Load, type, offsetBy(op[1], offset),
                                   memory[1].getPiece(type, offset)));
    // Where the ranges may overlap, all loads come first.
    if (!op.is(Opcode::MemMove))
      storeLoaded();
  });
  storeLoaded();
  return {};
}

GMIR_RULE(lowerMemSet) {
  MemoryAttr memory = op.getPayload<InstrAttr>().getMemory().front();
  forEachPiece(op, [&](uint64_t offset, Type type) {
    Term bytes = join(type, Terms(getNumLanes(type), anyext(op[1], 8)));
    op.expander.createAll(Opcode::Store, {}, {bytes, offsetBy(op[0], offset)},
                          memory.getPiece(type, offset));
  });
  return {};
}

} // namespace mlir::gmir::rules
