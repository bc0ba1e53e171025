//===- Reader.cpp - Reads LLVM IR and MIR ---------------------------------===//

#include "mlir-gisel/backend/Reader.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"

using namespace mlir;
using namespace mlir::gmir;

TargetFlags gmir::getTargetFlags(ModuleOp module) {
  auto target = module->getAttrOfType<TargetAttr>(GMIRDialect::targetAttrName);
  if (!target)
    return {};
  return {target.getTriple().str(), target.getCpu().str(),
          target.getFeatures().str()};
}

FailureOr<LLVMInput> gmir::readLLVM(llvm::MemoryBufferRef buffer,
                                    InputKind kind, const TargetFlags &flags,
                                    llvm::LLVMContext &context,
                                    Configure configure) {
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
    // The layout of another architecture goes with its triple.
    if (!own.empty() && llvm::Triple(own).getArch() != triple.getArch())
      layout = "";
    llvm::Expected<std::string> chosen = configure(triple, layout, input);
    if (chosen)
      return *chosen;
    targetError = llvm::toString(chosen.takeError());
    return std::nullopt;
  };
  auto applyFlags = [cpu = flags.cpu,
                     features = flags.features](llvm::Function &function) {
    llvm::codegen::setFunctionAttributes(cpu, features, function);
  };

  if (kind == InputKind::MIR) {
    input.mirParser = llvm::createMIRParser(
        llvm::MemoryBuffer::getMemBufferCopy(buffer.getBuffer(),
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
    input.module = llvm::parseIR(buffer, diagnostic, context,
                                 llvm::ParserCallbacks(chooseLayout),
                                 input.positions.get());
    if (!input.module)
      return report(diagnostic);
  }
  if (!targetError.empty())
    return reportOnFile(targetError);
  input.module->setTargetTriple(triple);

  std::string problems;
  llvm::raw_string_ostream os(problems);
  if (llvm::verifyModule(*input.module, &os))
    return reportOnFile("the IR is invalid: " + problems);
  llvm::for_each(*input.module, applyFlags);
  return input;
}
