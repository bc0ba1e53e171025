//===- Input.cpp - Reads the four kinds of input --------------------------===//

#include "mlir-gisel/Input.h"
#include "mlir-gisel/InputLimits.h"
#include "mlir-gisel/guards/Guards.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Support/FileUtilities.h"
#include "passes/Legalizer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace mlir;
using namespace mlir::gmir;

std::optional<InputKind> gmir::getKindByExtension(StringRef path) {
  return llvm::StringSwitch<std::optional<InputKind>>(
             llvm::sys::path::extension(path))
      .CasesLower({".ll", ".bc"}, InputKind::IR)
      .CaseLower(".mir", InputKind::MIR)
      .CasesLower({".mlir", ".mlirbc"}, InputKind::MLIR)
      .Default(std::nullopt);
}

llvm::Error gmir::openSource(StringRef path, llvm::SourceMgr &sources) {
  std::string error;
  std::unique_ptr<llvm::MemoryBuffer> file = openInputFile(path, &error);
  if (!file)
    return llvm::createStringError(error);
  StringRef text = file->getBuffer();
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return llvm::createStringError("'" + path +
                                   "' is UTF-16; save it as UTF-8");
  // None of the parsers skips a byte order mark.
  if (text.consume_front("\xEF\xBB\xBF"))
    file =
        llvm::MemoryBuffer::getMemBufferCopy(text, file->getBufferIdentifier());
  sources.AddNewSourceBuffer(std::move(file), SMLoc());
  return llvm::Error::success();
}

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

/// Whether SPIR-V's pointers and bytes are what `text` says of them. The rest
/// of a data layout is the module's to choose.
static bool suitsSPIRV(StringRef text, const llvm::Triple &triple) {
  std::optional<llvm::DataLayout> own =
      llvm::expectedToOptional(llvm::DataLayout::parse(text));
  unsigned bits =
      llvm::DataLayout(triple.computeDataLayout()).getPointerSizeInBits();
  constexpr unsigned numAddressSpaces = 14;
  return own && own->isLittleEndian() && own->getAllocaAddrSpace() == 0 &&
         llvm::all_of(llvm::seq(numAddressSpaces), [&](unsigned space) {
           return own->getPointerSizeInBits(space) == bits &&
                  own->getIndexSizeInBits(space) == bits;
         });
}

static llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createMachine(const llvm::Triple &triple, const TargetFlags &flags) {
  if (triple.empty())
    return llvm::createStringError(
        "the input has no target triple; name one with -mtriple");
  if (llvm::Error error = checkSupported(triple))
    return error;
  // LLVM's back end takes no part.
  if (triple.isSPIRV())
    return nullptr;
  if (!flags.cpu.empty() && !llvm::AMDGPU::getIsaVersion(flags.cpu).Major)
    return llvm::createStringError("'" + flags.cpu +
                                   "' is not an AMDGPU processor");

  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser();
  std::string error;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, error);
  if (!target)
    return llvm::createStringError(error);

  if (llvm::Error error = checkFeatures(*target, triple, flags))
    return error;

  llvm::TargetOptions options =
      llvm::codegen::InitTargetOptionsFromCodeGenFlags(triple);
  options.MCOptions.AsmVerbose = flags.verboseAssembly;
  options.MCOptions.PreserveAsmComments = true;
  options.EnableGlobalISel = true;
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      triple, flags.cpu, flags.features, options,
      llvm::codegen::getExplicitRelocModel(),
      llvm::codegen::getExplicitCodeModel(), flags.optLevel));
}

