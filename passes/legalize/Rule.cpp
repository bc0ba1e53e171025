//===- Rule.cpp - What a rule is given and what it returns ----------------===//

#include "passes/legalize/Rule.h"

using namespace mlir;
using namespace mlir::gmir;

Terms Root::retype(unsigned typeIndex, Type type,
                   function_ref<Term(Term)> convert) const {
  const OpcodeInfo &info = getInfo(opcode);
  SmallVector<Value, 3> operands;
  for (unsigned i = 0; i < getNumOperands(); ++i) {
    Term operand = (*this)[i];
    operands.push_back(
        info.getOperandTypeIndex(i) == typeIndex ? convert(operand) : operand);
  }
  SmallVector<Type, 2> results;
  for (unsigned i = 0; i < getNumResults(); ++i)
    results.push_back(info.getResultTypeIndex(i) == typeIndex ? type
                                                              : getType(i));
  return expander.createAll(opcode, results, operands, getPayload(),
                            bitEnumClear(getFlags(), widthDependentFlags));
}

static SmallVector<const Rule *, 0> &getRegistry() {
  static SmallVector<const Rule *, 0> rules;
  return rules;
}

ArrayRef<const Rule *> gmir::getAllRules() { return getRegistry(); }

RuleRegistration::RuleRegistration(const Rule &rule) {
  getRegistry().push_back(&rule);
}

bool gmir::fitResults(GenericOp op, ArrayRef<Term> results) {
  return llvm::all_of_zip(
      op->getResults(), results, [&](Value old, Value replacement) {
        return replacement && replacement.getDefiningOp() != op &&
               getSizeInBits(old.getType()) ==
                   getSizeInBits(replacement.getType());
      });
}
