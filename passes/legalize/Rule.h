//===- Rule.h - What a rule is given and what it returns --------*- C++ -*-===//
//
// The laws for a rule:
//  - Its results refine the op's, poison and undefined bits included.
//  - Each op that it creates is legal, only moves bits, or ranks below the op.
//  - It looks at nothing but the op, and at whether an operand is a constant.
//  - It reads an undefined bit once, or does not need the reads to agree.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_PASSES_LEGALIZE_RULE_H
#define GISEL_PASSES_LEGALIZE_RULE_H

#include "passes/legalize/Formula.h"

namespace mlir::gmir {

/// A read-only view of the op that a rule replaces.
class Root {
public:
  Root(Expander &expander, GenericOp op, const Key &key, const Action &action)
      : expander(expander), key(key), opcode(key.opcode), action(action),
        op(op) {}

  Term operator[](unsigned operand) const {
    return {expander, op->getOperand(operand)};
  }
  unsigned getNumOperands() const { return op->getNumOperands(); }
  unsigned getNumResults() const { return op->getNumResults(); }
  Type getType(unsigned result = 0) const {
    return op->getResult(result).getType();
  }
  /// The width of a lane of the first result.
  unsigned bits() const { return getLaneBits(getType()); }

  unsigned getWordBits() const { return getTarget().getWordBits(); }

  template <typename... Opcodes>
  bool is(Opcodes... opcodes) const {
    return ((opcode == opcodes) || ...);
  }
  Flags getFlags() const { return GenericOp(op).getFlags(); }
  bool has(Flags flags) const { return gmir::has(getFlags(), flags); }
  template <typename Attr = Attribute>
  Attr getPayload() const {
    return llvm::cast_if_present<Attr>(GenericOp(op).getPayload());
  }
  int64_t getImmediate() const { return getPayload<IntegerAttr>().getInt(); }
  const Target &getTarget() const { return expander.getTarget(); }

  /// The same op on other operands. Each operand and result whose type has the
  /// index `typeIndex` is passed through `convert`, or given `type`.
  Terms retype(unsigned typeIndex, Type type,
               function_ref<Term(Term)> convert) const;

  Expander &expander;
  const Key &key;
  const Opcode opcode;
  const Action &action;

private:
  GenericOp op;
};

/// One value for each result of the op, of the same size as that result.
struct Results : Terms {
  using Terms::Terms;
  Results(Term term) : Terms{term} {}
  Results(Terms terms) : Terms(std::move(terms)) {}
};

/// Whether `results` can stand for those of `op`.
bool fitResults(GenericOp op, ArrayRef<Term> results);

struct Rule {
  StringRef name;
  Results (*expand)(const Root &op);
};

/// Each rule that the program holds, so that the prover can miss none.
ArrayRef<const Rule *> getAllRules();
struct RuleRegistration {
  explicit RuleRegistration(const Rule &rule);
};

/// Defines the rule `name`. The body that follows sees its `Root` as `op`.
#define GMIR_RULE(name)                                                        \
  static Results name##Body(const Root &op);                                   \
  extern const Rule name;                                                      \
  const Rule name = {#name, name##Body};                                       \
  static const RuleRegistration name##Registration(name);                      \
  static Results name##Body(const Root &op)

} // namespace mlir::gmir

#endif // GISEL_PASSES_LEGALIZE_RULE_H
