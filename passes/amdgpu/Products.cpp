//===- Products.cpp - Known bits of AMDGPU's own products -----------------===//

#include "passes/amdgpu/AMDGPUTarget.h"
#include "passes/legalize/BitKnowledge.h"
#include "passes/legalize/Formula.h"

using namespace mlir;
using namespace mlir::gmir;
using amdgpu::AMDGPUTarget;

unsigned AMDGPUTarget::countLeadingZeros(GenericOp op,
                                         const BitKnowledge &operands) const {
  // LLVM's IR passes make these of narrow products, as in most indices.
  auto call = dyn_cast<IntrinsicOp>(*op);
  StringRef name = call ? call.getInstr().getName() : StringRef();
  bool isSigned = name == "llvm.amdgcn.mul.i24";
  if ((!isSigned && name != "llvm.amdgcn.mul.u24") || op->getNumOperands() != 2)
    return 0;
  constexpr unsigned factorBits = 24;
  unsigned size = getSizeInBits(op->getResult(0).getType()), active = 0;
  for (Value factor : op->getOperands()) {
    unsigned own = operands.of(factor).countMaxActiveBits();
    if (isSigned && own >= factorBits)
      return 0;
    active += std::min(own, factorBits);
  }
  return size - std::min(active, size);
}

Value AMDGPUTarget::simplify(Expander &expander, InstrOp op,
                             const BitKnowledge &operands) const {
  if (op.getInstr().getName() != "G_AMDGPU_MAD_U64_U32" ||
      op->getNumOperands() != 3 || op->getNumResults() != 2 ||
      !op->getResult(1).use_empty())
    return {};
  Term x(expander, op->getOperand(0)), y(expander, op->getOperand(1)),
      addend(expander, op->getOperand(2));
  if (!x.getType().isInteger(wordBits) || y.getType() != x.getType() ||
      addend.getType() != op->getResult(0).getType())
    return {};
  unsigned xBits = operands.of(x).countMaxActiveBits(),
           yBits = operands.of(y).countMaxActiveBits();
  if (xBits == 0 || yBits == 0)
    return addend;
  // An offset that is a word lets an access keep its base in scalar registers.
  if (xBits + yBits > wordBits || !operands.of(addend).isZero())
    return {};
  expander.moveTo(op);
  return bitcast(zext(x * y, addend.bits()), addend.getType());
}
