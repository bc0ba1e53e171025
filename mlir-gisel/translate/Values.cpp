//===- Values.cpp - Translates operands and constants ---------------------===//

#include "mlir-gisel/translate/InstructionTranslator.h"

using namespace mlir;
using namespace mlir::gmir;

Value InstructionTranslator::refuse(const Twine &what, Type type) {
  if (!std::exchange(hasFailed, true))
    builder.emitError("in function '" + function.getName() + "': " + what +
                      " is not supported");
  return type ? create(Opcode::ImplicitDef, type, {}) : Value();
}

static bool carriesData(llvm::Type *type) {
  return !type->isVoidTy() && !type->isLabelTy() && !type->isTokenTy() &&
         !type->isMetadataTy();
}

LogicalResult InstructionTranslator::begin(llvm::Instruction &instruction) {
  builder.setLoc(types.sources.locate(instruction));
  auto isRefused = [this](llvm::Value *value) {
    return carriesData(value->getType()) && !getType(value->getType());
  };
  return failure(isRefused(&instruction) ||
                 llvm::any_of(instruction.operand_values(), isRefused));
}

Type InstructionTranslator::getResultType(llvm::Instruction &instruction) {
  llvm::Type *type = instruction.getType();
  return carriesData(type) ? getType(type) : Type();
}

GenericOp InstructionTranslator::createOp(Opcode opcode, TypeRange results,
                                          ValueRange operands,
                                          Attribute payload, Flags flags) {
  GenericOp op = gmir::createOp(dialect, builder.getLoc(), opcode, results,
                                operands, payload, flags);
  builder.insert(op);
  return op;
}

Value InstructionTranslator::createPacked(Opcode opcode, Type type,
                                          ValueRange operands,
                                          Attribute payload, Flags flags) {
  GenericOp op = createOp(opcode, cast<StructType>(type).getMembers(), operands,
                          payload, flags);
  return create(Opcode::BuildAggregate, type, op->getResults());
}

Value InstructionTranslator::getInteger(Type type, const APInt &bits) {
  Attribute payload =
      builder.getIntegerAttr(builder.getIntegerType(bits.getBitWidth()), bits);
  return splat(create(Opcode::Constant, getLaneType(type), {}, payload), type);
}

Value InstructionTranslator::splat(Value value, Type like) {
  unsigned length = getVectorLength(like);
  if (!length || isVector(value.getType()))
    return value;
  return create(Opcode::BuildVector, withLaneType(like, value.getType()),
                SmallVector<Value>(length, value));
}

Value InstructionTranslator::shuffle(Value lhs, Value rhs, unsigned length,
                                     function_ref<unsigned(unsigned)> pick) {
  auto mask =
      llvm::to_vector_of<int32_t>(llvm::map_range(llvm::seq(length), pick));
  return create(Opcode::ShuffleVector,
                VectorType::get(length, getLaneType(lhs.getType())), {lhs, rhs},
                builder.getDenseI32ArrayAttr(mask));
}

Value InstructionTranslator::translateConstant(llvm::Constant *value) {
  Type type = getType(value->getType());
  if (isa<llvm::UndefValue>(value) || getSizeInBits(type) == 0)
    return create(Opcode::ImplicitDef, type, {});
  if (auto *expression = dyn_cast<llvm::ConstantExpr>(value)) {
    llvm::unique_value instruction(expression->getAsInstruction());
    for (llvm::Value *operand : expression->operand_values())
      if (!getType(operand->getType()))
        return refuse("this constant", type);
    return translate(cast<llvm::Instruction>(*instruction));
  }
  if (isAggregate(type) || isVector(type)) {
    SmallVector<Value> members;
    for (unsigned i = 0; llvm::Constant *member = value->getAggregateElement(i);
         ++i)
      members.push_back(get(member));
    return create(isVector(type) ? Opcode::BuildVector : Opcode::BuildAggregate,
                  type, members);
  }
  if (auto *integer = dyn_cast<llvm::ConstantInt>(value))
    return getInteger(type, integer->getValue());
  if (auto *number = dyn_cast<llvm::ConstantFP>(value))
    return create(Opcode::FConstant, type, {},
                  FloatAttr::get(type, number->getValue()));
  if (isa<llvm::ConstantPointerNull, llvm::ConstantTargetNone>(value))
    return getInteger(type, APInt::getZero(getSizeInBits(type)));
  if (auto *global = dyn_cast<llvm::GlobalValue>(value))
    return getAddress(*global, type);
  return refuse("the address of code", type);
}

Value InstructionTranslator::get(llvm::Value *value) {
  Value known = values.lookup(value);
  return known ? known : getConstant(cast<llvm::Constant>(value));
}

SmallVector<Value>
InstructionTranslator::get(llvm::iterator_range<llvm::Use *> operands) {
  return llvm::map_to_vector(operands,
                             [this](llvm::Value *value) { return get(value); });
}
