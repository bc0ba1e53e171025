//===- Hooks.cpp - The closed list of what the back end lowers ------------===//

#include "mlir-gisel/amdgpu/mir/MIR.h"
#include "passes/amdgpu/Intrinsics.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/GlobalISel/GISelChangeObserver.h"
#include "llvm/CodeGen/GlobalISel/GISelValueTracking.h"
#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/GlobalISel/LegalizerHelper.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"
#include "llvm/CodeGen/GlobalISel/LostDebugLocObserver.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

#define DEBUG_TYPE "gmir-hooks"

using namespace llvm;
using mlir::gmir::Status;
using mlir::gmir::TypedOps;

ALWAYS_ENABLED_STATISTIC(numHookCalls,
                         "Instructions handed to the back end's hooks");

/// Whether the intrinsic is one that the legalizer splits into words, because
/// the hook knows no way to.
static bool hasOddWords(const GIntrinsic &call) {
  if (call.getNumExplicitDefs() != 1)
    return false;
  LLT type = call.getMF()->getRegInfo().getType(call.getReg(0));
  bool isOdd = type.isVector()
                   ? type.getSizeInBits() % 32 ||
                         !is_contained({16, 32, 64}, type.getScalarSizeInBits())
                   : type.getSizeInBits() % 32 && type.getSizeInBits() > 32;
  return isOdd && mlir::gmir::amdgpu::treatsWordsAlike(
                      Intrinsic::getBaseName(call.getIntrinsicID()));
}

static bool needsHook(const MachineInstr &instr) {
  if (const auto *call = dyn_cast<GIntrinsic>(&instr))
    return !TypedOps::isPlaceholder(instr) && !hasOddWords(*call);
  return is_contained({TargetOpcode::G_GLOBAL_VALUE,
                       TargetOpcode::G_ADDRSPACE_CAST,
                       TargetOpcode::G_DEBUGTRAP},
                      instr.getOpcode());
}

/// MIR text gives a register its type where it is defined, so a live-in that
/// only a hook will define arrives without one.
static void restoreLiveIns(MachineFunction &function) {
  MachineRegisterInfo &registers = function.getRegInfo();
  const TargetRegisterInfo &info = *registers.getTargetRegisterInfo();
  for (auto [physical, reg] : registers.liveins()) {
    if (!reg || !registers.reg_empty(reg) || registers.getType(reg).isValid())
      continue;
    const TargetRegisterClass *registerClass =
        info.getPhysRegBaseClass(physical);
    if (registerClass && info.getRegSizeInBits(*registerClass) == 32)
      registers.setType(reg, LLT::scalar(32));
    else if (!registers.getRegClassOrNull(reg))
      registers.setType(reg, LLT::pointer(AMDGPUAS::CONSTANT_ADDRESS, 64));
  }
}

/// The hook takes one pointer at a time.
static void scalarizeCast(MachineInstr &cast, MachineIRBuilder &builder,
                          SmallVectorImpl<MachineInstr *> &pending) {
  auto [to, toType, from, fromType] = cast.getFirst2RegLLTs();
  builder.setInstrAndDebugLoc(cast);
  auto lanes = builder.buildUnmerge(fromType.getElementType(), from);
  SmallVector<Register> results;
  for (unsigned i = 0; i < toType.getNumElements(); ++i) {
    pending.push_back(
        builder.buildAddrSpaceCast(toType.getElementType(), lanes.getReg(i)));
    results.push_back(pending.back()->getOperand(0).getReg());
  }
  builder.buildBuildVector(to, results);
  cast.eraseFromParent();
}

/// Turns an access to a named register into a copy.
static void resolveRegisterName(MachineInstr &instr,
                                MachineIRBuilder &builder) {
  bool isRead = instr.getOpcode() == TargetOpcode::G_READ_REGISTER;
  Register value = instr.getOperand(!isRead).getReg();
  const auto *name =
      cast<MDString>(instr.getOperand(isRead).getMetadata()->getOperand(0));
  const MachineFunction &function = builder.getMF();
  Register named =
      function.getSubtarget().getTargetLowering()->getRegisterByName(
          name->getString().str().c_str(), builder.getMRI()->getType(value),
          function);
  if (!named)
    return;
  builder.setInstrAndDebugLoc(instr);
  builder.buildCopy(isRead ? value : named, isRead ? named : value);
  instr.eraseFromParent();
}