FailureOr<LLVMInput> gmir::readLLVM(llvm::MemoryBufferRef buffer,
                                    InputKind kind, const TargetFlags &flags,
                                    llvm::LLVMContext &context,
                                    llvm::AsmParserContext *positions) {
  auto report = [&](const llvm::SMDiagnostic &diagnostic) {
    context.diagnose(llvm::DiagnosticInfoMIRParser(llvm::DS_Error, diagnostic));
    return failure();
  };
  auto reportOnFile = [&](StringRef message) {
    return report({buffer.getBufferIdentifier(), llvm::SourceMgr::DK_Error,
                   message.rtrim()});
  };

  // The target decides the data layout, which the parser needs.
  LLVMInput input;
  llvm::Triple triple;
  std::string targetError;
  auto chooseLayout = [&](StringRef own,
                          StringRef layout) -> std::optional<std::string> {
    triple = llvm::Triple(flags.triple.empty()
                              ? own.str()
                              : llvm::Triple::normalize(flags.triple));
    if (std::string arch = llvm::codegen::getMArch(); !arch.empty())
      triple.setArchName(arch);
    if (llvm::Error error =
            createMachine(triple, flags).moveInto(input.machine)) {
      targetError = llvm::toString(std::move(error));
      return std::nullopt;
    }
    if (input.machine)
      return input.machine->createDataLayout().getStringRepresentation();
    // The layout of another architecture goes with its triple.
    if (layout.empty() ||
        (!own.empty() && llvm::Triple(own).getArch() != triple.getArch()))
      return triple.computeDataLayout();
    if (!suitsSPIRV(layout, triple))
      targetError = "the byte order or the pointers of its data layout are not "
                    "those of " +
                    triple.str();
    return std::nullopt;
  };
  auto applyFlags = [cpu = flags.cpu,
                     features = flags.features](llvm::Function &function) {
    llvm::codegen::setFunctionAttributes(cpu, features, function);
  };

  if (kind == InputKind::MIR) {
    // The parser of a function's body knows only line feeds.
    SmallVector<StringRef, 0> lines;
    buffer.getBuffer().split(lines, buffer.getBuffer().detectEOL());
    input.mirParser = llvm::createMIRParser(
        llvm::MemoryBuffer::getMemBufferCopy(
            recordUserRegisterPadding(llvm::join(lines, "\n") + "\n"),
            buffer.getBufferIdentifier()),
        context, applyFlags);
    input.module = input.mirParser->parseIRModule(chooseLayout);
    if (!input.module)
      return failure();
  } else {
    if (std::optional<llvm::SMDiagnostic> huge =
            findHugeVector(buffer, context))
      return report(*huge);
    llvm::SMDiagnostic diagnostic;
    input.module =
        llvm::parseIR(buffer, diagnostic, context,
                      llvm::ParserCallbacks(chooseLayout), positions);
    if (!input.module)
      return report(diagnostic);
  }
  if (!targetError.empty())
    return reportOnFile(targetError);
  if (triple.isSPIRV() && kind == InputKind::MIR)
    return reportOnFile(
        "SPIR-V is compiled from LLVM IR or gmir, not from MIR");
  input.module->setTargetTriple(triple);

  std::string problems;
  llvm::raw_string_ostream os(problems);
  if (llvm::verifyModule(*input.module, &os))
    return reportOnFile("the IR is invalid: " + problems);
  llvm::for_each(*input.module, applyFlags);
  return input;
}

std::unique_ptr<llvm::MemoryBuffer> gmir::getMachineState(ModuleOp module) {
  auto state = module->getAttrOfType<DenseResourceElementsAttr>(
      GMIRDialect::machineStateAttrName);
  AsmResourceBlob *blob = state ? state.getRawHandle().getBlob() : nullptr;
  if (!blob)
    return nullptr;
  return llvm::MemoryBuffer::getMemBufferCopy(
      StringRef(blob->getData().data(), blob->getData().size()),
      GMIRDialect::machineStateAttrName);
}

void gmir::setMachineState(ModuleOp module, StringRef text) {
  auto type = RankedTensorType::get(
      static_cast<int64_t>(text.size()),
      IntegerType::get(module.getContext(), 8, IntegerType::Unsigned));
  module->setAttr(GMIRDialect::machineStateAttrName,
                  DenseResourceElementsAttr::get(
                      type, "machine_state",
                      HeapAsmResourceBlob::allocateAndCopyInferAlign(
                          ArrayRef(text.data(), text.size()))));
}

TargetFlags gmir::getTargetFlags(ModuleOp module) {
  auto target = module->getAttrOfType<TargetAttr>(GMIRDialect::targetAttrName);
  if (!target)
    return {};
  return {target.getTriple().str(), target.getCpu().str(),
          target.getFeatures().str()};
}

FunctionLocator::FunctionLocator(llvm::MemoryBufferRef buffer)
    : file(buffer.getBufferIdentifier()) {
  StringRef rest = buffer.getBuffer(), line;
  for (unsigned number = 1; !rest.empty(); ++number) {
    std::tie(line, rest) = rest.split('\n');
    if (line.starts_with("define ") || line.starts_with("declare "))
      lines[line.split('@').second.split('(').first.trim('"')] = number;
    else if (line.consume_front("@"))
      lines[line.split(" =").first.trim('"')] = number;
    else if (line.consume_front("name:"))
      lines[line.trim().trim('\'')] = number;
  }
}

Location FunctionLocator::locate(MLIRContext *context,
                                 StringRef function) const {
  unsigned line = lines.lookup(function);
  return FileLineColLoc::get(context, file, line, line != 0);
}
