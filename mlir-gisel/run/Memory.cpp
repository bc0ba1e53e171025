//===- Memory.cpp - The memory of an interpreted kernel -------------------===//

#include "mlir-gisel/run/Memory.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::gmir;

LogicalResult gmir::reportPoison(Operation *op, const Bits &bits,
                                 StringRef does) {
  auto generic = cast<GenericOp>(bits.culprit);
  Flags promises = generic.getFlags() & widthDependentFlags;
  InFlightDiagnostic error = bits.culprit->emitError();
  if (promises == Flags::none)
    error
        << "the amount or index of this op is out of range, which gives poison";
  else
    error << "the operands of this op break its flags ("
          << stringifyFlags(promises) << ") or its range, which gives poison";
  error.attachNote(op->getLoc()) << "this op " << does << " that poison";
  return error;
}

uint64_t Memory::add(Object object, uint64_t align) {
  constexpr uint64_t gap = 4096;
  uint64_t address = llvm::alignTo(next, align);
  next = address + object.bytes.size() + gap;
  objects[address] = std::move(object);
  return address;
}

void Memory::freeFrom(uint64_t address) {
  objects.erase(objects.lower_bound(address), objects.end());
  next = address;
}

FailureOr<std::pair<Memory::Object *, uint64_t>>
Memory::find(Operation *op, uint64_t address, uint64_t size, uint64_t align) {
  auto above = objects.upper_bound(address);
  if (above == objects.begin())
    return op->emitError("the address 0x")
           << llvm::utohexstr(address) << " lies outside every buffer";
  auto &[base, object] = *std::prev(above);
  uint64_t offset = address - base;
  if (offset > object.bytes.size() || size > object.bytes.size() - offset)
    return op->emitError("an access to ")
           << size << " bytes at offset " << offset << " lies outside "
           << object.name << ", which has " << object.bytes.size();
  if (address % align)
    return op->emitError("an access at offset ")
           << offset << " of " << object.name << " is not aligned to " << align;
  return std::pair(&object, offset);
}

FailureOr<Bits> Memory::load(Operation *op, uint64_t address, uint64_t size,
                             uint64_t align) {
  auto place = find(op, address, size, align);
  if (failed(place))
    return failure();
  auto [object, offset] = *place;
  APInt value(8 * size, 0);
  for (uint64_t i = 0; i < size; ++i)
    value.insertBits(object->bytes[offset + i], 8 * i, 8);
  Bits bits(value);
  for (const auto &[at, poison] :
       llvm::make_range(object->poison.lower_bound(offset),
                        object->poison.lower_bound(offset + size))) {
    bits.poison.insert(8 * (at - offset), APInt(8, poison.first));
    bits.culprit = poison.second;
  }
  return bits;
}

LogicalResult Memory::store(Operation *op, uint64_t address, const Bits &bits,
                            uint64_t align) {
  unsigned size = bits.size() / 8;
  auto place = find(op, address, size, align);
  if (failed(place))
    return failure();
  auto [object, offset] = *place;
  if (object->isVisible && bits.hasPoison())
    return reportPoison(op, bits, "stores");
  for (unsigned i = 0; i < size; ++i) {
    object->bytes[offset + i] = bits.value->extractBitsAsZExtValue(8, 8 * i);
    if (uint8_t mask = bits.poison->extractBitsAsZExtValue(8, 8 * i))
      object->poison[offset + i] = {mask, bits.culprit};
    else
      object->poison.erase(offset + i);
  }
  return success();
}
