//===- Guards.cpp - Where the guards go in LLVM's pipeline ----------------===//

#include "mlir-gisel/guards/Guards.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
namespace guards = mlir::gmir::guards;

StringRef guards::getName(const MachineInstr &instr) {
  return instr.getMF()->getSubtarget().getInstrInfo()->getName(
      instr.getOpcode());
}

bool guards::isInBank(const MachineRegisterInfo &registers, Register reg,
                      StringRef bank) {
  const RegisterBank *own =
      reg.isVirtual() ? registers.getRegBankOrNull(reg) : nullptr;
  return own && own->getName() == bank;
}

namespace {
class MachineGuard : public MachineFunctionPass {
public:
  using Body = bool (*)(MachineFunction &);

  explicit MachineGuard(ArrayRef<Body> bodies, char &id = passID)
      : MachineFunctionPass(id), bodies(bodies) {}

  StringRef getPassName() const override { return "gmir guards"; }

protected:
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesCFG();
    getSelectionDAGFallbackAnalysisUsage(usage);
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    if (function.getProperties().hasFailedISel())
      return false;
    bool changed = false;
    for (Body body : bodies)
      changed |= body(function);
    return changed;
  }

private:
  static inline char passID = 0;
  SmallVector<Body> bodies;
};

class DebugGuard : public MachineGuard {
public:
  explicit DebugGuard(Body body) : MachineGuard(body, debugPassID) {}

protected:
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesAll();
    MachineGuard::getAnalysisUsage(usage);
  }

private:
  static inline char debugPassID = 0;
};

class PhiGuard : public MachineGuard {
public:
  PhiGuard() : MachineGuard({}, phiPassID) {}

protected:
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.addRequired<MachineUniformityAnalysisPass>();
    MachineGuard::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    return !function.getProperties().hasFailedISel() &&
           guards::bankPhis(function,
                            getAnalysis<MachineUniformityAnalysisPass>()
                                .getUniformityInfo());
  }

private:
  static inline char phiPassID = 0;
};

class BitcastGuard : public FunctionPass {
public:
  BitcastGuard() : FunctionPass(passID) {}
  StringRef getPassName() const override { return "gmir guards"; }
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesCFG();
  }
  bool runOnFunction(Function &function) override {
    return mlir::gmir::splitUnevenBitcasts(function);
  }

private:
  static inline char passID = 0;
};

/// Two of these enclose an IR pass, which then skips each function that has a
/// vector whose lanes neither divide nor fill a word.
class OddLaneGuard : public FunctionPass {
public:
  explicit OddLaneGuard(bool isOpening)
      : FunctionPass(passID), isOpening(isOpening) {}

  StringRef getPassName() const override { return "gmir guards"; }

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesAll();
  }

  bool runOnFunction(Function &function) override {
    constexpr StringLiteral marker = "gmir-skipped";
    auto hasOddLanes = [](const Value &value) {
      unsigned bits = value.getType()->getScalarSizeInBits();
      return value.getType()->isVectorTy() && bits && bits < 32 && 32 % bits;
    };
    if (isOpening && !function.hasOptNone() &&
        any_of(instructions(function), hasOddLanes)) {
      function.addFnAttr(Attribute::OptimizeNone);
      function.addFnAttr(marker);
    } else if (!isOpening && function.hasFnAttribute(marker)) {
      function.removeFnAttr(Attribute::OptimizeNone);
      function.removeFnAttr(marker);
    }
    return false;
  }

private:
  static inline char passID = 0;
  bool isOpening;
};
} // namespace

llvm::Pass *mlir::gmir::createPhiGuard() { return new PhiGuard(); }

void mlir::gmir::disableFaultyCombines() {
  for (StringRef name : {"amdgpuprelegalizercombiner-disable-rule",
                         "amdgpupostlegalizercombiner-disable-rule"})
    cl::getRegisteredOptions().lookup(name)->addOccurrence(
        0, name, GISEL_VECTOR_TRUNCATE_RULE);
}

