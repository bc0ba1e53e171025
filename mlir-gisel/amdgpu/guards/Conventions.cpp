//===- Conventions.cpp - What only SelectionDAG takes for granted ---------===//

#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

llvm::Value *guards::castBits(IRBuilderBase &builder, llvm::Value *value,
                              llvm::Type *type) {
  if (value->getType() == type)
    return value;
  const llvm::DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
  auto getInteger = [&](llvm::Type *own) {
    return builder.getIntNTy(layout.getTypeSizeInBits(own));
  };
  if (value->getType()->isPtrOrPtrVectorTy())
    value =
        builder.CreatePtrToInt(value, layout.getIntPtrType(value->getType()));
  if (getInteger(value->getType()) != getInteger(type))
    value = builder.CreateZExtOrTrunc(
        builder.CreateBitCast(value, getInteger(value->getType())),
        getInteger(type));
  if (!type->isPtrOrPtrVectorTy())
    return builder.CreateBitCast(value, type);
  return builder.CreateIntToPtr(
      builder.CreateBitCast(value, layout.getIntPtrType(type)), type);
}

/// A double with the sign and the class of the fp128 `bits`.
static llvm::Value *getLikeDouble(IRBuilder<> &builder, llvm::Value *bits) {
  llvm::Type *type = bits->getType();
  auto isSet = [&](llvm::Value *field) {
    return builder.CreateZExt(builder.CreateIsNotNull(field), type);
  };
  constexpr unsigned fraction = 112, lessFraction = 52, maxExponent = 0x7fff;
  llvm::Value *exponent =
      builder.CreateAnd(builder.CreateLShr(bits, fraction), maxExponent);
  llvm::Value *less = builder.CreateSelect(
      builder.CreateICmpEQ(exponent, ConstantInt::get(type, maxExponent)),
      ConstantInt::get(type, 0x7ff), isSet(exponent));
  llvm::Value *sign = builder.CreateShl(builder.CreateLShr(bits, 127), 63);
  llvm::Value *quiet =
      builder.CreateAnd(builder.CreateLShr(bits, fraction - lessFraction),
                        uint64_t{1} << (lessFraction - 1));
  llvm::Value *rest = isSet(builder.CreateShl(bits, 128 - fraction));
  return builder.CreateBitCast(
      builder.CreateTrunc(
          builder.CreateOr(
              {sign, builder.CreateShl(less, lessFraction), quiet, rest}),
          type->getWithNewBitWidth(64)),
      type->getWithNewType(builder.getDoubleTy()));
}

/// Null unless `op` only looks at the bits of a float that gmir lacks.
static llvm::Value *soften(Instruction &op) {
  llvm::Type *type =
      op.getNumOperands() ? op.getOperand(0)->getType() : nullptr;
  if (!type || !(type->getScalarType()->isFP128Ty() ||
                 type->getScalarType()->isX86_FP80Ty()))
    return nullptr;
  IRBuilder<> builder(&op);
  APInt sign = APInt::getSignMask(type->getScalarSizeInBits());
  auto get = [&](unsigned index) {
    return builder.CreateBitCast(
        op.getOperand(index),
        type->getWithNewType(builder.getIntNTy(sign.getBitWidth())));
  };
  if (op.getOpcode() == Instruction::FNeg)
    return builder.CreateXor(get(0), sign);
  auto *call = dyn_cast<IntrinsicInst>(&op);
  switch (call ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::fabs:
    return builder.CreateAnd(get(0), ~sign);
  case Intrinsic::copysign: {
    llvm::Value *size = builder.CreateAnd(get(0), ~sign);
    return builder.CreateOr(size, builder.CreateAnd(get(1), sign));
  }
  case Intrinsic::is_fpclass:
    if (!type->getScalarType()->isFP128Ty())
      return nullptr;
    return builder.CreateIntrinsic(
        op.getType(), Intrinsic::is_fpclass,
        {getLikeDouble(builder, get(0)), op.getOperand(1)});
  default:
    return nullptr;
  }
}

bool guards::softenLongFloats(Instruction &instr) {
  llvm::Value *bits = soften(instr);
  return bits && replaceWith(instr, IRBuilder<>(&instr).CreateBitCast(
                                        bits, instr.getType()));
}

/// An address space that AMDGPU does not define is global memory.
static bool makeGlobal(Use &address) {
  llvm::Type *type = address->getType();
  if (!type->isPointerTy() ||
      type->getPointerAddressSpace() <= AMDGPUAS::MAX_AMDGPU_ADDRESS)
    return false;
  IRBuilder<> builder(cast<Instruction>(address.getUser()));
  address = builder.CreateAddrSpaceCast(
      address, builder.getPtrTy(AMDGPUAS::GLOBAL_ADDRESS));
  return true;
}

bool guards::accessAsGlobal(Instruction &instr) {
  if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instr))
    return makeGlobal(instr.getOperandUse(isa<StoreInst>(instr)));
  auto *move = dyn_cast<MemIntrinsic>(&instr);
  if (!move || !count_if(move->args(), makeGlobal))
    return false;
  SmallVector<llvm::Type *> overloads = {move->getRawDest()->getType()};
  if (auto *copy = dyn_cast<MemTransferInst>(move))
    overloads.push_back(copy->getRawSource()->getType());
  overloads.push_back(move->getLength()->getType());
  move->setCalledFunction(Intrinsic::getOrInsertDeclaration(
      move->getModule(), move->getIntrinsicID(), overloads));
  return true;
}

/// GlobalISel's lowering of arguments knows a kernel by one convention only.
bool guards::unifyKernels(Function &function) {
  if (function.getCallingConv() != CallingConv::SPIR_KERNEL)
    return false;
  function.setCallingConv(CallingConv::AMDGPU_KERNEL);
  return true;
}
