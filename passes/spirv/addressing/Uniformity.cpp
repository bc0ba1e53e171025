//===- Uniformity.cpp - Values that all invocations share -----------------===//

#include "dialects/gmir/Ops.h"
#include "passes/spirv/Features.h"
#include "passes/spirv/Preparation.h"

using namespace mlir;
using namespace mlir::gmir;

static bool keepsUniformity(Operation *op) {
  if (auto load = dyn_cast<LoadOp>(op))
    return llvm::is_contained({spv::Uniform, spv::PushConstant},
                              load.getAddress().getType().getAddressSpace());
  if (auto call = dyn_cast<IntrinsicOp>(op))
    return llvm::is_contained(
        {"BuiltIn.WorkgroupId", "BuiltIn.NumWorkgroups", "SpecConstant"},
        call.getInstr().getName().strref());
  return isMemoryEffectFree(op);
}

bool spv::isUniform(Value value) {
  constexpr size_t mostValues = 64;
  llvm::SmallSetVector<Value, 8> inputs;
  inputs.insert(value);
  for (size_t i = 0; i < inputs.size(); ++i) {
    Operation *op = inputs[i].getDefiningOp();
    if (!op || !keepsUniformity(op) || inputs.size() > mostValues)
      return false;
    inputs.insert_range(op->getOperands());
  }
  return true;
}
