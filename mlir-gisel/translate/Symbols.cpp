//===- Symbols.cpp - Translates globals and signatures --------------------===//

#include "mlir-gisel/translate/Symbols.h"
#include "dialects/gmir/Storage.h"
#include "mlir-gisel/translate/Translate.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace mlir;
using namespace mlir::gmir;

DictionaryAttr
SymbolTranslator::translateAttributes(llvm::AttributeSet attributes) {
  NamedAttrList list;
  if (llvm::Type *type = attributes.getByValType())
    list.set(GMIRDialect::byValAttrName,
             getObject(type, attributes.getAlignment().value_or(
                                 layout.getABITypeAlign(type))));
  if (attributes.hasAttribute(llvm::Attribute::SExt))
    list.set(GMIRDialect::signExtAttrName, UnitAttr::get(context));
  if (attributes.hasAttribute(llvm::Attribute::ZExt))
    list.set(GMIRDialect::zeroExtAttrName, UnitAttr::get(context));
  return list.getDictionary(context);
}

static DenseI32ArrayAttr readNumbers(MLIRContext *context,
                                     const llvm::MDNode *node) {
  SmallVector<int32_t, 3> numbers;
  if (node)
    for (const llvm::MDOperand &operand : node->operands())
      if (auto *number =
              llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(operand))
        numbers.push_back(
            static_cast<int32_t>(number->getLimitedValue(INT32_MAX)));
  return DenseI32ArrayAttr::get(context, numbers);
}

/// The three numbers in `node`; null if it holds anything else.
static DenseI32ArrayAttr readTriple(MLIRContext *context,
                                    const llvm::MDNode *node) {
  DenseI32ArrayAttr numbers = readNumbers(context, node);
  return numbers.size() == 3 ? numbers : nullptr;
}

static StringAttr getVisibility(MLIRContext *context,
                                const llvm::GlobalValue &value) {
  return value.hasLocalLinkage() || value.isDeclarationForLinker()
             ? StringAttr::get(context, "private")
             : nullptr;
}

/// An array of numbers for each node of this name that `global` has; or null.
static ArrayAttr readLists(MLIRContext *context,
                           const llvm::GlobalObject &global, StringRef name) {
  SmallVector<llvm::MDNode *> nodes;
  global.getMetadata(name, nodes);
  SmallVector<Attribute> lists;
  for (llvm::MDNode *node : nodes)
    if (DenseI32ArrayAttr numbers = readNumbers(context, node);
        !numbers.empty())
      lists.push_back(numbers);
  return lists.empty() ? nullptr : ArrayAttr::get(context, lists);
}

static void markLinkOnce(const llvm::GlobalValue &value, Operation *symbol) {
  if (!value.isDeclaration() &&
      (value.hasLinkOnceLinkage() || value.hasWeakODRLinkage()))
    symbol->setAttr(GMIRDialect::linkOnceAttrName,
                    UnitAttr::get(symbol->getContext()));
}

FuncOp SymbolTranslator::declare(StringRef name, llvm::FunctionType *type,
                                 llvm::AttributeList attributes, Location loc) {
  SmallVector<Type> arguments, results;
  SmallVector<DictionaryAttr> ofArguments;
  for (auto [index, parameter] : llvm::enumerate(type->params())) {
    if (!arguments.emplace_back(translateType(parameter, loc)))
      return {};
    ofArguments.push_back(translateAttributes(attributes.getParamAttrs(index)));
  }
  if (llvm::Type *result = type->getReturnType();
      !result->isVoidTy() && !results.emplace_back(translateType(result, loc)))
    return {};

  auto builder = OpBuilder::atBlockEnd(module.getBody());
  auto func = FuncOp::create(builder, loc, name,
                             builder.getFunctionType(arguments, results),
                             /*sym_visibility=*/{}, /*arg_attrs=*/{},
                             /*res_attrs=*/{}, /*target=*/{}, /*modes=*/{});
  func.setAllArgAttrs(ofArguments);
  if (!results.empty())
    func.setResultAttrs(0, translateAttributes(attributes.getRetAttrs()));
  return func;
}

