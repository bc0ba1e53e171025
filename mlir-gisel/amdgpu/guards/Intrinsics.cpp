//===- Intrinsics.cpp - Calls that only SelectionDAG can select -----------===//

#include "passes/amdgpu/Intrinsics.h"
#include "mlir-gisel/amdgpu/guards/Repairs.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

namespace {
/// Rewrites a call as one that means the same, and that the selector knows.
class Adapter : IRBuilder<> {
public:
  Adapter(IntrinsicInst &call, unsigned waveSize)
      : IRBuilder(&call), call(call),
        name(Intrinsic::getBaseName(call.getIntrinsicID())),
        maskType(getIntNTy(waveSize)) {}

  /// Returns the replacement, or null if the call needs none.
  llvm::Value *adapt();

private:
  llvm::Value *ballot(llvm::Value *condition);
  llvm::Value *compare();
  llvm::Type *getCarrier(llvm::Type *data);
  llvm::Value *retypeData();

  IntrinsicInst &call;
  StringRef name;
  llvm::Type *maskType;
};
} // namespace

llvm::Value *Adapter::ballot(llvm::Value *condition) {
  return CreateZExtOrTrunc(
      CreateIntrinsic(maskType, Intrinsic::amdgcn_ballot, condition),
      call.getType());
}

llvm::Value *Adapter::compare() {
  llvm::Value *x = call.getArgOperand(0), *y = call.getArgOperand(1);
  uint64_t number = cast<ConstantInt>(call.getArgOperand(2))->getZExtValue();
  auto predicate = static_cast<CmpInst::Predicate>(
      std::min<uint64_t>(number, CmpInst::BAD_ICMP_PREDICATE));
  if (x->getType()->isVectorTy() ||
      !(x->getType()->isIntegerTy() ? CmpInst::isIntPredicate(predicate)
                                    : CmpInst::isFPPredicate(predicate)))
    return PoisonValue::get(call.getType());
  if (call.getType() == maskType && !x->getType()->isBFloatTy() &&
      is_contained({16, 32, 64}, x->getType()->getPrimitiveSizeInBits()))
    return nullptr;
  return ballot(CreateCmp(predicate, x, y));
}

/// The type that should stand in for `data`, if the call only moves that.
llvm::Type *Adapter::getCarrier(llvm::Type *data) {
  uint64_t bits = call.getDataLayout().getTypeSizeInBits(data);
  llvm::Type *lane = data->getScalarType();
  bool isOddPointer =
      lane->isPointerTy() &&
      (call.getDataLayout().getTypeSizeInBits(lane) == 32 ||
       lane->getPointerAddressSpace() > AMDGPUAS::MAX_AMDGPU_ADDRESS);
  bool crossesLanes = mlir::gmir::amdgpu::treatsWordsAlike(name) ||
                      name.ends_with(".wave.shuffle");
  if (bits < 32 && !data->isVectorTy() &&
      (name.ends_with("wqm") || name.ends_with("wwm")) && crossesLanes)
    return getInt32Ty();
  if (data->isIntegerTy(1) && name.contains(".buffer."))
    return getInt8Ty();
  if (data->isPointerTy() && name.contains(".wave.reduce."))
    return getIntNTy(bits);
  bool movesData = crossesLanes || name.contains("buffer.load") ||
                   name.contains("buffer.store");
  bool wantsWords = crossesLanes || name.contains(".image.atomic.swap.");
  if (bits % 32 ||
      !(isOddPointer ? movesData
                     : wantsWords && lane->getPrimitiveSizeInBits() == 16))
    return data;
  return bits == 32 || (bits == 64 && !data->isVectorTy())
             ? static_cast<llvm::Type *>(getIntNTy(bits))
             : FixedVectorType::get(getInt32Ty(), bits / 32);
}

llvm::Value *Adapter::retypeData() {
  SmallVector<llvm::Type *> overloads;
  Intrinsic::getIntrinsicSignature(call.getCalledFunction(), overloads);
  if (overloads.empty() || !overloads[0]->isSingleValueType() ||
      !name.starts_with("llvm.amdgcn."))
    return nullptr;
  llvm::Type *carrier = getCarrier(overloads[0]);
  if (carrier == overloads[0])
    return nullptr;
  overloads[0] = carrier;
  Function *callee = Intrinsic::getOrInsertDeclaration(
      call.getModule(), call.getIntrinsicID(), overloads);
  SmallVector<llvm::Value *> operands(call.args());
  for (auto [operand, type] :
       zip_equal(operands, callee->getFunctionType()->params()))
    operand = guards::castBits(*this, operand, type);
  SmallVector<OperandBundleDef> bundles;
  call.getOperandBundlesAsDefs(bundles);
  CallInst *result = CreateCall(callee, operands, bundles);
  result->copyMetadata(
      call, {LLVMContext::MD_invariant_load, LLVMContext::MD_nontemporal});
  return guards::castBits(*this, result, call.getType());
}

