//===- Hooks.cpp - The closed list of what the back end lowers ------------===//

#include "mlir-gisel/mir/MIR.h"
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
#include "llvm/Support/AMDGPUAddrSpace.h"

#define DEBUG_TYPE "gmir-hooks"

using namespace llvm;
using mlir::gmir::Status;

ALWAYS_ENABLED_STATISTIC(numHookCalls,
                         "Instructions handed to the back end's hooks");

static bool needsHook(const MachineInstr &instr) {
  return isa<GIntrinsic>(instr) ||
         is_contained({TargetOpcode::G_GLOBAL_VALUE,
                       TargetOpcode::G_ADDRSPACE_CAST,
                       TargetOpcode::G_DEBUGTRAP, TargetOpcode::G_STACKSAVE},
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
        info.getMinimalPhysRegClass(physical);
    if (info.getRegSizeInBits(*registerClass) == 32)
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

static bool readsThroughSecondOperand(const MachineInstr &instr) {
  return isa<GAnyLoad>(instr) ||
         is_contained({TargetOpcode::G_MEMCPY, TargetOpcode::G_MEMCPY_INLINE,
                       TargetOpcode::G_MEMMOVE},
                      instr.getOpcode());
}

/// Only the back end knows the high half of a 32-bit constant address.
static void widenConstantAddress(MachineInstr &load, MachineIRBuilder &builder,
                                 SmallVectorImpl<MachineInstr *> &pending) {
  Register address = load.getOperand(1).getReg();
  if (builder.getMRI()->getType(address).getAddressSpace() !=
      AMDGPUAS::CONSTANT_ADDRESS_32BIT)
    return;
  builder.setInstrAndDebugLoc(load);
  pending.push_back(builder.buildAddrSpaceCast(
      LLT::pointer(AMDGPUAS::CONSTANT_ADDRESS, 64), address));
  load.getOperand(1).setReg(pending.back()->getOperand(0).getReg());
}

/// Erases dead instructions, because the control-flow hooks count the users of
/// a condition. Returns the instructions for the hooks, last first.
static SmallVector<MachineInstr *> collect(MachineFunction &function,
                                           MachineIRBuilder &builder) {
  MachineRegisterInfo &registers = function.getRegInfo();
  SmallVector<MachineInstr *> pending;
  for (MachineBasicBlock *block : post_order(&function)) {
    for (MachineInstr &instr : make_early_inc_range(reverse(*block))) {
      if (isTriviallyDead(instr, registers)) {
        salvageDebugInfo(registers, instr);
        instr.eraseFromParent();
      } else if (readsThroughSecondOperand(instr)) {
        widenConstantAddress(instr, builder, pending);
      } else if (instr.getOpcode() == TargetOpcode::G_READ_REGISTER ||
                 instr.getOpcode() == TargetOpcode::G_WRITE_REGISTER) {
        resolveRegisterName(instr, builder);
      } else if (instr.getOpcode() == TargetOpcode::G_ADDRSPACE_CAST &&
                 registers.getType(instr.getOperand(0).getReg()).isVector()) {
        scalarizeCast(instr, builder, pending);
      } else if (needsHook(instr)) {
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
