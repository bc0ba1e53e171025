//===- Prices.cpp - What ops cost on AMDGPU, and how they vary ------------===//

#include "passes/amdgpu/AMDGPUTarget.h"
#include "passes/amdgpu/Combines.h"
#include "passes/combine/Pattern.h"
#include "passes/legalize/BitMap.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;
using amdgpu::AMDGPUTarget;

/// The name of an intrinsic or a pseudo-instruction, without its prefix.
static StringRef getShortName(Operation *op) {
  StringRef name = amdgpu::getInstrName(op);
  if (!name.empty() && !name.consume_front("llvm.amdgcn."))
    name.consume_front("G_AMDGPU_");
  return name;
}

static bool isOwnFloatMath(Operation *op) {
  StringRef name = getShortName(op);
  if (name.empty())
    return false;
  return name.starts_with("CVT_F32_UBYTE") ||
         llvm::is_contained({"rcp", "rsq", "sqrt", "log", "exp2", "sin", "cos",
                             "fract", "frexp.mant", "fmul.legacy", "fmad.ftz",
                             "div.scale", "div.fmas", "div.fixup", "cvt.pkrtz",
                             "RCP_IFLAG"},
                            name);
}

bool AMDGPUTarget::givesCanonicalFloats(GenericOp op) const {
  // Outside IEEE mode the hardware passes a signalling NaN on, as does
  // `fcanonicalize` itself. bfloats are computed by their bits.
  Type type = getLaneType(op->getResult(0).getType());
  if (type.isBF16() || (op->getNumOperands() &&
                        getLaneType(op->getOperand(0).getType()).isBF16()))
    return false;
  return isa<FAddOp, FSubOp, FMulOp, FMAOp, FMADOp, FPExtOp, FPTruncOp,
             UIToFPOp, SIToFPOp, FLdexpOp, FTruncOp, FFloorOp, FCeilOp,
             FRoundEvenOp>(op)
             ? isLegal(Key::of(op))
             : isOwnFloatMath(op);
}

std::optional<bool> AMDGPUTarget::isUniform(Operation *op) const {
  auto generic = dyn_cast<GenericOp>(op);
  if (!generic)
    return isa<TerminatorOp>(op);
  switch (getInfo(generic.getOpcode()).family) {
  case Family::Atomic:
    return false;
  case Family::Access: {
    unsigned space = Key::of(generic).getAddressSpace();
    if (space == llvm::AMDGPUAS::PRIVATE_ADDRESS ||
        space == llvm::AMDGPUAS::FLAT_ADDRESS)
      return false;
    return std::nullopt;
  }
  case Family::Machine:
    break;
  default:
    return std::nullopt;
  }
  if (!isa<InstrOp, IntrinsicOp>(op))
    return std::nullopt;
  auto instr = cast<InstrAttr>(generic.getPayload());
  StringRef name = getShortName(op);
  if (name == "COPY")
    if (StringAttr source = instr.getOperands().back().getName())
      return !source.getValue().starts_with("VGPR") &&
             !source.getValue().starts_with("AGPR");
  if (name.starts_with("s.") || name.starts_with("S_") ||
      name.starts_with("SI_") ||
      llvm::is_contained({"readfirstlane", "readlane", "ballot", "if.break"},
                         name))
    return true;
  if (instr.getTraits() != Traits::pure || name.starts_with("mbcnt"))
    return false;
  return std::nullopt;
}

/// A function with arguments has yet to get its divergent branches.
bool AMDGPUTarget::joinsLanes(Block &block) const {
  if (block.getParent()->getNumArguments())
    return true;
  return llvm::any_of(block.getUses(), [&](BlockOperand &edge) {
    auto last = dyn_cast<TerminatorOp>(edge.getOwner());
    if (!last || last.getInstrs().empty())
      return false;
    auto first = cast<InstrAttr>(last.getInstrs()[0]);
    bool isLoop = first.getName() == "SI_LOOP";
    if (!isLoop && first.getName() != "SI_IF" && first.getName() != "SI_ELSE")
      return false;
    return isLoop != llvm::any_of(first.getOperands(), [&](OperandAttr named) {
             return named.getKind() == OperandKind::block &&
                    named.getNumber() == edge.getOperandNumber();
           });
  });
}

/// Whether the reader has a modifier for the sign of its operands.
static bool takesSignForFree(Operation *reader, bool isUniform) {
  auto op = dyn_cast<GenericOp>(reader);
  if (isa<SelectOp>(reader))
    return !isUniform && getLaneBits(op->getResult(0).getType()) == wordBits;
  return isDebugInstr(reader) ||
         (op && (readsFloats(op.getOpcode()) || isOwnFloatMath(op)));
}

/// Whether an access can hold the constant that `sum` adds.
static bool isFreeOffset(PtrAddOp sum, unsigned globalBits) {
  std::optional<APInt> offset = getConstantBits(sum->getOperand(1));
  auto pointer = dyn_cast<PointerType>(sum.getType());
  if (!offset || !pointer)
    return false;
  switch (pointer.getAddressSpace()) {
  case llvm::AMDGPUAS::LOCAL_ADDRESS:
    return offset->isIntN(16);
  case llvm::AMDGPUAS::GLOBAL_ADDRESS:
  case llvm::AMDGPUAS::CONSTANT_ADDRESS:
    return offset->isSignedIntN(globalBits);
  default:
    return offset->isIntN(11) && has(sum.getFlags(), Flags::nuw);
  }
}

