//===- ControlOps.cpp - Functions, calls and terminators ------------------===//

#include "dialects/gmir/OpSupport.h"
#include "mlir/Interfaces/FunctionImplementation.h"

using namespace mlir;
using namespace mlir::gmir;

ParseResult FuncOp::parse(OpAsmParser &parser, OperationState &result) {
  auto buildType = [](Builder &builder, ArrayRef<Type> arguments,
                      ArrayRef<Type> results,
                      function_interface_impl::VariadicFlag, std::string &) {
    return builder.getFunctionType(arguments, results);
  };
  return function_interface_impl::parseFunctionOp(
      parser, result, /*allowVariadic=*/false,
      getFunctionTypeAttrName(result.name), buildType,
      getArgAttrsAttrName(result.name), getResAttrsAttrName(result.name));
}

void FuncOp::print(OpAsmPrinter &printer) {
  function_interface_impl::printFunctionOp(
      printer, *this, /*isVariadic=*/false, getFunctionTypeAttrName(),
      getArgAttrsAttrName(), getResAttrsAttrName());
}

LogicalResult FuncOp::verify() {
  for (Type type :
       llvm::concat<const Type>(getArgumentTypes(), getResultTypes()))
    if (!isData(type))
      return emitOpError("cannot take or return ") << type;
  if (std::optional<StringRef> modes = getModes())
    if (!symbolizeFloatModes(*modes))
      return emitOpError("has unknown float modes '") << *modes << "'";
  return success();
}

TargetAttr FuncOp::lookupTarget() {
  TargetAttr target = getTargetAttr();
  for (Operation *op = (*this)->getParentOp(); op && !target;
       op = op->getParentOp())
    target = op->getAttrOfType<TargetAttr>(GMIRDialect::targetAttrName);
  return target;
}

FloatModes FuncOp::getFloatModes() {
  return symbolizeFloatModes(getModes().value_or("none"))
      .value_or(FloatModes::none);
}

LogicalResult CallOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto callee = symbols.lookupNearestSymbolFrom<FuncOp>(*this, getCalleeAttr());
  if (!callee)
    return emitOpError("calls ")
           << getCalleeAttr() << ", which is no gmir.func";
  if (!llvm::equal(getOperandTypes(), callee.getArgumentTypes()) ||
      !llvm::equal(getResultTypes(), callee.getResultTypes()))
    return emitOpError("does not match the callee's type ")
           << callee.getFunctionType();
  return success();
}

LogicalResult ReturnOp::verify() {
  if (!llvm::equal(getOperandTypes(), getParentOp().getResultTypes()))
    return emitOpError("does not match the function's result types");
  return success();
}

SuccessorOperands BrOp::getSuccessorOperands(unsigned) {
  return SuccessorOperands(getArgumentsMutable());
}

SuccessorOperands BrCondOp::getSuccessorOperands(unsigned index) {
  return SuccessorOperands(index == 0 ? getTrueArgumentsMutable()
                                      : getFalseArgumentsMutable());
}

SuccessorOperands TerminatorOp::getSuccessorOperands(unsigned index) {
  if (index >= getArgumentCounts().size()) // Before verification.
    return SuccessorOperands(MutableOperandRange(*this, 0, 0));
  return SuccessorOperands(getArgumentsMutable()[index]);
}

LogicalResult TerminatorOp::verify() {
  if (getArgumentCounts().size() != getDests().size())
    return emitOpError("needs one list of arguments for each successor");
  size_t results = 0, uses = 0;
  for (auto instr : getInstrs().getAsRange<InstrAttr>()) {
    if (!instr.getName())
      return emitOpError("needs a name for each instruction");
    results += instr.getNumResults();
    uses += instr.getNumUses();
    for (OperandAttr operand : instr.getOperands())
      if (operand.getKind() == OperandKind::block &&
          static_cast<size_t>(operand.getNumber()) >= getDests().size())
        return emitOpError("has no successor ") << operand.getNumber();
  }
  if (results != getNumResults() || uses != getUses().size())
    return emitOpError("has other values than its instructions list");
  return success();
}

LogicalResult TerminatorResultOp::verify() {
  auto last = dyn_cast<TerminatorOp>((*this)->getBlock()->back());
  if (!last || getNumber() >= last.getNumResults() ||
      last.getResult(getNumber()).getType() != getType())
    return emitOpError("matches no result of the block's terminator");
  for (OpOperand &use : getResult().getUses())
    if (use.getOwner() != last ||
        use.getOperandNumber() < last.getUses().size())
      return emitOpError("can only be passed to a successor of its block");
  return success();
}
