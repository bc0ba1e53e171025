//===- DebugValues.cpp - Variables whose value is split -------------------===//

#include "passes/legalize/BitMap.h"
#include "passes/legalize/Steps.h"

using namespace mlir;
using namespace mlir::gmir;

/// The value, a register that would make it indirect, the variable and its
/// expression. The three numbers of a fragment may follow.
constexpr unsigned numPlainOperands = 4;

/// Keeps the debug instructions of a long vector from outgrowing its code.
constexpr size_t maxFragments = 64;

static void setOperands(InstrOp op, ArrayRef<OperandAttr> operands,
                        ValueRange uses) {
  InstrAttr instr = op.getInstr();
  op.setInstrAttr(InstrAttr::get(op.getContext(), instr.getTraits(),
                                 instr.getFlags(), instr.getName(), operands,
                                 instr.getMemory()));
  op->setOperands(uses);
}

static void makeUnavailable(InstrOp op) {
  SmallVector<OperandAttr> operands(op.getInstr().getOperands());
  for (OperandAttr &operand : operands)
    if (operand.isUse())
      operand = OperandAttr::get(op.getContext(), OperandKind::reg);
  setOperands(op, operands, {});
}

/// Adds a copy of `op` for `span`, whose start counts from bit `base`.
static void addFragment(InstrOp op, uint64_t base, Span span) {
  MLIRContext *context = op.getContext();
  auto immediate = [&](uint64_t number) {
    return OperandAttr::get(context, OperandKind::imm, OperandFlags::none, {},
                            static_cast<int64_t>(number));
  };
  SmallVector<OperandAttr> operands(
      op.getInstr().getOperands().take_front(numPlainOperands));
  SmallVector<Value, 1> uses;
  std::optional<APInt> known =
      span.source ? getConstantBits(span.source) : APInt();
  if (known && !span.isUndefined && (!span.source || span.length <= 64))
    operands[0] = immediate(
        span.source ? known->extractBitsAsZExtValue(span.length, span.offset)
                    : 0);
  else if (known || span.source.getType().isInteger(1))
    // A bool is a mask of the whole wave.
    operands[0] = OperandAttr::get(context, OperandKind::reg);
  else
    uses.push_back(span.source);

  operands.append({immediate(base + span.start), immediate(span.length),
                   immediate(uses.empty() ? 0 : span.offset)});
  setOperands(cast<InstrOp>(OpBuilder(op).clone(*op)), operands, uses);
}

/// Returns whether fragments now describe what `op` does.
static bool describeBySources(InstrOp op, Value value, BitTracer &tracer) {
  ArrayRef<OperandAttr> operands = op.getInstr().getOperands();
  // An aggregate's bits leave out the padding that its variable has.
  if (op.getInstr().getName() != "DBG_VALUE" ||
      operands.size() < numPlainOperands || !operands[0].isUse() ||
      operands[1].getKind() != OperandKind::reg ||
      isAggregate(value.getType()) ||
      !isArtifact(value.getDefiningOp<GenericOp>()))
    return false;

  uint64_t size = getSizeInBits(value.getType());
  uint64_t base = 0, length = size, shift = 0;
  if (ArrayRef own = operands.drop_front(numPlainOperands); own.size() == 3)
    std::tie(base, length, shift) =
        std::tuple(own[0].getNumber(), own[1].getNumber(), own[2].getNumber());
  if (shift >= size || length > size - shift)
    return false;

  BitMap bits = tracer.trace(value).slice(shift, length);
  if (bits.getSpans().size() > maxFragments)
    return false;
  for (const Span &span : bits.getSpans())
    addFragment(op, base, span);
  return true;
}

void gmir::salvageDebugUses(Value value, BitTracer &tracer) {
  while (!value.use_empty()) {
    auto user = cast<InstrOp>(*value.user_begin());
    if (describeBySources(user, value, tracer))
      user.erase();
    else
      makeUnavailable(user);
  }
}
