//===- PatternSampler.cpp - Random programs that fit a pattern ------------===//

#include "mlir-gisel/check/PatternSampler.h"
#include "mlir-gisel/check/Accuracy.h"
#include "mlir/IR/Verifier.h"
#include "passes/legalize/Target.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using patterns::Tree;

PatternSampler::PatternSampler(MLIRContext *context, uint64_t seed)
    : context(context), random(seed) {}

Value PatternSampler::create(Opcode opcode, TypeRange results,
                             ValueRange operands, Attribute payload,
                             Flags flags, unsigned result) {
  GenericOp op = createOp(*context->getLoadedDialect<GMIRDialect>(),
                          UnknownLoc::get(context), opcode, results, operands,
                          payload, flags);
  block->push_back(op);
  return op->getResult(result);
}

Value PatternSampler::createConstant(Type type, const APInt &bits) {
  if (unsigned length = getVectorLength(type))
    return create(
        BuildVector, type,
        SmallVector<Value>(length, createConstant(getLaneType(type), bits)));
  return create(Constant, type, {},
                IntegerAttr::get(getInt(bits.getBitWidth()), bits));
}

/// Conditions often relate a constant to the width, or to another constant.
APInt PatternSampler::pickConstant(Type type, bool isFloat) {
  unsigned bits = getLaneBits(type);
  if (isFloat && isFloatLike(type) && pick(2))
    return encodeFloat(APFloat(pick({1.0, -1.0, 2.0, 0.25, 3.0, 0x1p10})),
                       getLaneType(type), FloatModes::none);
  uint64_t earlier = numbers.empty() ? 0 : numbers[pick(numbers.size())];
  uint64_t place = pick(bits), length = 1 + pick(bits);
  APInt mask = APInt::getLowBitsSet(bits, length);
  auto plain = [&](uint64_t number) {
    return APInt(bits, number, /*isSigned=*/false, /*implicitTrunc=*/true);
  };
  APInt chosen =
      pick({plain(pick(4)), plain(pick(width)), plain(8 * uint64_t{pick(5)}),
            plain(width - 1), plain(width / 2), plain(earlier),
            plain(width - earlier), mask, mask.shl(place), plain(1).shl(place),
            -plain(1).shl(place), plain(pick({0xffU, 0xffffffU})),
            pickLane(getInt(bits), /*isFloat=*/false, random)});
  numbers.push_back(chosen.getLimitedValue());
  return chosen;
}

Value PatternSampler::createVariable(Type type, bool isFloat, unsigned depth) {
  unsigned bits = getLaneBits(type);
  if (!depth || !isa<IntegerType>(type) || bits == 1 || pick(3) == 0)
    return block->addArgument(type, UnknownLoc::get(context));
  auto inner = [&](Type own) {
    return createVariable(own, isFloat, depth - 1);
  };
  Type narrow = getInt(pick({bits / 2, bits / 2, 1 + pick(bits - 1)}));
  if (isFloat && isFloatLike(type))
    return pick(2) ? create(UIToFP, type, createVariable(type, false, 0))
                   : create(FCanonicalize, type, inner(type));
  switch (Opcode opcode = pick({ZExt, ZExt, SExt, SExt, And, Or, Shl, LShr,
                                SExtInReg, Add, Repack})) {
  case ZExt:
  case SExt:
    return create(opcode, type,
                  pick(4) ? inner(narrow) : create(Trunc, narrow, inner(type)));
  case SExtInReg:
    return create(opcode, type, inner(type),
                  IntegerAttr::get(getInt(64), getLaneBits(narrow)));
  case Shl:
  case LShr:
    return create(
        opcode, type,
        {inner(type),
         createConstant(type,
                        APInt(bits, pickConstant(type, false).urem(bits)))});
  case Add:
    return create(
        opcode, type,
        {inner(type), block->addArgument(type, UnknownLoc::get(context))});
  case Repack: {
    // One byte, at the place of another.
    Value byte = create(
        And, type,
        {inner(type),
         createConstant(type, APInt::getLowBitsSet(bits, std::min(bits, 8U)))});
    return create(Shl, type,
                  {byte, createConstant(
                             type, APInt(bits, 8 * uint64_t{pick(4)} % bits))});
  }
  default:
    return create(
        opcode, type,
        {inner(type), createConstant(type, pickConstant(type, false))});
  }
}

