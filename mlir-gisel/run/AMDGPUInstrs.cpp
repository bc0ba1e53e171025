//===- AMDGPUInstrs.cpp - Runs AMDGPU's opaque instructions ---------------===//

#include "mlir-gisel/run/AMDGPUMachine.h"
#include "mlir-gisel/run/AMDGPUOps.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/Endian.h"

using namespace mlir;
using namespace mlir::gmir;

/// The initial bytes of a variable; none if they are not plain numbers.
static std::optional<std::vector<uint8_t>>
getInitializer(llvm::GlobalVariable &variable) {
  if (!variable.hasInitializer())
    return std::nullopt;
  const llvm::DataLayout &layout = variable.getDataLayout();
  llvm::Type *byteType = llvm::Type::getInt8Ty(variable.getContext());
  std::vector<uint8_t> bytes(layout.getTypeAllocSize(variable.getValueType()));
  for (auto [offset, byte] : llvm::enumerate(bytes)) {
    llvm::Constant *loaded = ConstantFoldLoadFromConst(
        variable.getInitializer(), byteType, APInt(64, offset), layout);
    if (const auto *number = dyn_cast_if_present<llvm::ConstantInt>(loaded))
      byte = number->getZExtValue();
    else if (!isa_and_present<llvm::UndefValue>(loaded))
      return std::nullopt;
  }
  return bytes;
}

/// Whether a global operand stands for its slot in the global offset table.
static bool isTableSlot(OperandAttr operand,
                        const llvm::MachineFunction &function) {
  const llvm::TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
  return llvm::any_of(info.getSerializableDirectMachineOperandTargetFlags(),
                      [&](const auto &flag) {
                        return flag.first == operand.getTargetFlags() &&
                               StringRef(flag.second).contains("gotprel");
                      });
}

FailureOr<Bits> AMDGPUMachine::getAddress(Operation *op, OperandAttr operand) {
  const StackFrame &frame = stack.back();
  auto number = static_cast<uint64_t>(operand.getNumber());
  if (!frame.info)
    return op->emitError("this op needs the function's machine state");
  if (operand.getKind() == OperandKind::frame && number < frame.objects.size())
    return Bits(APInt(32, frame.objects[number]));
  const std::vector<llvm::MachineOperand> &refs = frame.info->refs.operands;
  if (operand.getKind() == OperandKind::ref && number < refs.size() &&
      refs[number].isFI())
    return Bits(APInt(32, frame.incoming) +
                frame.info->machine->getFrameInfo().getObjectOffset(
                    refs[number].getIndex()));
  if (operand.getKind() != OperandKind::global)
    return op->emitError("the interpreter does not know this kind of address");

  StringRef name = operand.getName();
  uint64_t &address = globalAddresses[name];
  if (llvm::GlobalVariable *variable =
          state.getModule().getGlobalVariable(name, true);
      variable && !address) {
    std::optional<std::vector<uint8_t>> bytes = getInitializer(*variable);
    if (!bytes)
      return op->emitError("'")
             << name << "' has no initializer of plain numbers";
    address = global.add({("'" + name + "'").str(), std::move(*bytes)});
  } else if (!address) {
    address = global.add({"a function", {}});
    functionsByAddress[address] = name;
  }
  if (!isTableSlot(operand, *frame.info->machine))
    return Bits(APInt(64, address + number));

  uint64_t target = address, &slot = globalAddresses[("got " + name).str()];
  if (!slot) {
    slot = global.add({"the global offset table", std::vector<uint8_t>(8)});
    llvm::support::endian::write64le(global.getObject(slot).bytes.data(),
                                     target);
  }
  return Bits(APInt(64, slot));
}

auto AMDGPUMachine::runCall(Operation *op, const Bits &callee)
    -> FailureOr<Effect> {
  StringRef name =
      functionsByAddress.lookup(callee.value->getLimitedValue(INT64_MAX));
  auto func = symbols.lookup<FuncOp>(name);
  if (!func || func.getNumArguments())
    return op->emitError("the callee '") << name << "' is not in the module";
  // A tail call reuses the stack arguments of its caller.
  bool isTail = isa<TerminatorOp>(op);
  if (isTail)
    writeRegister("SGPR32", APInt(32, stack.back().incoming));
  if (failed(call(func, {})))
    return failure();
  return Effect{{}, {}, isTail};
}

std::optional<Effect> AMDGPUMachine::runStateful(Operation *op, InstrAttr instr,
                                                 ArrayRef<Bits> inputs) {
  StringRef name = instr.getName();
  name.consume_front("llvm.amdgcn.");
  auto give = [](const Bits &bits) { return Effect{{bits}}; };

  if (llvm::is_contained({"ADJCALLSTACKUP", "ADJCALLSTACKDOWN",
                          "LIFETIME_START", "LIFETIME_END", "end.cf",
                          "wave.barrier"},
                         name) ||
      (name == "s.barrier" && groupSize == 1))
    return Effect();
  if (name == "workitem.id.x" || name == "workgroup.id.x")
    return give(APInt(32, name == "workitem.id.x" ? localID : groupID));
  if (name.starts_with("workitem.id.") || name.starts_with("workgroup.id."))
    return give(APInt(32, 0));

  if (inputs.empty() ||
      !llvm::is_contained(
          {"COPY", "S_MOV_B32", "S_MOV_B64", "G_AMDGPU_WAVE_ADDRESS"}, name))
    return std::nullopt;
  if (op->getNumResults() == 0) {
    StringAttr dest = instr.getOperands().front().getName();
    writeRegister(dest ? dest.getValue() : "", inputs[0]);
    return Effect();
  }
  unsigned bits = getSizeInBits(op->getResult(0).getType());
  return give(bits ? resize(inputs[0], bits) : inputs[0]);
}

auto AMDGPUMachine::execute(Operation *op, Opcode opcode, InstrAttr instr,
                            ArrayRef<Bits> operands) -> FailureOr<Effect> {
  StringRef name = instr.getName() ? instr.getName().getValue()
                                   : StringRef(getInfo(opcode).mnemonic);
  if (opcode == Opcode::StackRestore)
    return Effect();
  if (opcode == Opcode::FrameIndex ||
      (name.starts_with("SI_PC_ADD_REL_OFFSET") &&
       instr.getOperands().size() > 1)) {
    FailureOr<Bits> address = getAddress(op, instr.getOperands()[1]);
    return failed(address) ? FailureOr<Effect>() : Effect{{*address}};
  }

  BitsList inputs = getInputs(
      instr, operands, [this](StringRef reg) { return readRegister(reg); });
  if (instr.getName()) {
    bool isCall = name == "G_SI_CALL" || name.starts_with("SI_TCRETURN");
    if (isCall && !inputs.empty())
      return runCall(op, inputs[0]);
    if (std::optional<Effect> effect = runStateful(op, instr, inputs))
      return *effect;
    if (std::optional<FailureOr<Effect>> effect =
            runAMDGPUInstr(*this, op, instr, inputs))
      return *effect;
  }
  return op->emitError("the interpreter runs one invocation at a time, and "
                       "does not know '")
         << name << "'";
}
