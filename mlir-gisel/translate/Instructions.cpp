//===- Instructions.cpp - Translates instructions -------------------------===//

#include "mlir-gisel/translate/InstructionTranslator.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Operator.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using IR = llvm::Instruction;

Flags InstructionTranslator::getFlags(llvm::Instruction &instruction) {
  Flags flags = Flags::none;
  auto add = [&](Flags flag, bool holds) {
    flags = bitEnumSet(flags, flag, holds);
  };
  if (isa<llvm::OverflowingBinaryOperator>(instruction)) {
    add(Flags::nuw, instruction.hasNoUnsignedWrap());
    add(Flags::nsw, instruction.hasNoSignedWrap());
  }
  add(Flags::exact,
      isa<llvm::PossiblyExactOperator>(instruction) && instruction.isExact());
  add(Flags::nneg,
      isa<llvm::PossiblyNonNegInst>(instruction) && instruction.hasNonNeg());
  if (auto *disjoint = dyn_cast<llvm::PossiblyDisjointInst>(&instruction))
    add(Flags::disjoint, disjoint->isDisjoint());
  if (auto *compare = dyn_cast<llvm::ICmpInst>(&instruction))
    add(Flags::samesign, compare->hasSameSign());
  if (auto *address = dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
    add(Flags::inbounds, address->isInBounds());
    add(Flags::nusw, address->hasNoUnsignedSignedWrap());
    add(Flags::nuw, address->hasNoUnsignedWrap());
  }
  if (isa<llvm::FPMathOperator>(instruction)) {
    llvm::FastMathFlags fast = instruction.getFastMathFlags();
    add(Flags::nnan, fast.noNaNs());
    add(Flags::ninf, fast.noInfs());
    add(Flags::nsz, fast.noSignedZeros());
    add(Flags::arcp, fast.allowReciprocal());
    add(Flags::contract, fast.allowContract());
    add(Flags::afn, fast.approxFunc());
    add(Flags::reassoc, fast.allowReassoc());
  }
  return flags;
}

std::optional<Opcode> gmir::getInstructionOpcode(unsigned opcode) {
  static const DenseMap<unsigned, std::optional<Opcode>> opcodes = {
      {IR::FNeg, FNeg},
      {IR::Add, Add},
      {IR::FAdd, FAdd},
      {IR::Sub, Sub},
      {IR::FSub, FSub},
      {IR::Mul, Mul},
      {IR::FMul, FMul},
      {IR::UDiv, UDiv},
      {IR::SDiv, SDiv},
      {IR::FDiv, FDiv},
      {IR::URem, URem},
      {IR::SRem, SRem},
      {IR::FRem, FRem},
      {IR::Shl, Shl},
      {IR::LShr, LShr},
      {IR::AShr, AShr},
      {IR::And, And},
      {IR::Or, Or},
      {IR::Xor, Xor},
      {IR::Trunc, Trunc},
      {IR::ZExt, ZExt},
      {IR::SExt, SExt},
      {IR::FPToUI, FPToUI},
      {IR::FPToSI, FPToSI},
      {IR::UIToFP, UIToFP},
      {IR::SIToFP, SIToFP},
      {IR::FPTrunc, FPTrunc},
      {IR::FPExt, FPExt},
      {IR::PtrToInt, PtrToInt},
      {IR::PtrToAddr, PtrToInt},
      {IR::IntToPtr, IntToPtr},
      {IR::BitCast, Bitcast},
      {IR::AddrSpaceCast, AddrSpaceCast},
      {IR::Select, Select},
      {IR::Freeze, Freeze},
      {IR::ExtractElement, ExtractVectorElt},
      {IR::InsertElement, InsertVectorElt}};
  return opcodes.lookup(opcode);
}

