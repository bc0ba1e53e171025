//===- Values.cpp - Translates operands and constants ---------------------===//

#include "mlir-gisel/translate/FunctionTranslator.h"

using namespace mlir;
using namespace mlir::gmir;

GenericOp FunctionTranslator::createOp(Opcode opcode, TypeRange results,
                                       ValueRange operands, Attribute payload,
                                       Flags flags) {
  GenericOp op = gmir::createOp(dialect, builder.getLoc(), opcode, results,
                                operands, payload, flags);
  builder.insert(op);
  return op;
}

Value FunctionTranslator::createPacked(Opcode opcode, Type type,
                                       ValueRange operands, Attribute payload,
                                       Flags flags) {
  GenericOp op = createOp(opcode, cast<StructType>(type).getMembers(), operands,
                          payload, flags);
  return create(Opcode::BuildAggregate, type, op->getResults());
}

Value FunctionTranslator::getInteger(Type type, const APInt &bits) {
  Attribute payload =
      builder.getIntegerAttr(builder.getIntegerType(bits.getBitWidth()), bits);
  return splat(create(Opcode::Constant, getLaneType(type), {}, payload), type);
}

Value FunctionTranslator::splat(Value value, Type like) {
  unsigned length = getVectorLength(like);
  if (!length || isVector(value.getType()))
    return value;
  return create(Opcode::BuildVector, withLaneType(like, value.getType()),
                SmallVector<Value>(length, value));
}

Value FunctionTranslator::shuffle(Value lhs, Value rhs, unsigned length,
                                  function_ref<unsigned(unsigned)> pick) {
  auto mask =
      llvm::to_vector_of<int32_t>(llvm::map_range(llvm::seq(length), pick));
  return create(Opcode::ShuffleVector,
                VectorType::get(length, getLaneType(lhs.getType())), {lhs, rhs},
                builder.getDenseI32ArrayAttr(mask));
}

Value FunctionTranslator::translateConstant(llvm::Constant *value) {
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
  if (isa<llvm::ConstantPointerNull>(value))
    return getInteger(type, APInt::getZero(getSizeInBits(type)));
  if (auto *alias = dyn_cast<llvm::GlobalAlias>(value))
    return get(alias->getAliasee());
  auto *variable = dyn_cast<llvm::GlobalVariable>(value);
  if (!variable)
    return refuse("the address of code", type);
  hasFailed |= !symbols.getGlobal(*variable);
  return create(
      Opcode::AddressOf, type, {},
      FlatSymbolRefAttr::get(builder.getContext(), variable->getName()));
}

Value FunctionTranslator::get(llvm::Value *value) {
  if (Value known = values.lookup(value))
    return known;
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(endOfConstants);
  Value own = translateConstant(cast<llvm::Constant>(value));
  return values[value] = own;
}

SmallVector<Value>
FunctionTranslator::get(llvm::iterator_range<llvm::Use *> operands) {
  return llvm::map_to_vector(operands,
                             [this](llvm::Value *value) { return get(value); });
}
