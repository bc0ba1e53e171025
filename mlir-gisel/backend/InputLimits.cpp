//===- InputLimits.cpp - Refuses LLVM IR that is too large ----------------===//

#include "dialects/gmir/Limits.h"
#include "mlir-gisel/backend/Reader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using mlir::gmir::Extent;

std::optional<SMDiagnostic>
mlir::gmir::findHugeVector(MemoryBufferRef text, llvm::LLVMContext &context) {
  // Most files have no such number, and need no second pass of the lexer.
  auto startsHuge = [](StringRef rest) {
    uint64_t length = 0;
    return !rest.ltrim().consumeInteger(10, length) && length > maxLanes;
  };
  if (identify_magic(text.getBuffer()) == file_magic::bitcode ||
      none_of(split(text.getBuffer(), '<'), startsHuge))
    return std::nullopt;

  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text), SMLoc());
  SMDiagnostic ignored;
  LLLexer lexer(text.getBuffer(), sources, ignored, context);
  for (lltok::Kind last = lltok::Eof;
       lexer.Lex() != lltok::Eof && lexer.getKind() != lltok::Error;
       last = lexer.getKind())
    if (last == lltok::less && lexer.getKind() == lltok::APSInt &&
        lexer.getAPSIntVal().ugt(maxLanes))
      return sources.GetMessage(lexer.getLoc(), llvm::SourceMgr::DK_Error,
                                Extent{maxLanes + 1}.checkValue());
  return std::nullopt;
}

namespace {
class Measurer {
public:
  explicit Measurer(const llvm::DataLayout &layout) : layout(layout) {}

  void checkValue(Type *type) {
    if (values.insert(type).second)
      note(measure(type, 0).checkValue());
  }
  void checkObject(Type *type) { note(measure(type, 0).checkObject()); }

  std::string problem;

private:
  void note(StringRef found) {
    if (problem.empty())
      problem = found;
  }
  Extent measure(Type *type, unsigned depth);

  const llvm::DataLayout &layout;
  DenseMap<Type *, Extent> extents;
  SmallPtrSet<Type *, 32> values;
};
} // namespace

Extent Measurer::measure(Type *type, unsigned depth) {
  if (auto known = extents.find(type); known != extents.end())
    return known->second;
  Extent extent;
  if (depth > mlir::gmir::maxNesting)
    return extent;
  if (type->isAggregateType()) {
    for (Type *member : type->subtypes())
      extent.addMembers(measure(member, depth + 1),
                        type->isArrayTy() ? type->getArrayNumElements() : 1);
  } else if (type->isSized() && !type->isTargetExtTy()) {
    auto *vector = dyn_cast<llvm::VectorType>(type);
    extent = {vector ? vector->getElementCount().getKnownMinValue() : 1,
              type->getScalarSizeInBits(),
              layout.getTypeSizeInBits(type).getKnownMinValue()};
    if (type->isScalableTy())
      note("scalable vectors are not supported");
  }
  return extents[type] = extent;
}

LogicalResult mlir::gmir::checkLimits(const LLVMInput &input,
                                      SourceMap &sources) {
  const llvm::Module &module = *input.module;
  Measurer measurer(module.getDataLayout());
  for (const GlobalVariable &variable : module.globals()) {
    measurer.checkObject(variable.getValueType());
    if (!measurer.problem.empty())
      return emitError(sources.locate(variable), measurer.problem);
  }
  for (const Function &function : module) {
    if (function.isDeclaration())
      continue;
    for (llvm::Type *type : function.getFunctionType()->subtypes())
      measurer.checkValue(type);
    if (!measurer.problem.empty())
      return emitError(sources.locate(function), measurer.problem);
    for (const Instruction &instruction : instructions(function)) {
      measurer.checkValue(instruction.getType());
      for (const llvm::Value *operand : instruction.operand_values())
        measurer.checkValue(operand->getType());
      if (const auto *alloca = dyn_cast<AllocaInst>(&instruction))
        measurer.checkObject(alloca->getAllocatedType());
      if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction))
        measurer.checkObject(address->getSourceElementType());
      if (measurer.problem.empty())
        continue;
      sources.remember(function, *input.positions);
      return sources.emitError(instruction) << measurer.problem;
    }
  }
  return success();
}
