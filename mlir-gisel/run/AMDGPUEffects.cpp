//===- AMDGPUEffects.cpp - Branches, atomics and modes --------------------===//

#include "mlir-gisel/run/AMDGPUOps.h"
#include "mlir-gisel/run/Memory.h"

using namespace mlir;
using namespace mlir::gmir;

using MaybeEffect = std::optional<FailureOr<Effect>>;

BitsList gmir::getInputs(InstrAttr instr, ArrayRef<Bits> operands,
                         function_ref<Bits(StringRef)> readRegister) {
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
  return inputs;
}

/// A lane mask is 1 where this lane is in it.
static MaybeEffect runControlFlow(Operation *op, InstrAttr instr,
                                  ArrayRef<Bits> inputs) {
  StringRef name = instr.getName();
  Effect effect;
  effect.returns = name == "S_ENDPGM" || name == "SI_RETURN";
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

  auto giveMask = [&](bool isSet) {
    for (Type type : op->getResultTypes())
      effect.results.emplace_back(
          APInt(std::max<unsigned>(getSizeInBits(type), 1), isSet));
  };
  bool isSet = !inputs[0].value->isZero();
  if (name == "llvm.amdgcn.if.break") {
    giveMask(isSet || !inputs.back().value->isZero());
    return effect;
  }
  if (!hasTarget ||
      !llvm::is_contained({"SI_IF", "SI_ELSE", "SI_LOOP", "G_BRCOND"}, name))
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

static MaybeEffect runAtomic(Evaluator &evaluator, Operation *op,
                             InstrAttr instr, ArrayRef<Bits> inputs) {
  if (op->getNumOperands() != 2 ||
      !isa<PointerType>(op->getOperand(0).getType()) ||
      instr.getMemory().size() != 1)
    return std::nullopt;
  auto run = [&](Opcode opcode, Type lane, ArrayRef<Bits> operands) {
    FailureOr<BitsList> old = evaluator.runAtomic(
        op, opcode, lane, instr.getMemory().front(), operands);
    return failed(old) ? FailureOr<Effect>() : Effect{*old};
  };
  StringRef name = instr.getName();
  if (name == "G_AMDGPU_ATOMIC_CMPXCHG") {
    unsigned bits = inputs[1].size() / 2;
    return run(
        Opcode::AtomicCmpXchg, IntegerType::get(op->getContext(), bits),
        {inputs[0], inputs[1].extract(bits, bits), inputs[1].extract(0, bits)});
  }
  if (llvm::is_contained({"DS_PK_ADD_RTN_BF16", "FLAT_ATOMIC_PK_ADD_BF16_RTN",
                          "GLOBAL_ATOMIC_PK_ADD_BF16_RTN"},
                         name))
    return run(Opcode::AtomicFAdd, BFloat16Type::get(op->getContext()),
               inputs.take_front(2));
  return std::nullopt;
}

/// In bits 4 to 7 of the MODE register, a set bit keeps denormals.
static MaybeEffect accessDenormalMode(FloatModes &modes, StringRef name,
                                      ArrayRef<Bits> inputs) {
  constexpr uint64_t field = 1 | 4 << 6 | 3 << 11, forF32 = 0b0011,
                     forOthers = 0b1100;
  if (inputs.empty() || *inputs[0].value != field)
    return std::nullopt;
  if (name == "llvm.amdgcn.s.getreg")
    return Effect{{APInt(
        32, (bitEnumContainsAny(modes, FloatModes::flush_f32) ? 0 : forF32) |
                (bitEnumContainsAny(modes, FloatModes::flush_f16_f64)
                     ? 0
                     : forOthers))}};
  if (name != "llvm.amdgcn.s.setreg")
    return std::nullopt;
  uint64_t kept = inputs.back().value->getLimitedValue();
  modes = bitEnumSet(modes, FloatModes::flush_f32, !(kept & forF32));
  modes = bitEnumSet(modes, FloatModes::flush_f16_f64, !(kept & forOthers));
  return Effect();
}

MaybeEffect gmir::runAMDGPUInstr(Evaluator &evaluator, Operation *op,
                                 InstrAttr instr, ArrayRef<Bits> inputs) {
  if (MaybeEffect effect = runControlFlow(op, instr, inputs))
    return effect;
  if (MaybeEffect effect = runAtomic(evaluator, op, instr, inputs))
    return effect;
  if (MaybeEffect effect =
          accessDenormalMode(evaluator.modes, instr.getName(), inputs))
    return effect;
  if (op->getNumResults() == 0)
    return std::nullopt;
  unsigned bits = getSizeInBits(op->getResult(0).getType());
  if (instr.getName() == "COPY" && inputs.size() == 1 &&
      inputs[0].size() == bits)
    return Effect{{inputs[0]}};
  if (std::optional<BitsList> results = evaluateAMDGPUOp(
          op->getContext(), instr.getName(), inputs, bits, evaluator.modes))
    return Effect{*results};
  return std::nullopt;
}
