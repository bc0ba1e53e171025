//===- SourceMap.cpp - Where LLVM IR came from ----------------------------===//

#include "mlir-gisel/translate/SourceMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace mlir;
using namespace mlir::gmir;

SourceMap::SourceMap(MLIRContext *context, llvm::MemoryBufferRef buffer)
    : context(context),
      file(StringAttr::get(context, buffer.getBufferIdentifier())),
      locator(buffer) {}

void SourceMap::remember(const llvm::Function &function,
                         const llvm::AsmParserContext &parsed) {
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    if (std::optional<llvm::FileLocRange> range =
            parsed.getInstructionLocation(&instruction))
      remember(instruction, FileLineColLoc::get(file, range->Start.Line + 1,
                                                range->Start.Col + 1));
}

Location SourceMap::locate(const llvm::Instruction &instruction) const {
  if (const llvm::DILocation *debug = instruction.getDebugLoc();
      debug && debug->getLine())
    return FileLineColLoc::get(context, debug->getFilename(), debug->getLine(),
                               debug->getColumn());
  if (LocationAttr known = positions.lookup(&instruction))
    return known;
  return locate(*instruction.getFunction());
}

InFlightDiagnostic
SourceMap::emitError(const llvm::Instruction &instruction) const {
  return mlir::emitError(locate(instruction))
         << "in function '" << instruction.getFunction()->getName() << "': ";
}
