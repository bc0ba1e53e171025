//===- Instruction.h - A decoded instruction --------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_EXECUTE_INSTRUCTION_H
#define GISEL_MLIR_GISEL_EXECUTE_INSTRUCTION_H

#include "mlir-gisel/execute/Memory.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace gisel::execute {

struct Definition;

/// The scalar registers that have names, after the numbered ones.
enum ScalarRegister : u8 {
  VCC = 106,
  FirstTrapRegister = 108,
  M0 = 124,
  Exec = 126,
  FlatScratch = 128,
  NumScalarRegisters = 130,
};

/// Accumulators are numbered after the vector registers.
constexpr unsigned firstAccumulator = 256;

struct Operand {
  enum Kind : u8 {
    /// `off` or `null`: reads as zero, and drops what is written.
    Nothing,
    Scalar,
    Vector,
    Condition,
    /// A constant in the instruction's own bits.
    Integer,
    Real,
    /// A word that follows the instruction.
    Literal,
  };
  /// What becomes of the bits of a destination that are not selected.
  enum Rest : u8 { Preserved, Zeros, Signs };

  static Operand makeScalar(unsigned index, unsigned words) {
    return {Scalar, index, words};
  }
  bool isRegister() const { return kind == Scalar || kind == Vector; }

  Kind kind = Nothing;
  unsigned index = 0, words = 1;
  i64 integer = 0;
  double real = 0;
  /// The selected bits of a word: a half or a byte.
  u8 shift = 0, width = 32;
  Rest rest = Preserved;
  bool isNegated = false, isAbsolute = false, isSignExtended = false;
};

/// Which lane each lane takes its first source from (DPP).
struct LanePattern {
  /// Negative if there is no such lane.
  std::array<i8, 64> sources = {};
  /// The lanes that the masks of rows and banks leave on.
  u64 enabled = ~u64(0);
  /// Whether a missing source gives zero. If not, the lane is not written.
  bool fillsWithZero = false;
  bool readsInactiveLanes = false;
};

struct Instruction {
  /// An operand that is absent reads as zero.
  const Operand &operator[](size_t index) const {
    static const Operand nothing;
    return index < operands.size() ? operands[index] : nothing;
  }

  /// As the disassembler prints it.
  std::string text;
  /// The mnemonic, without the suffix of its encoding.
  std::string name;
  const Definition *definition = nullptr;
  u64 size = 0;
  /// The low half of the first word: a branch's distance, a hardware
  /// register's field, or a swizzle.
  u16 immediate = 0;
  llvm::SmallVector<Operand, 4> operands;

  i64 offset = 0, secondOffset = 0;
  bool hasOffsetRegister = false, hasIndexRegister = false;
  /// Whether a buffer atomic returns the old value.
  bool returnsValue = false;

  bool clamps = false;
  double outputFactor = 1;
  /// One bit for each source, for the low and the high result of a pair.
  unsigned selectLow = 0, negateLow = 0, negateHigh = 0;
  std::optional<unsigned> selectHigh;
  std::optional<LanePattern> lanePattern;
  /// A comparison that also writes `exec`.
  bool writesExec = false;
  /// The other half of a dual instruction.
  std::unique_ptr<Instruction> partner;
};

/// Fills in `instr`, which has its name, from what follows the mnemonic.
llvm::Error parseArguments(llvm::StringRef text, Instruction &instr);

} // namespace gisel::execute

#endif // GISEL_MLIR_GISEL_EXECUTE_INSTRUCTION_H
