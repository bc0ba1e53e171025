//===- HostOffsets.cpp - From a program's offsets to the host's -----------===//
//
// LLVM has folded its own layout into the offsets of a program. HLSL's packing
// differs from that, above all behind a vector of three lanes.
//
//===----------------------------------------------------------------------===//

#include "passes/spirv/addressing/HostOffsets.h"
#include "dialects/gmir/Storage.h"
#include "passes/spirv/Preparation.h"
#include "passes/spirv/Rules.h"
#include "passes/spirv/addressing/Accesses.h"

#include <numeric>

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

bool spv::haveSameMembers(Type own, Type host) {
  auto first = dyn_cast<StructType>(own), second = dyn_cast<StructType>(host);
  if (first && second)
    return llvm::equal(getStoredMembers(first), getStoredMembers(second),
                       [](StoredMember a, StoredMember b) {
                         return haveSameMembers(a.type, b.type);
                       });
  auto left = dyn_cast<ArrayType>(own), right = dyn_cast<ArrayType>(host);
  if (left && right)
    return left.getLength() == right.getLength() &&
           getStoredBytes(left.getElementType()) &&
           haveSameMembers(left.getElementType(), right.getElementType());
  return own == host;
}

auto HostOffsets::getStretches(Type own, Type host) -> ArrayRef<Stretch> {
  std::vector<Stretch> &all = stretches[{own, host}];
  if (!all.empty())
    return all;
  for (auto [member, partner] :
       llvm::zip_equal(getStoredMembers(cast<StructType>(own)),
                       getStoredMembers(cast<StructType>(host)))) {
    Stretch next = {static_cast<int64_t>(member.offset),
                    static_cast<int64_t>(getStoredBytes(member.type)),
                    static_cast<int64_t>(partner.offset),
                    {},
                    {}};
    if (member.type != partner.type)
      std::tie(next.own, next.host) = std::pair(member.type, partner.type);
    if (!all.empty() && !next.own && !all.back().own &&
        next.start - all.back().start == next.hostStart - all.back().hostStart)
      all.back().size = next.start + next.size - all.back().start;
    else
      all.push_back(next);
  }
  return all;
}

/// The host's offset for `size` bytes at `offset`, if that is as linear for all
/// values of the indices.
std::optional<Offset> HostOffsets::mapLinearly(Type own, Type host,
                                               Offset offset, uint64_t size) {
  if (own == host)
    return offset;
  Offset start;
  Stretch inner = {};
  if (auto array = dyn_cast<ArrayType>(own)) {
    inner.own = array.getElementType();
    inner.host = getMemberType(host, 0);
    inner.size = static_cast<int64_t>(getStoredBytes(inner.own));
    start = offset.takeMultiples(inner.size);
    auto stride = static_cast<int64_t>(getStoredBytes(inner.host));
    start.constant *= stride;
    for (Step &step : start.steps)
      step.scale *= stride;
  } else {
    ArrayRef<Stretch> all = getStretches(own, host);
    const Stretch *next = llvm::partition_point(all, [&](const Stretch &each) {
      return each.start <= offset.constant;
    });
    if (next == all.begin())
      return std::nullopt;
    inner = *std::prev(next);
    offset.constant -= inner.start;
    start.constant = inner.hostStart;
  }
  if (!staysWithin(offset, inner.size) ||
      !staysWithin(offset + (size - 1), inner.size))
    return std::nullopt;
  std::optional<Offset> rest = mapLinearly(inner.own, inner.host, offset, size);
  return rest ? std::optional(start += *rest) : std::nullopt;
}

/// The host's offset for any `offset`, and whether that is in a member.
std::pair<Term, Term> HostOffsets::mapAtRunTime(Type own, Type host,
                                                Term offset) {
  if (own == host)
    return {offset, expander.constant(expander.getIntType(1), -1)};
  if (auto array = dyn_cast<ArrayType>(own)) {
    Type element = array.getElementType(), partner = getMemberType(host, 0);
    Term index = intOp(Opcode::UDiv, offset, getStoredBytes(element));
    auto [rest, exists] = mapAtRunTime(
        element, partner, offset - index * getStoredBytes(element));
    return {index * getStoredBytes(partner) + rest, exists};
  }
  // A load from padding reads the first member, which is there in any case.
  Term result = expander.constant(offset.getType(), 0),
       exists = expander.constant(expander.getIntType(1), 0);
  for (const Stretch &each : getStretches(own, host)) {
    Term within = offset - each.start;
    auto [rest, isMember] = mapAtRunTime(each.own, each.host, within);
    // An array without a length goes on.
    Term isHere = each.size ? ult(within, each.size) : uge(offset, each.start);
    result = select(isHere, rest + each.hostStart, result);
    exists = select(isHere, isMember, exists);
  }
  return {result, exists};
}

