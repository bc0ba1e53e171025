//===- InstructionSet.h - The instructions that can run ---------*- C++ -*-===//
//
// The meanings follow the pseudo-code of AMD's ISA manuals for CDNA and for
// RDNA 3 and 4. They share nothing with the legalizer, so that they can judge
// it. An entry lists each name that its instruction has in some generation.
//
//===----------------------------------------------------------------------===//

#ifndef GISEL_MLIR_GISEL_EXECUTE_INSTRUCTIONSET_H
#define GISEL_MLIR_GISEL_EXECUTE_INSTRUCTIONSET_H

#include "mlir-gisel/execute/Meaning.h"
#include "mlir-gisel/execute/Wave.h"
#include "llvm/ADT/StringMap.h"

#include <deque>

namespace gisel::execute {

using Action = std::function<void(Wave &, const Instruction &)>;

struct Definition {
  /// Null for an instruction that only concerns timing or caches.
  Action action;
  /// For arithmetic.
  const Meaning *meaning = nullptr;
};

class InstructionSet {
public:
  static const InstructionSet &get();
  const Definition *find(llvm::StringRef name) const;

  /// Adds arithmetic under each of the `names`, which spaces separate. The
  /// prefix of a name says which unit applies the function.
  template <typename Function>
  Meaning &add(const llvm::Twine &names, Function function) {
    return addMeaning(names.str(), Meaning(+function));
  }
  void addAction(const llvm::Twine &names, const Action &action);

private:
  InstructionSet();
  Meaning &addMeaning(llvm::StringRef names, Meaning meaning);

  llvm::StringMap<Definition> definitions;
  std::deque<Meaning> meanings;
};

// The tables.
void addIntegerArithmetic(InstructionSet &set);
void addFloatArithmetic(InstructionSet &set);
void addConversions(InstructionSet &set);
void addControl(InstructionSet &set);
void addCrossLane(InstructionSet &set);
void addAccesses(InstructionSet &set);

// The units, which apply the meaning of an instruction to its operands.
void runScalar(Wave &wave, const Instruction &instr);
void runVector(Wave &wave, const Instruction &instr);
void runPacked(Wave &wave, const Instruction &instr);
/// Each source is an f32 or either half of a register.
void runMixed(Wave &wave, const Instruction &instr);

/// `pattern`, with `type` in place of each '#'.
std::string spell(llvm::StringRef pattern, llvm::StringRef type);

} // namespace gisel::execute

#endif // GISEL_MLIR_GISEL_EXECUTE_INSTRUCTIONSET_H
