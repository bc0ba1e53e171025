//===- Groups.cpp - Ops across invocations --------------------------------===//

#include "passes/legalize/Steps.h"
#include "passes/spirv/Selection.h"
#include "passes/spirv/convert/Functions.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::spv;

FailureOr<Value> FunctionConverter::convertGroupMove(GroupMoveOp op) {
  SmallVector<Operand> operands;
  for (Value selector : op.getSelectors()) {
    if (!features.hasLanes(selector.getType()))
      return emitErrorAbout(op, "SPIR-V has no type for one of the selectors");
    operands.push_back(getOperand(selector));
  }
  if (operands.empty() || !op.getFunction().starts_with("Group"))
    return emitErrorAbout(
        op, "this needs an instruction for groups, and its scope");
  // An invocation of a workgroup may have several coordinates.
  if (ValueRange index = op.getSelectors().drop_front();
      op.getFunction() == "GroupBroadcast" && index.size() > 1) {
    operands.truncate(1);
    operands.push_back({emitter.emit(
        "CompositeConstruct",
        emitter.convertType(getLanesOf(index.front().getType(), index.size())),
        get(index))});
  }
  operands.insert(operands.begin() + 1, {get(op.getValue())});
  return emitInstruction(op, op.getFunction(), getResultType(op), operands);
}

FailureOr<Value> FunctionConverter::convertGroupReduce(GroupReduceOp op) {
  GroupAttr group = op.getGroup();
  GroupStep step = group.getStep();
  bool isLogic = step >= GroupStep::all && step <= GroupStep::parity;
  bool isExtra = isLogic || step == GroupStep::mul || step == GroupStep::fmul;
  // What all of a subgroup runs together, its active invocations do.
  bool isActive =
      group.getScope() == GroupScope::active ||
      (group.getScope() == GroupScope::subgroup &&
       (features.isShader ||
        (isExtra && !features.allows("SPV_KHR_uniform_group_instructions"))));
  if (features.isShader && !isActive)
    return emitErrorAbout(op, "Vulkan has no reductions across a workgroup");
  std::string name = (Twine(isActive ? "GroupNonUniform" : "Group") +
                      (!isLogic                   ? ""
                       : isBoolLike(op.getType()) ? "Logical"
                                                  : "Bitwise") +
                      stepNames[llvm::to_underlying(step)] +
                      (isExtra && !isActive ? "KHR" : ""))
                         .str();
  if (step >= GroupStep::fadd)
    noteFloatNeeds(op, /*rounds=*/step <= GroupStep::fmul);
  SmallVector<Operand> operands = {
      {{},
       llvm::to_underlying(group.getScope() == GroupScope::workgroup
                               ? spirv::Scope::Workgroup
                               : spirv::Scope::Subgroup)},
      {{},
       group.getCluster()
           ? llvm::to_underlying(spirv::GroupOperation::ClusteredReduce)
           : llvm::to_underlying(group.getScan())},
      {get(op.getValue())}};
  if (group.getCluster())
    operands.push_back({{}, group.getCluster()});
  return emitInstruction(op, name, getResultType(op), operands);
}
