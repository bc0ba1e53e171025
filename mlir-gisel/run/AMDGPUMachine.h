//===- AMDGPUMachine.h - One lane of an AMDGPU wave -------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_RUN_AMDGPUMACHINE_H
#define GISEL_MLIR_GISEL_RUN_AMDGPUMACHINE_H

#include "mlir-gisel/run/Interpreter.h"
#include "mlir-gisel/run/MachineState.h"
#include "mlir-gisel/run/Memory.h"

namespace mlir::gmir {

/// Address spaces, physical registers and the calling convention.
class AMDGPUMachine final : public Interpreter {
public:
  AMDGPUMachine(ModuleOp module, const MachineState &state, uint64_t seed,
                uint64_t maxSteps)
      : Interpreter(seed, maxSteps), symbols(module), state(state) {}

  Memory &getGlobalMemory() { return global; }
  FailureOr<BitsList> call(FuncOp func, ArrayRef<Bits> arguments);

  /// Runs `kernel` with the addresses of `buffers` as its arguments.
  LogicalResult dispatch(FuncOp kernel, ArrayRef<uint64_t> buffers,
                         uint32_t invocations, uint32_t groupSize);

protected:
  FailureOr<BitsList> runOp(Operation *op, ArrayRef<Bits> operands) override;
  FailureOr<Effect> execute(Operation *op, Opcode opcode, InstrAttr instr,
                            ArrayRef<Bits> operands) override;
  FailureOr<Bits> load(Operation *op, unsigned index, const Bits &pointer,
                       uint64_t size, uint64_t align) override;
  LogicalResult store(Operation *op, unsigned index, const Bits &pointer,
                      const Bits &bits, uint64_t align) override;

private:
  struct StackFrame {
    const MachineState::Function *info;
    /// Where the caller put its stack arguments, and where ours go.
    uint64_t incoming;
    uint64_t outgoing;
    SmallVector<uint64_t> objects;
    FloatModes callerModes;
  };

  /// The memory that a pointer leads into, and its address there.
  std::pair<Memory *, uint64_t> resolve(Type type, const Bits &pointer);
  void enter(FuncOp func);
  void leave();
  uint64_t allocate(uint64_t size, uint64_t align);

  Memory::Object createObject(const Twine &name, uint64_t size);
  /// Cuts `bits`, or fills it up with garbage.
  Bits resize(const Bits &bits, unsigned size);
  Bits readRegister(StringRef name);
  void writeRegister(StringRef name, const Bits &bits);
  void preload(const MachineState::Function &kernel, uint64_t kernelArguments,
               uint64_t packet);

  FailureOr<Bits> getAddress(Operation *op, OperandAttr operand);
  FailureOr<Effect> runCall(Operation *op, const Bits &callee);
  /// `inputs` has an entry for each register and immediate that is read.
  std::optional<Effect> runStateful(Operation *op, InstrAttr instr,
                                    ArrayRef<Bits> inputs);

  SymbolTable symbols;
  const MachineState &state;
  Memory global{uint64_t{1} << 32}, local{0}, scratch{4096};
  llvm::StringMap<Bits> registers;
  SmallVector<StackFrame> stack;
  llvm::StringMap<uint64_t> globalAddresses;
  DenseMap<uint64_t, StringRef> functionsByAddress;
  uint32_t groupSize = 1, groupID = 0, localID = 0;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_RUN_AMDGPUMACHINE_H
