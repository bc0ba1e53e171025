//===- SourceMap.cpp - Where LLVM IR came from ----------------------------===//

#include "mlir-gisel/translate/SourceMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace mlir;
using namespace mlir::gmir;

SourceMap::SourceMap(MLIRContext *context, llvm::MemoryBufferRef buffer,
                     const llvm::Module &module,
                     const llvm::AsmParserContext &parsed)
    : context(context),
      file(StringAttr::get(context, buffer.getBufferIdentifier())),
      locator(buffer) {
  for (const llvm::Function &function : module)
    for (const llvm::Instruction &instruction : llvm::instructions(function))
      if (std::optional<llvm::FileLocRange> range =
              parsed.getInstructionLocation(&instruction))
        positions[&instruction] = range->Start;
}

Location SourceMap::locate(const llvm::Instruction &instruction) const {
  if (const llvm::DILocation *debug = instruction.getDebugLoc();
      debug && debug->getLine())
    return FileLineColLoc::get(context, debug->getFilename(), debug->getLine(),
                               debug->getColumn());
  auto found = positions.find(&instruction);
  if (found == positions.end())
    return locate(*instruction.getFunction());
  return FileLineColLoc::get(file, found->second.Line + 1,
                             found->second.Col + 1);
}

InFlightDiagnostic
SourceMap::emitError(const llvm::Instruction &instruction) const {
  return mlir::emitError(locate(instruction))
         << "in function '" << instruction.getFunction()->getName() << "': ";
}
