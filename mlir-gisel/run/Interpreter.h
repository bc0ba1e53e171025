//===- Interpreter.h - Runs gmir functions ----------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_RUN_INTERPRETER_H
#define GISEL_MLIR_GISEL_RUN_INTERPRETER_H

#include "mlir-gisel/run/Memory.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::gmir {

using BitsList = SmallVector<Bits, 2>;

/// Runs one invocation at a time. A subclass supplies the machine: its address
/// spaces and its opaque instructions. Each failure comes with a diagnostic.
class Interpreter {
public:
  Interpreter(ModuleOp module, uint64_t seed, uint64_t maxSteps)
      : evaluator(seed), symbols(module), stepsLeft(maxSteps) {}
  virtual ~Interpreter() = default;

  FailureOr<BitsList> call(FuncOp func, ArrayRef<Bits> arguments);

protected:
  /// What an opaque instruction did.
  struct Effect {
    BitsList results = {};
    /// The successor that it jumps to.
    std::optional<unsigned> jump = {};
    bool returns = false;
  };

  virtual FailureOr<Effect> execute(Operation *op, Opcode opcode,
                                    InstrAttr instr,
                                    ArrayRef<Bits> operands) = 0;
  /// The memory that a pointer leads into, and its address there.
  virtual std::pair<Memory *, uint64_t> resolve(PointerType type,
                                                uint64_t pointer) = 0;
  /// Called around each function.
  virtual void enter(FuncOp func) = 0;
  virtual void leave() = 0;
  virtual Bits allocate(uint64_t size, uint64_t align) = 0;

  /// Accesses through `op`'s operand `index`, whose value is `pointer`.
  FailureOr<Bits> load(Operation *op, unsigned index, const Bits &pointer,
                       uint64_t size, uint64_t align);
  LogicalResult store(Operation *op, unsigned index, const Bits &pointer,
                      const Bits &bits, uint64_t align);
  /// Lets `op` act as the atomic `opcode` on lanes of type `lane`.
  FailureOr<BitsList> runAtomic(Operation *op, Opcode opcode, Type lane,
                                MemoryAttr memory, ArrayRef<Bits> operands);
  /// Gives the old value, and whether it was replaced.
  FailureOr<BitsList> compareAndExchange(Operation *op, const Bits &pointer,
                                         const Bits &expected,
                                         const Bits &value);

  Evaluator evaluator;
  SymbolTable symbols;

private:
  using Frame = DenseMap<Value, Bits>;

  FailureOr<BitsList> runBody(FuncOp func, ArrayRef<Bits> arguments);
  BitsList read(const Frame &frame, ValueRange values);
  FailureOr<BitsList> runOp(Operation *op, ArrayRef<Bits> operands);
  /// The successor to go to, or none to return.
  FailureOr<std::optional<unsigned>> runTerminator(Operation *op, Frame &frame);

  FailureOr<BitsList> runLoad(GenericOp op, MemoryAttr memory,
                              const Bits &pointer);
  LogicalResult runStore(StoreOp op, ArrayRef<Bits> operands);

  LogicalResult runBlockMove(GenericOp op, ArrayRef<Bits> operands);

  uint64_t stepsLeft;
  unsigned depth = 0;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_RUN_INTERPRETER_H
