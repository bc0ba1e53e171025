//===- Target.cpp - What the legalizer asks of a target -------------------===//

#include "passes/legalize/Target.h"

using namespace mlir;
using namespace mlir::gmir;

Target::Target(MLIRContext *context, FloatModes modes)
    : context(context), modes(modes), attributes(context) {
  addStandardRules(standardTable, *this);
  addStandardExcuses(*this);
}

Target::~Target() = default;

void Target::excuse(StringRef reason, ArrayRef<Opcode> opcodes,
                    Predicate predicate) {
  excuses.push_back(
      {reason, SmallVector<Opcode, 0>(opcodes), std::move(predicate)});
}

StringRef Target::getExcuse(const Key &key) const {
  for (const Excuse &each : llvm::reverse(excuses))
    if (llvm::is_contained(each.opcodes, key.opcode) &&
        (!each.predicate || each.predicate(key)))
      return each.reason;
  return {};
}

std::optional<Action> Target::findAction(const Key &key) const {
  if (auto cached = actions.find(key); cached != actions.end())
    return cached->second;
  return actions[key] = table.lookup(key);
}

Action Target::getAction(const Key &key) const {
  if (std::optional<Action> action = findAction(key))
    return *action;
  Action standard = standardTable.lookup(key).value_or(Action());
  assert(standard.kind != Action::Legal && "isLegal would read it back");
  actions[key] = standard;
  return standard;
}

bool Target::isLegal(const Key &key) const {
  return findAction(key).value_or(Action()).kind == Action::Legal;
}

Type Target::getAccessRegister(Type stored) const {
  return getSizeInBits(stored) < wordBits ? IntegerType::get(context, wordBits)
                                          : stored;
}

Layout Target::getLayout(Type type) const {
  if (isHoldable(type))
    return {{type, 0, static_cast<unsigned>(getSizeInBits(type))}};
  return getPieces(type);
}

Layout Target::getPieces(Type type) const {
  Layout pieces;
  addMemberPieces(type, 0, pieces);
  return pieces;
}

void Target::addMemberPieces(Type type, unsigned offset, Layout &pieces) const {
  if (getSizeInBits(type) == 0)
    return;
  if (!isAggregate(type))
    return addPieces(type, offset, pieces);
  for (unsigned i = 0, count = getNumMembers(type); i < count; ++i) {
    Type member = getMemberType(type, i);
    addMemberPieces(member, offset, pieces);
    offset += getSizeInBits(member);
  }
}

Layout gmir::getWordLayout(Type type) {
  Type word = IntegerType::get(type.getContext(), wordBits);
  unsigned size = getSizeInBits(type);
  Layout layout;
  for (unsigned offset = 0; offset < size; offset += wordBits)
    layout.push_back({word, offset, std::min(wordBits, size - offset)});
  return layout;
}
