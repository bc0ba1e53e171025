//===- Wave.cpp - The state of one wave -----------------------------------===//

#include "mlir-gisel/execute/Wave.h"

using namespace llvm;
using namespace gisel::execute;

Wave::Wave(const Processor &processor, Memory &memory, Garbage &garbage,
           unsigned size, unsigned vectorRegisters, unsigned numAccumulators)
    : processor(processor), memory(memory), size(size), scc(garbage.next() & 1),
      vectors(size * vectorRegisters), accumulators(size * numAccumulators) {
  for (u32 &word : concat<u32>(scalars, vectors, accumulators))
    word = garbage.next();
}

void Wave::fail(const Twine &message) {
  if (fault.empty())
    fault = message.str();
}

u32 &Wave::getScalar(unsigned index) {
  if (index < scalars.size())
    return scalars[index];
  fail("there is no such scalar register");
  return spare;
}

u32 &Wave::getVector(unsigned index, unsigned lane) {
  std::vector<u32> &file = index < firstAccumulator ? vectors : accumulators;
  size_t place = index % firstAccumulator * size + lane;
  if (place < file.size())
    return file[place];
  fail("the kernel declares only " + Twine(file.size() / size) +
       " registers of this kind");
  return spare;
}

u32 &Wave::getWord(const Operand &operand, unsigned word, unsigned lane) {
  if (!operand.isRegister())
    return spare = 0;
  return operand.kind == Operand::Vector ? getVector(operand.index + word, lane)
                                         : getScalar(operand.index + word);
}

bool Wave::hasRegisters(const Operand &operand) const {
  return u64(operand.index) + operand.words <=
         (operand.kind == Operand::Vector ? vectors.size() / size : VCC);
}

u64 Wave::readRaw(const Operand &operand, Format format, unsigned lane) {
  bool isWide = format.bits == 64;
  switch (operand.kind) {
  case Operand::Nothing:
    return 0;
  case Operand::Condition:
    return scc;
  case Operand::Scalar:
  case Operand::Vector:
    return Make_64(isWide && operand.words > 1 ? getWord(operand, 1, lane) : 0,
                   getWord(operand, 0, lane));
  case Operand::Real:
    // An integer of 16 bits gets the low half of an f32.
    if (!format.isFloat())
      format.bits = std::max<u8>(format.bits, 32);
    return format.fromDouble(operand.real);
  case Operand::Literal:
    if (isWide && format.isFloat() && isUInt<32>(operand.integer))
      return u64(operand.integer) << 32;
    if (isWide && format.kind == Format::Signed)
      return SignExtend64<32>(operand.integer);
    [[fallthrough]];
  case Operand::Integer:
    return isWide ? operand.integer : Lo_32(operand.integer);
  }
  llvm_unreachable("covered switch");
}

u64 Wave::read(const Operand &operand, Format format, unsigned lane) {
  if (format.kind == Format::Bool)
    return operand.kind == Operand::Condition ? scc : read(operand) >> lane & 1;
  u64 bits = readRaw(operand, format, lane) >> operand.shift;
  if (operand.width < 32)
    bits = operand.isSignExtended ? SignExtend64(bits, operand.width)
                                  : bits & maskTrailingOnes<u64>(operand.width);
  bits &= maskTrailingOnes<u64>(format.bits);
  if (operand.isAbsolute)
    bits &= ~format.getSignBit();
  return operand.isNegated ? bits ^ format.getSignBit() : bits;
}

u64 Wave::read(const Operand &operand, unsigned lane) {
  return readRaw(operand, Codec<u64>::format, lane);
}

void Wave::write(const Operand &operand, u64 value, unsigned lane) {
  getWord(operand, 0, lane) = Lo_32(value);
  if (operand.words > 1)
    getWord(operand, 1, lane) = Hi_32(value);
}

SmallVector<u8, 64> Wave::getActiveLanes() {
  SmallVector<u8, 64> lanes;
  for (u64 rest = getExec(); rest; rest &= rest - 1)
    lanes.push_back(countr_zero(rest));
  return lanes;
}
