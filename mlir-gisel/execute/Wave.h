//===- Wave.h - The state of one wave ---------------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_EXECUTE_WAVE_H
#define GISEL_MLIR_GISEL_EXECUTE_WAVE_H

#include "mlir-gisel/execute/Instruction.h"
#include "mlir-gisel/execute/Meaning.h"
#include "mlir-gisel/execute/Processor.h"
#include "llvm/ADT/Sequence.h"

namespace gisel::execute {

/// A value for each lane.
using Lanes = std::array<u64, 64>;

/// Fields of the MODE register.
enum ModeBit : u8 {
  /// Two bits for f32, then two for f16 and f64.
  RoundingShift = 0,
  /// Likewise. The first bit keeps denormal sources, the second results.
  DenormalShift = 4,
  ClampsNaNShift = 8,
  IEEEShift = 9,
};

class Wave {
public:
  /// All registers start with garbage.
  Wave(const Processor &processor, Memory &memory, Garbage &garbage,
       unsigned size, unsigned vectorRegisters, unsigned accumulators);

  /// Registers beyond those that the kernel declares are a fault.
  u32 &getScalar(unsigned index);
  u32 &getVector(unsigned index, unsigned lane);
  /// One word of a register or a tuple of them.
  u32 &getWord(const Operand &operand, unsigned word, unsigned lane);
  bool hasRegisters(const Operand &operand) const;

  /// The bits of `operand`, before any selection or modifier. A constant takes
  /// the form that `format` gives it.
  u64 readRaw(const Operand &operand, Format format, unsigned lane);
  /// The selected bits, with the modifiers applied.
  u64 read(const Operand &operand, Format format, unsigned lane);
  /// A register or an integer, of the operand's own width.
  u64 read(const Operand &operand, unsigned lane = 0);
  /// Writes the operand's own width.
  void write(const Operand &operand, u64 value, unsigned lane = 0);

  Operand getMaskRegister(ScalarRegister index) const {
    return Operand::makeScalar(index, size / 32);
  }
  u64 getExec() { return read(getMaskRegister(Exec)); }
  bool isActive(unsigned lane) { return lane < size && getExec() >> lane & 1; }
  llvm::SmallVector<u8, 64> getActiveLanes();

  /// Stops the wave after this instruction. The first fault counts.
  void fail(const llvm::Twine &message);
  void check(llvm::Error error) {
    if (error)
      fail(toString(std::move(error)));
  }

  const Processor &processor;
  Memory &memory;
  const unsigned size;
  /// The next instruction.
  u64 pc = 0;
  bool scc = false;
  u32 mode = 0;
  /// Whether M0 offsets the registers of vector instructions (gfx8 and gfx9).
  bool isIndexing = false;
  /// What the clocks show.
  u64 time = 0;

  /// How many barriers the wave has signalled, and must see all others signal.
  u64 barriersSignalled = 0, barriersAwaited = 0;
  bool hasEnded = false;
  std::string fault;

private:
  std::array<u32, NumScalarRegisters> scalars;
  std::vector<u32> vectors, accumulators;
  /// Stands in for a register that does not exist.
  u32 spare = 0;
};

} // namespace gisel::execute

#endif // GISEL_MLIR_GISEL_EXECUTE_WAVE_H
