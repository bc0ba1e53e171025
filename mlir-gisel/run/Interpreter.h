//===- Interpreter.h - Runs gmir functions ----------------------*- C++ -*-===//

#ifndef GISEL_RUN_INTERPRETER_H
#define GISEL_RUN_INTERPRETER_H

#include "dialects/gmir/Semantics.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::gmir {

/// What an opaque instruction did.
struct Effect {
  BitsList results = {};
  /// The successor that it jumps to.
  std::optional<unsigned> jump = {};
  bool returns = false;
};

/// Runs one invocation at a time. A subclass supplies the machine: its memory,
/// its calls and its opaque instructions.
class Interpreter : public Evaluator {
public:
  Interpreter(uint64_t seed, uint64_t maxSteps)
      : Evaluator(seed), stepsLeft(maxSteps) {}

protected:
  FailureOr<BitsList> runBody(FuncOp func, ArrayRef<Bits> arguments);
  /// Whether to run another block. Otherwise the function returns nothing.
  virtual bool mayContinue() { return true; }
  /// For each op but a terminator.
  virtual FailureOr<BitsList> runOp(Operation *op, ArrayRef<Bits> operands);
  virtual FailureOr<Effect> execute(Operation *op, Opcode opcode,
                                    InstrAttr instr,
                                    ArrayRef<Bits> operands) = 0;

private:
  using Frame = DenseMap<Value, Bits>;

  BitsList read(const Frame &frame, ValueRange values);
  /// The successor to go to, or none to return.
  FailureOr<std::optional<unsigned>> runTerminator(Operation *op, Frame &frame);

  uint64_t stepsLeft;
};

} // namespace mlir::gmir

#endif // GISEL_RUN_INTERPRETER_H