/// Whether `op` advances by a constant that its neighbours are unlikely to
/// share.
static bool hasOwnOffset(GenericOp op, unsigned globalBits) {
  std::optional<APInt> offset = getConstantBits(op->getOperand(1));
  return isa<PtrAddOp>(op) && offset && offset->countr_zero() < globalBits;
}

unsigned AMDGPUTarget::getPrice(GenericOp op, bool isUniform) const {
  constexpr unsigned one = unitPrice, slow = unitPrice + 2;
  Opcode opcode = op.getOpcode();
  if (op->getNumOperands() == 0 || opcode == Copy || opcode == Freeze ||
      opcode == AssertZExt || opcode == AssertSExt || opcode == AssertAlign)
    return 0;
  Type result = op->getResult(0).getType(),
       source = op->getOperand(0).getType();
  if (isArtifact(op)) {
    if ((opcode == ZExt || opcode == Trunc) && isVector(result) &&
        std::min(getLaneBits(source), getLaneBits(result)) < wordBits)
      return getNumLanes(result) * one;
    if (opcode == ZExt)
      return getLaneBits(source) == wordBits ? 3 : one - 1;
    return op->getNumOperands() > 1 && getLaneBits(result) < wordBits ? one : 1;
  }
  if (opcode == PtrAdd && isFreeOffset(cast<PtrAddOp>(op), features.offsetBits))
    return 2;
  if ((opcode == FNeg || opcode == FAbs) && !op->use_empty() &&
      llvm::all_of(op->getUsers(), [&](Operation *reader) {
        return takesSignForFree(reader, isUniform);
      }))
    return 1;

  // A scalar instruction leaves the vector unit and its registers free.
  unsigned discount = isUniform;
  bool isDouble = isScalar(result) && getSizeInBits(result) == 2 * wordBits;
  bool isScalar64 = isUniform && features.scalar64;
  auto priceOfPair = [&]() -> unsigned {
    switch (opcode) {
    case Add:
    case Sub:
    case PtrAdd:
      return 3 * hasOwnOffset(op, features.offsetBits) +
             (isScalar64 ||
                      (!isUniform && features.vectorSum64 && opcode != Sub)
                  ? slow + 3
                  : 2 * one) +
             (opcode != PtrAdd);
    case Mul:
      return isScalar64 ? slow + 7 : 8 * one;
    case And:
    case Or:
    case Xor:
    case Select:
      return isUniform ? slow + 4 : 2 * one;
    case Shl:
    case LShr:
    case AShr:
    case SExtInReg:
      return slow + 5 + (opcode == AShr);
    case Instr:
      if (!amdgpu::getInstrName(op).starts_with("G_AMDGPU_MAD_"))
        return 0;
      return !isUniform                                ? slow + 1
             : getConstantBits(op->getOperand(2)) == 0 ? 2 * slow + 1
                                                       : 2 * slow + 2 * one;
    default:
      return 0;
    }
  };
  if (unsigned price = isDouble ? priceOfPair() : 0)
    return price - discount;

  unsigned price = Target::getPrice(op, isUniform) - discount;
  // The scalar unit has no ops on halves, so their operands are extended.
  if (isUniform && result.isInteger(16) &&
      getInfo(opcode).family == Family::IntegerMath &&
      op->getNumOperands() == 2)
    price +=
        isa<AddOp, SubOp, MulOp, AndOp, OrOp, XorOp>(op) ? 4 : 2 * slow + 1;
  switch (opcode) {
  case And:
  case Or:
  case Xor:
    // A scalar condition must first be saved in a register.
    return price + (isUniform && result.isInteger(1) ? one / 2 : 0);
  case Mul:
  case UMulH:
  case SMulH:
  case UAddO:
  case USubO:
    return price + 2;
  case ICmp:
    return price + (getLaneBits(source) > wordBits      ? one
                    : isUniform && source.isInteger(16) ? 2 * one
                                                        : 0);
  case Intrinsic:
    // Most shifts and masks that it replaces fuse with an `or`.
    return price +
           (amdgpu::getInstrName(op) == "llvm.amdgcn.perm" ? one + 1 : 0);
  case Select:
    // Only the first source of the short encoding, `ifFalse`, takes a constant.
    return price + (result.isInteger(1)
                        ? 2 * one
                        : !isUniform && isConstant(op->getOperand(1)) &&
                              !isConstant(op->getOperand(2)));
  case UIToFP:
  case SIToFP:
    return price + (getLaneBits(result) == 16 && getLaneBits(source) == wordBits
                        ? one
                        : 0);
  case FNeg:
  case FAbs:
    return std::min(price, getNumLanes(result) * one) - 1;
  case ExtractVectorElt:
    return price + (isUniform ? 0 : getNumLanes(source) * one);
  case FShl:
    // Only a funnel to the right is one instruction.
    return getLaneBits(result) != wordBits || getLaneConstant(op->getOperand(2))
               ? price
               : 3 * price;
  case Abs:
    return price + (isUniform ? 0 : one);
  case FAdd:
  case FMul:
    return price +
           (isVector(result) && getLaneBits(result) == wordBits ? 2 : 0);
  case FMA:
    return price +
           (getLaneBits(result) == 32 && !features.fastFMA ? 3 * one : 0);
  case SExt:
    return price + (isUniform && source.isInteger(1) ? one : 0);
  case ZExtLoad:
  case SExtLoad:
    return price + 2;
  case Load:
    return price + (getSizeInBits(Key::of(op).memoryType) == wordBits ? 0 : 4);
  default:
    return price;
  }
}

void AMDGPUTarget::addCombines(
    SmallVectorImpl<const CombineSet *> &sets) const {
  sets.append(
      {&productCombines, &fieldCombines, &unitCombines, &floatInstrCombines});
}