FuncOp SymbolTranslator::declareIndirect(const llvm::CallInst &call,
                                         Location loc) {
  SmallVector<llvm::Type *> parameters = {call.getCalledOperand()->getType()};
  SmallVector<llvm::AttributeSet> attributes(1);
  for (const llvm::Use &argument : call.args()) {
    parameters.push_back(argument->getType());
    attributes.push_back(call.getParamAttributes(argument.getOperandNo()));
  }
  // LLVM keeps this prefix for intrinsics, so no symbol has it.
  FuncOp func = declare(
      "llvm.indirect." + std::to_string(numIndirectCalls++),
      llvm::FunctionType::get(call.getType(), parameters, /*isVarArg=*/false),
      llvm::AttributeList::get(call.getContext(), {}, call.getRetAttributes(),
                               attributes),
      loc);
  if (func) {
    func.setPrivate();
    func->setAttr(GMIRDialect::indirectAttrName, UnitAttr::get(context));
  }
  return func;
}

FuncOp SymbolTranslator::getFunction(const llvm::Function &function) {
  if (Operation *known = symbols.lookup(&function))
    return cast<FuncOp>(known);
  FuncOp func = declare(function.getName(), function.getFunctionType(),
                        function.getAttributes(), sources.locate(function));
  if (!func)
    return {};
  Builder builder(context);
  func.setSymVisibilityAttr(getVisibility(context, function));
  markLinkOnce(function, func);
  if (llvm::Attribute stage =
          function.getFnAttribute(GMIRDialect::stageAttrName);
      stage.isValid())
    func->setAttr(GMIRDialect::stageAttrName,
                  builder.getStringAttr(stage.getValueAsString()));
  if (function.hasKernelCallingConv())
    func->setAttr(GMIRDialect::kernelAttrName, builder.getUnitAttr());
  if (function.hasFnAttribute(llvm::Attribute::NoInline))
    func->setAttr(GMIRDialect::noInlineAttrName, builder.getUnitAttr());
  if (DenseI32ArrayAttr sizes =
          readTriple(context, function.getMetadata("reqd_work_group_size")))
    func->setAttr(GMIRDialect::workgroupSizeAttrName, sizes);
  if (ArrayAttr modes =
          readLists(context, function, GMIRDialect::executionModesAttrName))
    func->setAttr(GMIRDialect::executionModesAttrName, modes);
  symbols[&function] = func;
  return func;
}

LogicalResult SymbolTranslator::writeAddress(const llvm::Constant *value,
                                             uint64_t place,
                                             Contents &contents) {
  const llvm::Value *pointer = value;
  if (const auto *number = dyn_cast<llvm::PtrToIntOperator>(value))
    pointer = number->getPointerOperand();
  if (!pointer->getType()->isPointerTy())
    return failure();
  APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
  const llvm::Value *base = pointer->stripAndAccumulateConstantOffsets(
      layout, offset, /*AllowNonInbounds=*/true);
  if (isa<llvm::ConstantPointerNull>(base))
    return write(llvm::ConstantInt::get(value->getContext(), offset), place,
                 contents);
  if (const auto *cast = dyn_cast<llvm::ConstantExpr>(base);
      cast && cast->getOpcode() == llvm::Instruction::IntToPtr &&
      offset.isZero() &&
      layout.getTypeSizeInBits(cast->getOperand(0)->getType()) <=
          layout.getTypeSizeInBits(value->getType()))
    return write(cast->getOperand(0), place, contents);
  // The number of a pointer depends on its address space.
  if (!isa<llvm::GlobalVariable, llvm::Function>(base) ||
      (pointer != value && pointer->getType() != base->getType()))
    return failure();
  referenced.push_back(cast<llvm::GlobalObject>(base));
  contents.addresses.push_back(AddressAttr::get(
      context, place, getStoredType(value->getType()),
      FlatSymbolRefAttr::get(context, base->getName()), offset.getSExtValue()));
  return success();
}