Opcode gmir::getAtomicOpcode(llvm::AtomicRMWInst::BinOp operation) {
  using RMW = llvm::AtomicRMWInst;
  static const llvm::SmallDenseMap<unsigned, Opcode, 32> opcodes = {
      {RMW::Xchg, AtomicXchg},         {RMW::Add, AtomicAdd},
      {RMW::Sub, AtomicSub},           {RMW::And, AtomicAnd},
      {RMW::Nand, AtomicNand},         {RMW::Or, AtomicOr},
      {RMW::Xor, AtomicXor},           {RMW::Max, AtomicMax},
      {RMW::Min, AtomicMin},           {RMW::UMax, AtomicUMax},
      {RMW::UMin, AtomicUMin},         {RMW::FAdd, AtomicFAdd},
      {RMW::FSub, AtomicFSub},         {RMW::FMax, AtomicFMax},
      {RMW::FMin, AtomicFMin},         {RMW::FMaximum, AtomicFMaximum},
      {RMW::FMinimum, AtomicFMinimum}, {RMW::UIncWrap, AtomicUIncWrap},
      {RMW::UDecWrap, AtomicUDecWrap}, {RMW::USubCond, AtomicUSubCond},
      {RMW::USubSat, AtomicUSubSat}};
  return opcodes.at(operation);
}

MemoryAttr InstructionTranslator::getAccess(MemoryFlags flags, llvm::Type *type,
                                            llvm::Align align, bool isVolatile,
                                            llvm::AtomicOrdering ordering,
                                            llvm::AtomicOrdering onFailure) {
  auto convert = [](llvm::AtomicOrdering own) {
    return symbolizeOrdering(llvm::toIRString(own))
        .value_or(Ordering::not_atomic);
  };
  return builder.getAttr<MemoryAttr>(
      bitEnumSet(flags, MemoryFlags::is_volatile, isVolatile),
      types.getStoredType(type), align.value(), convert(ordering),
      convert(onFailure), /*origin=*/-1, /*offset=*/0);
}

Value InstructionTranslator::compare(llvm::CmpInst::Predicate predicate,
                                     Type type, ValueRange operands,
                                     Flags flags) {
  using Cmp = llvm::CmpInst;
  static_assert(llvm::to_underlying(FloatPredicate::une) == Cmp::FCMP_UNE);
  static_assert(llvm::to_underlying(IntPredicate::sle) ==
                Cmp::ICMP_SLE - Cmp::FIRST_ICMP_PREDICATE);
  if (!Cmp::isIntPredicate(predicate))
    return create(
        FCmp, type, operands,
        builder.getAttr<FloatPredicateAttr>(FloatPredicate(predicate)), flags);
  auto own = IntPredicate(predicate - Cmp::FIRST_ICMP_PREDICATE);
  return create(ICmp, type, operands, builder.getAttr<IntPredicateAttr>(own),
                flags);
}

Value InstructionTranslator::addScaled(Value address, Value index,
                                       uint64_t scale, Flags flags) {
  unsigned space =
      cast<PointerType>(getLaneType(address.getType())).getAddressSpace();
  unsigned bits = types.layout.getIndexSizeInBits(space),
           own = getLaneBits(index.getType());
  Type type = withLaneBits(index.getType(), bits);
  APInt factor(bits, scale, /*isSigned=*/false, /*implicitTrunc=*/true);
  if (std::optional<APInt> known = getConstantBits(index)) {
    factor *= known->sextOrTrunc(bits);
    if (factor.isZero())
      return address;
    index = getInteger(type, factor);
  } else {
    if (own != bits)
      index = create(own < bits ? SExt : Trunc, type, index);
    if (scale != 1)
      index = create(Mul, type, {index, getInteger(type, factor)}, {},
                     has(flags, Flags::nusw) ? Flags::nsw : Flags::none);
  }
  return create(PtrAdd, address.getType(),
                {address, splat(index, address.getType())}, {}, flags);
}

Value InstructionTranslator::translateAddress(
    llvm::GetElementPtrInst &instruction) {
  if (instruction.getSourceElementType()->isScalableTy())
    return refuse("a scalable vector", getType(instruction.getType()));
  Value address = splat(get(instruction.getPointerOperand()),
                        getType(instruction.getType()));
  Flags flags = getFlags(instruction);
  for (auto step = llvm::gep_type_begin(instruction);
       step != llvm::gep_type_end(instruction); ++step) {
    llvm::StructType *structure = step.getStructTypeOrNull();
    if (!structure) {
      address = addScaled(address, get(step.getOperand()),
                          step.getSequentialElementStride(types.layout), flags);
      continue;
    }
    uint64_t member = cast<llvm::Constant>(step.getOperand())
                          ->getUniqueInteger()
                          .getZExtValue();
    address = addScaled(
        address,
        get(llvm::ConstantInt::get(
            llvm::Type::getInt32Ty(instruction.getContext()), 1)),
        types.layout.getStructLayout(structure)->getElementOffset(member),
        flags);
  }
  return address;
}

