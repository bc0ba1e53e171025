//===- HostErrors.cpp - Errors in the style of a host tool ----------------===//

#include "mlir-gisel/backend/Host.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace mlir;

Location gmir::locateInHost(const llvm::Function &function,
                            MLIRContext *context) {
  return NameLoc::get(StringAttr::get(context, function.getName()));
}

/// LLVM's diagnostics take a line only as a node of the debug info.
static llvm::DebugLoc findLine(const llvm::Function &function,
                               FileLineColLoc place) {
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    if (const llvm::DILocation *own = instruction.getDebugLoc();
        place && own && own->getLine() == place.getLine() &&
        own->getColumn() == place.getColumn() &&
        own->getFilename() == place.getFilename())
      return own;
  return {};
}

void gmir::reportToHost(const Diagnostic &diagnostic,
                        const llvm::Module &module,
                        const llvm::Function *function) {
  Location loc = diagnostic.getLocation();
  auto place = loc->findInstanceOf<FileLineColLoc>();
  auto name = loc->findInstanceOf<NameLoc>();
  for (const llvm::Function &each : module)
    if (!function &&
        (name ? name.getName() == each.getName() : bool(findLine(each, place))))
      function = &each;

  std::string text = diagnostic.str();
  llvm::DiagnosticSeverity severity =
      diagnostic.getSeverity() == DiagnosticSeverity::Error ? llvm::DS_Error
                                                            : llvm::DS_Warning;
  llvm::LLVMContext &context = module.getContext();
  if (!function)
    return context.diagnose(llvm::DiagnosticInfoGeneric(text, severity));
  // The host names the function in its own way.
  StringRef message = text;
  message.consume_front(("in function '" + function->getName() + "': ").str());
  llvm::DebugLoc line = findLine(*function, place);
  context.diagnose(llvm::DiagnosticInfoUnsupported(
      *function, message,
      line ? llvm::DiagnosticLocation(line) : function->getSubprogram(),
      severity));
}