Type PatternSampler::pickResultType(Opcode opcode) {
  if (opcode == InsertVectorElt)
    return VectorType::get(pick({3, 7}), getInt(width));
  if (opcode == PtrAdd)
    return width == 64 ? PointerType::get(context, 1, 64)
                       : PointerType::get(context, 3, 32);
  if (opcode == ICmp || opcode == FCmp ||
      (pick(4) == 0 &&
       llvm::is_contained({Add, And, Or, Xor, Select, Freeze}, opcode)))
    return getInt(1);
  unsigned bits = opcode == Trunc || opcode == UnmergeValues
                      ? pick({width / 2, width / 2, width / 4})
                      : width;
  return pick(8) ? getInt(bits) : Type(VectorType::get(2, getInt(bits)));
}

Type PatternSampler::pickOperandType(Opcode opcode, unsigned operand,
                                     Type result, Type first) {
  unsigned bits = getLaneBits(result);
  auto withBits = [&](unsigned own) {
    return withLaneBits(result, std::max(own, 1U));
  };
  switch (opcode) {
  case ZExt:
  case SExt:
  case AnyExt:
    return withBits(pick({bits / 2, bits / 2, bits / 4, 1U}));
  case FPExt:
  case MergeValues:
    return withBits(bits / 2);
  case Trunc:
    return withBits(bits * pick({2, 2, 4}));
  case FPTrunc:
  case UnmergeValues:
    return withBits(2 * bits);
  case ICmp:
  case FCmp:
    return first ? first : withBits(width);
  case UIToFP:
  case SIToFP:
    return withBits(pick({32, 64}));
  case Select:
    return operand ? result : getBoolsLike(result);
  case UAddE:
  case USubE:
    return operand < 2 ? result : getBoolsLike(result);
  case IntToPtr:
    return withBits(bits);
  case InsertVectorElt:
    return operand == 2 ? getInt(wordBits)
           : operand    ? getLaneType(result)
                        : result;
  case PtrAdd:
    return operand ? withBits(bits) : result;
  case Shl:
  case LShr:
  case AShr:
    return operand && pick(2) ? withBits(wordBits) : result;
  case ExtractVectorElt:
    return operand ? getInt(wordBits)
                   : Type(VectorType::get(pick({3, 13}), getLaneType(result)));
  case FPowI:
    return operand ? getInt(wordBits) : result;
  case Load:
  case ZExtLoad:
    return PointerType::get(context, 1, 64);
  default:
    return result;
  }
}

Attribute PatternSampler::pickPayload(const Tree &pattern, Opcode opcode,
                                      Type result) {
  unsigned bits = getLaneBits(result);
  switch (opcode) {
  case ICmp:
    return IntPredicateAttr::get(
        context,
        static_cast<IntPredicate>(pick(getMaxEnumValForIntPredicate() + 1)));
  case FCmp:
    return FloatPredicateAttr::get(
        context, static_cast<FloatPredicate>(
                     pick(getMaxEnumValForFloatPredicate() + 1)));
  case SExtInReg: {
    unsigned kept = pick({bits / 2, 8U, 1 + pick(bits)});
    numbers.push_back(kept);
    return IntegerAttr::get(getInt(64), kept);
  }
  case Load:
  case ZExtLoad:
    return MemoryAttr::get(
        context, MemoryFlags::load,
        isVector(result) || (opcode == Load && pick(2)) ? result
                                                        : getInt(pick({8, 16})),
        2, Ordering::not_atomic, Ordering::not_atomic, -1, 0);
  case Instr:
  case Intrinsic:
    return withFlags(getPlainInstr(context, Traits::pure, pattern.name,
                                   opcode == Instr ? 2 : 1,
                                   pattern.operands.size()),
                     pickFlags(FAdd));
  default:
    return {};
  }
}

Flags PatternSampler::pickFlags(Opcode opcode) {
  if (readsFloats(opcode))
    return pick({Flags::none, Flags::contract, Flags::contract, Flags::nsz,
                 Flags::arcp});
  if (pick(2))
    return Flags::none;
  if (llvm::is_contained({Add, Sub, Mul, Shl, PtrAdd}, opcode))
    return opcode == PtrAdd || pick(2) ? Flags::nuw : Flags::nsw;
  return llvm::is_contained({LShr, AShr, UDiv, SDiv}, opcode) ? Flags::exact
                                                              : Flags::none;
}