namespace {
/// A guard runs right in front of one of LLVM's passes, or right behind one.
struct Placement {
  /// Empty for a guard that follows its pass.
  StringLiteral before;
  /// The pass in front of the guard, which is all that a plugin can name.
  StringLiteral after;
  Pass *(*create)();
};
} // namespace

template <MachineGuard::Body... Bodies>
static Pass *createGuard() {
  return new MachineGuard({Bodies...});
}

template <MachineGuard::Body Body>
static Pass *createDebugGuard() {
  return new DebugGuard(Body);
}

constexpr Placement placements[] = {
    {"", "expand-ir-insts", []() -> Pass * { return new BitcastGuard(); }},
    {"amdgpu-late-codegenprepare", "sink",
     []() -> Pass * { return new OddLaneGuard(/*isOpening=*/true); }},
    {"", "amdgpu-late-codegenprepare",
     []() -> Pass * { return new OddLaneGuard(/*isOpening=*/false); }},
    {"amdgpu-prelegalizer-combiner", "irtranslator",
     createGuard<guards::separateMixedExtensions>},
    {"regbankselect", "amdgpu-global-isel-divergence-lowering",
     createGuard<guards::splitWideBitFields, guards::repairCombinedOps,
                 guards::quietClampedValues, guards::hideDebugRegisters>},
    {"regbankselect", "amdgpu-global-isel-divergence-lowering",
     mlir::gmir::createPhiGuard},
    {"", "regbankselect", createGuard<guards::restoreDebugRegisters>},
    {"", "amdgpu-regbanklegalize", createGuard<guards::restoreDebugRegisters>},
    {"instruction-select", "amdgpu-regbank-combiner",
     createGuard<guards::selectMaskPhis, guards::bypassHalfRegisters,
                 guards::exposeFolds>},
    {"", "instruction-select", createGuard<guards::forgetErasedRegisters>},
    {"si-fold-operands", "dead-mi-elimination",
     createGuard<guards::foldOrWithOnes>},
    {"", "machine-cse", createGuard<guards::foldOrWithOnes>},
    {"", "si-opt-vgpr-liverange", createDebugGuard<guards::liftDebugInstrs>},
    {"", "phi-node-elimination", createDebugGuard<guards::dropDebugInstrsBack>},
    {"", "si-fix-vgpr-copies", createDebugGuard<guards::liftDebugInstrs>},
    {"", "si-optimize-exec-masking",
     createDebugGuard<guards::dropDebugInstrsBack>},
    {"si-post-ra-bundler", "si-shrink-instructions",
     createDebugGuard<guards::liftDebugInstrsForScheduler>},
    {"", "postmisched", createDebugGuard<guards::dropDebugInstrsBack>},
};

void mlir::gmir::addWithGuards(llvm::Pass *pass,
                               function_ref<void(llvm::Pass *)> add) {
  const llvm::PassInfo *info =
      PassRegistry::getPassRegistry()->getPassInfo(pass->getPassID());
  if (!info)
    return add(pass);
  for (const Placement &placement : placements)
    if (placement.before == info->getPassArgument())
      add(placement.create());
  add(pass);
  for (const Placement &placement : placements)
    if (placement.before.empty() && placement.after == info->getPassArgument())
      add(placement.create());
}

void mlir::gmir::insertGuards(TargetPassConfig &config) {
  // Only a registered pass can be inserted more than once. The address of a
  // placement serves as its ID.
  PassRegistry &registry = *PassRegistry::getPassRegistry();
  for (const Placement &placement : placements) {
    if (!registry.getPassInfo(&placement))
      registry.registerPass(
          *new llvm::PassInfo("gmir guards", "", &placement, placement.create,
                              /*isCFGOnly=*/false, /*is_analysis=*/false),
          /*ShouldFree=*/true);
    if (const llvm::PassInfo *anchor = registry.getPassInfo(placement.after))
      config.insertPass(anchor->getTypeInfo(), &placement);
  }
}