/// What all offsets and sizes in `type` are multiples of.
static uint64_t getGrain(Type type) {
  if (auto array = dyn_cast<ArrayType>(type))
    return getGrain(array.getElementType());
  uint64_t grain = getStoredBytes(type);
  if (auto structure = dyn_cast<StructType>(type))
    for (auto [member, offset] : getStoredMembers(structure))
      grain = std::gcd(std::gcd(grain, offset), getGrain(member));
  return grain;
}

HostOffsets::HostOffsets(Expander &expander, Type own, Type host)
    : expander(expander), wholeOwn(own), wholeHost(host),
      grain(llvm::MinAlign(getGrain(own), getGrain(host))) {}

SmallVector<Access> HostOffsets::move(const Access &access) {
  Type own = wholeOwn, host = wholeHost;
  MemoryAttr memory = access.getMemory();
  const Offset &offset = access.address.bytes;
  uint64_t size = getStoredBytes(memory.getType());
  auto retarget = [&](GenericOp op, Type type, Offset bytes) {
    // The old alignment says nothing of the new offset.
    uint64_t align =
        memory.isAtomic()
            ? memory.getAlign()
            : llvm::MinAlign(bytes.getStride(), bytes.constant | wordBits / 8);
    op.setPayload(getAccess(memory.getFlags(), type, align,
                            memory.getOrdering(), memory.getFailureOrdering()));
    return Access{
        op,
        access.source,
        {access.address.base, std::move(bytes), access.address.buffers}};
  };
  if (std::optional<Offset> whole = mapLinearly(own, host, offset, size))
    return {retarget(access.op, memory.getType(), *whole)};

  // Pieces of this size cross no edge of a member.
  auto unit = static_cast<int64_t>(
      memory.isAtomic()
          ? size
          : llvm::MinAlign(grain | access.getAlign(), size | wordBits / 8));
  auto locate = [&](uint64_t done) -> std::pair<std::optional<Offset>, Term> {
    if (std::optional<Offset> known =
            mapLinearly(own, host, offset + done, unit))
      return {known, {}};
    // What is not in a member for any index is padding.
    Offset rest = offset + done;
    if (auto array = dyn_cast<ArrayType>(own))
      rest.takeMultiples(
          static_cast<int64_t>(getStoredBytes(array.getElementType())));
    if (rest.steps.empty() && !memory.isAtomic())
      return {};
    auto [bytes, exists] =
        mapAtRunTime(own, host, (offset + done).build(expander));
    return {Offset{0, {{lshr(bytes, llvm::Log2_64(unit)), unit}}}, exists};
  };
  GenericOp op = access.op;
  expander.moveTo(op);
  if (memory.isAtomic())
    return {retarget(op, memory.getType(), locate(0).first.value_or(Offset()))};

  Type type = expander.getIntType(8 * unit);
  Value pointer = getAddressOperand(op).get();
  Type whole = Key::of(op).types[0];
  unsigned bits = getSizeInBits(whole);
  SmallVector<Access> pieces;
  SmallVector<Term> conditions;
  SmallVector<Value> loaded;
  Runs runs;
  for (unsigned done = 0; done < bits; done += 8 * unit) {
    unsigned length = std::min<unsigned>(8 * unit, bits - done);
    auto [bytes, exists] = locate(done / 8);
    runs.push_back(
        {bytes ? static_cast<int32_t>(loaded.size()) : Run::zero, 0, length});
    if (!bytes)
      continue;
    GenericOp piece;
    if (isa<LoadOp>(op)) {
      piece = expander.createOp(Opcode::Load, type, pointer, memory);
      loaded.push_back(piece->getResult(0));
    } else {
      Term part = expander.repack(
          type, op->getOperand(0),
          {{0, done, length},
           {Run::zero, 0, static_cast<unsigned>(8 * unit - length)}});
      piece = expander.createOp(Opcode::Store, {}, {part, pointer}, memory);
    }
    pieces.push_back(retarget(piece, type, *bytes));
    conditions.push_back(isa<LoadOp>(op) ? Term() : exists);
  }
  if (isa<LoadOp>(op))
    op->getResult(0).replaceAllUsesWith(expander.repack(whole, loaded, runs));
  op.erase();
  for (auto [piece, exists] :
       llvm::reverse(llvm::zip_equal(pieces, conditions)))
    if (exists)
      piece.op = runOnlyIf(piece.op, exists);
  return pieces;
}
