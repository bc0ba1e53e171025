//===- FunctionTranslator.h - Translates one function's body ----*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_TRANSLATE_FUNCTIONTRANSLATOR_H
#define GISEL_MLIR_GISEL_TRANSLATE_FUNCTIONTRANSLATOR_H

#include "mlir-gisel/translate/Symbols.h"
#include "llvm/IR/IntrinsicInst.h"

namespace mlir::gmir {

class FunctionTranslator {
public:
  FunctionTranslator(SymbolTranslator &symbols, FuncOp func)
      : symbols(symbols), func(func),
        dialect(*cast<GMIRDialect>(func->getDialect())),
        builder(func.getLoc(), func.getContext()) {}

  LogicalResult run(llvm::Function &function);

private:
  /// Reports the first refusal. Translation goes on to the end of the
  /// instruction, with an undefined value of `type`.
  Value refuse(const Twine &what, Type type = {});

  // Values.cpp

  /// For a type that `translateTypes` has accepted, or a part of one.
  Type getType(llvm::Type *type) {
    return symbols.translateType(type, builder.getLoc());
  }
  Value get(llvm::Value *value);
  SmallVector<Value> get(llvm::iterator_range<llvm::Use *> operands);
  Value translateConstant(llvm::Constant *value);
  GenericOp createOp(Opcode opcode, TypeRange results, ValueRange operands,
                     Attribute payload = {}, Flags flags = Flags::none);
  Value create(Opcode opcode, Type type, ValueRange operands,
               Attribute payload = {}, Flags flags = Flags::none) {
    return createOp(opcode, type, operands, payload, flags)->getResult(0);
  }
  /// An op whose results are the members of the struct `type`.
  Value createPacked(Opcode opcode, Type type, ValueRange operands,
                     Attribute payload = {}, Flags flags = Flags::none);
  Value getInteger(Type type, const APInt &bits);
  /// A scalar in each lane of `like`; any other value itself.
  Value splat(Value value, Type like);
  Value shuffle(Value lhs, Value rhs, unsigned length,
                function_ref<unsigned(unsigned)> pick);

  // FunctionTranslator.cpp
  LogicalResult translateTypes(llvm::Instruction &instruction);
  SmallVector<Value> getPassed(llvm::BasicBlock *from, llvm::BasicBlock *to);
  using Case = std::pair<llvm::ConstantInt *, llvm::BasicBlock *>;
  void translateCases(llvm::SwitchInst &instruction, ArrayRef<Case> cases);
  void translateTerminator(llvm::Instruction &instruction);

  // Instructions.cpp. The result is null for an instruction without one.
  static Flags getFlags(llvm::Instruction &instruction);
  MemoryAttr
  getAccess(MemoryFlags flags, llvm::Type *type, llvm::Align align,
            bool isVolatile,
            llvm::AtomicOrdering ordering = llvm::AtomicOrdering::NotAtomic,
            llvm::AtomicOrdering onFailure = llvm::AtomicOrdering::NotAtomic);
  Value addScaled(Value address, Value index, uint64_t scale, Flags flags);
  Value translateAddress(llvm::GetElementPtrInst &instruction);
  Value translateAccess(llvm::Instruction &instruction, Type type);
  Value translateCall(llvm::CallInst &call, Type type);
  Value translate(llvm::Instruction &instruction);

  // Intrinsics.cpp
  Value translateIntrinsic(llvm::IntrinsicInst &call, Type type);
  std::optional<Value> translateVectorIntrinsic(llvm::IntrinsicInst &call,
                                                Type type);
  Value multiplyMatrices(llvm::IntrinsicInst &call, Type type);
  Value accessMatrix(llvm::IntrinsicInst &call, Type type);

  SymbolTranslator &symbols;
  FuncOp func;
  GMIRDialect &dialect;
  ImplicitLocOpBuilder builder;
  DenseMap<llvm::Value *, Value> values;
  DenseMap<llvm::BasicBlock *, Block *> blocks;
  /// Constants go in front of this op, which ends their run in the entry block.
  Operation *endOfConstants = nullptr;
  bool hasFailed = false;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_TRANSLATE_FUNCTIONTRANSLATOR_H
