//===- Pattern.cpp - The ops that a combine looks for ---------------------===//

#include "passes/combine/Pattern.h"
#include "dialects/gmir/BitTracer.h"
#include "passes/legalize/RuleFile.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using patterns::Tree;

const Tree patterns::x(Tree::Variable, 0), patterns::y(Tree::Variable, 1),
    patterns::z(Tree::Variable, 2), patterns::w(Tree::Variable, 3),
    patterns::p(Tree::Variable, 4), patterns::q(Tree::Variable, 5),
    patterns::a(Tree::Constant, 0), patterns::b(Tree::Constant, 1),
    patterns::c(Tree::Constant, 2);

Tree patterns::oneOf(ArrayRef<Opcode> opcodes, std::vector<Tree> operands) {
  Tree pattern(Tree::Op, 0);
  pattern.opcodes.assign(opcodes);
  pattern.operands = std::move(operands);
  return pattern;
}

Tree patterns::instr(StringRef name, std::vector<Tree> operands) {
  Tree pattern = oneOf(Instr, std::move(operands));
  pattern.name = name;
  return pattern;
}

Tree patterns::intrinsic(StringRef name, std::vector<Tree> operands) {
  Tree pattern = instr(name, std::move(operands));
  pattern.opcodes = {Intrinsic};
  return pattern;
}

Tree patterns::ofBits(unsigned bits, Tree pattern) {
  pattern.bits = bits;
  return pattern;
}

Tree patterns::secondResult(Tree pattern) {
  pattern.slot = 1;
  return pattern;
}

Tree patterns::like(Value model) {
  static_assert(maxPatternVariables == Tree::numVariables);
  auto argument = dyn_cast<BlockArgument>(model);
  Tree pattern = argument ? Tree(Tree::Variable, argument.getArgNumber())
                          : Tree(getLaneConstant(model) ? Tree::Bits : Tree::Op,
                                 cast<OpResult>(model).getResultNumber());
  pattern.model = model;
  if (pattern.kind != Tree::Op)
    return pattern;
  auto op = model.getDefiningOp<GenericOp>();
  pattern.opcodes = {op.getOpcode()};
  for (Value operand : op->getOperands())
    pattern.operands.push_back(like(operand));
  return pattern;
}

bool gmir::commutes(Opcode opcode) {
  switch (opcode) {
  case Add:
  case Mul:
  case And:
  case Or:
  case Xor:
  case UMulH:
  case SMulH:
  case UMin:
  case UMax:
  case SMin:
  case SMax:
  case UAddO:
  case UAddE:
  case FAdd:
  case FMul:
  case FMA:
    return true;
  default:
    return false;
  }
}

/// The scalar constant that `value` is, or that fills its lanes; or null.
static Value findConstant(Value value) {
  if (isConstant(value))
    return value;
  auto vector = value.getDefiningOp<BuildVectorOp>();
  if (!vector || !isConstant(vector.getOperand(0)))
    return {};
  std::optional<APInt> first = getConstantBits(vector.getOperand(0));
  return llvm::all_of(
             vector.getOperands(),
             [&](Value lane) { return getConstantBits(lane) == first; })
             ? vector.getOperand(0)
             : Value();
}

std::optional<APInt> gmir::getLaneConstant(Value value) {
  Value constant = findConstant(value);
  return constant ? getConstantBits(constant) : std::nullopt;
}

static bool isLiteral(const Tree &pattern, Value value) {
  std::optional<APInt> bits = getLaneConstant(value);
  if (!bits)
    return false;
  if (pattern.kind == Tree::Bits)
    return bits == getLaneConstant(pattern.model);
  if (pattern.kind == Tree::Float)
    return APFloat(getFloatSemantics(value.getType()), *bits)
        .isExactlyValue(pattern.number);
  return *bits == APInt(bits->getBitWidth(),
                        static_cast<int64_t>(pattern.number),
                        /*isSigned=*/true, /*implicitTrunc=*/true);
}

static uint64_t getKind(Opcode opcode) { return 2ULL << opcode % 63; }

Outline::Outline(Operation *op) {
  for (auto [kind, operand] : llvm::zip(kinds, op->getOperands())) {
    auto source = operand.getDefiningOp<GenericOp>();
    kind = source ? getKind(source.getOpcode()) : 1;
  }
}

