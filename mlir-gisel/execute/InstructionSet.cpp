//===- InstructionSet.cpp - The instructions that can run -----------------===//

#include "mlir-gisel/execute/InstructionSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace gisel::execute;

InstructionSet::InstructionSet() {
  addIntegerArithmetic(*this);
  addFloatArithmetic(*this);
  addConversions(*this);
  addControl(*this);
  addCrossLane(*this);
  addAccesses(*this);
}

const InstructionSet &InstructionSet::get() {
  static const InstructionSet set;
  return set;
}

const Definition *InstructionSet::find(StringRef name) const {
  auto found = definitions.find(name);
  return found == definitions.end() ? nullptr : &found->second;
}

Meaning &InstructionSet::addMeaning(StringRef names, Meaning meaning) {
  Meaning &kept = meanings.emplace_back(std::move(meaning));
  for (StringRef name : split(names, ' '))
    definitions[name] = {name.starts_with("s_") || name.starts_with("v_s_")
                             ? runScalar
                         : name.starts_with("v_pk_") ? runPacked
                         : name.contains("_mix")     ? runMixed
                                                     : runVector,
                         &kept};
  return kept;
}

void InstructionSet::addAction(const Twine &names, const Action &action) {
  std::string text = names.str();
  for (StringRef name : split(text, ' '))
    definitions[name] = {action};
}

std::string gisel::execute::spell(StringRef pattern, StringRef type) {
  return join(split(pattern, '#'), type);
}