LogicalResult SymbolTranslator::write(const llvm::Constant *value,
                                      uint64_t offset, Contents &contents) {
  llvm::Type *type = value->getType();
  if (value->isNullValue() || isa<llvm::UndefValue>(value))
    return success();
  if (type->isAggregateType()) {
    auto *structure = dyn_cast<llvm::StructType>(type);
    for (unsigned i = 0;
         const llvm::Constant *member = value->getAggregateElement(i); ++i) {
      uint64_t own =
          structure ? layout.getStructLayout(structure)->getElementOffset(i)
                    : i * layout.getTypeAllocSize(member->getType());
      if (failed(write(member, offset + own, contents)))
        return failure();
    }
    return success();
  }

  if (isa<llvm::ConstantExpr, llvm::GlobalValue>(value))
    return writeAddress(value, offset, contents);

  APInt bits(layout.getTypeStoreSizeInBits(type), 0);
  auto *vector = dyn_cast<llvm::FixedVectorType>(type);
  for (unsigned i = 0; i < (vector ? vector->getNumElements() : 1); ++i) {
    const llvm::Constant *lane = vector ? value->getAggregateElement(i) : value;
    if (const auto *integer = dyn_cast_if_present<llvm::ConstantInt>(lane))
      bits.insertBits(integer->getValue(), i * type->getScalarSizeInBits());
    else if (const auto *number = dyn_cast_if_present<llvm::ConstantFP>(lane))
      bits.insertBits(number->getValue().bitcastToAPInt(),
                      i * type->getScalarSizeInBits());
    else if (!isa_and_present<llvm::UndefValue, llvm::ConstantPointerNull>(
                 lane) &&
             (!lane || !lane->getType()->isPointerTy() ||
              failed(writeAddress(
                  lane, offset + i * layout.getTypeStoreSize(lane->getType()),
                  contents))))
      return failure();
  }
  if (bits.isZero())
    return success();
  contents.bytes.resize(offset);
  for (unsigned at = 0; at < bits.getActiveBits(); at += 8)
    contents.bytes.push_back(
        static_cast<int8_t>(bits.extractBitsAsZExtValue(8, at)));
  return success();
}

GlobalOp SymbolTranslator::define(const llvm::GlobalVariable &variable) {
  if (Operation *known = symbols.lookup(&variable))
    return cast<GlobalOp>(known);
  Location loc = sources.locate(variable);
  DenseI8ArrayAttr initial;
  Contents contents;
  if (variable.hasInitializer() &&
      !isa<llvm::UndefValue>(variable.getInitializer())) {
    constexpr uint64_t maxInitialBytes = uint64_t{1} << 28;
    if (!variable.getInitializer()->isNullValue() &&
        getStoredBytes(getStoredType(variable.getValueType())) >
            maxInitialBytes) {
      emitError(loc, "the initial value of '" + variable.getName() +
                         "' has more than " + Twine(maxInitialBytes) +
                         " bytes");
      return {};
    }
    if (failed(write(variable.getInitializer(), 0, contents))) {
      emitError(loc, "the initial value of '" + variable.getName() +
                         "' computes on an address, which is not supported");
      return {};
    }
    initial = DenseI8ArrayAttr::get(context, contents.bytes);
  }
  llvm::Type *type = variable.getValueType();
  llvm::Align align = variable.getAlign().value_or(
      type->isSized() ? layout.getPrefTypeAlign(type) : llvm::Align());
  auto builder = OpBuilder::atBlockBegin(module.getBody());
  auto global = GlobalOp::create(
      builder, loc, variable.getName(), getVisibility(context, variable),
      getObject(type, align), variable.getAddressSpace(), variable.isConstant(),
      variable.isDeclaration(), initial,
      readTriple(context, variable.getMetadata(bindingMetadata)));
  if (variable.hasMetadata(GMIRDialect::aliasedAttrName))
    global->setAttr(GMIRDialect::aliasedAttrName, builder.getUnitAttr());
  if (!contents.addresses.empty())
    global->setAttr(GMIRDialect::addressesAttrName,
                    builder.getArrayAttr(contents.addresses));
  if (ArrayAttr decorations =
          readLists(context, variable, GMIRDialect::decorationsAttrName))
    global->setAttr(GMIRDialect::decorationsAttrName, decorations);
  markLinkOnce(variable, global);
  symbols[&variable] = global;
  return global;
}

GlobalOp SymbolTranslator::getGlobal(const llvm::GlobalVariable &variable) {
  GlobalOp global = define(variable);
  while (global && !referenced.empty()) {
    const llvm::GlobalObject *other = referenced.pop_back_val();
    if (const auto *function = dyn_cast<llvm::Function>(other);
        function ? !getFunction(*function)
                 : !define(*cast<llvm::GlobalVariable>(other)))
      return {};
  }
  return global;
}