Outline::Outline(const Tree &pattern, bool isCommutative)
    : isCommutative(isCommutative) {
  static constexpr Opcode constants[] = {Constant, FConstant, BuildVector};
  for (auto [kind, operand] : llvm::zip(kinds, pattern.operands)) {
    if (operand.kind == Tree::Variable)
      continue;
    kind = 0;
    for (Opcode opcode : operand.kind == Tree::Op
                             ? ArrayRef<Opcode>(operand.opcodes)
                             : ArrayRef<Opcode>(constants))
      kind |= getKind(opcode);
  }
}

/// The op that `pattern` stands for, whatever its operands are; or null.
static GenericOp findOp(const Tree &pattern, Value value) {
  auto result = dyn_cast<OpResult>(value);
  auto op = result ? dyn_cast<GenericOp>(result.getOwner()) : GenericOp();
  if (!op || !llvm::is_contained(pattern.opcodes, op.getOpcode()) ||
      result.getResultNumber() != pattern.slot ||
      op->getNumOperands() != pattern.operands.size())
    return {};
  if (pattern.model) {
    auto model = pattern.model.getDefiningOp<GenericOp>();
    return op.getPayload() == model.getPayload() &&
                   has(op.getFlags(), model.getFlags())
               ? op
               : GenericOp();
  }
  if (op.getOpcode() == UnmergeValues &&
      (op->getNumResults() != 2 ||
       !isa<IntegerType>(op->getOperand(0).getType())))
    return {};
  return pattern.name.empty() ||
                 cast<InstrAttr>(op.getPayload()).getName() == pattern.name
             ? op
             : GenericOp();
}

namespace {
/// Each step calls `rest` for what is left of the whole pattern, so that a
/// later failure leads back to the other order of an earlier op.
class Matcher {
public:
  using Rest = function_ref<bool()>;
  bool match(const Tree &pattern, Value value, Rest rest);

  Bindings bindings;

private:
  bool bind(Value &slot, Value value, Rest rest);
  bool matchOperands(const Tree &pattern, Operation *op, unsigned index,
                     bool isExchanged, Rest rest);

  /// The orders of a large pattern are too many to try them all.
  unsigned stepsLeft = 2048;
};
} // namespace

bool Matcher::bind(Value &slot, Value value, Rest rest) {
  if (slot) {
    if (slot == value)
      return rest();
    std::optional<APInt> own = getLaneConstant(value),
                         first = getLaneConstant(slot);
    return own && first && APInt::isSameValue(*own, *first) && rest();
  }
  slot = value;
  bool holds = rest();
  slot = {};
  return holds;
}

bool Matcher::matchOperands(const Tree &pattern, Operation *op, unsigned index,
                            bool isExchanged, Rest rest) {
  if (index == pattern.operands.size())
    return rest();
  return match(
      pattern.operands[index],
      op->getOperand(index < 2 ? index ^ isExchanged : index),
      [&] { return matchOperands(pattern, op, index + 1, isExchanged, rest); });
}

bool Matcher::match(const Tree &pattern, Value value, Rest rest) {
  if (pattern.bits && (!isScalar(value.getType()) ||
                       getSizeInBits(value.getType()) != pattern.bits))
    return false;
  if (pattern.model && value.getType() != pattern.model.getType() &&
      value.getType() != eraseFloatKinds(pattern.model.getType()))
    return false;
  switch (pattern.kind) {
  case Tree::Variable:
    return bind(bindings.variables[pattern.slot], value, rest);
  case Tree::Constant: {
    Value constant = findConstant(value);
    return constant && bind(bindings.constants[pattern.slot], constant, rest);
  }
  case Tree::Integer:
  case Tree::Float:
  case Tree::Bits:
    return isLiteral(pattern, value) && rest();
  case Tree::Op:
    break;
  }
  GenericOp op = findOp(pattern, value);
  if (!op || !stepsLeft)
    return false;
  --stepsLeft;
  bindings.ops.push_back(op);
  bool holds = matchOperands(pattern, op, 0, /*isExchanged=*/false, rest) ||
               (commutes(op.getOpcode()) &&
                matchOperands(pattern, op, 0, /*isExchanged=*/true, rest));
  bindings.ops.pop_back();
  return holds;
}

bool gmir::match(const Tree &pattern, Value value,
                 function_ref<bool(const Bindings &)> accept) {
  Matcher matcher;
  return matcher.match(pattern, value,
                       [&] { return accept(matcher.bindings); });
}
