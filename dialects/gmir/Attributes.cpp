//===- Attributes.cpp - The attributes of gmir ----------------------------===//

#include "dialects/gmir/Dialect.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::gmir;

#include "dialects/gmir/Enums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "dialects/gmir/Attributes.cpp.inc"

void GMIRDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "dialects/gmir/Attributes.cpp.inc"
      >();
}

LogicalResult MemoryAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 MemoryFlags flags, Type type, uint64_t align,
                                 Ordering, Ordering, int32_t, int64_t) {
  if (!bitEnumContainsAny(flags, MemoryFlags::load | MemoryFlags::store))
    return emitError() << "a memory access must load or store";
  if (type && !isData(type))
    return emitError() << type << " cannot lie in memory";
  if (!llvm::isPowerOf2_64(align))
    return emitError() << "alignment must be a power of two";
  return success();
}

MemoryAttr MemoryAttr::getPiece(Type type, uint64_t bytes) const {
  return get(getContext(), getFlags(), type, llvm::MinAlign(getAlign(), bytes),
             getOrdering(), getFailureOrdering(), getOrigin(),
             getOrigin() < 0 ? 0 : getOffset() + bytes);
}

unsigned InstrAttr::getNumResults() const {
  return llvm::count_if(getOperands(),
                        [](OperandAttr operand) { return operand.isResult(); });
}

unsigned InstrAttr::getNumUses() const {
  return llvm::count_if(getOperands(),
                        [](OperandAttr operand) { return operand.isUse(); });
}

InstrAttr gmir::withFlags(InstrAttr instr, Flags flags) {
  return InstrAttr::get(instr.getContext(), instr.getTraits(), flags,
                        instr.getName(), instr.getOperands(),
                        instr.getMemory());
}

InstrAttr gmir::getPlainInstr(MLIRContext *context, Traits traits,
                              StringRef name, unsigned numResults,
                              unsigned numUses, ArrayRef<int64_t> immediates) {
  SmallVector<OperandAttr> operands(
      numResults,
      OperandAttr::get(context, OperandKind::value, OperandFlags::def));
  operands.append(numUses, OperandAttr::get(context, OperandKind::value));
  for (int64_t immediate : immediates)
    operands.push_back(OperandAttr::get(context, OperandKind::imm,
                                        OperandFlags::none, {}, immediate));
  return InstrAttr::get(context, traits, Flags::none,
                        name.empty() ? StringAttr()
                                     : StringAttr::get(context, name),
                        operands, {});
}
