//===- Semantics.h - What each op computes ----------------------*- C++ -*-===//

#ifndef GISEL_DIALECTS_GMIR_SEMANTICS_H
#define GISEL_DIALECTS_GMIR_SEMANTICS_H

#include "dialects/gmir/Number.h"
#include "dialects/gmir/Ops.h"
#include <random>

namespace mlir::gmir {

/// A value at run time.
struct Bits {
  Number value;
  /// Which bits are poison, and the op that made some of them so.
  Number poison;
  Operation *culprit = nullptr;

  Bits() = default;
  Bits(Number bits)
      : value(std::move(bits)), poison(Number::getZero(value.size())) {}
  Bits(APInt bits) : Bits(Number(std::move(bits))) {}

  unsigned size() const { return value.size(); }
  /// Also holds if that is not known.
  bool hasPoison() const { return !poison.isKnownZero(); }
  Bits extract(unsigned offset, unsigned length) const;
  void insert(unsigned offset, const Bits &part);
  void poisonIf(const Number &condition, Operation *cause);
  /// Poisons all the bits if `other` has any poison.
  void dependOn(const Bits &other) {
    poisonIf(other.poison.any(), other.culprit);
  }
};

using BitsList = SmallVector<Bits, 2>;

Bits select(const Number &condition, const Bits &ifTrue, const Bits &ifFalse);

/// One lane of an op: its operands in, its results out.
struct Lane {
  Opcode opcode;
  Flags flags = Flags::none;
  Attribute payload = {};
  /// The lane types of the first operand and the first result.
  Type operandType;
  Type resultType;
  FloatModes modes = FloatModes::none;
  SmallVector<Number, 3> operands = {};
  /// The caller fits each result to its type, by sign extension or truncation.
  SmallVector<Number, 2> results = {};
  /// Whether the results are any bits.
  Number isUnspecified = Number::getBool(false);
  /// Whether the operands break one of the op's flags, or over-shift.
  Number isPoison = Number::getBool(false);
  Number isDivisionFault = Number::getBool(false);
};

/// Each of these gives no results for an op of the other kind. An op on a
/// float's sign or class counts as one on integers.
void evaluateIntegerLane(Lane &lane);
void evaluateFloatLane(Lane &lane);

/// Whether `bits` lie in one of the classes of `format`.
Number isInClass(const Number &bits, const llvm::fltSemantics &format,
                 llvm::FPClassTest classes);

/// The number that `bits` stand for, and back, with denormals as in `modes`.
APFloat decodeFloat(const APInt &bits, Type type, FloatModes modes);
APInt encodeFloat(APFloat number, Type type, FloatModes modes);
double toDouble(APFloat number);

/// Runs one op at a time. A subclass supplies memory. Each failure comes with a
/// diagnostic.
class Evaluator {
public:
  explicit Evaluator(uint64_t seed) : random(seed) {}
  virtual ~Evaluator() = default;

  /// What stands in for undefined bits.
  virtual Number getGarbage(unsigned bits);

  /// Runs any generic op that holds no machine instruction, or a block move.
  FailureOr<BitsList> evaluate(GenericOp op, ArrayRef<Bits> operands);
  /// Applies `lane.opcode` to one lane of each operand, as part of `op`.
  FailureOr<BitsList> evaluateLane(Operation *op, Lane lane,
                                   ArrayRef<Bits> operands,
                                   ArrayRef<unsigned> resultBits);
  /// Lets `op` act as the atomic `opcode` on lanes of type `lane`.
  FailureOr<BitsList> runAtomic(Operation *op, Opcode opcode, Type lane,
                                MemoryAttr memory, ArrayRef<Bits> operands);

  FloatModes modes = FloatModes::none;

protected:
  /// These go through `op`'s operand `index`, whose value is `pointer`.
  virtual FailureOr<Bits> load(Operation *op, unsigned index,
                               const Bits &pointer, uint64_t size,
                               uint64_t align) = 0;
  virtual LogicalResult store(Operation *op, unsigned index,
                              const Bits &pointer, const Bits &bits,
                              uint64_t align) = 0;
  /// Called for each lane that may divide by zero, or overflow in doing so.
  virtual LogicalResult checkDivision(Operation *op, const Number &isFault);

private:
  // Semantics.cpp
  Bits moveBits(GenericOp op, unsigned result, ArrayRef<Bits> operands,
                uint64_t index);
  Bits accessLane(GenericOp op, ArrayRef<Bits> operands);
  FailureOr<BitsList> evaluateLanes(GenericOp op, ArrayRef<Bits> operands);
  FailureOr<BitsList> reduce(GenericOp op, Opcode step,
                             ArrayRef<Bits> operands);

  // MemorySemantics.cpp
  FailureOr<BitsList> runAccess(GenericOp op, ArrayRef<Bits> operands);
  FailureOr<BitsList> runLoad(GenericOp op, MemoryAttr memory,
                              const Bits &pointer);
  LogicalResult runStore(StoreOp op, ArrayRef<Bits> operands);
  LogicalResult runBlockMove(GenericOp op, ArrayRef<Bits> operands);

  std::mt19937_64 random;
};

/// The op that an atomic applies to the old value. It must be a single one.
Opcode getUpdateOpcode(Opcode atomic);

inline bool isBlockMove(Operation *op) {
  return isa<MemCpyOp, MemCpyInlineOp, MemMoveOp, MemSetOp>(op);
}

} // namespace mlir::gmir

#endif // GISEL_DIALECTS_GMIR_SEMANTICS_H
