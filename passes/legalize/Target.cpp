//===- Target.cpp - What the legalizer asks of a target -------------------===//

#include "passes/legalize/Target.h"
#include "passes/legalize/RuleFile.h"

using namespace mlir;
using namespace mlir::gmir;

Target::Target(MLIRContext *context, FloatModes modes, unsigned word)
    : context(context), modes(modes), bitsPerWord(word), attributes(context) {
  if (!llvm::is_contained({8U, 16U, 32U, 64U}, word))
    llvm::reportFatalUsageError("a word has 8, 16, 32 or 64 bits");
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

void Target::setRuleFile(std::shared_ptr<const RuleFile> file) {
  assert(actions.empty() && !combines && "the answers would be stale");
  ruleFile = std::move(file);
}

std::optional<Action> Target::lookUp(const Table &clauses,
                                     const Key &key) const {
  if (!ruleFile)
    return clauses.lookup(key);
  if (std::optional<Action> stated = ruleFile->findAction(key))
    return stated;
  return clauses.lookup(
      key, [&](const Action &action) { return ruleFile->allows(key, action); });
}

std::optional<Action> Target::findAction(const Key &key) const {
  if (auto cached = actions.find(key); cached != actions.end())
    return cached->second;
  // A clause may ask about other keys, which moves the map.
  std::optional<Action> action = lookUp(table, key);
  return actions[key] = action;
}

Action Target::getAction(const Key &key) const {
  if (std::optional<Action> action = findAction(key))
    return *action;
  Action standard = lookUp(standardTable, key).value_or(Action());
  assert(standard.kind != Action::Legal && "isLegal would read it back");
  actions[key] = standard;
  return standard;
}

bool Target::isLegal(const Key &key) const {
  return findAction(key).value_or(Action()).kind == Action::Legal;
}

Type Target::getAccessRegister(Type stored) const {
  return getSizeInBits(stored) < bitsPerWord
             ? IntegerType::get(context, bitsPerWord)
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

Layout gmir::getWordLayout(Type type, unsigned bits) {
  Type word = IntegerType::get(type.getContext(), bits);
  unsigned size = getSizeInBits(type);
  Layout layout;
  for (unsigned offset = 0; offset < size; offset += bits)
    layout.push_back({word, offset, std::min(bits, size - offset)});
  return layout;
}
