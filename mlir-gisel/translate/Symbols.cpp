//===- Symbols.cpp - Translates globals and signatures --------------------===//

#include "mlir-gisel/translate/Symbols.h"
#include "dialects/gmir/Storage.h"
#include "mlir-gisel/translate/Translate.h"
#include "llvm/IR/Constants.h"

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

FuncOp SymbolTranslator::getFunction(const llvm::Function &function) {
  if (Operation *known = symbols.lookup(&function))
    return cast<FuncOp>(known);
  Location loc = sources.locate(function);
  SmallVector<Type> arguments, results;
  SmallVector<DictionaryAttr> ofArguments;
  for (const llvm::Argument &argument : function.args()) {
    if (!arguments.emplace_back(translateType(argument.getType(), loc)))
      return {};
    ofArguments.push_back(translateAttributes(argument.getAttributes()));
  }
  if (llvm::Type *type = function.getReturnType();
      !type->isVoidTy() && !results.emplace_back(translateType(type, loc)))
    return {};

  auto builder = OpBuilder::atBlockEnd(module.getBody());
  auto func = FuncOp::create(builder, loc, function.getName(),
                             builder.getFunctionType(arguments, results),
                             getVisibility(context, function), /*arg_attrs=*/{},
                             /*res_attrs=*/{}, /*target=*/{}, /*modes=*/{});
  func.setAllArgAttrs(ofArguments);
  if (!results.empty())
    func.setResultAttrs(
        0, translateAttributes(function.getAttributes().getRetAttrs()));
  if (function.hasKernelCallingConv())
    func->setAttr(GMIRDialect::kernelAttrName, builder.getUnitAttr());
  if (function.hasFnAttribute(llvm::Attribute::NoInline))
    func->setAttr(GMIRDialect::noInlineAttrName, builder.getUnitAttr());
  if (DenseI32ArrayAttr sizes =
          readTriple(context, function.getMetadata("reqd_work_group_size")))
    func->setAttr(GMIRDialect::workgroupSizeAttrName, sizes);
  SmallVector<llvm::MDNode *> nodes;
  function.getMetadata(GMIRDialect::executionModesAttrName, nodes);
  SmallVector<Attribute> modes;
  for (llvm::MDNode *node : nodes)
    if (DenseI32ArrayAttr numbers = readNumbers(context, node);
        !numbers.empty())
      modes.push_back(numbers);
  if (!modes.empty())
    func->setAttr(GMIRDialect::executionModesAttrName,
                  builder.getArrayAttr(modes));
  symbols[&function] = func;
  return func;
}

LogicalResult
SymbolTranslator::writeBytes(const llvm::Constant *value, uint64_t offset,
                             SmallVectorImpl<int8_t> &bytes) const {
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
      if (failed(writeBytes(member, offset + own, bytes)))
        return failure();
    }
    return success();
  }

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
                 lane))
      return failure();
  }
  bytes.resize(offset);
  for (unsigned at = 0; at < bits.getActiveBits(); at += 8)
    bytes.push_back(static_cast<int8_t>(bits.extractBitsAsZExtValue(8, at)));
  return success();
}

GlobalOp SymbolTranslator::getGlobal(const llvm::GlobalVariable &variable) {
  if (Operation *known = symbols.lookup(&variable))
    return cast<GlobalOp>(known);
  Location loc = sources.locate(variable);
  DenseI8ArrayAttr initial;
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
    SmallVector<int8_t> bytes;
    if (failed(writeBytes(variable.getInitializer(), 0, bytes))) {
      emitError(loc, "the initial value of '" + variable.getName() +
                         "' holds an address, which is not supported");
      return {};
    }
    initial = DenseI8ArrayAttr::get(context, bytes);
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
  symbols[&variable] = global;
  return global;
}
