//===- SeededMachine.h - Runs any function on its own -----------*- C++ -*-===//

#ifndef GISEL_CHECK_SEEDEDMACHINE_H
#define GISEL_CHECK_SEEDEDMACHINE_H

#include "mlir-gisel/run/Interpreter.h"
#include "passes/legalize/Target.h"
#include <map>

namespace mlir::gmir {

/// All that a function can be seen to do.
struct Behaviour {
  struct Output {
    Location loc;
    Bits bits;
  };
  /// What it hands to calls, opaque instructions and its caller, in order.
  std::vector<Output> outputs;
  /// The last store to each byte.
  std::map<uint64_t, Output> memory;
};

/// Arguments, memory, registers and the results of calls and of unknown
/// instructions are all functions of one seed. Values cross boundaries in the
/// parts of their layouts, so a function behaves alike at each step.
class SeededMachine final : public Interpreter {
public:
  struct Options {
    uint64_t seed;
    /// Undefined bits are zeros for 0, ones for 1, and else drawn from this.
    uint64_t garbage;
    bool tracksPoison;
    /// Is shown each op as it runs. May be null.
    function_ref<void(Operation *, ArrayRef<Bits>)> observe = {};
  };

  /// None if the function does something undefined. A long run is cut short.
  static std::optional<Behaviour> run(FuncOp func, const Target &target,
                                      const Options &options);

  Number getGarbage(unsigned bits) override;

protected:
  bool mayContinue() override;
  FailureOr<BitsList> runOp(Operation *op, ArrayRef<Bits> operands) override;
  FailureOr<Effect> execute(Operation *op, Opcode opcode, InstrAttr instr,
                            ArrayRef<Bits> operands) override;
  FailureOr<Bits> load(Operation *op, unsigned, const Bits &pointer,
                       uint64_t size, uint64_t) override;
  LogicalResult store(Operation *op, unsigned, const Bits &pointer,
                      const Bits &bits, uint64_t) override;

private:
  SeededMachine(const Target &target, const Options &options)
      : Interpreter(options.garbage, UINT64_MAX), target(target),
        options(options) {}

  uint32_t getWord(uint64_t source, uint64_t index) const;
  /// A value of `type` that depends only on `source` and the seed.
  Bits invent(Type type, uint64_t source) const;
  uint64_t hash(Attribute attribute, ArrayRef<Bits> inputs);
  BitsList receive(TypeRange types, uint64_t source) const;
  void send(Location loc, TypeRange types, ArrayRef<Bits> values);

  const Target &target;
  const Options &options;
  Behaviour behaviour;
  unsigned numBlocks = 0;
  DenseMap<Attribute, uint64_t> hashes;
};

} // namespace mlir::gmir

#endif // GISEL_CHECK_SEEDEDMACHINE_H
