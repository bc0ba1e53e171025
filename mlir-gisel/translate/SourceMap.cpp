//===- SourceMap.cpp - Where LLVM IR came from ----------------------------===//

#include "mlir-gisel/translate/SourceMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"

using namespace mlir;
using namespace mlir::gmir;

SourceMap::SourceMap(MLIRContext *context, llvm::MemoryBufferRef buffer)
    : whole(FileLineColLoc::get(context, buffer.getBufferIdentifier(), 0, 0)) {
  StringRef rest = buffer.getBuffer(), line;
  for (unsigned number = 1; !rest.empty(); ++number) {
    std::tie(line, rest) = rest.split('\n');
    if (line.starts_with("define ") || line.starts_with("declare "))
      symbolLines[line.split('@').second.split('(').first.trim('"')] = number;
    else if (line.consume_front("@"))
      symbolLines[line.split(" =").first.trim('"')] = number;
    else if (line.consume_front("name:"))
      symbolLines[line.trim().trim('\'')] = number;
  }
}

void SourceMap::remember(const llvm::Function &function,
                         const llvm::AsmParserContext &parsed) {
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    if (std::optional<llvm::FileLocRange> range =
            parsed.getInstructionLocation(&instruction))
      remember(instruction, at(range->Start.Line + 1, range->Start.Col + 1));
}

Location SourceMap::locate(const llvm::GlobalValue &global) const {
  if (LocationAttr known = positions.lookup(&global))
    return known;
  unsigned line = symbolLines.lookup(global.getName());
  if (line)
    return at(line, 1);
  // A variable that stands for a resource is in no line of the input.
  if (isa<llvm::GlobalVariable>(global))
    for (const llvm::User *user : global.users())
      if (const auto *instruction = dyn_cast<llvm::Instruction>(user);
          instruction && instruction->getParent())
        return locate(*instruction);
  return whole;
}

Location SourceMap::locate(const llvm::Instruction &instruction) const {
  if (const llvm::DILocation *debug = instruction.getDebugLoc();
      debug && debug->getLine())
    return FileLineColLoc::get(whole.getContext(), debug->getFilename(),
                               debug->getLine(), debug->getColumn());
  if (LocationAttr known = positions.lookup(&instruction))
    return known;
  return locate(*instruction.getFunction());
}

InFlightDiagnostic
SourceMap::emitError(const llvm::Instruction &instruction) const {
  return mlir::emitError(locate(instruction))
         << "in function '" << instruction.getFunction()->getName() << "': ";
}
