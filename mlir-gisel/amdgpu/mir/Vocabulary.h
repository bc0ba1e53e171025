//===- Vocabulary.h - The same things in MIR and in gmir --------*- C++ -*-===//

#ifndef GISEL_MLIR_GISEL_AMDGPU_MIR_VOCABULARY_H
#define GISEL_MLIR_GISEL_AMDGPU_MIR_VOCABULARY_H

#include "passes/legalize/AttributeCache.h"
#include "passes/legalize/Key.h"
#include "llvm/CodeGen/MachineMemOperand.h"
#include "llvm/CodeGenTypes/LowLevelType.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"

namespace llvm {
class MachineFunction;
class TargetRegisterClass;
class TargetSubtargetInfo;
} // namespace llvm

namespace mlir::gmir {

/// Numbers and their names, which are made on demand: a back end has tens of
/// thousands.
class NameTable {
public:
  using Speller = std::function<StringRef(unsigned)>;
  NameTable(MLIRContext *context, unsigned count, Speller spell)
      : context(context), count(count), spell(std::move(spell)) {}
  StringAttr getName(unsigned number);
  std::optional<unsigned> find(StringAttr name);

private:
  MLIRContext *context;
  unsigned count;
  Speller spell;
  DenseMap<unsigned, StringAttr> names;
  DenseMap<StringAttr, unsigned> numbers;
};

/// The opcodes, registers and register classes of one back end, by name.
class Vocabulary {
public:
  Vocabulary(MLIRContext *context, const llvm::TargetSubtargetInfo &subtarget);

  MLIRContext *getContext() const { return context; }
  AttributeCache &getAttributes() { return attributes; }

  TargetAttr importTarget(const llvm::MachineFunction &function);

  /// Null for a scalable vector, and for no type.
  Type importType(llvm::LLT type);
  /// Invalid for an aggregate, and for a register that has only a class.
  static llvm::LLT exportType(Type type);
  /// The same, from a cache.
  llvm::LLT exportKnownType(Type type) {
    llvm::LLT &known = exportedTypes[type];
    return known.isValid() ? known : known = exportType(type);
  }

  /// The slot for a register operand. `packed` holds all that it depends on.
  OperandAttr &findOperand(uint64_t packed) { return operands[packed]; }

  std::optional<Opcode> importOpcode(unsigned opcode) const {
    return opcode < opcodesByNumber.size() ? opcodesByNumber[opcode]
                                           : std::nullopt;
  }
  std::optional<unsigned> exportOpcode(Opcode opcode) const {
    return numbersByOpcode[opcode];
  }

  /// Holds once for each key.
  bool isFirstOfItsKind(const Key &key) { return keys.insert(key).second; }

  StringAttr nameClass(const llvm::TargetRegisterClass *registerClass);
  const llvm::TargetRegisterClass *findClass(StringAttr name);
  /// Zero if there is none.
  llvm::Intrinsic::ID findIntrinsic(StringAttr name);

  NameTable instrs, registers, intrinsics;

private:
  MLIRContext *context;
  const llvm::TargetSubtargetInfo &subtarget;
  AttributeCache attributes;
  NameTable classes;
  DenseMap<StringAttr, llvm::Intrinsic::ID> intrinsicIDs;
  DenseMap<const llvm::TargetSubtargetInfo *, TargetAttr> targets;
  DenseMap<llvm::LLT, Type> types;
  DenseMap<Type, llvm::LLT> exportedTypes;
  DenseMap<uint64_t, OperandAttr> operands;
  DenseSet<Key> keys;
  SmallVector<std::optional<Opcode>, 0> opcodesByNumber;
  SmallVector<std::optional<unsigned>, 0> numbersByOpcode;
};

Flags importFlags(uint32_t flags);
uint32_t exportFlags(Flags flags);

MemoryFlags importMemoryFlags(llvm::MachineMemOperand::Flags flags);
/// Keeps the target flags of `origin`.
llvm::MachineMemOperand::Flags
exportMemoryFlags(MemoryFlags flags, llvm::MachineMemOperand::Flags origin);

Ordering importOrdering(llvm::AtomicOrdering ordering);
llvm::AtomicOrdering exportOrdering(Ordering ordering);

Attribute importPredicate(AttributeCache &attributes, unsigned predicate);
llvm::CmpInst::Predicate exportPredicate(Attribute predicate);

} // namespace mlir::gmir

#endif // GISEL_MLIR_GISEL_AMDGPU_MIR_VOCABULARY_H
