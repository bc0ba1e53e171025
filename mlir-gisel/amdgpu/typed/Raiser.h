//===- Raiser.h - The state of one raising ----------------------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_TYPED_RAISER_H
#define GISEL_MLIR_GISEL_AMDGPU_TYPED_RAISER_H

#include "dialects/gmir/Runs.h"
#include "dialects/gmir/Storage.h"
#include "mlir-gisel/amdgpu/typed/Raise.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/NoFolder.h"

namespace mlir::gmir {

inline llvm::Type *getBytesType(llvm::LLVMContext &context, ObjectAttr object) {
  return llvm::ArrayType::get(llvm::Type::getInt8Ty(context),
                              getStoredBytes(object.getType()));
}

class Raiser {
public:
  Raiser(llvm::Module &module, SourceMap &sources)
      : module(module), context(module.getContext()), sources(sources),
        builder(context, llvm::NoFolder(),
                llvm::IRBuilderCallbackInserter(
                    [this](llvm::Instruction *instruction) {
                      this->sources.remember(*instruction, current->getLoc());
                    })) {}

  LogicalResult run(ModuleOp source);

private:
  using Values = SmallVector<llvm::Value *, 2>;

  void refuse(const Twine &message);
  llvm::Type *raise(Type type);
  SmallVector<llvm::Type *> raise(TypeRange types) {
    return llvm::map_to_vector(types,
                               [this](Type type) { return raise(type); });
  }
  /// Void, the one type, or a struct of several.
  llvm::Type *pack(TypeRange types);
  Values unpack(llvm::Value *value, size_t count);

  Values raiseAsCall(const RaisedOp &op, TypeRange results,
                     ArrayRef<llvm::Value *> operands);
  llvm::Value *repack(Type type, ArrayRef<llvm::Value *> operands,
                      ArrayRef<Run> runs);
  llvm::Value *offsetBy(llvm::Value *address, uint64_t bytes) {
    return bytes ? builder.CreatePtrAdd(address, builder.getInt64(bytes))
                 : address;
  }
  llvm::Value *raiseLoad(GenericOp op, MemoryAttr memory, llvm::Value *address);
  void raiseStore(StoreOp op, llvm::Value *value, llvm::Value *address);
  Values raiseAtomic(GenericOp op, MemoryAttr memory,
                     ArrayRef<llvm::Value *> operands);
  Values raiseIntrinsic(IntrinsicOp op, ArrayRef<llvm::Value *> operands);
  void raiseMachineOp(GenericOp op, InstrAttr instr,
                      ArrayRef<llvm::Value *> operands);
  Values raiseOp(Operation *op, ArrayRef<llvm::Value *> operands);
  void raiseTerminator(Operation *op, ArrayRef<llvm::Value *> operands);
  void raiseBody(FuncOp func);
  void declare(FuncOp func);
  void declare(GlobalOp global);

  llvm::Module &module;
  llvm::LLVMContext &context;
  SourceMap &sources;
  llvm::IRBuilder<llvm::NoFolder, llvm::IRBuilderCallbackInserter> builder;
  Operation *current = nullptr;
  bool hasFailed = false;
  unsigned numRaisedOps = 0;
  DenseMap<Value, llvm::Value *> values;
  DenseMap<Block *, llvm::BasicBlock *> blocks;
};

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_TYPED_RAISER_H
