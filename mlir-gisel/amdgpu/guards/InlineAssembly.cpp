//===- InlineAssembly.cpp - Assembly that only SelectionDAG takes ---------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;
using Values = SmallVector<llvm::Value *>;

static InlineAsm *getAssembly(Instruction &instruction) {
  auto *call = dyn_cast<CallBase>(&instruction);
  return call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
}

static SmallVector<StringRef> getConstraints(CallBase &call) {
  SmallVector<StringRef> constraints;
  SplitString(getAssembly(call)->getConstraintString(), constraints, ",");
  return constraints;
}

/// The place of each argument's constraint among all of them.
static SmallVector<unsigned> findOperandConstraints(CallBase &call) {
  SmallVector<unsigned> places;
  for (auto [index, info] : enumerate(getAssembly(call)->ParseConstraints()))
    if (info.hasArg())
      places.push_back(index);
  return places;
}

static SmallVector<llvm::Type *> getOutputTypes(CallBase &call) {
  llvm::Type *type = call.getType();
  if (type->isStructTy())
    return to_vector(type->subtypes());
  return SmallVector<llvm::Type *>(!type->isVoidTy(), type);
}

/// Builds a call like `model`, and returns its outputs.
static Values callAssembly(IRBuilder<> &builder, CallBase &model,
                           StringRef text, StringRef constraints,
                           ArrayRef<llvm::Type *> outputs,
                           ArrayRef<llvm::Value *> inputs) {
  llvm::Type *result = outputs.empty() ? builder.getVoidTy()
                       : outputs.size() == 1
                           ? outputs[0]
                           : llvm::StructType::get(model.getContext(), outputs);
  auto *type = FunctionType::get(
      result, map_to_vector(inputs, [](auto *in) { return in->getType(); }),
      /*isVarArg=*/false);
  InlineAsm *own = getAssembly(model);
  CallInst *call = builder.CreateCall(
      InlineAsm::get(type, text, constraints,
                     own->hasSideEffects() || isa<CallBrInst>(model),
                     own->isAlignStack(), own->getDialect()),
      inputs);
  call->copyMetadata(model, model.getContext().getMDKindID("srcloc"));
  call->setAttributes(model.getAttributes().removeAttributesAtIndex(
      model.getContext(), AttributeList::ReturnIndex));
  if (outputs.size() == 1)
    return {call};
  return map_to_vector(seq<unsigned>(outputs.size()), [&](unsigned index) {
    return builder.CreateExtractValue(call, index);
  });
}

