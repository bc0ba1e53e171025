//===- Functions.h - Converts the body of one function ----------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_CONVERT_FUNCTIONS_H
#define GISEL_PASSES_SPIRV_CONVERT_FUNCTIONS_H

#include "mlir/IR/IRMapping.h"
#include "passes/spirv/convert/Globals.h"

namespace mlir::gmir::spv {

/// What an entry point must know of the functions that it reaches.
struct FunctionFacts {
  SetVector<Operation *> callees;
  SetVector<spirv::GlobalVariableOp> variables;
  /// Whether some sum or product must not be fused with another.
  bool forbidsContraction = false;
  /// Whether some result depends on infinities, NaNs or the sign of zero.
  bool needsSpecialValues = false;
  /// Whether some result must be rounded to nearest even.
  bool needsRounding = false;
  /// An op that only a fragment shader may have; or null.
  Operation *fragmentOp = nullptr;

  void include(const FunctionFacts &other) {
    variables.insert_range(other.variables);
    forbidsContraction |= other.forbidsContraction;
    needsSpecialValues |= other.needsSpecialValues;
    needsRounding |= other.needsRounding;
    fragmentOp = fragmentOp ? fragmentOp : other.fragmentOp;
  }
};

/// What the functions of a module share.
struct ModuleState {
  ModuleState(Emitter &emitter, ModuleOp module)
      : emitter(emitter), symbols(module), globals(emitter, symbols) {}
  Emitter &emitter;
  SymbolTable symbols;
  Globals globals;
  DenseMap<Operation *, spirv::FuncOp> functions;
  DenseMap<Operation *, FunctionFacts> facts;
  /// The function that ends a fragment, once one is needed.
  spirv::FuncOp kill;
  /// Any entry point may come to call these.
  SetVector<Operation *> addressTaken;
};

class FunctionConverter {
public:
  FunctionConverter(ModuleState &state, FunctionFacts &facts)
      : state(state), emitter(state.emitter), features(emitter.features),
        facts(facts) {}

  LogicalResult run(FuncOp func);

private:
  /// Creates a constant when it is first read, so that an index needs no i64.
  Value get(Value value);
  SmallVector<Value> get(ValueRange own);
  Value getHandle(Value value);
  /// Null if `op` has no result.
  Type getResultType(Operation *op) {
    return op->getNumResults() ? emitter.convertType(op->getResult(0).getType())
                               : Type();
  }

  // Functions.cpp
  void bindArguments(FuncOp func, spirv::FuncOp target);
  void convertCall(CallOp call);
  Value callDirectly(FuncOp callee, SmallVector<Value> arguments);
  Value callIndirectly(FuncOp signature, SmallVector<Value> arguments);
  FailureOr<Value> convertFunctionAddress(GlobalValueOp op);
  LogicalResult convertTerminator(Operation *op);
  LogicalResult convert(Operation *op);

  // Arithmetic.cpp. Each gives null for an op that it does not know.
  Value convertMove(GenericOp op);
  Value convertCast(GenericOp op);
  Value convertCompare(GenericOp op);
  Value convertArithmetic(GenericOp op);
  void convertExtended(GenericOp op);
  /// `value` where that is below `limit`, and else some number that is.
  Value keepBelow(Value value, unsigned limit);

  // Floats.cpp
  /// Notes what the flags of `op` do not give up.
  void noteFloatNeeds(GenericOp op, bool rounds);
  Value emitFloatOp(GenericOp op, StringRef name, ArrayRef<Value> operands);
  Value extendDomain(GenericOp op, Value operand, Value result);

  // Pointers.cpp
  Value castPointer(Value pointer, Type type);
  Value convertPtrAdd(PtrAddOp op);

  // Memory.cpp
  FailureOr<Value> convertAddress(GenericOp op);
  FailureOr<Value> convertElementPtr(ElementPtrOp op);
  FailureOr<Value> getTypedAddress(GenericOp op, Type pointee);
  FailureOr<Value> convertAccess(GenericOp op);
  void copyMemory(GenericOp op);
  Value accessLanes(GenericOp op, Value address);
  Value accessPlainly(MemoryAttr memory, Value address, Value stored);
  /// Marks `address`, and returns true, if the descriptor that `index` picks
  /// may differ by invocation. `kind` starts the names of its capabilities.
  bool noteDescriptorIndex(Value address, Value index, StringRef kind);
  void noteBufferIndex(Value address, Value index);
  /// What an access to shared memory must say in Vulkan's memory model.
  spirv::MemoryAccess getSharing(Value address) const;

  // Instructions.cpp
  FailureOr<Value> convertIntrinsic(IntrinsicOp op);
  /// One operand of an instruction: a value, or else a number.
  struct Operand {
    Value value;
    std::optional<uint32_t> number = {};
  };
  Operand getOperand(Value value);
  /// Lays out `operands` as the grammar says, and notes what they need.
  FailureOr<Value> emitInstruction(Operation *op, StringRef name, Type type,
                                   ArrayRef<Operand> operands);
  FailureOr<Value> convertInstruction(IntrinsicOp op,
                                      SmallVector<Operand> operands);
  FailureOr<Value> convertImageOp(IntrinsicOp op,
                                  SmallVector<Operand> operands);
  FailureOr<Value> accessVariable(IntrinsicOp op);
  FailureOr<Value> readBuiltIn(IntrinsicOp op, uint32_t builtIn);
  void discard(IntrinsicOp op);

  // Groups.cpp
  FailureOr<Value> convertGroupMove(GroupMoveOp op);
  FailureOr<Value> convertGroupReduce(GroupReduceOp op);

  // Atomics.cpp
  FailureOr<Value> convertAtomic(GenericOp op, Value address);
  void convertFence(FenceOp op);
  /// Makes `semantics` order the plain accesses to the memory that it names.
  spirv::MemorySemantics order(spirv::MemorySemantics semantics);

  ModuleState &state;
  Emitter &emitter;
  const Features &features;
  FunctionFacts &facts;
  IRMapping values;
  DenseMap<std::pair<Value, Type>, Value> pointerCasts;
  /// The access chains and the images of the block at hand.
  DenseMap<Value, Value> chains;
  /// The images and samplers that may differ by invocation.
  DenseSet<Value> nonUniform;
};

/// Whether `op` gives what may pass through no phi, and is made anew in each
/// block that reads it.
bool isRepeated(Operation *op);

/// What the address of `access` must point to.
Type getPointee(GenericOp access, const Features &features);
/// Whether an access that points to a lane can be a `vloadn` or a `vstoren`.
bool isWholeVector(GenericOp access);
/// The offset that such a one can add to the base of its address; or null.
Value findVectorIndex(GenericOp access, const Features &features);
/// What a pointer should point to, so that it needs no cast; or null.
Type choosePointee(BlockArgument parameter, const Features &features);

/// Declares the kernel `func` with its interface and its execution modes.
LogicalResult addEntryPoint(FuncOp func, ModuleState &state);

inline bool isKernel(FuncOp func) {
  return func->hasAttr(GMIRDialect::kernelAttrName) && !func.isExternal();
}

/// Nests the blocks of `func` in selections and loops, as a shader needs.
LogicalResult structureControlFlow(spirv::FuncOp func, Emitter &emitter);

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_CONVERT_FUNCTIONS_H
