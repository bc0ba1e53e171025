//===- Processor.cpp - What differs between AMDGPU processors -------------===//

#include "mlir-gisel/execute/Processor.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;
using namespace gisel::execute;

constexpr StringLiteral triple = "amdgcn-amd-amdhsa";

std::unique_ptr<MCSubtargetInfo>
Processor::createSubtarget(StringRef features) const {
  return std::unique_ptr<MCSubtargetInfo>(
      backEnd->createMCSubtargetInfo(Triple(triple), name, features));
}

Expected<Processor> Processor::parse(StringRef target) {
  auto [name, settings] = target.substr(target.find("gfx")).split(':');
  AMDGPU::IsaVersion version = AMDGPU::getIsaVersion(name);
  if (version.Major < 8 ||
      std::pair(version.Major, version.Minor) > std::pair(12U, 0U))
    return createStringError("only code for gfx8 to gfx120x can be executed, "
                             "and this is for '" +
                             target + "'");

  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  Processor processor;
  std::string error;
  processor.backEnd = TargetRegistry::lookupTarget(Triple(triple), error);
  if (!processor.backEnd)
    return createStringError(error);
  processor.name = name;
  processor.generation = version.Major;
  std::unique_ptr<MCSubtargetInfo> subtarget = processor.createSubtarget();
  processor.packsInvocationIDs = subtarget->checkFeatures("+packed-tid");
  processor.hasArchitectedIDs = subtarget->checkFeatures("+architected-sgprs");
  processor.hasArchitectedScratch =
      subtarget->checkFeatures("+architected-flat-scratch");
  processor.hasAccumulators = subtarget->checkFeatures("+mai-insts");
  processor.sharesRegisterFile = subtarget->checkFeatures("+gfx90a-insts");
  processor.loadsWholeRegisters =
      subtarget->checkFeatures("+sramecc-support") &&
      !settings.contains("sramecc-");
  return processor;
}
