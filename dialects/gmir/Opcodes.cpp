//===- Opcodes.cpp - The generic ops as an enum ---------------------------===//

#include "dialects/gmir/Opcodes.h"
#include "llvm/ADT/STLExtras.h"

using namespace mlir;
using namespace mlir::gmir;
using namespace mlir::gmir::opcodes;

#define GET_OpcodeTable_IMPL
#include "dialects/gmir/Opcodes.inc"

ArrayRef<OpcodeInfo> gmir::getOpcodeInfos() { return OpcodeTable; }

static unsigned getDigit(StringRef digits, size_t position) {
  return digits[std::min(position, digits.size() - 1)] - '0';
}

unsigned OpcodeInfo::getResultTypeIndex(unsigned result) const {
  return getDigit(typeIndices.split('=').first, result);
}

unsigned OpcodeInfo::getOperandTypeIndex(unsigned operand) const {
  return getDigit(typeIndices.split('=').second, operand);
}

std::optional<Opcode> gmir::findOpcode(StringRef name) {
  (void)(name.consume_front_insensitive("g_") || name.consume_front("gmir."));
  for (const OpcodeInfo &info : getOpcodeInfos())
    if (name.equals_insensitive(info.mnemonic))
      return info.opcode;
  return std::nullopt;
}

std::optional<Opcode> gmir::getReductionStep(Opcode opcode) {
  static constexpr std::pair<Opcode, Opcode> steps[] = {
      {VecReduceAdd, Add},           {VecReduceMul, Mul},
      {VecReduceAnd, And},           {VecReduceOr, Or},
      {VecReduceXor, Xor},           {VecReduceUMin, UMin},
      {VecReduceUMax, UMax},         {VecReduceSMin, SMin},
      {VecReduceSMax, SMax},         {VecReduceFAdd, FAdd},
      {VecReduceFMul, FMul},         {VecReduceFMin, FMinNum},
      {VecReduceFMax, FMaxNum},      {VecReduceFMinimum, FMinimum},
      {VecReduceFMaximum, FMaximum}, {VecReduceSeqFAdd, FAdd},
      {VecReduceSeqFMul, FMul}};
  for (auto [reduction, step] : steps)
    if (reduction == opcode)
      return step;
  return std::nullopt;
}
