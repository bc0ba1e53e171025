//===- KnownBits.cpp - Known bits of AMDGPU's own ops ---------------------===//

#include "passes/amdgpu/AMDGPUTarget.h"
#include "passes/legalize/BitKnowledge.h"

using namespace mlir;
using namespace mlir::gmir;
using amdgpu::AMDGPUTarget;

unsigned AMDGPUTarget::countLeadingZeros(GenericOp op,
                                         const BitKnowledge &operands) const {
  StringRef name = getInstrName(op);
  // It adds a count of the lanes below its own, in one half of a wave of 64.
  if (name.starts_with("llvm.amdgcn.mbcnt.") && op->getNumOperands() == 2) {
    unsigned most = name.ends_with("lo") && !features.wave32 ? 32 : 31;
    Value addend = op->getOperand(1);
    // The two halves together count at most all other lanes.
    if (auto low = addend.getDefiningOp<IntrinsicOp>();
        low && name.ends_with("hi") && low->getNumOperands() == 2 &&
        getInstrName(low) == "llvm.amdgcn.mbcnt.lo" &&
        getConstantBits(low->getOperand(1)) == 0)
      return wordBits - (features.wave32 ? 5 : 6);
    return operands.of(addend)
        .getMaxValue()
        .uadd_sat(APInt(wordBits, most))
        .countl_zero();
  }
  // LLVM's IR passes make these of narrow products, as in most indices.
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
