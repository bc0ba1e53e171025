//===- InstructionTranslator.h - From instructions to ops -------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_TRANSLATE_INSTRUCTIONTRANSLATOR_H
#define GISEL_MLIR_GISEL_TRANSLATE_INSTRUCTIONTRANSLATOR_H

#include "mlir-gisel/translate/Types.h"
#include "llvm/IR/IntrinsicInst.h"

namespace mlir::gmir {

/// Translates what means the same on every target. A subclass supplies the
/// blocks, the calls and the addresses of globals.
class InstructionTranslator {
public:
  virtual ~InstructionTranslator() = default;

protected:
  InstructionTranslator(TypeTranslator &types, llvm::Function &function,
                        Location loc)
      : types(types), function(function),
        dialect(*loc.getContext()->getLoadedDialect<GMIRDialect>()),
        builder(loc, loc.getContext()) {}

  /// Each of these returns null for an instruction without a result.
  virtual Value translate(llvm::Instruction &instruction);
  virtual Value translateCall(llvm::CallInst &call, Type type) = 0;
  /// For an intrinsic that has no generic op.
  virtual Value translateOpaque(llvm::IntrinsicInst &call, Type type) = 0;

  /// The flag for the scope of an access, if no machine state holds that.
  virtual MemoryFlags getScope(llvm::Instruction &access) {
    return MemoryFlags::none;
  }
  virtual Value getAddress(llvm::GlobalValue &global, Type type) = 0;
  /// Places the ops of `translateConstant`, or finds earlier ones.
  virtual Value getConstant(llvm::Constant *value) = 0;
  virtual GenericOp createOp(Opcode opcode, TypeRange results,
                             ValueRange operands, Attribute payload = {},
                             Flags flags = Flags::none);

  /// For a translator without machine state, which would hold the accesses.
  void copyMemory(llvm::MemCpyInst &call);

  /// Reports the first refusal. Translation goes on to the end of the
  /// instruction, with an undefined value of `type`.
  Value refuse(const Twine &what, Type type = {});
  /// Moves to the instruction's location, and checks the types that it uses.
  LogicalResult begin(llvm::Instruction &instruction);

  /// For a type that `begin` has accepted, or a part of one.
  Type getType(llvm::Type *type) {
    return types.translateType(type, builder.getLoc());
  }
  /// Null for an instruction that gives no data.
  Type getResultType(llvm::Instruction &instruction);
  Value get(llvm::Value *value);
  SmallVector<Value> get(llvm::iterator_range<llvm::Use *> operands);
  Value translateConstant(llvm::Constant *value);
  Value create(Opcode opcode, Type type, ValueRange operands,
               Attribute payload = {}, Flags flags = Flags::none) {
    return createOp(opcode, type, operands, payload, flags)->getResult(0);
  }
  /// An op whose results are the members of the struct `type`.
  Value createPacked(Opcode opcode, Type type, ValueRange operands,
                     Attribute payload = {}, Flags flags = Flags::none);
  Value compare(llvm::CmpInst::Predicate predicate, Type type,
                ValueRange operands, Flags flags = Flags::none);
  Value getInteger(Type type, const APInt &bits);
  static Flags getFlags(llvm::Instruction &instruction);

  TypeTranslator &types;
  llvm::Function &function;
  GMIRDialect &dialect;
  ImplicitLocOpBuilder builder;
  DenseMap<llvm::Value *, Value> values;
  bool hasFailed = false;

private:
  // Values.cpp

  /// A scalar in each lane of `like`; any other value itself.
  Value splat(Value value, Type like);
  Value shuffle(Value lhs, Value rhs, unsigned length,
                function_ref<unsigned(unsigned)> pick);

  // Instructions.cpp
  MemoryAttr
  getAccess(MemoryFlags flags, llvm::Type *type, llvm::Align align,
            bool isVolatile,
            llvm::AtomicOrdering ordering = llvm::AtomicOrdering::NotAtomic,
            llvm::AtomicOrdering onFailure = llvm::AtomicOrdering::NotAtomic);
  Value addScaled(Value address, Value index, uint64_t scale, Flags flags);
  Value translateAddress(llvm::GetElementPtrInst &instruction);
  Value translateAccess(llvm::Instruction &instruction, Type type);

  // Intrinsics.cpp
  Value translateIntrinsic(llvm::IntrinsicInst &call, Type type);
  Value translateConstrained(llvm::ConstrainedFPIntrinsic &call, Type type);
  Value multiplyWithoutCarry(Value x, Value y);

  // Vectors.cpp
  std::optional<Value> translateVectorIntrinsic(llvm::IntrinsicInst &call,
                                                Type type);
  Value getLaneNumbers(Type type);
  Value multiplyMatrices(llvm::IntrinsicInst &call, Type type);
  Value accessMatrix(llvm::IntrinsicInst &call, Type type);
};

/// The op with the operands and the result of this kind of instruction.
std::optional<Opcode> getInstructionOpcode(unsigned opcode);
Opcode getAtomicOpcode(llvm::AtomicRMWInst::BinOp operation);

inline int64_t getImmediate(llvm::IntrinsicInst &call, unsigned index) {
  return cast<llvm::ConstantInt>(call.getArgOperand(index))->getSExtValue();
}

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_TRANSLATE_INSTRUCTIONTRANSLATOR_H
