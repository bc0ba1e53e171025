//===- Memory.h - The memory of an interpreted kernel -----------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_RUN_MEMORY_H
#define GISEL_MLIR_GISEL_RUN_MEMORY_H

#include "dialects/gmir/Semantics.h"

#include <map>

namespace mlir::gmir {

/// Objects with gaps between them, so that an access outside one is seen.
class Memory {
public:
  struct Object {
    /// For messages, as in "buffer 1".
    std::string name;
    std::vector<uint8_t> bytes;
    /// Whether the user will read the bytes, so that poison in them is an
    /// error.
    bool isVisible = false;
    /// The poison bits of each byte that has some, and their cause.
    std::map<uint64_t, std::pair<uint8_t, Operation *>> poison = {};
  };

  explicit Memory(uint64_t firstAddress) : next(firstAddress) {}

  /// Returns the object's address.
  uint64_t add(Object object, uint64_t align = 256);
  /// Frees the object at `address` and all later ones.
  void freeFrom(uint64_t address);
  Object &getObject(uint64_t address) { return objects.at(address); }

  /// These report an access that is misaligned or leaves its object at `op`.
  FailureOr<Bits> load(Operation *op, uint64_t address, uint64_t size,
                       uint64_t align);
  LogicalResult store(Operation *op, uint64_t address, const Bits &bits,
                      uint64_t align);

private:
  /// The object, and the offset of the access in it.
  FailureOr<std::pair<Object *, uint64_t>> find(Operation *op, uint64_t address,
                                                uint64_t size, uint64_t align);

  std::map<uint64_t, Object> objects;
  uint64_t next;
};

/// Reports that `op` `does` something with poison, and where that came from.
LogicalResult reportPoison(Operation *op, const Bits &bits, StringRef does);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_RUN_MEMORY_H
