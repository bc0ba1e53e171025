//===- Expander.h - Creates the ops of an expansion -------------*- C++ -*-===//

#ifndef GISEL_PASSES_LEGALIZE_EXPANDER_H
#define GISEL_PASSES_LEGALIZE_EXPANDER_H

#include "dialects/gmir/Runs.h"
#include "passes/legalize/Target.h"

namespace mlir::gmir {

/// A value that knows its expander, so that it can be part of a formula. It
/// leads to no op and changes none, so that a rule cannot either.
class Term : public Value {
public:
  Term() = default;
  Term(Expander &expander, Value value) : Value(value), expander(&expander) {}

  Expander &getExpander() const { return *expander; }
  /// The width of a lane.
  unsigned bits() const { return getLaneBits(getType()); }

private:
  using Value::dropAllUses, Value::getDefiningOp, Value::getParentBlock,
      Value::getParentRegion, Value::getUsers, Value::getUses,
      Value::replaceAllUsesExcept, Value::replaceAllUsesWith,
      Value::replaceUsesWithIf, Value::setLoc, Value::setType,
      Value::shuffleUseList, Value::use_begin, Value::user_begin;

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
  /// The ops created since `moveTo`.
  ArrayRef<GenericOp> getCreated() const { return created; }

  const Target &getTarget() const { return target; }
  MLIRContext *getContext() const { return target.getContext(); }
  IntegerType getIntType(unsigned bits) const {
    return bits == getWordBits() ? word : IntegerType::get(getContext(), bits);
  }
  unsigned getWordBits() const { return target.getWordBits(); }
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

  /// Has the target build a holdable `type` from `bits`. A target calls this
  /// for its parts too, each of which must be simpler than the value around it.
  /// Null at the outermost call if one was not.
  Value assemble(Type type, const BitMap &bits);
  /// The same bits as another holdable type. Neither is made of bools.
  Value castBits(Value value, Type type);

protected:
  Operation *getPosition() const { return position; }

private:
  Term getConstant(Opcode opcode, Type type, Attribute payload);

  /// Levels of aggregates, bits, bits of a lane, whether that is no integer,
  /// and whether it is a vector.
  using Complexity = std::tuple<uint64_t, uint64_t, uint64_t, bool, bool>;
  struct Assembly {
    Complexity complexity;
    /// The most that `created` may come to hold.
    size_t budget;
  };

  const Target &target;
  GMIRDialect &dialect;
  IntegerType word;
  Operation *position = nullptr;
  /// The innermost call of `assemble`.
  std::optional<Assembly> assembly;
  bool hasFaultyPart = false;
  SmallVector<GenericOp, 64> created;
  llvm::SmallDenseMap<std::pair<Type, Attribute>, Value, 8> constants;
};

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_EXPANDER_H
