//===- Semantics.h - What the ops without side effects compute --*- C++ -*-===//

#ifndef GISEL_DIALECTS_GMIR_SEMANTICS_H
#define GISEL_DIALECTS_GMIR_SEMANTICS_H

#include "dialects/gmir/Ops.h"

#include <random>

namespace mlir::gmir {

/// A value at run time.
struct Bits {
  APInt value;
  /// Which bits are poison, and the op that made some of them so.
  APInt poison;
  Operation *culprit = nullptr;

  Bits() : Bits(APInt::getZeroWidth()) {}
  Bits(const APInt &value) : value(value), poison(value.getBitWidth(), 0) {}

  unsigned size() const { return value.getBitWidth(); }
  bool hasPoison() const { return !poison.isZero(); }

  Bits extract(unsigned offset, unsigned length) const;
  void insert(unsigned offset, const Bits &part);
  void poisonAll(Operation *cause);
};

/// One lane of an op: its operands in, its results out.
struct Lane {
  Opcode opcode;
  Flags flags = Flags::none;
  Attribute payload = {};
  /// The lane types of the first operand and the first result.
  Type operandType;
  Type resultType;
  FloatModes modes = FloatModes::none;
  SmallVector<APInt, 3> operands = {};

  /// The caller fits each result to its type, by sign extension or truncation.
  SmallVector<APInt, 2> results = {};
  enum Outcome : uint8_t {
    Defined,
    /// The result is any bits.
    Unspecified,
    /// The operands break one of the op's flags, or over-shift.
    Poison,
    DivisionFault,
    UnknownOp,
  } outcome = Defined;
};

/// Each of these leaves `UnknownOp` for an op of the other kind.
void evaluateIntegerLane(Lane &lane);
void evaluateFloatLane(Lane &lane);

/// The number that `bits` stand for, and back, with denormals as in `modes`.
APFloat decodeFloat(const APInt &bits, Type type, FloatModes modes);
APInt encodeFloat(APFloat number, Type type, FloatModes modes);
double toDouble(APFloat number);

class Evaluator {
public:
  explicit Evaluator(uint64_t seed) : random(seed) {}

  /// What stands in for undefined bits.
  APInt getGarbage(unsigned bits);

  /// Reports an op that it does not know, and a division that is undefined.
  FailureOr<SmallVector<Bits, 2>> evaluate(GenericOp op,
                                           ArrayRef<Bits> operands);

  /// Applies `opcode` to one lane of each operand, as part of `op`.
  FailureOr<SmallVector<Bits, 2>> evaluateLane(Operation *op, Lane lane,
                                               ArrayRef<Bits> operands,
                                               ArrayRef<unsigned> resultBits);

  FloatModes modes = FloatModes::none;

private:
  Bits moveBits(GenericOp op, unsigned result, ArrayRef<Bits> operands,
                uint64_t index);
  FailureOr<SmallVector<Bits, 2>> evaluateLanes(GenericOp op,
                                                ArrayRef<Bits> operands);
  FailureOr<Bits> reduce(GenericOp op, Opcode step, ArrayRef<Bits> operands);

  std::mt19937_64 random;
};

} // namespace mlir::gmir

#endif // GISEL_DIALECTS_GMIR_SEMANTICS_H
