//===- Guards.cpp - Where the guards go in LLVM's pipeline ----------------===//

#include "mlir-gisel/guards/Guards.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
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
    bool changed = false;
    for (Body body : bodies)
      changed |= body(function);
    return changed;
  }

private:
  static inline char passID = 0;
  SmallVector<Body> bodies;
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
    return guards::bankPhis(
        function,
        getAnalysis<MachineUniformityAnalysisPass>().getUniformityInfo());
  }

private:
  static inline char phiPassID = 0;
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

void mlir::gmir::addWithGuards(llvm::Pass *pass,
                               function_ref<void(llvm::Pass *)> add) {
  const llvm::PassInfo *info =
      PassRegistry::getPassRegistry()->getPassInfo(pass->getPassID());
  StringRef name = info ? info->getPassArgument() : "";
  if (name == "amdgpu-late-codegenprepare") {
    add(new OddLaneGuard(/*isOpening=*/true));
    add(pass);
    return add(new OddLaneGuard(/*isOpening=*/false));
  }
  if (name == "regbankselect") {
    add(new MachineGuard({guards::splitWideBitFields, guards::repairCombinedOps,
                          guards::quietClampedValues,
                          guards::hideDebugRegisters}));
    add(new PhiGuard());
    add(pass);
    return add(new MachineGuard({guards::restoreDebugRegisters}));
  }
  if (name == "instruction-select") {
    add(new MachineGuard(
        {guards::selectMaskPhis, guards::bypassHalfRegisters}));
  } else if (name == "si-fold-operands") {
    add(new MachineGuard({guards::foldOrWithOnes}));
  }
  add(pass);
}
