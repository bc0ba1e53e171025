//===- SPIRVTarget.h - Vulkan and OpenCL as a target ------------*- C++ -*-===//

#ifndef GISEL_PASSES_SPIRV_SPIRVTARGET_H
#define GISEL_PASSES_SPIRV_SPIRVTARGET_H

#include "passes/legalize/Target.h"
#include "passes/spirv/Features.h"

namespace mlir::gmir::spv {

class SPIRVTarget : public Target {
public:
  SPIRVTarget(MLIRContext *context, const Features &features, FloatModes modes);

  const Features &getFeatures() const { return features; }

  bool isHoldable(Type type) const override;
  bool canPin(Type type) const override;
  unsigned getLanesPerOp(const Key &key) const override;
  unsigned getWidestInteger() const override {
    return features.int64 ? 64 : wordBits;
  }
  Type getAccessType(const Key &key, uint64_t bytes,
                     uint64_t align) const override;
  Type getAccessRegister(Type stored) const override;
  LogicalResult prepare(ModuleOp module) const override;
  bool isFinal() const override { return true; }
  Value assemble(Expander &expander, Type type,
                 const BitMap &bits) const override;

protected:
  void addPieces(Type type, unsigned offset, Layout &pieces) const override;

private:
  /// The scalar that holds a lane of this type; null if that takes several.
  Type getLaneHolder(Type lane) const;
  /// Whether all types of `key` are holdable, and its vectors short enough.
  bool isNative(const Key &key) const;

  void addMoveClauses();
  void addIntegerClauses();
  void addFloatClauses();
  void addMemoryClauses();
  void addGroupClauses();
  void addExcuses();

  Features features;
};

} // namespace mlir::gmir::spv

#endif // GISEL_PASSES_SPIRV_SPIRVTARGET_H
