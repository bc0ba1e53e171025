//===- Globals.h - The variables of a SPIR-V module -------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_CONVERT_GLOBALS_H
#define GISEL_PASSES_SPIRV_CONVERT_GLOBALS_H

#include "dialects/gmir/Ops.h"
#include "passes/spirv/convert/Emitter.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::gmir::spv {

/// Creates each variable when it is first asked for.
class Globals {
public:
  explicit Globals(Emitter &emitter) : emitter(emitter) {}

  /// Null, with a diagnostic, if the target cannot have it.
  spirv::GlobalVariableOp get(GlobalOp global);
  spirv::GlobalVariableOp getBuiltIn(spirv::BuiltIn builtIn, Type type);

  /// Without `Coherent`, no barrier and no atomic orders a plain access.
  void makeBuffersCoherent() { areBuffersCoherent = true; }

  /// Gives the variables their initial values and their decorations.
  void finish();

private:
  LogicalResult check(GlobalOp global) const;
  Type getBlockType(GlobalOp global, Type contents);
  spirv::GlobalVariableOp create(StringRef name, Type type);
  Value buildInitializer(Type type, ArrayRef<int8_t> bytes);
  void describe(GlobalOp global, spirv::GlobalVariableOp variable);

  Emitter &emitter;
  llvm::MapVector<GlobalOp, spirv::GlobalVariableOp> variables;
  DenseMap<spirv::BuiltIn, spirv::GlobalVariableOp> builtIns;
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
