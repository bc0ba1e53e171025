//===- Emitter.cpp - Creates SPIR-V instructions --------------------------===//

#include "passes/spirv/convert/Emitter.h"
#include "passes/spirv/convert/Convert.h"

using namespace mlir;
using namespace mlir::gmir;
using spv::Emitter;

void Emitter::startFunction(spirv::FuncOp func) {
  entry = &func.front();
  constants.clear();
  setInsertionPointToEnd(entry);
}

Value Emitter::emit(StringRef name, Type type, ValueRange operands,
                    ArrayRef<NamedAttribute> attributes) {
  SmallString<32> opName = {"spirv.", name};
  auto registered = RegisteredOperationName::lookup(opName, getContext());
  if (!registered)
    return escape(name, type, operands);
  Operation *op = OpBuilder::create(OperationState(
      getLoc(), *registered, operands,
      type ? TypeRange(ArrayRef(type)) : TypeRange(), attributes));
  SmallVector<Value, 1> folded;
  if (!type || failed(tryFold(op, folded)) || folded.empty())
    return type ? op->getResult(0) : Value();
  op->erase();
  return folded.front();
}

spirv::LinkageAttributesAttr Emitter::getLinkage(StringRef name,
                                                 spirv::LinkageType type) {
  return getAttr<spirv::LinkageAttributesAttr>(
      getStringAttr(name), getAttr<spirv::LinkageTypeAttr>(type));
}

spirv::LinkageAttributesAttr Emitter::getLinkage(Operation *symbol,
                                                 bool isImported) {
  using spirv::LinkageType;
  constexpr StringLiteral extension = "SPV_KHR_linkonce_odr";
  require(spirv::Capability::Linkage);
  bool isShared = !isImported &&
                  symbol->hasAttr(GMIRDialect::linkOnceAttrName) &&
                  features.allows(extension);
  if (isShared)
    requireExtension(extension, "linkonce");
  return getLinkage(SymbolTable::getSymbolName(symbol),
                    isImported ? LinkageType::Import
                    : isShared ? LinkageType::LinkOnceODR
                               : LinkageType::Export);
}

Value Emitter::escape(StringRef name, Type type, ValueRange operands,
                      ArrayRef<uint32_t> literals) {
  std::string layout = name.str();
  for (uint32_t literal : literals)
    layout += " " + std::to_string(literal);
  return escapeAs(layout, type, operands);
}

Value Emitter::escapeAs(const Twine &layout, Type type, ValueRange operands) {
  std::string text = (rawPrefix + " " + layout).str();
  StringRef name = StringRef(text).split(' ').second.split(' ').first;
  spirv::LinkageAttributesAttr linkage =
      getLinkage(text, spirv::LinkageType::Import);
  FunctionType signature = getFunctionType(
      operands.getTypes(), type ? TypeRange(ArrayRef(type)) : TypeRange());

  spirv::FuncOp &placeholder = placeholders[{linkage, signature}];
  if (!placeholder) {
    auto builder = OpBuilder::atBlockBegin(module.getBody());
    placeholder = spirv::FuncOp::create(
        builder, module.getLoc(),
        (rawPrefix + "." + name + "." + Twine(placeholders.size())).str(),
        signature);
    placeholder.setLinkageAttributesAttr(linkage);
  }
  return emit("FunctionCall", type, operands,
              getNamedAttr("callee", SymbolRefAttr::get(placeholder)));
}

void Emitter::decorate(Value value, spirv::Decoration decoration,
                       ArrayRef<uint32_t> literals) {
  SmallVector<uint32_t, 2> all = {llvm::to_underlying(decoration)};
  llvm::append_range(all, literals);
  escape("Decorate", {}, value, all);
}

Value Emitter::constant(Type type, ArrayRef<APInt> lanes) {
  auto getLane = [&](const APInt &bits) -> Attribute {
    Type lane = getLaneType(type);
    if (isa<FloatType>(lane))
      return getFloatAttr(lane, APFloat(getFloatSemantics(lane), bits));
    return getIntegerAttr(lane, bits);
  };
  auto vector = dyn_cast<VectorType>(convertType(type));
  Attribute value =
      vector
          ? DenseElementsAttr::get(vector, llvm::map_to_vector(lanes, getLane))
          : getLane(lanes.front());
  Value &known = constants[value];
  if (!known) {
    auto builder = OpBuilder::atBlockBegin(entry);
    known = spirv::ConstantOp::create(builder, getLoc(), type, value);
  }
  return known;
}

Value Emitter::constant(Type type, int64_t number) {
  return constant(type, APInt(getLaneBits(type), number, /*isSigned=*/true,
                              /*implicitTrunc=*/true));
}
