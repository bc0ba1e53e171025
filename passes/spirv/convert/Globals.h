//===- Globals.h - The variables of a SPIR-V module -------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_CONVERT_GLOBALS_H
#define GISEL_PASSES_SPIRV_CONVERT_GLOBALS_H

#include "dialects/gmir/Ops.h"
#include "passes/spirv/convert/Emitter.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::gmir::spv {

inline bool isZero(ArrayRef<int8_t> bytes) {
  return llvm::all_of(bytes, [](int8_t byte) { return byte == 0; });
}

/// Creates each variable when it is first asked for.
class Globals {
public:
  Globals(Emitter &emitter, SymbolTable &symbols)
      : emitter(emitter), symbols(symbols) {}

  /// Null, with a diagnostic, if the target cannot have it.
  spirv::GlobalVariableOp get(GlobalOp global);
  spirv::GlobalVariableOp getBuiltIn(uint32_t builtIn, Type type);
  /// A constant pointer of `type` to the function `name`.
  Value getFunctionAddress(StringRef name, Type type);
  /// Adds the variables that the initial values of `reached` lead to.
  void addReferenced(SetVector<spirv::GlobalVariableOp> &reached) const;
  /// Whether `variable` is this built-in.
  bool isBuiltIn(spirv::GlobalVariableOp variable,
                 spirv::BuiltIn builtIn) const;
  /// Notes that a fragment shader reads `variable`, which then cannot be
  /// interpolated unless it holds floats.
  void readInFragment(spirv::GlobalVariableOp variable) {
    fragmentInputs.insert(variable);
  }

  /// Without `Coherent`, no barrier and no atomic orders a plain access.
  void makeBuffersCoherent() { areBuffersCoherent = true; }

  /// Gives the variables their initial values and their decorations, at the
  /// emitter's position.
  LogicalResult finish();

private:
  LogicalResult check(GlobalOp global) const;
  Type getBlockType(GlobalOp global, Type contents);
  spirv::GlobalVariableOp create(StringRef name, Type type);
  Type getInterfaceType(GlobalOp global);
  void describe(GlobalOp global, spirv::GlobalVariableOp variable);

  // Initializers.cpp
  /// The type in memory, which has pointers where the initial value does. Null,
  /// with a diagnostic, if they are not aligned.
  Type getStoredType(GlobalOp global);
  /// The type that a global without addresses has in SPIR-V, as gmir spells it.
  Type getDeclaredType(GlobalOp global) const;
  /// Initializes what the value of `global` refers to first. `path` holds the
  /// globals that wait for it.
  LogicalResult initialize(GlobalOp global, SetVector<GlobalOp> &path);
  Value buildInitializer(Type type, ArrayRef<int8_t> bytes);
  Value buildAddress(AddressAttr address);

  Emitter &emitter;
  SymbolTable &symbols;
  llvm::MapVector<GlobalOp, spirv::GlobalVariableOp> variables;
  llvm::MapVector<uint32_t, spirv::GlobalVariableOp> builtIns;
  DenseSet<Operation *> fragmentInputs, initialized;
  /// How many variables each set and binding has, and whether one is written.
  struct Slot {
    unsigned count = 0;
    bool isWritable = false;
  };
  DenseMap<std::pair<int32_t, int32_t>, Slot> slots;
  bool areBuffersCoherent = false;
};

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_CONVERT_GLOBALS_H
