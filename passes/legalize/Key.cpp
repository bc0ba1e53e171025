//===- Key.cpp - What decides an op's action and rank ---------------------===//

#include "passes/legalize/Key.h"
#include "passes/legalize/BitMap.h"

using namespace mlir;
using namespace mlir::gmir;

/// The operand whose being a constant changes the action, or null.
static Value getDecidingOperand(GenericOp op, Opcode opcode) {
  switch (opcode) {
  case Opcode::AShr:
  case Opcode::ExtractVectorElt:
  case Opcode::LShr:
  case Opcode::Shl:
    return op->getOperand(1);
  case Opcode::FShl:
  case Opcode::FShr:
  case Opcode::InsertVectorElt:
  case Opcode::MemCpy:
  case Opcode::MemCpyInline:
  case Opcode::MemMove:
  case Opcode::MemSet:
    return op->getOperand(2);
  default:
    return {};
  }
}

Key Key::of(GenericOp op) {
  Key key;
  key.opcode = op.getOpcode();
  if (Value operand = getDecidingOperand(op, key.opcode))
    key.hasConstant = isConstant(operand);
  const OpcodeInfo &info = getInfo(key.opcode);
  if (info.isMachineOp() || key.opcode == Opcode::Repack)
    return key;
  StringRef indices = info.typeIndices;

  // Later operands and results of a variadic list repeat the last type.
  const char *digit = indices.begin();
  for (unsigned i = 0; *digit != '='; ++digit, ++i)
    if (i < op->getNumResults())
      key.types[*digit - '0'] = op->getResult(i).getType();
  for (OpOperand &operand : op->getOpOperands()) {
    if (++digit == indices.end())
      break;
    key.types[*digit - '0'] = operand.get().getType();
  }

  Attribute payload = op.getPayload();
  if (auto memory = dyn_cast_if_present<MemoryAttr>(payload)) {
    key.memoryType = memory.getType();
    key.align = memory.getAlign();
    key.isAtomic = memory.isAtomic();
  } else if (llvm::is_contained({Opcode::SExtInReg, Opcode::AssertSExt,
                                 Opcode::AssertZExt, Opcode::Extract},
                                key.opcode)) {
    key.immediate = cast<IntegerAttr>(payload).getInt();
  } else if (auto group = dyn_cast_if_present<GroupAttr>(payload)) {
    key.immediate = llvm::to_underlying(group.getStep()) << 8 |
                    llvm::to_underlying(group.getScope());
  }
  return key;
}

unsigned Key::getLength() const {
  unsigned length = 0;
  for (Type type : types)
    if (type)
      length = std::max(length, getVectorLength(type));
  return length;
}

Key Key::withLanes(unsigned lanes) const {
  Key key = *this;
  for (Type &type : key.types)
    if (isa_and_present<VectorType>(type))
      type = getLanesOf(getLaneType(type), lanes);
  return key;
}

unsigned Key::getAddressSpace() const {
  return cast<PointerType>(types[1]).getAddressSpace();
}

raw_ostream &gmir::operator<<(raw_ostream &os, const Key &key) {
  os << getInfo(key.opcode).mnemonic << '(';
  llvm::interleaveComma(
      llvm::make_filter_range(key.types, [](Type type) { return !!type; }), os);
  if (key.memoryType)
    os << "; " << key.memoryType << " in memory, align " << key.align
       << (key.isAtomic ? ", atomic" : "");
  return os << ')';
}
