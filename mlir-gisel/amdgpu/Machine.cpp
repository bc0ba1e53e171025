//===- Machine.cpp - LLVM's target machine, and MIR for it ----------------===//

#include "mlir-gisel/amdgpu/Machine.h"
#include "mlir-gisel/amdgpu/guards/Guards.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "passes/Legalizer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace mlir;
using namespace mlir::gmir;

/// LLVM ignores a feature that it does not know, and drops each function on a
/// size of wave that the processor lacks.
static llvm::Error checkFeatures(const llvm::Target &target,
                                 const llvm::Triple &triple,
                                 const TargetFlags &flags) {
  if (flags.features.empty())
    return llvm::Error::success();
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget(
      target.createMCSubtargetInfo(triple, flags.cpu, /*Features=*/""));
  for (StringRef item : llvm::split(flags.features, ',')) {
    StringRef name = item.ltrim("+-");
    if (!name.empty() && name != "help" &&
        llvm::none_of(subtarget->getAllProcessorFeatures(),
                      [&](const auto &known) { return known.Key == name; }))
      return llvm::createStringError("'" + item +
                                     "' is not a feature of AMDGPU");
    bool isOld =
        !flags.cpu.empty() && llvm::AMDGPU::getIsaVersion(flags.cpu).Major < 10;
    if (item == "+wavefrontsize16" || (isOld && item == "+wavefrontsize32"))
      return llvm::createStringError(flags.cpu + " has no " + name);
    if (isOld && item == "-wavefrontsize64")
      return llvm::createStringError(flags.cpu + " has only " + name);
  }
  return llvm::Error::success();
}

llvm::Expected<std::string> amdgpu::createMachine(const llvm::Triple &triple,
                                                  const TargetFlags &flags,
                                                  LLVMInput &input) {
  if (llvm::Error error = checkSupported(triple))
    return error;
  if (!triple.isAMDGCN())
    return llvm::createStringError(
        "SPIR-V is compiled from LLVM IR or gmir, not from MIR");
  if (!flags.cpu.empty() && !llvm::AMDGPU::getIsaVersion(flags.cpu).Major)
    return llvm::createStringError("'" + flags.cpu +
                                   "' is not an AMDGPU processor");

  static const bool isRegistered [[maybe_unused]] = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
    LLVMInitializeAMDGPUAsmParser();
    return true;
  }();
  std::string problem;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, problem);
  if (!target)
    return llvm::createStringError(problem);
  if (llvm::Error error = checkFeatures(*target, triple, flags))
    return error;

  llvm::TargetOptions options =
      llvm::codegen::InitTargetOptionsFromCodeGenFlags(triple);
  options.MCOptions.AsmVerbose = flags.verboseAssembly;
  options.MCOptions.PreserveAsmComments = true;
  options.EnableGlobalISel = true;
  input.machine.reset(target->createTargetMachine(
      triple, flags.cpu, flags.features, options,
      llvm::codegen::getExplicitRelocModel(),
      llvm::codegen::getExplicitCodeModel(), flags.optLevel));
  return input.machine->createDataLayout().getStringRepresentation();
}

FailureOr<LLVMInput> amdgpu::readMIR(llvm::MemoryBufferRef buffer,
                                     const TargetFlags &flags,
                                     llvm::LLVMContext &context) {
  // The parser of a function's body knows only line feeds.
  SmallVector<StringRef, 0> lines;
  buffer.getBuffer().split(lines, buffer.getBuffer().detectEOL());
  std::string text = recordUserRegisterPadding(llvm::join(lines, "\n") + "\n");
  return readLLVM({text, buffer.getBufferIdentifier()}, InputKind::MIR, flags,
                  context,
                  [&](const llvm::Triple &triple, StringRef, LLVMInput &input) {
                    return createMachine(triple, flags, input);
                  });
}

std::unique_ptr<llvm::MemoryBuffer> amdgpu::getMachineState(ModuleOp module) {
  auto state = module->getAttrOfType<DenseResourceElementsAttr>(
      GMIRDialect::machineStateAttrName);
  AsmResourceBlob *blob = state ? state.getRawHandle().getBlob() : nullptr;
  if (!blob)
    return nullptr;
  return llvm::MemoryBuffer::getMemBufferCopy(
      StringRef(blob->getData().data(), blob->getData().size()),
      GMIRDialect::machineStateAttrName);
}

void amdgpu::setMachineState(ModuleOp module, StringRef text) {
  auto type = RankedTensorType::get(
      static_cast<int64_t>(text.size()),
      IntegerType::get(module.getContext(), 8, IntegerType::Unsigned));
  module->setAttr(GMIRDialect::machineStateAttrName,
                  DenseResourceElementsAttr::get(
                      type, "machine_state",
                      HeapAsmResourceBlob::allocateAndCopyInferAlign(
                          ArrayRef(text.data(), text.size()))));
}