/// A saved stack pointer means nothing but to a restore, so both copy it as it
/// is. The back end's own save drops its low bits.
static void copyStackPointer(MachineInstr &instr, MachineIRBuilder &builder) {
  Register pointer = builder.getMF()
                         .getSubtarget()
                         .getTargetLowering()
                         ->getStackPointerRegisterToSaveRestore();
  Register value = instr.getOperand(0).getReg();
  builder.setInstrAndDebugLoc(instr);
  // A kernel reserves the register only after selection.
  if (!instr.getParent()->isLiveIn(pointer))
    instr.getParent()->addLiveIn(pointer);
  if (instr.getOpcode() == TargetOpcode::G_STACKSAVE)
    builder.buildCopy(value, pointer);
  else
    builder.buildCopy(pointer,
                      builder
                          .buildIntrinsic(Intrinsic::amdgcn_readfirstlane,
                                          {builder.getMRI()->getType(value)})
                          .addUse(value));
  instr.eraseFromParent();
}

/// The address that LLVM's IR passes have given a variable in local memory.
/// Outside a kernel, the hook does not look for one and traps.
static std::optional<APInt> getLocalAddress(const MachineInstr &instr) {
  if (instr.getOpcode() != TargetOpcode::G_GLOBAL_VALUE ||
      instr.getMF()->getFunction().hasKernelCallingConv())
    return std::nullopt;
  const GlobalValue &variable = *instr.getOperand(1).getGlobal();
  std::optional<ConstantRange> range = variable.getAbsoluteSymbolRange();
  if (variable.getAddressSpace() != AMDGPUAS::LOCAL_ADDRESS || !range ||
      !range->isSingleElement())
    return std::nullopt;
  return range->getLower().zextOrTrunc(32) + instr.getOperand(1).getOffset();
}

/// The operand that `instr` loads through, or null.
static MachineOperand *getLoadedAddress(MachineInstr &instr) {
  if (isa<GAnyLoad>(instr) ||
      is_contained({TargetOpcode::G_MEMCPY, TargetOpcode::G_MEMCPY_INLINE,
                    TargetOpcode::G_MEMMOVE},
                   instr.getOpcode()))
    return &instr.getOperand(1);
  bool loads =
      instr.hasOneMemOperand() && instr.memoperands().front()->isLoad();
  return loads && TypedOps::isPlaceholder(instr) ? &instr.getOperand(2)
                                                 : nullptr;
}

/// Only the back end knows the high half of a 32-bit constant address.
static void widenConstantAddress(MachineOperand &address,
                                 MachineIRBuilder &builder,
                                 SmallVectorImpl<MachineInstr *> &pending) {
  if (builder.getMRI()->getType(address.getReg()).getAddressSpace() !=
      AMDGPUAS::CONSTANT_ADDRESS_32BIT)
    return;
  builder.setInstrAndDebugLoc(*address.getParent());
  pending.push_back(builder.buildAddrSpaceCast(
      LLT::pointer(AMDGPUAS::CONSTANT_ADDRESS, 64), address.getReg()));
  address.setReg(pending.back()->getOperand(0).getReg());
}

/// The translator cuts the length of a block move to the size of its pointers,
/// and the rules need to see that it is constant.
static bool foldConversion(MachineInstr &instr, MachineIRBuilder &builder) {
  if (!isa<GTrunc, GZext>(instr))
    return false;
  auto [result, type, source, sourceType] = instr.getFirst2RegLLTs();
  std::optional<APInt> known = getIConstantVRegVal(source, *builder.getMRI());
  if (!known || none_of(builder.getMRI()->use_nodbg_instructions(result),
                        std::mem_fn(&MachineInstr::getNumMemOperands)))
    return false;
  builder.setInstrAndDebugLoc(instr);
  builder.buildConstant(result, known->zextOrTrunc(type.getSizeInBits()));
  return true;
}