static void replace(IRBuilder<> &builder, CallBase &call,
                    ArrayRef<llvm::Value *> outputs) {
  llvm::Value *result = PoisonValue::get(call.getType());
  for (auto [index, output] : enumerate(outputs))
    result = call.getType()->isStructTy()
                 ? builder.CreateInsertValue(result, output, index)
                 : output;
  if (!outputs.empty())
    call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

//===----------------------------------------------------------------------===//
// Jumps
//===----------------------------------------------------------------------===//

/// Replaces each `$N`, `${N}` and `${N:m}` in `text` with what `spell` gives
/// for the number and the `:m`.
static std::string
respell(StringRef text, function_ref<std::string(unsigned, StringRef)> spell) {
  std::string result;
  while (!text.empty()) {
    StringRef rest = text.drop_front();
    bool isBraced = rest.consume_front("{");
    unsigned number = 0;
    if (text.front() != '$' || rest.consumeInteger(10, number)) {
      size_t length = text.starts_with("$$") ? 2 : 1;
      result += text.take_front(length);
      text = text.drop_front(length);
      continue;
    }
    StringRef modifier;
    if (isBraced)
      std::tie(modifier, rest) = rest.split('}');
    result += spell(number, modifier);
    text = rest;
  }
  return result;
}

/// The assembly jumps to labels of its own instead, where it notes the number
/// of the way in one more output. An ordinary branch then takes that way.
bool guards::lowerAssemblyJumps(Instruction &instr) {
  InlineAsm *assembly = getAssembly(instr);
  if (!assembly || !isa<CallBrInst>(instr))
    return false;
  auto &call = cast<CallBrInst>(instr);
  SmallVector<StringRef> constraints = getConstraints(call);
  unsigned way =
      count_if(constraints, [](StringRef own) { return own.starts_with("="); });
  unsigned firstLabel =
      find_if(constraints, [](StringRef own) { return own.starts_with("!"); }) -
      constraints.begin();
  erase_if(constraints, [](StringRef own) { return own.starts_with("!"); });
  constraints.insert(constraints.begin() + way, "=s");

  auto getLabel = [](unsigned index) {
    return formatv(".Lgmir_way${{:uid}_{0}", index).str();
  };
  std::string text = respell(
      assembly->getAsmString(), [&](unsigned number, StringRef modifier) {
        return number >= firstLabel
                   ? getLabel(number - firstLabel + 1)
                   : formatv("${{{0}{1}}", number + (number >= way), modifier)
                         .str();
      });
  unsigned numWays = call.getNumSuccessors();
  for (unsigned index : seq(numWays))
    text += formatv("\n{0}:\n\ts_mov_b32 ${1}, {2}\n\ts_branch {3}",
                    getLabel(index), way, index, getLabel(numWays));
  text += "\n" + getLabel(numWays) + ":";

  IRBuilder<> builder(&call);
  SmallVector<llvm::Type *> types = getOutputTypes(call);
  types.push_back(builder.getInt32Ty());
  Values outputs = callAssembly(builder, call, text, join(constraints, ","),
                                types, Values(call.args()));
  llvm::Value *taken = outputs.pop_back_val();
  SmallVector<BasicBlock *> ways(successors(&call));
  BasicBlock *block = call.getParent();
  replace(builder, call, outputs);
  builder.SetInsertPoint(block);
  SwitchInst *branch = builder.CreateSwitch(taken, ways.front());
  for (unsigned index : seq(1U, numWays))
    branch->addCase(builder.getInt32(index), ways[index]);
  return true;
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

/// Of several letters, LLVM takes the first that allows a register.
static bool namesScalarClass(StringRef constraint) {
  return constraint.ltrim("inIJABC").find_first_of("srX") == 0;
}

static bool wantsScalarRegister(StringRef constraint) {
  constraint = constraint.ltrim("=&");
  if (!constraint.consume_front("{"))
    return namesScalarClass(constraint);
  StringRef bank = constraint.take_while(isAlpha);
  return !is_contained({"v", "a", "scc"}, bank);
}

static void refuse(Use &operand) {
  auto *call = cast<CallBase>(operand.getUser());
  call->getContext().diagnose(DiagnosticInfoUnsupported(
      *call->getFunction(),
      "a value that differs between lanes cannot be put in a scalar register",
      call->getDebugLoc()));
  operand = PoisonValue::get(operand->getType());
}

/// A value that all lanes share may still be in a vector register. One that
/// they do not share stays in one, as with SelectionDAG, if it has the choice.
bool guards::meetScalarConstraints(Instruction &instr,
                                   const UniformityInfo &uniformity) {
  InlineAsm *assembly = getAssembly(instr);
  if (!assembly)
    return false;
  auto &call = cast<CallBase>(instr);
  SmallVector<StringRef> constraints = getConstraints(call);
  IRBuilder<> builder(&call);
  bool changed = false;
  for (auto [operand, index] :
       zip_equal(call.args(), findOperandConstraints(call))) {
    StringRef &constraint = constraints[index];
    unsigned tied = 0;
    llvm::Type *type = operand->getType();
    if (!wantsScalarRegister(to_integer(constraint, tied, 10)
                                 ? constraints[tied]
                                 : constraint) ||
        isa<Constant>(operand) || !type->isSingleValueType() ||
        type->isIntOrIntVectorTy(1))
      continue;
    // A uniform output of other assembly is scalar, and best left in one piece.
    bool isUniform = !uniformity.isDivergentUse(operand);
    if (auto *source = dyn_cast<Instruction>(operand);
        isUniform && source && getAssembly(*source))
      continue;
    // SelectionDAG, too, gives m0 the first lane's value.
    if (isUniform || constraint == "{m0}")
      operand = builder.CreateIntrinsic(type, Intrinsic::amdgcn_readfirstlane,
                                        operand.get());
    else if (namesScalarClass(constraint))
      constraint = "v";
    else
      refuse(operand);
    changed = true;
  }
  if (changed)
    call.setCalledOperand(
        InlineAsm::get(call.getFunctionType(), assembly->getAsmString(),
                       join(constraints, ","), assembly->hasSideEffects(),
                       assembly->isAlignStack(), assembly->getDialect()));
  return changed;
}

/// LLVM's lowering gives no register to a long integer or pointer.
static llvm::Type *getCarrier(llvm::Type *type,
                              const llvm::DataLayout &layout) {
  unsigned bits = type->isIntOrPtrTy() ? layout.getTypeSizeInBits(type) : 0U;
  if (bits <= 64 || bits % 32)
    return type;
  return FixedVectorType::get(llvm::Type::getInt32Ty(type->getContext()),
                              bits / 32);
}

/// It knows none of AMDGPU's letters for constants either. Such an operand
/// becomes the plain number that SelectionDAG would print.
static Constant *getImmediate(StringRef constraint, llvm::Value *operand) {
  if (isa<Constant>(operand) && operand->getType()->isVectorTy())
    operand = cast<Constant>(operand)->getSplatValue();
  if (!is_contained({"I", "J", "A", "B", "C", "^DA", "^DB"}, constraint) ||
      !isa_and_present<ConstantInt, ConstantFP>(operand))
    return nullptr;
  APInt bits = isa<ConstantInt>(operand)
                   ? cast<ConstantInt>(operand)->getValue()
                   : cast<ConstantFP>(operand)->getValue().bitcastToAPInt();
  constexpr int64_t leastInline = -16;
  return ConstantInt::get(operand->getContext(), bits.sge(leastInline)
                                                     ? bits.sextOrTrunc(64)
                                                     : bits.zextOrTrunc(64));
}

bool guards::retypeAssemblyOperands(Instruction &instr) {
  InlineAsm *assembly = getAssembly(instr);
  if (!assembly)
    return false;
  auto &call = cast<CallBase>(instr);
  const llvm::DataLayout &layout = call.getDataLayout();
  IRBuilder<> builder(&call);
  SmallVector<StringRef> constraints = getConstraints(call);
  Values inputs(call.args());
  for (auto [input, index] : zip_equal(inputs, findOperandConstraints(call))) {
    if (Constant *number = getImmediate(constraints[index], input))
      std::tie(input, constraints[index]) = std::pair(number, "i");
    else
      input = castBits(builder, input, getCarrier(input->getType(), layout));
  }
  SmallVector<llvm::Type *> types = getOutputTypes(call),
                            carriers = map_to_vector(types, [&](auto *type) {
                              return getCarrier(type, layout);
                            });
  std::string list = join(constraints, ",");
  if (carriers == types && equal(inputs, call.args()) &&
      list == assembly->getConstraintString())
    return false;
  Values outputs = callAssembly(builder, call, assembly->getAsmString(), list,
                                carriers, inputs);
  for (auto [output, type] : zip_equal(outputs, types))
    output = castBits(builder, output, type);
  replace(builder, call, outputs);
  return true;
}

bool guards::dropScalarReads(MachineInstr &instr) {
  auto *call = dyn_cast<GIntrinsic>(&instr);
  if (!call || !call->is(Intrinsic::amdgcn_readfirstlane))
    return false;
  const MachineFunction &function = *instr.getMF();
  const MachineInstr *copy = function.getRegInfo().getVRegDef(call->getReg(2));
  // The selector would copy a constant out of its vector register.
  if (copy->getOpcode() == TargetOpcode::G_CONSTANT) {
    instr.removeOperand(2);
    instr.removeOperand(1);
    instr.addOperand(copy->getOperand(1));
    setOpcode(instr, TargetOpcode::G_CONSTANT);
    return true;
  }
  Register source =
      copy->isFullCopy() ? copy->getOperand(1).getReg() : call->getReg(2);
  if (!source.isVirtual() || isInVectorRegisters(function, source))
    return false;
  instr.removeOperand(2);
  instr.getOperand(1).ChangeToRegister(source, /*isDef=*/false);
  setOpcode(instr, TargetOpcode::COPY);
  return true;
}
