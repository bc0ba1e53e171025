//===- Expander.h - Creates the ops of an expansion -------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_EXPANDER_H
#define GISEL_PASSES_LEGALIZE_EXPANDER_H

#include "dialects/gmir/Runs.h"
#include "passes/legalize/Target.h"

namespace mlir::gmir {

/// A value that knows its expander, so that it can be part of a formula.
class Term : public Value {
public:
  Term() = default;
  Term(Expander &expander, Value value) : Value(value), expander(&expander) {}

  Expander &getExpander() const { return *expander; }
  /// The width of a lane.
  unsigned bits() const { return getLaneBits(getType()); }

private:
  Expander *expander = nullptr;
};

using Terms = SmallVector<Term, 8>;

/// Creates ops in front of one op. It can neither change nor erase any.
class Expander {
public:
  explicit Expander(const Target &target);
  virtual ~Expander() = default;

  /// Starts a new expansion in front of `op`, with its location.
  void moveTo(Operation *op);
  /// Lets `getPart` return a legal op's result that was joined into the whole.
  /// Simplification would find the same value, so this only saves time.
  void readThroughJoins() { readsThroughJoins = true; }
  /// That result, or null.
  Value findJoined(Value whole, const Part &part);
  /// The ops created since `moveTo`.
  ArrayRef<GenericOp> getCreated() const { return created; }

  const Target &getTarget() const { return target; }
  MLIRContext *getContext() const { return target.getContext(); }
  IntegerType getIntType(unsigned bits) const {
    return bits == wordBits ? word : IntegerType::get(getContext(), bits);
  }
  /// The type that float ops compute in for lanes of `like`'s width. It is of
  /// the same kind as the op under expansion: bf16, IEEE, or untyped.
  Type getFloatType(Type like) const;

  virtual GenericOp createOp(Opcode opcode, TypeRange results,
                             ValueRange operands, Attribute payload = {},
                             Flags flags = Flags::none);
  Term create(Opcode opcode, Type result, ArrayRef<Value> operands,
              Attribute payload = {}, Flags flags = Flags::none) {
    return {*this,
            createOp(opcode, result, operands, payload, flags)->getResult(0)};
  }
  /// An op that write-out does not share with an identical one.
  Term createOwn(Opcode opcode, Type result, ArrayRef<Value> operands) {
    return {*this, Expander::createOp(opcode, result, operands)->getResult(0)};
  }
  Terms createAll(Opcode opcode, ArrayRef<Type> results,
                  ArrayRef<Value> operands, Attribute payload = {},
                  Flags flags = Flags::none);

  /// A scalar with these bits, or a vector of such lanes.
  Term constant(Type type, const APInt &bits);
  Term constant(Type type, int64_t number);
  Term fconstant(Type type, double number);
  Term undef(Type type) { return create(Opcode::ImplicitDef, type, {}); }
  IntegerAttr getImmediate(int64_t number) const {
    return target.getAttributes().getInteger(APInt(64, number));
  }

  /// A `gmir.instr` or `gmir.intrinsic`, whose operands are values and then
  /// immediates, unless `immediatesFirst`.
  struct Call {
    Opcode opcode;
    StringRef name;
    Traits traits = Traits::pure;
    ArrayRef<int64_t> immediates = {};
    bool immediatesFirst = false;
    ArrayRef<MemoryAttr> memory = {};
  };
  Terms call(const Call &call, ArrayRef<Type> results,
             ArrayRef<Value> operands);

  Term repack(Type type, ArrayRef<Value> sources, ArrayRef<Run> runs);
  Term getPart(Value whole, const Part &part);
  /// The inverse of `getPart`, for parts that cover a value in order.
  Term joinParts(Type type, ArrayRef<Part> layout, ValueRange parts);

protected:
  Operation *getPosition() const { return position; }

private:
  Term getConstant(Opcode opcode, Type type, Attribute payload);

  const Target &target;
  GMIRDialect &dialect;
  IntegerType word;
  Operation *position = nullptr;
  bool readsThroughJoins = false;
  /// The size of the equal parts of each repack that was looked at; else zero.
  llvm::SmallDenseMap<Operation *, unsigned, 4> joinSteps;
  SmallVector<GenericOp, 64> created;
  llvm::SmallDenseMap<std::pair<Type, Attribute>, Value, 8> constants;
};

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_EXPANDER_H