Value InstructionTranslator::translateAccess(llvm::Instruction &instruction,
                                             Type type) {
  MemoryFlags scope = getScope(instruction),
              both = scope | MemoryFlags::load | MemoryFlags::store;
  SmallVector<Value> operands = get(instruction.operands());
  bool isVolatile = instruction.isVolatile();
  if (auto *load = dyn_cast<llvm::LoadInst>(&instruction))
    return create(Load, type, operands,
                  getAccess(scope | MemoryFlags::load, load->getType(),
                            load->getAlign(), isVolatile, load->getOrdering()));
  if (auto *update = dyn_cast<llvm::AtomicRMWInst>(&instruction))
    return create(getAtomicOpcode(update->getOperation()), type, operands,
                  getAccess(both, update->getType(), update->getAlign(),
                            isVolatile, update->getOrdering()));
  if (auto *exchange = dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return createPacked(AtomicCmpXchgWithSuccess, type, operands,
                        getAccess(both, exchange->getNewValOperand()->getType(),
                                  exchange->getAlign(), isVolatile,
                                  exchange->getSuccessOrdering(),
                                  exchange->getFailureOrdering()));
  auto &store = cast<llvm::StoreInst>(instruction);
  createOp(Store, {}, operands,
           getAccess(scope | MemoryFlags::store, store.getAccessType(),
                     store.getAlign(), isVolatile, store.getOrdering()));
  return {};
}

Value InstructionTranslator::translate(llvm::Instruction &instruction) {
  Type type = getResultType(instruction);
  Flags flags = getFlags(instruction);
  auto getPath = [&](ArrayRef<unsigned> indices) {
    return builder.getDenseI64ArrayAttr(SmallVector<int64_t>(indices));
  };
  if (std::optional<Opcode> opcode =
          getInstructionOpcode(instruction.getOpcode()))
    return create(*opcode, type, get(instruction.operands()), {}, flags);

  switch (instruction.getOpcode()) {
  case IR::ICmp:
  case IR::FCmp:
    return compare(cast<llvm::CmpInst>(instruction).getPredicate(), type,
                   get(instruction.operands()), flags);
  case IR::ShuffleVector:
    return create(
        ShuffleVector, type, get(instruction.operands()),
        builder.getDenseI32ArrayAttr(
            cast<llvm::ShuffleVectorInst>(instruction).getShuffleMask()));
  case IR::ExtractValue:
    return create(
        ExtractValue, type, get(instruction.operands()),
        getPath(cast<llvm::ExtractValueInst>(instruction).getIndices()));
  case IR::InsertValue:
    return create(
        InsertValue, type, get(instruction.operands()),
        getPath(cast<llvm::InsertValueInst>(instruction).getIndices()));
  case IR::GetElementPtr:
    return translateAddress(cast<llvm::GetElementPtrInst>(instruction));
  case IR::Alloca: {
    auto &alloca = cast<llvm::AllocaInst>(instruction);
    if (!alloca.isStaticAlloca() || alloca.getAllocatedType()->isScalableTy())
      return refuse("an alloca in a loop or of a variable size");
    llvm::Type *allocated = alloca.getAllocatedType();
    if (alloca.isArrayAllocation())
      allocated = llvm::ArrayType::get(
          allocated,
          cast<llvm::ConstantInt>(alloca.getArraySize())->getLimitedValue());
    return create(Alloca, type, {},
                  types.getObject(allocated, alloca.getAlign()));
  }
  case IR::Load:
  case IR::Store:
  case IR::AtomicRMW:
  case IR::AtomicCmpXchg:
    return translateAccess(instruction, type);
  case IR::Fence: {
    auto &fence = cast<llvm::FenceInst>(instruction);
    createOp(Fence, {}, {},
             getPlainInstr(builder.getContext(), Traits::none, "", 0, 0,
                           {llvm::to_underlying(fence.getOrdering()),
                            fence.getSyncScopeID()}));
    return {};
  }
  case IR::Call:
    if (auto *intrinsic = dyn_cast<llvm::IntrinsicInst>(&instruction))
      return translateIntrinsic(*intrinsic, type);
    return translateCall(cast<llvm::CallInst>(instruction), type);
  default:
    return refuse(Twine("'") + instruction.getOpcodeName() + "'", type);
  }
}
