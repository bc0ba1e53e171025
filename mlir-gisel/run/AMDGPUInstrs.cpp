//===- AMDGPUInstrs.cpp - Runs AMDGPU's opaque instructions ---------------===//

#include "mlir-gisel/run/AMDGPUMachine.h"
#include "mlir-gisel/run/AMDGPUOps.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/Endian.h"

using namespace mlir;
using namespace mlir::gmir;

static bool isOneOf(StringRef name, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, name);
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
          state->getModule().getGlobalVariable(name, true);
      variable && !address) {
    std::optional<std::vector<uint8_t>> bytes =
        state->getInitializer(*variable);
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
      functionsByAddress.lookup(callee.value.getLimitedValue(INT64_MAX));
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

auto AMDGPUMachine::runControlFlow(Operation *op, InstrAttr instr,
                                   ArrayRef<Bits> inputs)
    -> std::optional<FailureOr<Effect>> {
  StringRef name = instr.getName();
  Effect effect;
  effect.returns = isOneOf(name, {"S_ENDPGM", "SI_RETURN"});
  const OperandAttr *target =
      llvm::find_if(instr.getOperands(), [](OperandAttr operand) {
        return operand.getKind() == OperandKind::block;
      });
  bool hasTarget = target != instr.getOperands().end();
  if (name == "G_BR" && hasTarget)
    effect.jump = target->getNumber();
  if (effect.returns || effect.jump)
    return effect;
  if (inputs.empty())
    return std::nullopt;
  if (name == "G_SI_CALL" || name.starts_with("SI_TCRETURN"))
    return runCall(op, inputs[0]);

  auto giveMask = [&](bool isSet) {
    for (Type type : op->getResultTypes())
      effect.results.emplace_back(
          APInt(std::max<unsigned>(getSizeInBits(type), 1), isSet));
  };
  bool isSet = !inputs[0].value.isZero();
  if (name == "llvm.amdgcn.if.break") {
    giveMask(isSet || !inputs.back().value.isZero());
    return effect;
  }
  if (!hasTarget || !isOneOf(name, {"SI_IF", "SI_ELSE", "SI_LOOP", "G_BRCOND"}))
    return std::nullopt;
  if (inputs[0].hasPoison())
    return FailureOr<Effect>(reportPoison(op, inputs[0], "branches on"));
  // SI_IF and SI_ELSE give the lanes that skip their block. SI_LOOP repeats for
  // the lanes that have not left.
  giveMask(!isSet);
  if (isSet == (name == "G_BRCOND"))
    effect.jump = target->getNumber();
  return effect;
}

/// The modes as bits 4 to 7 of the MODE register, where a set bit keeps
/// denormals.
static uint64_t encodeDenormalModes(FloatModes modes) {
  return (bitEnumContainsAny(modes, FloatModes::flush_f32) ? 0 : 0b0011) |
         (bitEnumContainsAny(modes, FloatModes::flush_f16_f64) ? 0 : 0b1100);
}

auto AMDGPUMachine::runStateful(Operation *op, InstrAttr instr,
                                ArrayRef<Bits> inputs)
    -> std::optional<FailureOr<Effect>> {
  constexpr uint64_t denormalField = 1 | 4 << 6 | 3 << 11;
  StringRef name = instr.getName();
  name.consume_front("llvm.amdgcn.");
  auto give = [](const Bits &bits) { return Effect{{bits}}; };

  if (isOneOf(name, {"ADJCALLSTACKUP", "ADJCALLSTACKDOWN", "LIFETIME_START",
                     "LIFETIME_END", "end.cf", "wave.barrier"}) ||
      (name == "s.barrier" && groupSize == 1))
    return Effect();
  if (name == "workitem.id.x" || name == "workgroup.id.x")
    return give(APInt(32, name == "workitem.id.x" ? localID : groupID));
  if (name.starts_with("workitem.id.") || name.starts_with("workgroup.id."))
    return give(APInt(32, 0));
  if (inputs.empty())
    return std::nullopt;

  if (isOneOf(name,
              {"COPY", "S_MOV_B32", "S_MOV_B64", "G_AMDGPU_WAVE_ADDRESS"})) {
    if (op->getNumResults() == 0) {
      StringAttr dest = instr.getOperands().front().getName();
      writeRegister(dest ? dest.getValue() : "", inputs[0]);
      return Effect();
    }
    unsigned bits = getSizeInBits(op->getResult(0).getType());
    return give(bits ? resize(inputs[0], bits) : inputs[0]);
  }
  if (name == "G_AMDGPU_ATOMIC_CMPXCHG" && op->getNumOperands() == 2 &&
      isa<PointerType>(op->getOperand(0).getType())) {
    unsigned bits = inputs[1].size() / 2;
    FailureOr<BitsList> old =
        compareAndExchange(op, inputs[0], inputs[1].extract(bits, bits),
                           inputs[1].extract(0, bits));
    return failed(old) ? FailureOr<Effect>() : Effect{*old};
  }
  if (isOneOf(name, {"DS_PK_ADD_RTN_BF16", "FLAT_ATOMIC_PK_ADD_BF16_RTN",
                     "GLOBAL_ATOMIC_PK_ADD_BF16_RTN"}) &&
      op->getNumOperands() == 2 &&
      isa<PointerType>(op->getOperand(0).getType()) &&
      instr.getMemory().size() == 1) {
    FailureOr<BitsList> old =
        runAtomic(op, Opcode::AtomicFAdd, BFloat16Type::get(op->getContext()),
                  instr.getMemory().front(), inputs.take_front(2));
    return failed(old) ? FailureOr<Effect>() : Effect{*old};
  }
  if (name == "s.getreg" && inputs[0].value == denormalField)
    return give(APInt(32, encodeDenormalModes(evaluator.modes)));
  if (name == "s.setreg" && inputs[0].value == denormalField) {
    uint64_t kept = inputs.back().value.getLimitedValue();
    evaluator.modes = bitEnumSet(
        bitEnumSet(evaluator.modes, FloatModes::flush_f32, !(kept & 0b0011)),
        FloatModes::flush_f16_f64, !(kept & 0b1100));
    return Effect();
  }
  return std::nullopt;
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

  BitsList inputs;
  for (OperandAttr operand : instr.getOperands()) {
    if (operand.isUse())
      inputs.push_back(operands.consume_front());
    else if (operand.getKind() == OperandKind::imm)
      inputs.emplace_back(APInt(64, operand.getNumber()));
    else if (operand.getKind() == OperandKind::reg && operand.getName() &&
             !bitEnumContainsAny(operand.getFlags(),
                                 OperandFlags::def | OperandFlags::implicit))
      inputs.push_back(readRegister(operand.getName()));
  }
  if (instr.getName()) {
    if (std::optional<FailureOr<Effect>> effect =
            runControlFlow(op, instr, inputs))
      return *effect;
    if (std::optional<FailureOr<Effect>> effect =
            runStateful(op, instr, inputs))
      return *effect;
  }

  std::optional<SmallVector<APInt, 2>> values;
  if (op->getNumResults())
    values = evaluateAMDGPUOp(
        op->getContext(), name,
        llvm::map_to_vector(inputs,
                            [](const Bits &bits) { return bits.value; }),
        getSizeInBits(op->getResult(0).getType()), evaluator.modes);
  if (!values)
    return op->emitError("the interpreter runs one invocation at a time, and "
                         "does not know '")
           << name << "'";
  Effect effect = {BitsList(values->begin(), values->end())};
  const Bits *tainted = llvm::find_if(inputs, std::mem_fn(&Bits::hasPoison));
  if (tainted != inputs.end())
    for (Bits &result : effect.results)
      result.poisonAll(tainted->culprit);
  return effect;
}
