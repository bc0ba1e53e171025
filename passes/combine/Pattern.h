//===- Pattern.h - The ops that a combine looks for -------------*- C++ -*-===//

#ifndef GISEL_PASSES_COMBINE_PATTERN_H
#define GISEL_PASSES_COMBINE_PATTERN_H

#include "dialects/gmir/Ops.h"

namespace mlir::gmir::patterns {

/// A tree of ops. A variable that occurs twice stands for one value.
struct Tree {
  enum Kind : uint8_t { Variable, Constant, Integer, Float, Bits, Op };
  static constexpr unsigned numVariables = 6, numConstants = 3;

  Tree(Kind kind, unsigned slot) : kind(kind), slot(slot) {}
  Tree(int number) : kind(Integer), number(number) {}
  Tree(double number) : kind(Float), number(number) {}

  Kind kind;
  /// Which variable or constant it is, or which result of its op.
  unsigned slot = 0;
  /// The width of a scalar that it must be; zero for any type.
  unsigned bits = 0;
  double number = 0;
  SmallVector<Opcode, 2> opcodes = {};
  /// Of an instruction or an intrinsic.
  StringRef name = {};
  /// A value whose types, attribute and flags it must have; or null.
  Value model = {};
  std::vector<Tree> operands = {};
};

/// Any values, any bools, and any constants or splats of one.
extern const Tree x, y, z, w, p, q, a, b, c;

/// An op whose operands may be exchanged matches in both orders.
Tree oneOf(ArrayRef<Opcode> opcodes, std::vector<Tree> operands);
Tree instr(StringRef name, std::vector<Tree> operands);
Tree intrinsic(StringRef name, std::vector<Tree> operands);
Tree ofBits(unsigned bits, Tree pattern);
Tree secondResult(Tree pattern);
/// The ops that lead to `model`. The arguments of its block are the variables.
Tree like(Value model);

template <typename... Operands>
Tree op(Opcode opcode, const Operands &...operands) {
  return oneOf(opcode, {Tree(operands)...});
}

#define GMIR_PATTERN(name, opcode)                                             \
  inline Tree name(const Tree &left, const Tree &right) {                      \
    return op(Opcode::opcode, left, right);                                    \
  }
GMIR_PATTERN(operator+, Add)
GMIR_PATTERN(operator-, Sub)
GMIR_PATTERN(operator*, Mul)
GMIR_PATTERN(operator&, And)
GMIR_PATTERN(operator|, Or)
GMIR_PATTERN(operator^, Xor)
GMIR_PATTERN(shl, Shl)
GMIR_PATTERN(lshr, LShr)
GMIR_PATTERN(ashr, AShr)
GMIR_PATTERN(ptrAdd, PtrAdd)
GMIR_PATTERN(icmp, ICmp)
GMIR_PATTERN(fcmp, FCmp)
GMIR_PATTERN(fadd, FAdd)
GMIR_PATTERN(fsub, FSub)
GMIR_PATTERN(fmul, FMul)
GMIR_PATTERN(fdiv, FDiv)
/// The low half comes first.
GMIR_PATTERN(merge, MergeValues)
#undef GMIR_PATTERN

#define GMIR_PATTERN(name, opcode)                                             \
  inline Tree name(const Tree &source) { return op(Opcode::opcode, source); }
GMIR_PATTERN(zext, ZExt)
GMIR_PATTERN(sext, SExt)
GMIR_PATTERN(anyext, AnyExt)
GMIR_PATTERN(sextInReg, SExtInReg)
GMIR_PATTERN(fneg, FNeg)
GMIR_PATTERN(fabs, FAbs)
#undef GMIR_PATTERN

inline Tree operator~(const Tree &source) { return source ^ -1; }
inline Tree select(const Tree &condition, const Tree &ifTrue,
                   const Tree &ifFalse) {
  return op(Opcode::Select, condition, ifTrue, ifFalse);
}
/// These also match the halves that an integer is unmerged into.
inline Tree trunc(const Tree &source) {
  return oneOf({Opcode::Trunc, Opcode::UnmergeValues}, {source});
}
inline Tree highHalf(const Tree &source) {
  return secondResult(op(Opcode::UnmergeValues, source));
}

} // namespace mlir::gmir::patterns

namespace mlir::gmir {

/// What the leaves and the ops of a pattern stand for.
struct Bindings {
  std::array<Value, patterns::Tree::numVariables> variables = {};
  std::array<Value, patterns::Tree::numConstants> constants = {};
  /// In the order in which the pattern nests them, from its root on.
  SmallVector<GenericOp, 6> ops = {};
};

/// What defines the first two operands of an op, or may in a pattern. Most
/// patterns fail on this alone.
class Outline {
public:
  explicit Outline(Operation *op);
  Outline(const patterns::Tree &pattern, bool isCommutative);

  bool admits(const Outline &op) const {
    auto fits = [&](unsigned first) {
      return (kinds[0] & op.kinds[first]) && (kinds[1] & op.kinds[1 - first]);
    };
    return fits(0) || (isCommutative && fits(1));
  }

private:
  /// Sets of opcodes, of which several share a bit.
  std::array<uint64_t, 2> kinds = {~0ULL, ~0ULL};
  bool isCommutative = false;
};

/// Calls `accept` for each way in which `value` matches, until that holds.
bool match(const patterns::Tree &pattern, Value value,
           function_ref<bool(const Bindings &)> accept);

/// The bits of a scalar constant, or of each lane of a splat.
std::optional<APInt> getLaneConstant(Value value);
/// Whether the first two operands may be exchanged.
bool commutes(Opcode opcode);

} // namespace mlir::gmir

#endif // GISEL_PASSES_COMBINE_PATTERN_H
