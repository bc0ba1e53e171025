//===- Arithmetic.cpp - Converts the ops that touch no memory -------------===//

#include "passes/legalize/BitKnowledge.h"
#include "passes/legalize/Target.h"
#include "passes/spirv/Selection.h"
#include "passes/spirv/convert/Functions.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using spv::FunctionConverter;

static SmallVector<int32_t> getPath(GenericOp op) {
  return SmallVector<int32_t>(
      cast<DenseI64ArrayAttr>(op.getPayload()).asArrayRef());
}

/// Where LLVM gives poison, which a program may discard or freeze, SPIR-V has
/// undefined behaviour or a value that nothing can freeze.
Value FunctionConverter::keepBelow(Value value, unsigned limit) {
  if (BitKnowledge().getUpperBound(value) < limit)
    return get(value);
  Type type = emitter.convertType(value.getType());
  return emitter.emit(selectInstruction(features,
                                        llvm::isPowerOf2_32(limit) ? And : UMin,
                                        getLaneType(type)),
                      type, {get(value), emitter.constant(type, limit - 1)});
}

Value FunctionConverter::convertMove(GenericOp op) {
  auto operand = [&](unsigned index) { return get(op->getOperand(index)); };
  switch (Opcode opcode = op.getOpcode()) {
  case Freeze:
    return operand(0);
  case BuildVector:
  case BuildAggregate:
    return emitter.emit("CompositeConstruct", getResultType(op),
                        get(op->getOperands()));
  case ExtractValue:
    return spirv::CompositeExtractOp::create(emitter, operand(0), getPath(op));
  case InsertValue:
    return spirv::CompositeInsertOp::create(emitter, operand(1), operand(0),
                                            getPath(op));
  case ExtractVectorElt:
  case InsertVectorElt: {
    std::optional<APInt> index = getConstantBits(op->getOperands().back());
    unsigned length = getNumLanes(op->getOperand(0).getType());
    if (!index) {
      SmallVector<Value> operands = get(op->getOperands());
      operands.back() = keepBelow(op->getOperands().back(), length);
      return emitter.emit(opcode == InsertVectorElt ? "VectorInsertDynamic"
                                                    : "VectorExtractDynamic",
                          getResultType(op), operands);
    }
    // Any lane will do for one that is out of range.
    auto lane = static_cast<int32_t>(index->getLimitedValue(length - 1));
    if (opcode == InsertVectorElt)
      return spirv::CompositeInsertOp::create(emitter, operand(1), operand(0),
                                              lane);
    return spirv::CompositeExtractOp::create(emitter, operand(0), lane);
  }
  case ShuffleVector: {
    // An undefined lane could not be frozen.
    auto mask =
        llvm::map_to_vector(cast<ShuffleVectorOp>(op).getMask(),
                            [](int32_t lane) { return std::max(lane, 0); });
    return spirv::VectorShuffleOp::create(emitter, getResultType(op),
                                          operand(0), operand(1),
                                          emitter.getI32ArrayAttr(mask));
  }
  case Select: {
    if (isa<HandleType>(op->getResult(0).getType()))
      return {};
    SmallVector<Value> operands = get(op->getOperands());
    Type type = getResultType(op);
    if (features.minorVersion < 4 && isVector(type) &&
        !isVector(operands[0].getType()))
      operands[0] =
          emitter.emit("CompositeConstruct", getBoolsLike(type),
                       SmallVector<Value>(getNumLanes(type), operands[0]));
    return emitter.emit("Select", type, operands);
  }
  default:
    return {};
  }
}

Value FunctionConverter::convertCast(GenericOp op) {
  static const llvm::SmallDenseMap<unsigned, StringRef> casts = {
      {Bitcast, "Bitcast"},        {Trunc, "UConvert"},
      {AnyExt, "UConvert"},        {ZExt, "UConvert"},
      {SExt, "SConvert"},          {PtrToInt, "ConvertPtrToU"},
      {IntToPtr, "ConvertUToPtr"}, {FPExt, "FConvert"},
      {FPTrunc, "FConvert"},       {UIToFP, "ConvertUToF"},
      {SIToFP, "ConvertSToF"},     {FPToUI, "ConvertFToU"},
      {FPToSI, "ConvertFToS"},     {AddrSpaceCast, ""},
      {FPToUISat, "ConvertFToU"},  {FPToSISat, "ConvertFToS"}};
  Opcode opcode = op.getOpcode();
  if (!casts.contains(opcode))
    return {};
  Value value = get(op->getOperand(0));
  Type type = getResultType(op);
  if (value.getType() == type)
    return value;
  // The dialect has no such casts of bfloat.
  if (getLaneType(type).isBF16() || getLaneType(value.getType()).isBF16())
    return emitter.escape(casts.at(opcode), type, value);
  if (isBoolLike(value.getType()))
    return emitter.emit("Select", type,
                        {value, emitter.constant(type, opcode == SExt ? -1 : 1),
                         emitter.constant(type, 0)});
  if (opcode != Bitcast && isa<FloatType>(getLaneType(type)))
    noteFloatNeeds(op, /*rounds=*/opcode != FPExt);
  if (opcode == FPToUISat || opcode == FPToSISat) {
    auto rounded = op->getOperand(0).getDefiningOp<FRoundEvenOp>();
    Value result = emitter.emit(casts.at(opcode), type,
                                rounded ? get(rounded.getValue()) : value);
    emitter.decorate(result, spirv::Decoration::SaturatedConversion);
    if (rounded)
      emitter.decorate(result, spirv::Decoration::FPRoundingMode,
                       llvm::to_underlying(spirv::FPRoundingMode::RTE));
    return result;
  }
  if (opcode != AddrSpaceCast)
    return emitter.emit(casts.at(opcode), type, value);

  unsigned from =
      cast<PointerType>(op->getOperand(0).getType()).getAddressSpace();
  unsigned to = cast<PointerType>(op->getResult(0).getType()).getAddressSpace();
  if (std::max(from, to) == Generic && std::min(from, to) != UniformConstant)
    return emitter.emit(to == Generic ? "PtrCastToGeneric" : "GenericCastToPtr",
                        type, value);
  return emitter.emit("ConvertUToPtr", type,
                      emitter.emit("ConvertPtrToU",
                                   emitter.getIntegerType(features.pointerBits),
                                   value));
}

