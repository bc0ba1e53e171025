//===- Table.cpp - From keys to actions -----------------------------------===//

#include "passes/legalize/Table.h"

using namespace mlir;
using namespace mlir::gmir;

Predicate gmir::typeIs(unsigned index, ArrayRef<Shape> shapes) {
  return [index, shapes = llvm::to_vector(shapes)](const Key &key) {
    return llvm::any_of(
        shapes, [&](Shape shape) { return shape.matches(key.types[index]); });
  };
}

Predicate gmir::typesAre(ArrayRef<std::pair<Shape, Shape>> pairs) {
  return [pairs = llvm::to_vector(pairs)](const Key &key) {
    return llvm::any_of(pairs, [&](const auto &pair) {
      return pair.first.matches(key.types[0]) &&
             pair.second.matches(key.types[1]);
    });
  };
}

Predicate gmir::both(Predicate first, Predicate second) {
  return [first = std::move(first), second = std::move(second)](
             const Key &key) { return first(key) && second(key); };
}

RuleSet &RuleSet::add(Clause clause) {
  clauses.push_back(std::move(clause));
  return *this;
}

RuleSet &RuleSet::decideIf(Predicate predicate, Action action) {
  return add([predicate = std::move(predicate), action](const Key &key) {
    return !predicate || predicate(key) ? std::optional(action) : std::nullopt;
  });
}

RuleSet &RuleSet::legalIf(Predicate predicate) {
  return decideIf(std::move(predicate), {Action::Legal});
}

RuleSet &RuleSet::refuseIf(Predicate predicate) {
  return decideIf(std::move(predicate), {Action::Missing});
}

RuleSet &RuleSet::applyIf(Predicate predicate, const Rule &rule,
                          unsigned typeIndex, unsigned size) {
  return decideIf(std::move(predicate), Action::rewrite(rule, typeIndex, size));
}

RuleSet &Table::on(ArrayRef<Opcode> opcodes) {
  RuleSet &set = sets.emplace_back();
  for (Opcode opcode : opcodes)
    setsByOpcode[opcode].push_back(&set);
  return set;
}

std::optional<Action>
Table::lookup(const Key &key,
              function_ref<bool(const Action &)> isAllowed) const {
  for (const RuleSet *set : setsByOpcode[key.opcode])
    for (const RuleSet::Clause &clause : set->clauses)
      if (std::optional<Action> action = clause(key);
          action && (!isAllowed || isAllowed(*action)))
        return action;
  return std::nullopt;
}
