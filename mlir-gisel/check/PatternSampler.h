//===- PatternSampler.h - Random programs that fit a pattern ----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_CHECK_PATTERNSAMPLER_H
#define GISEL_MLIR_GISEL_CHECK_PATTERNSAMPLER_H

#include "passes/combine/Pattern.h"
#include <random>

namespace mlir::gmir {

/// Builds the ops of a pattern, on random types, flags and constants. Each
/// variable is an argument, or a few ops that tell something about one, so that
/// a condition on its bits or its range can hold.
class PatternSampler {
public:
  PatternSampler(MLIRContext *context, uint64_t seed);

  /// A function of one block that returns the pattern's root; null if the
  /// choices did not fit together. `bits` is the width that most values have.
  OwningOpRef<FuncOp> sample(const patterns::Tree &pattern, unsigned bits);

private:
  unsigned pick(unsigned count) { return random() % count; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[pick(choices.size())];
  }
  Type getInt(unsigned bits) const { return IntegerType::get(context, bits); }
  Type pickResultType(Opcode opcode);
  Type pickOperandType(Opcode opcode, unsigned operand, Type result,
                       Type first);
  Attribute pickPayload(const patterns::Tree &pattern, Opcode opcode,
                        Type result);
  Flags pickFlags(Opcode opcode);
  APInt pickConstant(Type type, bool isFloat);

  Value create(Opcode opcode, TypeRange results, ValueRange operands,
               Attribute payload = {}, Flags flags = Flags::none,
               unsigned result = 0);
  Value createConstant(Type type, const APInt &bits);
  Value createVariable(Type type, bool isFloat, unsigned depth);
  /// Each of these is null after a misfit.
  Value build(const patterns::Tree &pattern, Type type, bool isFloat);
  Value buildOp(const patterns::Tree &pattern, Type type);

  MLIRContext *context;
  std::mt19937_64 random;
  Block *block = nullptr;
  unsigned width = 0;
  Bindings bindings;
  SmallVector<uint64_t> numbers;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_CHECK_PATTERNSAMPLER_H