Value FunctionConverter::convertCompare(GenericOp op) {
  // In the order of the predicates.
  static constexpr StringLiteral ofIntegers[] = {
      "IEqual",    "INotEqual",      "UGreaterThan", "UGreaterThanEqual",
      "ULessThan", "ULessThanEqual", "SGreaterThan", "SGreaterThanEqual",
      "SLessThan", "SLessThanEqual"};
  // By the low three bits of a predicate. The fourth accepts unordered floats.
  static constexpr StringLiteral ofFloats[] = {
      "",         "Equal",         "GreaterThan", "GreaterThanEqual",
      "LessThan", "LessThanEqual", "NotEqual",    ""};
  if (!isa<ICmpOp, FCmpOp>(op))
    return {};
  Type type = getResultType(op);
  SmallVector<Value> operands = get(op->getOperands());
  if (auto predicate = dyn_cast<IntPredicateAttr>(op.getPayload()))
    return emitter.emit(ofIntegers[llvm::to_underlying(predicate.getValue())],
                        type, operands);

  noteFloatNeeds(op, /*rounds=*/false);
  FloatPredicate predicate =
      cast<FloatPredicateAttr>(op.getPayload()).getValue();
  if (predicate == FloatPredicate::never || predicate == FloatPredicate::always)
    return emitter.constant(type, predicate == FloatPredicate::always);
  StringRef relation = ofFloats[llvm::to_underlying(predicate) % 8];
  bool acceptsNaN = predicate >= FloatPredicate::uno;
  if (!relation.empty())
    return emitter.emit(((acceptsNaN ? "FUnord" : "FOrd") + relation).str(),
                        type, operands);
  if (!features.isShader)
    return emitter.emit(acceptsNaN ? "Unordered" : "Ordered", type, operands);
  // Only kernels have Ordered and Unordered.
  Value hasNaN = emitter.emit("IsNan", type, operands[0]);
  if (operands[1] != operands[0])
    hasNaN = emitter.emit("LogicalOr", type,
                          {hasNaN, emitter.emit("IsNan", type, operands[1])});
  return acceptsNaN ? hasNaN : emitter.emit("LogicalNot", type, hasNaN);
}

Value FunctionConverter::convertArithmetic(GenericOp op) {
  Opcode opcode = op.getOpcode();
  Type type = getResultType(op);
  SmallVector<Value> operands = get(op->getOperands());
  if (opcode == Lanewise) {
    StringRef name = cast<StringAttr>(op.getPayload());
    const InstructionInfo *info = findInstruction(name);
    if (!info || !info->isCallable)
      return {};
    emitter.require(info->needs, name);
    if (name.starts_with("DPd") || name.starts_with("Fwidth"))
      facts.fragmentOp = op;
    return isa<FloatType>(getLaneType(type))
               ? emitFloatOp(op, name, operands)
               : emitter.emit(name, type, operands);
  }
  if (opcode == VecReduceAnd || opcode == VecReduceOr)
    return emitter.emit(opcode == VecReduceAnd ? "All" : "Any", type, operands);
  if (opcode == SExtInReg)
    return emitter.emit(
        "BitFieldSExtract", type,
        {operands[0], emitter.word(0),
         emitter.word(cast<IntegerAttr>(op.getPayload()).getInt())});

  StringRef name = selectInstruction(features, opcode, getLaneType(type));
  // GLSL finds -1 in a zero.
  if (name.empty() && opcode == Cttz)
    return emitter.emit("GL.UMin", type,
                        {emitter.emit("GL.FindILsb", type, operands),
                         emitter.constant(type, wordBits)});
  if (name.empty() && opcode == Ctlz)
    return emitter.emit("ISub", type,
                        {emitter.constant(type, wordBits - 1),
                         emitter.emit("GL.FindUMsb", type, operands)});
  if (name.empty())
    return {};
  if (opcode == BitReverse)
    emitter.require(findInstruction(name)->needs, name);

  if (isa<FloatType>(getLaneType(type)))
    return emitFloatOp(op, name, operands);
  if (llvm::is_contained({Shl, LShr, AShr}, opcode))
    operands[1] = keepBelow(op->getOperand(1), getLaneBits(type));
  return emitter.emit(name, type, operands);
}

/// For the instructions that give a low and a high part.
void FunctionConverter::convertExtended(GenericOp op) {
  Type type = getResultType(op);
  StringRef name = isa<UAddOOp>(op)   ? "IAddCarry"
                   : isa<USubOOp>(op) ? "ISubBorrow"
                   : isa<UMulHOp>(op) ? "UMulExtended"
                                      : "SMulExtended";
  Value pair = emitter.emit(name, spirv::StructType::get({type, type}),
                            get(op->getOperands()));
  Value high = spirv::CompositeExtractOp::create(emitter, pair, 1);
  if (op->getNumResults() == 1)
    return values.map(op->getResult(0), high);
  values.map(op->getResult(0),
             spirv::CompositeExtractOp::create(emitter, pair, 0).getResult());
  values.map(op->getResult(1), emitter.emit("INotEqual", getBoolsLike(type),
                                            {high, emitter.constant(type, 0)}));
}