Value PatternSampler::buildOp(const Tree &pattern, Type type) {
  Opcode opcode = pattern.opcodes[pick(pattern.opcodes.size())];
  if (!type)
    type = pickResultType(opcode);
  bool isAddress = opcode == PtrAdd || opcode == IntToPtr;
  if (pattern.bits && isAddress && !isa<PointerType>(type))
    type = PointerType::get(context, pattern.bits == 64 ? 1 : 3, pattern.bits);
  if (isPointerLike(type) != isAddress && opcode != Select)
    return {};
  SmallVector<Type, 2> results = {type};
  if (opcode == UnmergeValues)
    results.push_back(type);
  else if (llvm::is_contained({UAddO, USubO, UAddE, USubE, Instr}, opcode))
    results.push_back(getBoolsLike(type));

  Attribute payload = pickPayload(pattern, opcode, type);
  SmallVector<Value, 3> operands;
  for (auto [index, operand] : llvm::enumerate(pattern.operands)) {
    Type own = pickOperandType(opcode, index, type,
                               index ? operands[0].getType() : Type());
    if (operand.bits && operand.bits != getSizeInBits(own))
      own = getInt(operand.bits);
    // An access needs an address that is known.
    operands.push_back(
        isa_and_present<MemoryAttr>(payload)
            ? createConstant(own, APInt(getSizeInBits(own), 0x1000))
            : build(operand, own,
                    readsFloats(opcode) || (opcode == Intrinsic &&
                                            !pattern.name.contains("mul."))));
    if (!operands.back())
      return {};
  }
  auto instr = dyn_cast_if_present<InstrAttr>(payload);
  return create(opcode, results, operands, payload,
                instr ? instr.getFlags() : pickFlags(opcode), pattern.slot);
}

Value PatternSampler::build(const Tree &pattern, Type type, bool isFloat) {
  if (pattern.kind == Tree::Op)
    return buildOp(pattern, type);
  if (pattern.kind == Tree::Integer)
    return createConstant(
        type, APInt(getLaneBits(type), static_cast<int64_t>(pattern.number),
                    /*isSigned=*/true, /*implicitTrunc=*/true));
  if (pattern.kind == Tree::Float)
    return isFloatLike(type)
               ? createConstant(type, encodeFloat(APFloat(pattern.number),
                                                  getLaneType(type),
                                                  FloatModes::none))
               : Value();
  bool isConstant = pattern.kind == Tree::Constant;
  Value &bound = isConstant ? bindings.constants[pattern.slot]
                            : bindings.variables[pattern.slot];
  if (!bound)
    bound = isConstant ? createConstant(type, pickConstant(type, isFloat))
                       : createVariable(type, isFloat, /*depth=*/2);
  return bound.getType() == type ? bound : Value();
}

OwningOpRef<FuncOp> PatternSampler::sample(const Tree &pattern, unsigned bits) {
  OpBuilder builder(context);
  Location loc = builder.getUnknownLoc();
  OwningOpRef<FuncOp> func =
      FuncOp::create(builder, loc, "sample", builder.getFunctionType({}, {}),
                     /*sym_visibility=*/{}, /*arg_attrs=*/{}, /*res_attrs=*/{},
                     /*target=*/{}, /*modes=*/{});
  block = &func->getBody().emplaceBlock();
  width = pattern.bits ? pattern.bits : bits;
  bindings = {};
  numbers.clear();
  Value root = buildOp(pattern, pattern.bits ? getInt(pattern.bits) : Type());
  if (!root)
    return nullptr;
  // Some combines wait for a reader of this kind.
  if (auto type = dyn_cast<IntegerType>(root.getType()); type && pick(2))
    create(pick({ZExt, SExt}), getInt(2 * type.getWidth()), root);
  builder.setInsertionPointToEnd(block);
  ReturnOp::create(builder, loc, root);
  func->setFunctionType(
      builder.getFunctionType(block->getArgumentTypes(), root.getType()));
  ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
  return succeeded(verify(*func)) ? std::move(func) : nullptr;
}