llvm::Value *Adapter::adapt() {
  bool isMask = call.getType()->isIntegerTy();
  switch (call.getIntrinsicID()) {
  case Intrinsic::amdgcn_ballot:
    return isMask && call.getType() != maskType ? ballot(call.getArgOperand(0))
                                                : nullptr;
  case Intrinsic::amdgcn_fcmp:
  case Intrinsic::amdgcn_icmp:
    return isMask ? compare() : nullptr;
  case Intrinsic::amdgcn_addrspacecast_nonnull: {
    // The hook takes only casts that change the size.
    llvm::Value *address = call.getArgOperand(0);
    const llvm::DataLayout &layout = call.getDataLayout();
    return layout.getTypeSizeInBits(address->getType()) ==
                   layout.getTypeSizeInBits(call.getType())
               ? CreateAddrSpaceCast(address, call.getType())
               : nullptr;
  }
  case Intrinsic::amdgcn_flat_atomic_fmax_num:
  case Intrinsic::amdgcn_flat_atomic_fmin_num:
  case Intrinsic::amdgcn_global_atomic_fmax_num:
  case Intrinsic::amdgcn_global_atomic_fmin_num:
    // The narrowest scope asks for nothing but the instruction.
    return CreateAtomicRMW(
        name.contains("fmax") ? AtomicRMWInst::FMax : AtomicRMWInst::FMin,
        call.getArgOperand(0), call.getArgOperand(1), MaybeAlign(),
        AtomicOrdering::Monotonic, SyncScope::SingleThread);
  case Intrinsic::amdgcn_s_setreg: {
    // The selector copies the field's number, which must be a signed half.
    auto *field = cast<ConstantInt>(call.getArgOperand(0));
    call.setArgOperand(0, getInt32(SignExtend32<16>(field->getZExtValue())));
    return nullptr;
  }
  default:
    return retypeData();
  }
}

bool guards::adaptIntrinsics(Function &function,
                             const TargetSubtargetInfo &subtarget) {
  unsigned waveSize = subtarget.checkFeatures("+wavefrontsize32") ? 32 : 64;
  return repairEach(function, [&](Instruction &instr) {
    auto *call = dyn_cast<IntrinsicInst>(&instr);
    if (!call || !Intrinsic::isTargetIntrinsic(call->getIntrinsicID()))
      return false;
    llvm::Value *replacement = Adapter(*call, waveSize).adapt();
    return replaceWith(instr, replacement);
  });
}

/// Register bank selection leaves a uniform address in local memory in a scalar
/// register, for which these have no pattern.
bool guards::moveAsyncOperands(MachineFunction &function) {
  if (!function.getSubtarget().checkFeatures("+gfx1250-insts"))
    return false;
  MachineRegisterInfo &registers = function.getRegInfo();
  return repairEach(function, [&](MachineInstr &instr) {
    auto *call = dyn_cast<GIntrinsic>(&instr);
    if (!call || call->getNumExplicitDefs() ||
        !Intrinsic::getBaseName(call->getIntrinsicID()).contains(".async."))
      return false;
    bool changed = false;
    for (MachineOperand &use : instr.all_uses()) {
      LLT type = registers.getType(use.getReg());
      if (type != LLT::pointer(AMDGPUAS::LOCAL_ADDRESS, 32))
        continue;
      Register copy =
          registers.createVirtualRegister({&getBank(function, "VGPR"), type});
      use.setReg(MachineIRBuilder(instr).buildCopy(copy, use).getReg(0));
      changed = true;
    }
    return changed;
  });
}

/// The selector takes a buffer's sum of bfloats for one of halves. The type of
/// the memory operand tells them apart.
bool guards::correctBufferSums(MachineInstr &instr) {
  if (!instr.hasOneMemOperand() ||
      instr.memoperands().front()->getMemoryType() != bfloatPairInMemory)
    return false;
  auto [front, back] = getName(instr).split("_PK_ADD_F16_");
  if (back.empty())
    return false;
  setOpcode(instr, findOpcode(instr.getMF()->getSubtarget(),
                              front + "_PK_ADD_BF16_" + back));
  return true;
}
