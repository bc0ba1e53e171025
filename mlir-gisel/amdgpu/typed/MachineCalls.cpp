//===- MachineCalls.cpp - Arguments, calls and returns --------------------===//

#include "mlir-gisel/amdgpu/typed/MachineTranslator.h"
#include "llvm/CodeGen/GlobalISel/CallLowering.h"
#include "llvm/CodeGen/GlobalISel/InlineAsmLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticInfo.h"

using namespace mlir;
using namespace mlir::gmir;
using llvm::Register;

constexpr StringLiteral longVectorInCall =
    "passing a vector of more than 65535 lanes";

/// A type without bfloat that SelectionDAG passes in the same registers.
static llvm::Type *getTwin(llvm::Type *type) {
  llvm::LLVMContext &context = type->getContext();
  if (!holdsBFloat(type))
    return type;
  if (type->isBFloatTy())
    return llvm::Type::getHalfTy(context);
  if (type->isVectorTy())
    return type->getWithNewType(llvm::Type::getInt16Ty(context));
  if (type->isArrayTy())
    return llvm::ArrayType::get(getTwin(type->getArrayElementType()),
                                type->getArrayNumElements());
  return llvm::StructType::get(context,
                               llvm::map_to_vector(type->subtypes(), getTwin),
                               cast<llvm::StructType>(type)->isPacked());
}

namespace {
/// LLVM's call lowering takes vectors of bfloat apart wrongly, and reads types
/// only from IR values. This gives values their twin types while it lives.
class Disguise {
public:
  ~Disguise() {
    for (auto [value, type] : llvm::reverse(originals))
      value->mutateType(type);
  }
  void add(llvm::Value *value) {
    originals.emplace_back(value, value->getType());
    value->mutateType(getTwin(value->getType()));
  }

private:
  SmallVector<std::pair<llvm::Value *, llvm::Type *>> originals;
};
} // namespace

LogicalResult MachineTranslator::translateArguments() {
  if (holdsLongVector(function.getFunctionType())) {
    refuse(longVectorInCall);
    return failure();
  }
  const llvm::CallLowering &calls = *machine.getSubtarget().getCallLowering();
  callingState.MF = &machine;
  callingState.BPI = nullptr;
  callingState.CanLowerReturn = calls.checkReturnTypeForCallConv(machine);

  SmallVector<Type> own;
  SmallVector<Registers> leaves;
  Disguise disguise;
  for (llvm::Argument &argument : function.args()) {
    if (!own.emplace_back(getType(argument.getType())))
      return failure();
    leaves.push_back(createLeaves(own.back()));
    disguise.add(&argument);
  }
  SmallVector<ArrayRef<Register>> passed(leaves.begin(), leaves.end());
  llvm::erase_if(passed, [](ArrayRef<Register> list) { return list.empty(); });
  if (!calls.lowerFormalArguments(mir, function, passed, callingState)) {
    refuse("this signature");
    return failure();
  }
  for (auto [argument, type, list] :
       llvm::zip_equal(function.args(), own, leaves))
    if (!argument.use_empty() ||
        !isAggregate(type)) // Else it may have no registers.
      values[&argument] = join(type, list);
  return success();
}

void MachineTranslator::translateReturn(llvm::ReturnInst &instruction) {
  llvm::Value *value = instruction.getReturnValue();
  Registers leaves = value ? getLeaves(get(value)) : Registers();
  value = leaves.empty() ? nullptr
                         : llvm::PoisonValue::get(getTwin(value->getType()));
  if (!machine.getSubtarget().getCallLowering()->lowerReturn(
          mir, value, leaves, callingState, Register()))
    refuse("this return");
}

Value MachineTranslator::translateAssembly(llvm::CallInst &call, Type type) {
  Registers results = createLeaves(type);
  llvm::SmallDenseMap<const llvm::Value *, Registers> leaves = {
      {&call, results}};
  for (llvm::Value *argument : call.args())
    leaves[argument] = getLeaves(get(argument));
  if (!machine.getSubtarget().getInlineAsmLowering()->lowerInlineAsm(
          mir, call, [&](const llvm::Value &value) -> ArrayRef<Register> {
            return leaves.at(&value);
          }))
    return refuse("this inline assembly", type);
  return join(type, results);
}

Value MachineTranslator::translateCall(llvm::CallInst &call, Type type) {
  if (holdsLongVector(call.getFunctionType()))
    return refuse(longVectorInCall, type);
  if (call.isInlineAsm())
    return translateAssembly(call, type);
  llvm::diagnoseDontCall(call);
  SmallVector<Registers> arguments;
  for (llvm::Value *argument : call.args())
    arguments.push_back(getLeaves(get(argument)));
  // Call lowering names a known callee itself.
  llvm::Value *callee = call.getCalledOperand();
  Register address =
      isa<llvm::Function>(callee) ? Register() : getRegister(callee);
  Registers results = createLeaves(type);

  Disguise disguise;
  disguise.add(&call);
  for (llvm::Value *argument : call.args())
    disguise.add(argument);
  if (!machine.getSubtarget().getCallLowering()->lowerCall(
          mir, call, results,
          SmallVector<ArrayRef<Register>>(arguments.begin(), arguments.end()),
          /*SwiftErrorVReg=*/{}, /*PAI=*/{}, /*ConvergenceCtrlToken=*/{},
          [&] { return address; }))
    return refuse("this call", type);
  bool isTail = !mir.getMBB().empty() && mir.getMBB().back().isTerminator();
  return isTail ? Value() : join(type, results);
}