/// clang writes these under -Og, and for profiles.
static bool isUnselectableHint(const MachineInstr &instr) {
  const auto *call = dyn_cast<GIntrinsic>(&instr);
  return instr.isFakeUse() || (call && call->is(Intrinsic::pseudoprobe));
}

/// Erases dead instructions, because the control-flow hooks count the users of
/// a condition. Returns the instructions for the hooks, last first.
static SmallVector<MachineInstr *> collect(MachineFunction &function,
                                           MachineIRBuilder &builder) {
  MachineRegisterInfo &registers = function.getRegInfo();
  SmallVector<MachineInstr *> pending;
  for (MachineBasicBlock *block : post_order(&function)) {
    for (MachineInstr &instr : make_early_inc_range(reverse(*block))) {
      if (isTriviallyDead(instr, registers) || isUnselectableHint(instr)) {
        salvageDebugInfo(registers, instr);
        instr.eraseFromParent();
      } else if (foldConversion(instr, builder)) {
        instr.eraseFromParent();
      } else if (MachineOperand *address = getLoadedAddress(instr)) {
        widenConstantAddress(*address, builder, pending);
      } else if (instr.getOpcode() == TargetOpcode::G_STACKSAVE ||
                 instr.getOpcode() == TargetOpcode::G_STACKRESTORE) {
        copyStackPointer(instr, builder);
      } else if (instr.getOpcode() == TargetOpcode::G_UBSANTRAP) {
        builder.setInstrAndDebugLoc(instr);
        builder.buildTrap();
        instr.eraseFromParent();
      } else if (instr.getOpcode() == TargetOpcode::G_READ_REGISTER ||
                 instr.getOpcode() == TargetOpcode::G_WRITE_REGISTER) {
        resolveRegisterName(instr, builder);
      } else if (instr.getOpcode() == TargetOpcode::G_ADDRSPACE_CAST &&
                 registers.getType(instr.getOperand(0).getReg()).isVector()) {
        scalarizeCast(instr, builder, pending);
      } else if (std::optional<APInt> address = getLocalAddress(instr)) {
        builder.setInstrAndDebugLoc(instr);
        builder.buildConstant(instr.getOperand(0), *address);
        instr.eraseFromParent();
      } else {
        mlir::gmir::retypeOddOperands(instr, builder);
        if (needsHook(instr))
          pending.push_back(&instr);
      }
    }
  }
  return pending;
}

static SmallVector<MachineInstr *> findTraps(MachineFunction &function) {
  SmallVector<MachineInstr *> traps;
  for (MachineBasicBlock &block : function)
    for (MachineInstr &instr : block)
      if (instr.getOpcode() == TargetOpcode::G_TRAP)
        traps.push_back(&instr);
  return traps;
}

Status mlir::gmir::runTargetHooks(MachineFunction &function, Location loc) {
  if (function.empty())
    return Status::Success;
  restoreLiveIns(function);

  const LegalizerInfo &info = *function.getSubtarget().getLegalizerInfo();
  MachineIRBuilder builder(function);
  GISelObserverWrapper observer;
  LostDebugLocObserver lostLocations(DEBUG_TYPE);
  GISelValueTracking tracking(function);
  LegalizerHelper helper(function, info, observer, builder, &tracking);

  auto lower = [&](MachineInstr *instr) {
    builder.setInstrAndDebugLoc(*instr);
    bool isIntrinsic = isa<GIntrinsic>(instr);
    if (!isIntrinsic && info.getAction(*instr, function.getRegInfo()).Action !=
                            LegalizeActions::Custom)
      return true;
    ++numHookCalls;
    if (isIntrinsic ? info.legalizeIntrinsic(helper, *instr)
                    : info.legalizeCustom(helper, *instr, lostLocations))
      return true;
    emitErrorAbout(*instr, loc, "the back end does not support this operation");
    return false;
  };
  // Traps come last, because the other hooks leave one where they give up.
  bool isLowered = all_of(collect(function, builder), lower) &&
                   all_of(findTraps(function), lower);
  return isLowered ? Status::Success : Status::BadInput;
}
