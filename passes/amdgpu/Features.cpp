//===- Features.cpp - What an AMDGPU subtarget can do ---------------------===//

#include "passes/amdgpu/Features.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace mlir::gmir;
using amdgpu::Features;

llvm::Expected<Features> Features::of(TargetAttr target) {
  [[maybe_unused]] static const bool isRegistered = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    return true;
  }();
  llvm::Triple triple(target.getTriple());
  std::string error;
  const llvm::Target *backEnd =
      llvm::TargetRegistry::lookupTarget(triple, error);
  if (!backEnd)
    return llvm::createStringError(error);
  if (llvm::AMDGPU::getIsaVersion(target.getCpu()).Major < 8)
    return llvm::createStringError(
        "'" + target.getCpu() +
        "' is not an AMDGPU processor of gfx8 or later; name one with -mcpu");

  // LLVM's code generator turns these on before it reads -mattr.
  std::string list = "+enable-ds128,";
  if (triple.getOS() == llvm::Triple::AMDHSA)
    list += "+unaligned-access-mode,";
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget(
      backEnd->createMCSubtargetInfo(triple, target.getCpu(),
                                     list.append(target.getFeatures())));
  llvm::StringSet<> enabled;
  for (const llvm::SubtargetFeatureKV &feature :
       subtarget->getEnabledProcessorFeatures())
    enabled.insert(feature.Key);
  auto has = [&](llvm::StringRef name) { return enabled.contains(name); };

  Features features;
  features.packed16 = has("vop3p");
  features.true16 = has("true16") && has("real-true16");
  features.partialOperands = has("sdwa");
  features.packedF32 = has("packed-fp32-ops");
  features.signedClamp = has("add-no-carry-insts");
  features.wave32 = has("wavefrontsize32") && !has("wavefrontsize64");
  features.scalar64 = has("gfx12-insts");
  features.vectorSum64 = has("lshl-add-u64-inst");
  features.madKeepsSources = has("mad-intra-fwd-bug");
  features.madF32 = has("mad-mac-f32-insts");
  features.madF16 = !has("gfx10-insts");
  features.fastFMA = has("fast-fmaf") || has("dl-insts");
  features.wideLiterals = has("vop3-literal");
  features.ieeeMinimum = has("ieee-minimum-maximum-insts");
  features.reducedTrigRange = has("trig-reduced-range");
  features.overflowMode = has("gfx9-insts");
  features.bfloatConversion = has("bf16-cvt-insts");
  features.packedBFloat = has("bf16-pk-insts");
  bool addsDoubles = has("flat-buffer-global-fadd-f64-inst");
  features.addsF32 = {
      has("flat-atomic-fadd-f32-inst"),
      has("atomic-fadd-rtn-insts") || has("atomic-fadd-no-rtn-insts"), true};
  features.addsF64 = {addsDoubles, addsDoubles,
                      has("gfx90a-insts") || has("gfx1250-insts")};
  features.addsBF16Pairs = {has("atomic-flat-pk-add-16-insts"),
                            has("atomic-global-pk-add-bf16-inst"),
                            has("atomic-ds-pk-add-16-insts")};
  features.addsF16Pairs = features.addsBF16Pairs;
  features.addsF16Pairs.global =
      has("atomic-buffer-global-pk-add-f16-insts") ||
      has("atomic-buffer-global-pk-add-f16-no-rtn-insts");
  features.ordersF32 = {has("atomic-fmin-fmax-flat-f32"),
                        has("atomic-fmin-fmax-global-f32"), true};
  features.ordersF64 = {has("atomic-fmin-fmax-flat-f64"),
                        has("atomic-fmin-fmax-global-f64"), true};
  bool isGFX12 = has("gfx12-insts");
  features.subtractsIfAbove = {isGFX12, isGFX12, isGFX12};
  features.subtractsClamped = {isGFX12, has("gfx10_b-encoding"), isGFX12};
  features.alignedTuples = has("vgpr-align2");
  features.offsetBits = isGFX12                                     ? 24
                        : has("gfx10-insts") && !has("gfx11-insts") ? 12
                                                                    : 13;
  features.flatScratch =
      has("architected-flat-scratch") ||
      (has("enable-flat-scratch") && has("flat-scratch-insts"));
  features.wideFlat = has("gfx9-insts");
  features.cooperativeAtomics = has("gfx1250-insts");
  features.wideLocal = has("enable-ds128");
  bool unaligned = has("unaligned-access-mode");
  features.unalignedGlobal = unaligned && has("unaligned-buffer-access");
  features.unalignedLocal = unaligned && has("unaligned-ds-access");
  features.unalignedScratch = unaligned && has("unaligned-scratch-access");
  features.misalignedLocalBug = has("lds-misaligned-bug") && !has("cumode");
  return features;
}
