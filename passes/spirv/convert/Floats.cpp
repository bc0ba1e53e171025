//===- Floats.cpp - Keeps LLVM's meaning of float ops ---------------------===//
//
// Each fast-math flag gives up only what it names, while Vulkan gives up
// everything that a module does not ask for.
//
//===----------------------------------------------------------------------===//

#include "passes/spirv/convert/Functions.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using spv::FunctionConverter;

void FunctionConverter::noteFloatNeeds(GenericOp op, bool rounds) {
  facts.needsSpecialValues |= !bitEnumContainsAll(
      op.getFlags(), Flags::nnan | Flags::ninf | Flags::nsz);
  facts.needsRounding |=
      rounds && !bitEnumContainsAll(op.getFlags(), Flags::reassoc | Flags::afn);
}

/// GLSL leaves a function undefined outside its domain.
Value FunctionConverter::extendDomain(GenericOp op, Value operand,
                                      Value result) {
  Type type = result.getType();
  const llvm::fltSemantics &format = getFloatSemantics(type);
  auto constant = [&](const APFloat &number) {
    return emitter.constant(type, number.bitcastToAPInt());
  };
  auto replaceIf = [&](StringRef compare, Value x, const APFloat &bound,
                       const APFloat &number) {
    Value holds =
        emitter.emit(compare, getBoolsLike(type), {x, constant(bound)});
    result = emitter.emit("Select", type, {holds, constant(number), result});
  };
  auto getSize = [&] { return emitter.emit("GL.FAbs", type, operand); };
  APFloat zero = APFloat::getZero(format), nan = APFloat::getQNaN(format);
  Opcode opcode = op.getOpcode();
  bool isLogarithm = opcode == FLog || opcode == FLog2;
  if (isLogarithm && !has(op.getFlags(), Flags::ninf))
    replaceIf("FOrdEqual", operand, zero,
              APFloat::getInf(format, /*Negative=*/true));
  if (has(op.getFlags(), Flags::nnan))
    return result;
  if (isLogarithm || opcode == FSqrt)
    replaceIf("FUnordLessThan", operand, zero, nan);
  else if (opcode == FASin || opcode == FACos)
    replaceIf("FUnordGreaterThan", getSize(), APFloat::getOne(format), nan);
  else if (llvm::is_contained({FSin, FCos, FTan}, opcode))
    replaceIf("FUnordEqual", getSize(), APFloat::getInf(format), nan);
  return result;
}

Value FunctionConverter::emitFloatOp(GenericOp op, StringRef name,
                                     ArrayRef<Value> operands) {
  Opcode opcode = op.getOpcode();
  bool isSumOrProduct = llvm::is_contained({FAdd, FSub, FMul}, opcode);
  bool isExact = llvm::is_contained({FNeg, FAbs, FCopySign, FMinNum, FMaxNum,
                                     FFloor, FCeil, FTrunc, FRoundEven, FRound},
                                    opcode);
  noteFloatNeeds(op, /*rounds=*/!isExact);
  facts.forbidsContraction |=
      isSumOrProduct && !has(op.getFlags(), Flags::contract);
  if (!features.isShader)
    return emitter.emit(name, getResultType(op), operands);

  // Without the decoration, a driver may both fuse and reassociate.
  bool isPrecise =
      !bitEnumContainsAll(op.getFlags(), Flags::contract | Flags::reassoc);
  SmallVector<NamedAttribute, 1> decorations;
  if (isPrecise && (isSumOrProduct || opcode == FDiv))
    decorations.emplace_back("no_contraction", emitter.getUnitAttr());
  Value result = emitter.emit(name, getResultType(op), operands, decorations);
  if (isPrecise && opcode == FMA)
    emitter.decorate(result, spirv::Decoration::NoContraction);
  return extendDomain(op, operands.front(), result);
}
