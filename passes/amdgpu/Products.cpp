//===- Products.cpp - Known bits of AMDGPU's own products -----------------===//

#include "passes/amdgpu/AMDGPUTarget.h"
#include "passes/legalize/BitKnowledge.h"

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
